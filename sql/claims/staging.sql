-- Rows arrive as codes, with a codebook of each kind. These statements turn the codes into ids.

-- name: create_tables
CREATE TEMPORARY TABLE source_codes (
    code integer, attribute_id integer, name text
) ON COMMIT DROP;
CREATE TEMPORARY TABLE object_codes (LIKE source_codes) ON COMMIT DROP;
CREATE TEMPORARY TABLE spelling_codes (
    code integer, attribute_id integer, raw_value text
) ON COMMIT DROP;
CREATE TEMPORARY TABLE time_codes (LIKE spelling_codes) ON COMMIT DROP;
CREATE TEMPORARY TABLE moments (time_code integer, observed_at timestamptz) ON COMMIT DROP;

-- name: create_coded
CREATE TEMPORARY TABLE coded (
    object_code integer,
    source_code integer,
    spelling_code integer,
    file_id integer,
    line integer,
    time_code integer
) ON COMMIT DROP;

-- name: copy_as_claims
COPY {claims} (object_id, source_id, spelling_id, file_id, line)
FROM STDIN WITH (FORMAT "binary", FREEZE);

-- name: copy_untimed
COPY coded (object_code, source_code, spelling_code, file_id, line)
FROM STDIN WITH (FORMAT "binary");

-- name: copy_timed
COPY coded FROM STDIN WITH (FORMAT "binary");

-- name: copy_sources
COPY source_codes FROM STDIN;

-- name: copy_objects
COPY object_codes FROM STDIN;

-- name: copy_spellings
COPY spelling_codes FROM STDIN;

-- name: copy_times
COPY time_codes FROM STDIN;

-- name: copy_moments
COPY moments FROM STDIN;

-- name: copy_rejected
COPY tdb_truth.rejected_rows (file_id, line, reason, content) FROM STDIN;

-- name: times
SELECT code, raw_value FROM time_codes;

-- name: long_name
SELECT left(name, 40) FROM source_codes
WHERE octet_length(name) > %(longest)s
UNION ALL
SELECT left(name, 40) FROM object_codes
WHERE octet_length(name) > %(longest)s
LIMIT 1;

-- name: add_sources
INSERT INTO tdb_truth.sources (dataset_id, source_id, name)
WITH known AS (
    SELECT source_id, name FROM tdb_truth.sources
    WHERE dataset_id = %(dataset_id)s
)

SELECT
    %(dataset_id)s,
    (SELECT coalesce(max(known.source_id), 0) FROM known)
    + row_number() OVER (ORDER BY min(source_codes.code)),
    source_codes.name
FROM source_codes
WHERE
    NOT EXISTS (
        SELECT FROM known
        WHERE known.name = source_codes.name
    )
GROUP BY source_codes.name
RETURNING name;

-- name: lookalike_sources
SELECT min(name), max(name) FROM tdb_truth.sources
WHERE dataset_id = %(dataset_id)s
GROUP BY lower(normalize(name, nfkc))
HAVING count(*) > 1
ORDER BY max(source_id) DESC
LIMIT 1;

-- name: sources
SELECT coalesce(array_agg(DISTINCT sources.source_id), ARRAY[]::integer[])
FROM source_codes
INNER JOIN tdb_truth.sources USING (name)
WHERE sources.dataset_id = %(dataset_id)s;

-- name: codes_are_ids
-- In a first load that gave each text one code.
INSERT INTO {objects} (object_id, attribute_id, name)
SELECT code, attribute_id, name FROM object_codes;

INSERT INTO unread SELECT code, attribute_id, raw_value FROM spelling_codes;

ANALYZE {claims}, {objects};

-- name: claims_are_codes
-- In a first load that turned out not to.
INSERT INTO coded SELECT object_id, source_id, spelling_id, file_id, line FROM {claims};

TRUNCATE {claims};

-- name: decode
-- What the dataset has not met before is numbered on from what it has. What belongs to an unknown
-- attribute gets the negative of its code, to be rejected.
ANALYZE source_codes, object_codes, spelling_codes, moments;

CREATE TEMPORARY TABLE object_ids ON COMMIT DROP AS
WITH sought AS MATERIALIZED (
    SELECT codes.*, known.object_id
    FROM object_codes AS codes
    LEFT JOIN {objects} AS known USING (name, attribute_id)
),

numbered AS (
    SELECT
        code,
        attribute_id,
        name,
        (SELECT coalesce(max(known.object_id), 0) FROM {objects} AS known)
        + dense_rank() OVER (ORDER BY name COLLATE "C", attribute_id)::integer AS object_id
    FROM sought
    WHERE object_id IS NULL AND attribute_id != %(unknown)s
),

added AS (
    INSERT INTO {objects} (object_id, attribute_id, name)
    SELECT DISTINCT ON (object_id) object_id, attribute_id, name FROM numbered
    ORDER BY object_id
)

SELECT code, object_id FROM numbered
UNION ALL
SELECT code, coalesce(object_id, -code) FROM sought
WHERE object_id IS NOT NULL OR attribute_id = %(unknown)s;

CREATE TEMPORARY TABLE spelling_ids ON COMMIT DROP AS
WITH sought AS MATERIALIZED (
    SELECT codes.*, known.spelling_id
    FROM spelling_codes AS codes
    LEFT JOIN {spellings} AS known
        ON
            known.digest = hashtextextended(codes.raw_value, codes.attribute_id)
            AND codes.attribute_id = known.attribute_id
            AND codes.raw_value = known.raw_value
            AND known.spelling_id > 0
),

numbered AS (
    SELECT
        code,
        attribute_id,
        raw_value,
        (SELECT coalesce(max(known.spelling_id), 0) FROM {spellings} AS known)
        + dense_rank() OVER (ORDER BY raw_value COLLATE "C", attribute_id)::integer AS spelling_id
    FROM sought
    WHERE spelling_id IS NULL AND attribute_id != %(unknown)s
),

added AS (
    INSERT INTO unread
    SELECT DISTINCT ON (spelling_id) spelling_id, attribute_id, raw_value FROM numbered
    ORDER BY spelling_id
)

SELECT code, spelling_id FROM numbered
UNION ALL
SELECT code, coalesce(spelling_id, -code) FROM sought
WHERE spelling_id IS NOT NULL OR attribute_id = %(unknown)s;

-- Codes run from 1 without a gap, so an array does the work of a join in a fraction of its time.
INSERT INTO {incoming} (object_id, source_id, spelling_id, file_id, line, observed_at)
WITH source_ids AS (
    SELECT source_codes.code, sources.source_id
    FROM source_codes
    INNER JOIN tdb_truth.sources USING (name)
    WHERE sources.dataset_id = %(dataset_id)s
)

SELECT
    (SELECT array_agg(object_id ORDER BY code) FROM object_ids)[coded.object_code],
    coalesce(
        (SELECT array_agg(source_id ORDER BY code) FROM source_ids)[coded.source_code],
        coded.source_code  -- Truth and pins have a fixed one.
    ),
    (SELECT array_agg(spelling_id ORDER BY code) FROM spelling_ids)[coded.spelling_code],
    coded.file_id,
    coded.line,
    moments.observed_at
FROM coded
LEFT JOIN moments USING (time_code);

ANALYZE {incoming};

-- name: avoid_loops
-- A load that is most of its dataset gains nothing from look-ups. And it outruns the statistics
-- on attributes and sources, so a loop planned for one row could scan the load for each of them.
SELECT set_config('enable_nestloop', 'off', TRUE)
FROM pg_class AS incoming, pg_class AS claims
WHERE
    incoming.oid = %(incoming)s::regclass
    AND claims.oid = %(claims)s::regclass
    AND (incoming.oid = claims.oid OR incoming.reltuples > 2 * claims.reltuples);

-- name: reject_unknown_attributes
WITH removed AS (
    DELETE FROM incoming
    WHERE object_id < 0
    RETURNING *
)

INSERT INTO tdb_truth.rejected_rows (file_id, line, reason, content)
SELECT
    removed.file_id,
    removed.line,
    'the claims have no such attribute',
    left(object_codes.name || ' | ' || spelling_codes.raw_value, 2000)
FROM removed
INNER JOIN object_codes ON object_codes.code = -removed.object_id
INNER JOIN spelling_codes ON spelling_codes.code = -removed.spelling_id;
