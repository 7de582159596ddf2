-- Code the rows of the user's query, as Python codes those of a file.

-- name: describe
SELECT * FROM (
    {query}
) AS given  -- noqa: AL05
LIMIT 0;  -- noqa: AM09

-- name: run
-- The first statement of the load that makes a temporary table, so none can hide the user's.
-- Names stay as written, and a key of several columns is an array's text, until they are distinct.
CREATE TEMPORARY TABLE queried ON COMMIT DROP AS
SELECT
    given.tdb_line AS line,
    tdb_truth.unless_blank({source}::text) COLLATE "C" AS source,
    CASE
        WHEN NOT {is_composite} THEN tdb_truth.unless_blank({first_part}::text)
        WHEN
            coalesce(
                tdb_truth.unless_blank({first_part}::text), tdb_truth.joined_name(ARRAY[{parts}])
            ) IS NOT NULL
            THEN ARRAY[{parts}]::text
    END COLLATE "C" AS object,
    coalesce(cell.attribute, '') COLLATE "C" AS attribute,
    tdb_truth.unless_blank(cell.raw_value) COLLATE "C" AS raw_value,
    nullif({time}::text, '') COLLATE "C" AS time
FROM (
    SELECT row_number() OVER ()::integer AS tdb_line, * FROM (
        {query}
    ) AS unnumbered  -- noqa: AL05
) AS given
CROSS JOIN LATERAL (VALUES ({cells})) AS cell (attribute, raw_value);

-- name: reject
WITH removed AS (
    DELETE FROM queried
    WHERE object IS NULL OR (source IS NULL AND %(has_source)s)
    RETURNING *
),

rejected AS (
    INSERT INTO tdb_truth.rejected_rows (file_id, line, reason, content)
    SELECT
        %(file_id)s,
        line,
        CASE WHEN source IS NULL AND %(has_source)s THEN 'no source' ELSE 'no object' END,
        left(concat_ws(' | ', source, object, string_agg(raw_value, ' | ')), 2000)
    FROM removed
    GROUP BY line, source, object
    RETURNING line
)

SELECT count(*) FROM rejected;

-- name: survey
ANALYZE queried;

CREATE TEMPORARY TABLE surveyed ON COMMIT DROP AS
SELECT
    source,
    attribute,
    count(*) AS total,
    count(raw_value) AS said,
    min(line) FILTER (WHERE raw_value IS NOT NULL) AS first_line,
    min(line) FILTER (
        WHERE octet_length(raw_value) > %(longest)s AND length(raw_value) > %(longest)s
    ) AS too_long
FROM queried
GROUP BY source, attribute;

SELECT
    coalesce(sum(total), 0)::bigint AS total,
    coalesce(sum(total - said), 0)::bigint AS empty,
    min(too_long) AS too_long
FROM surveyed;

-- name: attributes
SELECT attribute FROM surveyed
WHERE said > 0
GROUP BY attribute
ORDER BY min(first_line), attribute;

-- name: encode
-- Each text as it was written gets a code. The codebooks then give the codes their names.
CREATE TEMPORARY TABLE attribute_ids ON COMMIT DROP AS
SELECT * FROM unnest(%(names)s::text[], %(ids)s::integer[]) AS given (attribute, attribute_id);

CREATE TEMPORARY TABLE written_sources ON COMMIT DROP AS
SELECT row_number() OVER (ORDER BY min(first_line), source)::integer AS code, source FROM surveyed
WHERE source IS NOT NULL
GROUP BY source;

CREATE TEMPORARY TABLE written_objects ON COMMIT DROP AS
SELECT row_number() OVER ()::integer AS code, attribute, object FROM queried
WHERE raw_value IS NOT NULL
GROUP BY attribute, object;

CREATE TEMPORARY TABLE written_values ON COMMIT DROP AS
SELECT row_number() OVER ()::integer AS code, attribute, raw_value FROM queried
WHERE raw_value IS NOT NULL
GROUP BY attribute, raw_value;

INSERT INTO time_codes (code, raw_value)
SELECT row_number() OVER (), time FROM queried
WHERE %(has_time)s AND time IS NOT NULL AND raw_value IS NOT NULL
GROUP BY time;

ANALYZE attribute_ids, written_sources, written_objects, written_values, time_codes;

INSERT INTO source_codes (code, name) SELECT code, tdb_truth.as_name(source) FROM written_sources;

INSERT INTO object_codes
SELECT
    code,
    attribute_id,
    CASE
        WHEN %(is_composite)s THEN tdb_truth.joined_name(object::text[])
        ELSE tdb_truth.as_name(object)
    END AS name
FROM written_objects
INNER JOIN attribute_ids USING (attribute);

INSERT INTO spelling_codes
SELECT code, attribute_id, raw_value FROM written_values
INNER JOIN attribute_ids USING (attribute);

-- It goes with the tables that it reads.
CREATE TEMPORARY VIEW coded AS
SELECT
    written_objects.code AS object_code,
    coalesce(written_sources.code, %(lone_source)s) AS source_code,
    written_values.code AS spelling_code,
    %(file_id)s::integer AS file_id,
    queried.line,
    time_codes.code AS time_code
FROM queried
INNER JOIN written_values USING (attribute, raw_value)
INNER JOIN written_objects USING (attribute, object)
LEFT JOIN written_sources USING (source)
LEFT JOIN time_codes ON queried.time = time_codes.raw_value;
