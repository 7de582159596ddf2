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
        attribute_id, object_id, key, value, sources,
        value_number IS NULL AND value_time IS NULL AS is_text,
        count(*) OVER (PARTITION BY object_id) AS facts
    FROM tdb_truth.named_facts
    INNER JOIN tdb_truth.attributes USING (dataset_id, attribute_id)
    WHERE dataset_id = id AND comparison <> 'set'
),

usage AS (
    SELECT attribute_id, key, source_id, count(*) AS uses
    FROM fact, unnest(sources) AS source_id
    GROUP BY attribute_id, key, source_id
),

term AS (
    SELECT
        attribute_id, key, array_agg(source_id) AS users, sum(uses) AS uses,
        bool_and(has_own_vocabulary) AS is_translation
    FROM usage
    INNER JOIN (
        -- Such a source repeats its values, and hardly ever agrees with another.
        SELECT
            attribute_id, source_id,
            count(*) >= 5 * count(DISTINCT key)
            AND avg((cardinality(sources) > 1)::integer) < 0.1 AS has_own_vocabulary
        FROM fact, unnest(sources) AS source_id
        GROUP BY attribute_id, source_id
    ) AS habits USING (attribute_id, source_id)
    GROUP BY attribute_id, key
),

disputed AS (
    SELECT *, count(*) OVER (PARTITION BY attribute_id, key) AS disputes
    FROM fact
    WHERE facts BETWEEN 2 AND 10
),

meeting AS (
    SELECT
        attribute_id, ours.key, theirs.key AS rival, ours.disputes, count(*) AS meetings,
        min(ours.value COLLATE "C") AS alias, min(theirs.value COLLATE "C") AS name
    FROM disputed AS ours
    INNER JOIN disputed AS theirs USING (attribute_id, object_id)
    WHERE ours.key <> theirs.key AND (ours.is_text OR theirs.is_text)
    GROUP BY attribute_id, ours.key, theirs.key, ours.disputes
    HAVING count(*) >= 0.8 * ours.disputes
),

overlap AS (
    SELECT meeting.attribute_id, meeting.key, rival, sum(least(ours.uses, theirs.uses)) AS mixed
    FROM meeting
    INNER JOIN usage AS ours USING (attribute_id, key)
    INNER JOIN usage AS theirs
        ON
            (meeting.attribute_id, rival, ours.source_id)
            = (theirs.attribute_id, theirs.key, theirs.source_id)
    GROUP BY meeting.attribute_id, meeting.key, rival
)

-- The value that more sources use is kept.
SELECT DISTINCT ON (meeting.attribute_id, meeting.key)
    meeting.attribute_id, alias, name, meetings / (disputes + 1.0), meetings, disputes,
    ours.users, theirs.users
FROM meeting
LEFT JOIN overlap USING (attribute_id, key, rival)
INNER JOIN term AS ours USING (attribute_id, key)
INNER JOIN term AS theirs ON (meeting.attribute_id, rival) = (theirs.attribute_id, theirs.key)
WHERE
    coalesce(mixed, 0) <= 0.1 * meetings AND (meetings > 1 OR ours.is_translation)
    AND (cardinality(ours.users), ours.uses, rival)
    < (cardinality(theirs.users), theirs.uses, meeting.key)
ORDER BY
    meeting.attribute_id ASC, meeting.key ASC,
    cardinality(theirs.users) DESC, meetings DESC, rival ASC
$$;
