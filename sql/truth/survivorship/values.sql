-- The rules `keep` and `prefer`, which choose each attribute's answer by itself.

-- Among equals, and where no claim has a time, the method's ranking holds. A number is less and
-- greater than any text, so that a stray "n/k" is neither the minimum nor the maximum.
CREATE OR REPLACE FUNCTION tdb_truth.kept_values(run tdb_truth.runs, attribute_ids integer[])
RETURNS SETOF tdb_truth.ruling
LANGUAGE sql STABLE AS $$
WITH candidate AS (
    SELECT *
    FROM tdb_truth.ranked_claims(run, attribute_ids)
    INNER JOIN tdb_truth.ruled_attributes(run.dataset_id, 'keep') USING (attribute_id)
    WHERE is_contested AND NOT is_settled AND setting <> 'all'
),

seen AS (
    SELECT object_id, fact_number, max(tdb_truth.recency(observed_at)) AS recency
    FROM (SELECT *, unnest(sources) AS source_id FROM candidate WHERE setting = 'latest') AS vote
    INNER JOIN tdb_truth.claims USING (object_id, source_id)
    WHERE dataset_id = run.dataset_id
    GROUP BY object_id, fact_number
),

placed AS (
    SELECT
        object_id, fact_number, setting, standing,
        rank() OVER (PARTITION BY object_id ORDER BY
            recency DESC,
            CASE setting
                WHEN 'longest' THEN -length(value)
                WHEN 'shortest' THEN length(value)
                WHEN 'min' THEN amount
                WHEN 'max' THEN -amount
            END ASC,
            CASE setting WHEN 'min' THEN key END COLLATE "C" ASC,
            CASE setting WHEN 'max' THEN key END COLLATE "C" DESC
        ) AS place
    FROM candidate LEFT JOIN seen USING (object_id, fact_number)
)

SELECT
    object_id, (array_agg(fact_number ORDER BY place ASC, standing DESC, fact_number ASC))[1],
    'keep ' || setting, NULL::integer
FROM placed
GROUP BY object_id, setting
HAVING max(place) > 1
$$;

-- `keep all` takes every member that any source names. Nobody need have claimed that very set.
CREATE OR REPLACE FUNCTION tdb_truth.united_sets(run tdb_truth.runs, attribute_ids integer[])
RETURNS SETOF tdb_truth.ruling
LANGUAGE sql AS $$
WITH candidate AS (
    SELECT object_id, fact_number, key, value, next_fact_number
    FROM tdb_truth.ranked_claims(run, attribute_ids)
    INNER JOIN tdb_truth.ruled_attributes(run.dataset_id, 'keep') USING (attribute_id)
    INNER JOIN tdb_truth.attributes USING (attribute_id)
    WHERE
        dataset_id = run.dataset_id AND comparison = 'set' AND setting = 'all'
        AND is_contested AND NOT is_settled
),

united AS (
    SELECT object_id, next_fact_number, (tdb_truth.as_set(array_agg(member))).*
    FROM candidate, jsonb_array_elements_text(value::jsonb) AS member
    GROUP BY object_id, next_fact_number
),

existing AS (
    SELECT object_id, fact_number, key FROM candidate
    UNION ALL
    SELECT object_id, fact_number, key FROM tdb_truth.run_added_facts WHERE run_id = run.run_id
),

added AS (
    INSERT INTO tdb_truth.run_added_facts (run_id, object_id, fact_number, key, value)
    SELECT run.run_id, object_id, next_fact_number, key, value
    FROM united LEFT JOIN existing USING (object_id, key)
    WHERE fact_number IS NULL
)

SELECT object_id, coalesce(fact_number, next_fact_number), 'keep all', NULL::integer
FROM united LEFT JOIN existing USING (object_id, key)
$$;

-- Each attribute's preferred sources, in order. One that the dataset lacks has no id.
CREATE OR REPLACE FUNCTION tdb_truth.preferences(id integer)
RETURNS TABLE (attribute_id integer, source text, source_id integer, place bigint)
LANGUAGE sql STABLE AS $$
SELECT attribute_id, source, source_id, place
FROM tdb_truth.ruled_attributes(id, 'prefer')
CROSS JOIN unnest(tdb_truth.listed(setting)) WITH ORDINALITY AS listed (source, place)
LEFT JOIN tdb_truth.sources ON (id, source) = (dataset_id, name)
$$;

CREATE OR REPLACE FUNCTION tdb_truth.preferred_values(run tdb_truth.runs, attribute_ids integer[])
RETURNS SETOF tdb_truth.ruling
LANGUAGE sql STABLE AS $$
SELECT DISTINCT ON (object_id) object_id, fact_number, 'prefer', source_id
FROM tdb_truth.ranked_claims(run, attribute_ids)
INNER JOIN tdb_truth.preferences(run.dataset_id) USING (attribute_id)
WHERE source_id = any(sources) AND is_contested AND NOT is_settled
ORDER BY object_id, place
$$;
