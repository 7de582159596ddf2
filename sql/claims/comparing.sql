-- How each attribute's values are compared, and what each spelling then means.

-- name: attribute_names
SELECT attribute_id, coalesce(name, '') FROM tdb_truth.attributes
WHERE dataset_id = %(dataset_id)s
ORDER BY attribute_id;

-- name: add_attributes
-- Until their values have been seen, each value is read as what it looks like.
INSERT INTO tdb_truth.attributes (dataset_id, attribute_id, name, comparison, inferred)
SELECT %(dataset_id)s, attribute_id, nullif(name, ''), 'mixed', TRUE
FROM unnest(%(ids)s::integer[], %(names)s::text[]) AS added (attribute_id, name);

-- name: attributes
SELECT attribute_id, comparison, inferred FROM tdb_truth.attributes
WHERE dataset_id = %(dataset_id)s;

-- name: set_comparison
UPDATE tdb_truth.attributes
SET comparison = %(comparison)s, inferred = %(inferred)s
WHERE dataset_id = %(dataset_id)s AND attribute_id = any(%(ids)s::integer[]);

-- name: set_tolerance
UPDATE tdb_truth.attributes
SET tolerance = %(tolerance)s, tolerance_is_relative = %(is_relative)s
WHERE
    dataset_id = %(dataset_id)s
    AND attribute_id = any(%(ids)s::integer[])
    AND (tolerance, tolerance_is_relative) != (%(tolerance)s, %(is_relative)s);

-- name: clear_idle_tolerances
UPDATE tdb_truth.attributes
SET tolerance = 0, tolerance_is_relative = FALSE
WHERE dataset_id = %(dataset_id)s AND tolerance > 0 AND comparison NOT IN ('number', 'mixed');

-- name: missing
SELECT missing FROM tdb_truth.datasets
WHERE dataset_id = %(dataset_id)s;

-- name: set_missing
UPDATE tdb_truth.datasets
SET missing = %(missing)s
WHERE dataset_id = %(dataset_id)s;

-- name: forget_readings
WITH forgotten AS (
    DELETE FROM {spellings}
    WHERE attribute_id = any(%(ids)s::integer[])
    RETURNING spelling_id, attribute_id, raw_value
)

INSERT INTO unread
SELECT * FROM forgotten
WHERE spelling_id > 0;

-- name: unread
SELECT spelling_id, attribute_id, raw_value, hashtextextended(raw_value, attribute_id) FROM unread;

-- name: copy_spellings
COPY {spellings} (spelling_id, attribute_id, digest, raw_value, value, kind, key, style, ambiguous)
FROM STDIN;

-- name: mark_read
TRUNCATE unread;

ANALYZE {spellings};

-- name: versions
-- One source does not write a number as both 1.1 and 1.10: those are versions or codes.
WITH decimals AS (
    SELECT
        spelling_id,
        attribute_id,
        key,
        value,
        count(*) OVER (PARTITION BY attribute_id, key) AS alike
    FROM {spellings}
    WHERE
        attribute_id = any(%(ids)s::integer[])
        AND spelling_id > 0
        AND kind = 'number'
        AND value ~ '^\d+\.\d*[1-9]0*$'
)

SELECT DISTINCT ON (decimals.attribute_id)
    decimals.attribute_id,
    min(decimals.value) AS one,
    max(decimals.value) AS other
FROM (
    SELECT source_id, spelling_id FROM {incoming}
    UNION ALL
    SELECT source_id, spelling_id FROM {claims}
) AS written
INNER JOIN decimals USING (spelling_id)
WHERE decimals.alike > 1
GROUP BY decimals.attribute_id, decimals.key, written.source_id
HAVING min(decimals.value) != max(decimals.value)
ORDER BY decimals.attribute_id, decimals.key;

-- name: infer
-- `number` or `date` where at least half of the spellings are of that kind and none of the other.
WITH kinds AS (
    SELECT
        attribute_id,
        attribute_id = any(%(versions)s::integer[]) AS has_versions,
        avg((kind = 'number')::integer) AS numbers,
        avg((kind = 'date')::integer) AS dates
    FROM {spellings}
    WHERE attribute_id = any(%(ids)s::integer[]) AND spelling_id > 0 AND key IS NOT NULL
    GROUP BY attribute_id
)

UPDATE tdb_truth.attributes
SET
    comparison = CASE
        WHEN kinds.has_versions OR kinds.numbers + kinds.dates = 0 THEN 'text'
        WHEN kinds.numbers >= 0.5 AND kinds.dates = 0 THEN 'number'
        WHEN kinds.dates >= 0.5 AND kinds.numbers = 0 THEN 'date'
        ELSE 'mixed'
    END
FROM kinds
WHERE attributes.dataset_id = %(dataset_id)s AND attributes.attribute_id = kinds.attribute_id;

-- name: currencies
-- A number's key leaves out its currency, so two sums in different ones would pass for one fact.
WITH sums AS MATERIALIZED (
    SELECT
        spelling_id,
        value,
        key,
        coalesce(('{{USD,EUR,GBP,JPY,INR}}'::text[])[strpos('$€£¥₹', sign)], sign) AS currency
    FROM {spellings}, substring(upper(normalize(value, nfkc)), '[$€£¥₹]|[A-Z]{{3}}') AS sign
    WHERE kind = 'number' AND key != '0' AND value ~ '[^0-9.,-]' AND sign IS NOT NULL
),

said AS (
    SELECT DISTINCT claims.object_id, sums.*
    FROM {incoming} AS claims
    INNER JOIN sums USING (spelling_id)
    WHERE (SELECT min(every.currency) != max(every.currency) FROM sums AS every)
)

SELECT objects.name, objects.attribute_id, said.value AS one, other.value AS other
FROM said
INNER JOIN said AS other USING (object_id)
INNER JOIN {objects} AS objects USING (object_id)
INNER JOIN tdb_truth.attributes USING (dataset_id, attribute_id)
WHERE
    said.currency < other.currency
    AND tdb_truth.agrees(
        said.key, other.key, attributes.tolerance, attributes.tolerance_is_relative
    )
ORDER BY object_id
LIMIT 1;
