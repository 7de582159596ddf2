-- Find values that some sources write wherever the others write another, as USA stands for US.

-- A value is suggested as an alias of its rival if they meet in four fifths of its disputes, and
-- hardly any source uses both. That must happen twice, unless the value's sources have a vocabulary
-- of their own: a table of countries' names among tables of codes has countries that occur once.
-- The score is the share of its disputes, counting one more against it.
CREATE OR REPLACE FUNCTION tdb_truth.lookalike_values(id integer)
RETURNS TABLE (
    attribute_id integer, alias text, name text, score float8, meetings bigint, disputes bigint,
    alias_sources integer[], name_sources integer[]
)
LANGUAGE sql STABLE AS $$
WITH fact AS (
    SELECT
        attribute_id, object_id, value, sources,
        dense_rank() OVER (ORDER BY attribute_id, key) AS term_id,
        value_number IS NULL AND value_time IS NULL AS is_text,
        count(*) OVER (PARTITION BY object_id) AS facts
    FROM tdb_truth.named_facts
    INNER JOIN tdb_truth.attributes USING (dataset_id, attribute_id)
    WHERE dataset_id = id AND comparison <> 'set'
),

-- A source has a vocabulary of its own if it repeats its values, and hardly ever agrees.
usage AS (
    SELECT
        term_id, source_id, uses,
        sum(uses) OVER own >= 5 * count(*) OVER own
        AND sum(agreed) OVER own < 0.1 * sum(uses) OVER own AS has_own_vocabulary
    FROM (
        SELECT
            attribute_id, term_id, source_id, count(*) AS uses,
            count(*) FILTER (WHERE cardinality(sources) > 1) AS agreed
        FROM fact, unnest(sources) AS source_id
        GROUP BY attribute_id, term_id, source_id
    ) AS counted
    WINDOW own AS (PARTITION BY attribute_id, source_id)
),

disputed AS (
    SELECT *, count(*) OVER (PARTITION BY term_id) AS disputes
    FROM fact
    WHERE facts BETWEEN 2 AND 10
),

term AS (
    SELECT
        term_id, array_agg(source_id) AS users, array_agg(uses) AS counts, sum(uses) AS uses,
        bool_and(has_own_vocabulary) AS is_translation
    FROM usage
    WHERE term_id IN (SELECT term_id FROM disputed)
    GROUP BY term_id
),

meeting AS (
    SELECT
        ours.attribute_id, ours.term_id, theirs.term_id AS rival_id, ours.disputes,
        count(*) AS meetings,
        min(ours.value COLLATE "C") AS alias, min(theirs.value COLLATE "C") AS name
    FROM disputed AS ours
    INNER JOIN disputed AS theirs USING (object_id)
    WHERE ours.term_id <> theirs.term_id AND (ours.is_text OR theirs.is_text)
    GROUP BY ours.attribute_id, ours.term_id, theirs.term_id, ours.disputes
    HAVING count(*) >= 0.8 * ours.disputes
)

-- The value that more sources use is kept.
SELECT DISTINCT ON (ours.term_id)
    attribute_id, alias, name, meetings / (disputes + 1.0), meetings, disputes,
    ours.users, theirs.users
FROM meeting
INNER JOIN term AS ours USING (term_id)
INNER JOIN term AS theirs ON rival_id = theirs.term_id
WHERE
    (meetings > 1 OR ours.is_translation)
    AND (cardinality(ours.users), ours.uses, rival_id)
    < (cardinality(theirs.users), theirs.uses, ours.term_id)
    AND 0.1 * meetings >= (
        SELECT coalesce(sum(least(uses, theirs.counts[array_position(theirs.users, source_id)])), 0)
        FROM unnest(ours.users, ours.counts) AS own (source_id, uses)
        WHERE source_id = any(theirs.users)
    )
ORDER BY ours.term_id ASC, cardinality(theirs.users) DESC, meetings DESC, rival_id ASC
$$;
