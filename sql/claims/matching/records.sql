-- Find each record's object. Which records go together follows from the rows that stand and from
-- the rules. Only an object's name depends on what came before.

-- The records that an alias puts in an object. The rules leave those alone.
CREATE OR REPLACE FUNCTION tdb_truth.placed_records(id integer)
RETURNS TABLE (source_id integer, record text, object text)
LANGUAGE sql STABLE AS $$
SELECT DISTINCT ON (1, 2) coalesce(meant_id, source_id), alias, aliases.name
FROM tdb_truth.aliases
INNER JOIN tdb_truth.sources
    ON (id, aliases.source) = (sources.dataset_id, sources.name)
LEFT JOIN tdb_truth.aliased_sources(id) ON source_id = written_id
WHERE aliases.dataset_id = id AND kind = 'record'
ORDER BY 1, 2, aliases.name COLLATE "C"
$$;

-- The standing records. Each has the object that an alias gives it, or else a group of the rules.
CREATE OR REPLACE FUNCTION tdb_truth.grouped_records(id integer)
RETURNS TABLE (
    source_id integer, record text, title text, placed_in text, number bigint, group_number integer,
    rule text
)
LANGUAGE sql STABLE AS $$
WITH keyed AS MATERIALIZED (
    SELECT keyed.*, name AS source, placed.object AS placed_in
    FROM tdb_truth.keyed_records(id) AS keyed
    INNER JOIN tdb_truth.sources USING (source_id)
    LEFT JOIN tdb_truth.placed_records(id) AS placed USING (source_id, record)
    WHERE dataset_id = id
),

-- In the order of their names, so that no choice depends on the order of loading.
free AS (
    SELECT
        array_agg(source_id) AS sources, array_agg(record) AS records, array_agg(keys) AS keys,
        array_agg(coalesce(left(title, 400), source || ':' || left(record, 400))) AS titles
    FROM (
        SELECT * FROM keyed WHERE placed_in IS NULL AND keys IS NOT NULL
        ORDER BY title IS NULL, source COLLATE "C", record COLLATE "C"
    ) AS sorted
),

rule AS (
    SELECT array_agg(array_to_string(attributes, ',') ORDER BY number) AS texts
    FROM tdb_truth.match_rules(tdb_truth.match_setting(id))
)

SELECT source_id, record, title, NULL, number, group_number, texts[rule_number]
FROM free, rule, tdb_truth.group_records(sources, keys),
    unnest(sources, records, titles, groups, rules)
        WITH ORDINALITY AS member (source_id, record, title, group_number, rule_number, number)
UNION ALL
-- Without rules the sources share their ids, as in any other dataset.
SELECT
    source_id, record, NULL, coalesce(placed_in, record), NULL, NULL,
    CASE WHEN placed_in IS NOT NULL THEN 'alias' END
FROM keyed
WHERE placed_in IS NOT NULL OR keys IS NULL
$$;

-- A name stays with the group that has most of the records which bore it. A group that inherits
-- several keeps one that has a pin or an alias. A new group is named for its first record, with a
-- number if that name is taken. A number that a pin or an alias names is never given out again.
CREATE OR REPLACE FUNCTION tdb_truth.named_records(id integer)
RETURNS TABLE (source_id integer, record text, title text, object text, rule text)
LANGUAGE sql STABLE AS $$
WITH member AS MATERIALIZED (SELECT * FROM tdb_truth.grouped_records(id)),

heir AS (
    SELECT DISTINCT ON (name) name, group_number, bearers, is_apt
    FROM (
        SELECT
            former.object AS name, group_number, count(*) AS bearers,
            bool_or(title = former.object) AS is_apt
        FROM member INNER JOIN tdb_truth.records AS former USING (source_id, record)
        WHERE dataset_id = id AND group_number IS NOT NULL AND former.rule IS DISTINCT FROM 'alias'
        GROUP BY former.object, group_number
    ) AS borne
    ORDER BY name ASC, bearers DESC, is_apt DESC, group_number ASC
),

in_use AS (
    SELECT name FROM tdb_truth.pins INNER JOIN tdb_truth.objects USING (dataset_id, object_id)
    WHERE dataset_id = id
    UNION
    SELECT unnest(ARRAY[alias, name]) FROM tdb_truth.aliases
    WHERE dataset_id = id AND kind IN ('object', 'record')
),

kept AS MATERIALIZED (
    SELECT DISTINCT ON (group_number) group_number, heir.name
    FROM heir LEFT JOIN in_use ON heir.name = in_use.name
    ORDER BY group_number ASC, in_use.name IS NULL ASC, bearers DESC, is_apt DESC, heir.name ASC
),

proposed AS MATERIALIZED (
    SELECT
        group_number, title AS name,
        row_number() OVER (
            PARTITION BY title COLLATE "C" ORDER BY size DESC, group_number ASC
        ) AS place
    FROM (
        SELECT
            group_number, min(title) FILTER (WHERE number = group_number) AS title,
            count(*) AS size
        FROM member
        WHERE group_number IS NOT NULL AND NOT EXISTS (
            SELECT FROM kept WHERE kept.group_number = member.group_number
        )
        GROUP BY group_number
    ) AS unnamed
),

numbered AS (
    SELECT part[1] AS name, max(part[2]::bigint) AS last_number
    FROM (
        SELECT name FROM kept UNION ALL SELECT name FROM proposed UNION ALL TABLE in_use
    ) AS names, regexp_match(name, '^(.*) #([0-9]{1,15})$') AS part
    WHERE name LIKE '% #%'
    GROUP BY part[1]
),

named AS (
    TABLE kept
    UNION ALL
    SELECT
        proposed.group_number,
        CASE
            WHEN kept.name IS NULL AND place = 1 THEN name
            ELSE name || ' #' || greatest(last_number, 1) + place - (kept.name IS NULL)::integer
        END
    FROM proposed LEFT JOIN kept USING (name) LEFT JOIN numbered USING (name)
)

SELECT source_id, record, title, coalesce(placed_in, name), rule
FROM member LEFT JOIN named USING (group_number)
$$;
