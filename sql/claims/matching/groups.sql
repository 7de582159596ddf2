-- Group the records that agree on a key. These functions read no table. Records are numbered from
-- 1, each array has an element for each record, and a group goes by the number of one of its
-- records.

-- One round of one rule: the groups that join, each with the group that it becomes part of.
--
-- A group offers the key of each of its records, and joins by one key in a round. `has_more` says
-- that it could have joined by another. No two groups are ever compared, so a key that thousands
-- share costs no more than any other.
CREATE OR REPLACE FUNCTION tdb_truth.joining_groups(
    sources integer[], keys text[], groups integer[]
)
RETURNS TABLE (joiner integer, leader integer, has_more boolean)
LANGUAGE sql IMMUTABLE SET enable_nestloop = off AS $$
WITH record AS (
    SELECT unnest(sources) AS source, unnest(keys) COLLATE "C" AS key, unnest(groups) AS id
),

unfinished AS (
    SELECT id, array_agg(source) AS held, array_agg(key) AS offered
    FROM record
    GROUP BY id
    HAVING count(key) > 0 AND count(*) < (SELECT count(DISTINCT source) FROM record)
),

member AS (
    SELECT key, id, unnest(held) AS source, cardinality(held) AS size
    FROM (SELECT DISTINCT ON (id, key) id, held, unnest(offered) AS key FROM unfinished) AS offer
    WHERE key IS NOT NULL
),

-- A group that already has a record of each source with this key can join nothing by it.
incomplete AS (
    SELECT key, id, source, size
    FROM (
        SELECT *, max(place) OVER (PARTITION BY key) AS sources_with_key
        FROM (
            SELECT *, dense_rank() OVER (PARTITION BY key ORDER BY source) AS place FROM member
        ) AS placed
    ) AS counted
    WHERE size < sources_with_key
),

-- Where two groups hold records of one source, the key cannot tell which of them is meant.
unrivalled AS (
    SELECT key, id, size, count(*) OVER (PARTITION BY key) AS groups_with_key
    FROM (SELECT *, count(*) OVER (PARTITION BY key, source) AS rivals FROM incomplete) AS counted
    GROUP BY key, id, size
    HAVING max(rivals) = 1
),

chosen AS (
    SELECT id, size, min(key) AS key, count(*) AS choices
    FROM unrivalled
    WHERE groups_with_key > 1
    GROUP BY id, size
),

joined AS (
    SELECT
        id, choices, count(*) OVER (PARTITION BY key) AS joiners,
        first_value(id) OVER (PARTITION BY key ORDER BY size DESC, id ASC) AS largest
    FROM chosen
)

SELECT id, largest, choices > 1 FROM joined WHERE joiners > 1
$$;

-- Try the rules in order. keys[r][n] is the key of record r under rule n, or NULL. Gives each
-- record's group, and the rule that brought it into that group.
CREATE OR REPLACE FUNCTION tdb_truth.group_records(
    sources integer[], keys text[], OUT groups integer[], OUT rules integer[]
) LANGUAGE plpgsql IMMUTABLE STRICT SET enable_nestloop = off AS $$
DECLARE
    is_unfinished boolean;
BEGIN
    groups := array(SELECT generate_series(1, cardinality(sources)));
    FOR rule IN 1..array_length(keys, 2) LOOP
        LOOP
            SELECT
                array_agg(coalesce(leader, id) ORDER BY number),
                array_agg(CASE
                    WHEN leader <> id THEN rule
                    WHEN leader = id THEN coalesce(earlier, rule)
                    ELSE earlier
                END ORDER BY number),
                bool_or(has_more)
            INTO groups, rules, is_unfinished
            FROM unnest(groups, rules) WITH ORDINALITY AS record (id, earlier, number)
            LEFT JOIN tdb_truth.joining_groups(sources, keys[:][rule:rule], groups) ON joiner = id;
            EXIT WHEN is_unfinished IS NOT TRUE;
        END LOOP;
    END LOOP;
END
$$;
