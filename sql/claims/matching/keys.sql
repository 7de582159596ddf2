-- What records are matched by. A record is what one source says under one id.

-- Each record with its key under each rule. `title` is what it has in the first rule that it fills.
-- A record that gives an attribute several values is matched by the first in byte order.
CREATE OR REPLACE FUNCTION tdb_truth.keyed_records(id integer)
RETURNS TABLE (source_id integer, record text, keys text[], title text)
LANGUAGE sql STABLE AS $$
WITH rule AS MATERIALIZED (
    SELECT number, array(SELECT tdb_truth.find_attribute(id, unnest(attributes))) AS attribute_ids
    FROM tdb_truth.match_rules(tdb_truth.match_setting(id))
),

spelling AS MATERIALIZED (
    SELECT
        spelling_id, attribute_id, value,
        CASE WHEN kind = 'text' THEN tdb_truth.bare_letters(key) ELSE nullif(key, '[]') END AS key
    FROM tdb_truth.spellings
    WHERE dataset_id = id AND attribute_id IN (SELECT unnest(attribute_ids) FROM rule)
),

cell AS (
    SELECT
        coalesce(meant_id, written_source_id) AS source_id, name COLLATE "C" AS record,
        spelling.attribute_id, key, value
    FROM tdb_truth.loaded_rows AS own
    INNER JOIN tdb_truth.objects
        ON (id, written_object_id) = (objects.dataset_id, objects.object_id)
    LEFT JOIN tdb_truth.aliased_sources(id) ON written_source_id = written_id
    LEFT JOIN spelling ON own.spelling_id = spelling.spelling_id AND key IS NOT NULL
    WHERE own.dataset_id = id AND stands AND written_source_id > 0
    ORDER BY record, source_id, key COLLATE "C", value COLLATE "C"
),

gathered AS (
    SELECT
        source_id, record, array_agg(attribute_id) AS filled, array_agg(key) AS keys,
        array_agg(value) AS spellings
    FROM cell
    GROUP BY record, source_id
)

SELECT source_id, record, by_rule.keys, titles[1]
FROM gathered
CROSS JOIN LATERAL (
    SELECT
        array_agg(key ORDER BY number) AS keys,
        array_agg(title ORDER BY number) FILTER (WHERE key IS NOT NULL) AS titles
    FROM rule
    CROSS JOIN LATERAL (
        SELECT
            string_agg(gathered.keys[array_position(filled, wanted)], E'\x1f') AS key,
            string_agg(spellings[array_position(filled, wanted)], '|') AS title
        FROM unnest(attribute_ids) AS wanted
        WHERE filled @> attribute_ids
    ) AS joined
) AS by_rule
$$;
