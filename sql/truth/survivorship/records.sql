-- Take several of an object's attributes from one source, so that a street keeps its postcode.

-- The rule `together`. A group follows the source that agrees with its pins and trusted answers,
-- then a preferred one, then one that agrees with `keep`, and then the one with most of the
-- method's answers. What that source leaves out has no answer.
CREATE OR REPLACE FUNCTION tdb_truth.grouped_values(run tdb_truth.runs, attribute_ids integer[])
RETURNS SETOF tdb_truth.ruling
LANGUAGE sql AS $$
WITH vote AS (
    SELECT
        object_id, name, attribute_id, setting, fact_number, next_fact_number,
        unnest(sources) AS source_id, is_top, is_contested, is_settled, rule
    FROM tdb_truth.ranked_claims(run, attribute_ids)
    INNER JOIN tdb_truth.ruled_attributes(run.dataset_id, 'together') USING (attribute_id)
),

followed AS (
    SELECT DISTINCT ON (name, setting) name, setting, source_id AS leader
    FROM vote
    INNER JOIN tdb_truth.source_order(run) AS rated USING (source_id)
    LEFT JOIN tdb_truth.preferences(run.dataset_id) AS preferred USING (attribute_id, source_id)
    GROUP BY name, setting, source_id, rated.place
    ORDER BY
        name ASC, setting ASC,
        count(*) FILTER (WHERE is_top AND is_settled) DESC,
        min(preferred.place) ASC,
        count(*) FILTER (WHERE is_top AND rule IS NOT NULL) DESC,
        count(*) FILTER (WHERE is_top) DESC,
        count(*) DESC, rated.place ASC
),

chosen AS (
    SELECT
        object_id, leader, next_fact_number, bool_or(is_contested) AS is_contested,
        min(fact_number) FILTER (WHERE source_id = leader) AS fact_number
    FROM vote INNER JOIN followed USING (name, setting)
    WHERE NOT is_settled
    GROUP BY object_id, leader, next_fact_number
),

unanswered AS (
    INSERT INTO tdb_truth.run_added_facts (run_id, object_id, fact_number)
    SELECT run.run_id, object_id, next_fact_number FROM chosen WHERE fact_number IS NULL
)

SELECT object_id, coalesce(fact_number, next_fact_number), 'together', leader
FROM chosen
WHERE is_contested OR fact_number IS NULL
$$;

-- An object's ties go to the source that has a share in most of them, and then to the one that
-- agrees with its pins and ruled answers. A lone tie, beside none of those, is left as it is.
CREATE OR REPLACE FUNCTION tdb_truth.broken_ties(run tdb_truth.runs, attribute_ids integer[])
RETURNS SETOF tdb_truth.ruling
LANGUAGE sql STABLE AS $$
WITH vote AS (
    SELECT object_id, name, fact_number, is_tied, unnest(sources) AS source_id
    FROM tdb_truth.ranked_claims(run, attribute_ids)
    WHERE is_top AND (is_tied OR is_contested AND (is_settled OR rule IS NOT NULL))
),

linked AS (
    SELECT name FROM vote GROUP BY name HAVING min(object_id) < max(object_id) AND bool_or(is_tied)
),

share AS (
    SELECT name, source_id, count(*) FILTER (WHERE is_tied) AS ties, count(*) AS answers
    FROM vote INNER JOIN linked USING (name)
    GROUP BY name, source_id
)

SELECT DISTINCT ON (object_id) object_id, fact_number, 'tie', source_id
FROM vote
INNER JOIN share USING (name, source_id)
INNER JOIN tdb_truth.source_order(run) USING (source_id)
WHERE is_tied
ORDER BY object_id ASC, ties DESC, answers DESC, place ASC
$$;
