-- Code the rows of the user's query, as Python codes those of a file.

-- name: describe
SELECT * FROM (
    {query}
) AS given  -- noqa: AL05
LIMIT 0;  -- noqa: AM09

-- name: run
-- The first statement of the load that makes a temporary table, so none can hide the user's.
CREATE TEMPORARY TABLE queried ON COMMIT DROP AS
SELECT
    given.tdb_line AS line,
    tdb_truth.as_name({source}::text) AS source,
    tdb_truth.object_name({first_part}, ARRAY[{other_parts}]::text[]) AS object,
    coalesce(cell.attribute, '') AS attribute,
    CASE WHEN tdb_truth.as_name(cell.raw_value) IS NOT NULL THEN cell.raw_value END AS raw_value,
    coalesce({time}::text, '') AS time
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
SELECT
    count(*) AS total,
    count(*) - count(raw_value) AS empty,
    min(line) FILTER (WHERE length(raw_value) > %(longest)s) AS too_long
FROM queried;

-- name: attributes
SELECT attribute FROM queried
WHERE raw_value IS NOT NULL
GROUP BY attribute
ORDER BY min(line), attribute;

-- name: encode
ANALYZE queried;

CREATE TEMPORARY TABLE attribute_ids ON COMMIT DROP AS
SELECT * FROM unnest(%(names)s::text[], %(ids)s::integer[]) AS given (attribute, attribute_id);

INSERT INTO source_codes (code, name)
SELECT row_number() OVER (), source FROM queried
WHERE source IS NOT NULL
GROUP BY source;

INSERT INTO object_codes
SELECT row_number() OVER (), attribute_ids.attribute_id, queried.object
FROM queried INNER JOIN attribute_ids USING (attribute)
WHERE queried.raw_value IS NOT NULL
GROUP BY attribute_ids.attribute_id, queried.object;

INSERT INTO spelling_codes
SELECT row_number() OVER (), attribute_ids.attribute_id, queried.raw_value
FROM queried INNER JOIN attribute_ids USING (attribute)
WHERE queried.raw_value IS NOT NULL
GROUP BY attribute_ids.attribute_id, queried.raw_value;

INSERT INTO time_codes (code, raw_value)
SELECT row_number() OVER (), time FROM queried
WHERE time != '' AND raw_value IS NOT NULL
GROUP BY time;

ANALYZE attribute_ids, source_codes, object_codes, spelling_codes, time_codes;

-- It goes with the tables that it reads.
CREATE TEMPORARY VIEW coded AS
SELECT
    object_codes.code AS object_code,
    coalesce(source_codes.code, %(lone_source)s) AS source_code,
    spelling_codes.code AS spelling_code,
    %(file_id)s::integer AS file_id,
    queried.line,
    time_codes.code AS time_code
FROM queried
INNER JOIN attribute_ids USING (attribute)
INNER JOIN spelling_codes USING (attribute_id, raw_value)
INNER JOIN object_codes
    ON attribute_ids.attribute_id = object_codes.attribute_id AND queried.object = object_codes.name
LEFT JOIN source_codes ON queried.source = source_codes.name
LEFT JOIN time_codes ON queried.time = time_codes.raw_value;
