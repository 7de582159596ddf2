-- Derive facts from claims, for the objects whose claims changed.

-- name: touch_all
INSERT INTO touched SELECT object_id FROM {objects};

-- name: gather_touched
CREATE TEMPORARY TABLE touched_objects ON COMMIT DROP AS
SELECT DISTINCT object_id FROM touched;

ANALYZE touched_objects;

CREATE TEMPORARY TABLE touched_claims ON COMMIT DROP AS
SELECT claims.* FROM {claims} AS claims
INNER JOIN touched_objects USING (object_id);

ANALYZE touched_claims;

SELECT exists(SELECT FROM touched_objects);

-- name: derive
-- A fact is an object's claims with one key. It is shown in its commonest spelling, and
-- among equals in the plainest: 2024-02-01 before 01.02.2024.
CREATE TEMPORARY TABLE derived ON COMMIT DROP AS
WITH spelled AS (
    SELECT object_id, spelling_id, array_agg(source_id ORDER BY source_id) AS sources
    FROM {touched_claims}
    GROUP BY object_id, spelling_id
)

SELECT
    spelled.object_id,
    spellings.key,
    (
        array_agg(
            spellings.value
            ORDER BY
                cardinality(spelled.sources) DESC,
                spellings.kind IN ('number', 'date') AND spellings.value = spellings.key DESC,
                spellings.ambiguous ASC,
                spellings.value COLLATE "C" ASC
        )
    )[1] AS value,
    CASE
        WHEN count(*) = 1 THEN tdb_truth.concatenated(spelled.sources)
        ELSE tdb_truth.sorted(tdb_truth.concatenated(spelled.sources))
    END AS sources
FROM spelled
INNER JOIN {spellings} AS spellings USING (spelling_id)
GROUP BY spelled.object_id, spellings.key;

ANALYZE derived (object_id, key);

-- name: tell_apart
-- Where 01/02/2024 could be read as a rival fact's day, show the day that is meant.
UPDATE derived
SET value = derived.key
FROM {spellings} AS reading, derived AS rival
WHERE
    reading.ambiguous
    AND derived.value = reading.value
    AND derived.object_id = rival.object_id
    AND reading.key = rival.key
    AND derived.key != rival.key;

-- name: has_tolerance
SELECT exists(
    SELECT FROM tdb_truth.attributes
    WHERE dataset_id = %(dataset_id)s AND tolerance > 0
);

-- name: join_close_numbers
-- From the most claimed number down, each joins the first kept number within the tolerance of it.
WITH numbers AS (
    DELETE FROM derived
    USING {objects} AS objects, tdb_truth.attributes
    WHERE
        derived.object_id = objects.object_id
        AND attributes.dataset_id = %(dataset_id)s
        AND attributes.attribute_id = objects.attribute_id
        AND attributes.tolerance > 0
        AND tdb_truth.as_number(derived.key) IS NOT NULL
    RETURNING derived.*, attributes.tolerance, attributes.tolerance_is_relative
),

ranked AS (
    SELECT
        *,
        row_number() OVER (
            PARTITION BY object_id ORDER BY cardinality(sources) DESC, key::numeric ASC
        ) AS place
    FROM numbers
),

per_object AS (
    SELECT
        object_id,
        tdb_truth.anchors(
            array_agg(key::numeric ORDER BY place), tolerance, tolerance_is_relative
        ) AS anchors,
        array_agg(key ORDER BY place) AS keys,
        array_agg(value ORDER BY place) AS shown,
        array_agg(sources::text ORDER BY place) AS sources  -- An array's rows have one length.
    FROM ranked
    GROUP BY object_id, tolerance, tolerance_is_relative
)

INSERT INTO derived (object_id, key, value, sources)
SELECT
    per_object.object_id,
    min(number.key) FILTER (WHERE number.place = number.anchor),
    min(number.value) FILTER (WHERE number.place = number.anchor),
    tdb_truth.sorted(tdb_truth.concatenated(number.sources::integer[]))
FROM per_object
CROSS JOIN
    LATERAL unnest(per_object.anchors, per_object.keys, per_object.shown, per_object.sources)
    WITH ORDINALITY AS number (anchor, key, value, sources, place)
GROUP BY per_object.object_id, number.anchor;

-- name: update
-- A fact goes with its last claim. One that was stored without any claim stays.
DELETE FROM {facts} AS facts
USING touched_objects
WHERE
    facts.object_id = touched_objects.object_id
    AND cardinality(facts.sources) > 0
    AND NOT EXISTS (
        SELECT FROM derived
        WHERE derived.object_id = facts.object_id AND derived.key = facts.key
    );

UPDATE {facts} AS facts
SET value = derived.value, sources = derived.sources
FROM derived
WHERE
    facts.object_id = derived.object_id
    AND facts.key = derived.key
    AND (facts.value, facts.sources) != (derived.value, derived.sources);

DELETE FROM derived
USING {facts} AS facts
WHERE facts.object_id = derived.object_id AND facts.key = derived.key;

-- name: add
INSERT INTO {facts} (fact_id, object_id, key, value, sources)
SELECT
    (SELECT coalesce(max(facts.fact_id), 0) FROM {facts} AS facts) + row_number() OVER (),
    derived.object_id,
    derived.key,
    derived.value,
    derived.sources
FROM derived;
