-- Which date order and decimal mark each source uses.

-- name: settle
-- A source's style is the one that the user gave for it by name, or else the one that its values
-- in this load all show, or else the one given for the whole load, or else the one it had.
WITH given AS (
    SELECT * FROM unnest(%(sources)s::integer[], %(kinds)s::text[], %(styles)s::text[])
        AS given (source_id, kind, style)
),

speakers AS (
    SELECT DISTINCT source_id FROM {incoming}
),

candidates AS (
    SELECT source_id, kind, style, 1 AS priority FROM given
    WHERE source_id IS NOT NULL
    UNION ALL
    SELECT incoming.source_id, spellings.kind, min(spellings.style), 2 AS priority
    FROM {incoming} AS incoming
    INNER JOIN {spellings} AS spellings USING (spelling_id)
    WHERE spellings.style IS NOT NULL AND NOT spellings.ambiguous
    GROUP BY incoming.source_id, spellings.kind
    HAVING min(spellings.style) = max(spellings.style)
    UNION ALL
    SELECT speakers.source_id, given.kind, given.style, 3 AS priority
    FROM given
    CROSS JOIN speakers
    WHERE given.source_id IS NULL AND %(for_all)s
),

settled AS (
    INSERT INTO tdb_truth.styles (dataset_id, source_id, kind, style)
    SELECT DISTINCT ON (source_id, kind) %(dataset_id)s, source_id, kind, style
    FROM candidates
    ORDER BY source_id, kind, priority
    ON CONFLICT (dataset_id, source_id, kind) DO UPDATE
        SET style = excluded.style
        WHERE styles.style != excluded.style
    RETURNING source_id, kind
)

-- The statement's snapshot shows the styles as they were before it.
SELECT
    settled.source_id,
    before.style IS NULL AS was_unsettled
FROM settled
LEFT JOIN tdb_truth.styles AS before
    ON
        before.dataset_id = %(dataset_id)s
        AND settled.source_id = before.source_id
        AND settled.kind = before.kind;

-- name: apply
-- Point ambiguous values at their second reading, for the sources whose style it is.
WITH turned AS (
    UPDATE {incoming} AS incoming
    SET spelling_id = second.spelling_id
    FROM {spellings} AS second
    INNER JOIN tdb_truth.styles USING (style)
    WHERE
        second.spelling_id < 0
        AND incoming.spelling_id = -second.spelling_id
        AND styles.dataset_id = %(dataset_id)s
        AND styles.source_id = incoming.source_id
        AND (%(sources)s::integer[] IS NULL OR styles.source_id = any(%(sources)s::integer[]))
    RETURNING incoming.object_id
)

INSERT INTO touched
SELECT object_id FROM turned
WHERE %(sources)s::integer[] IS NOT NULL;

-- name: doubt
-- An ambiguous value from a source of unknown style, where the reading decides whether it agrees
-- with another source. The same text read the same way agrees either way.
WITH doubtful AS MATERIALIZED (
    SELECT DISTINCT ON (incoming.object_id, spelling_id)
        incoming.*,
        first.attribute_id,
        first.kind,
        first.value,
        first.key AS first_key,
        second.key AS second_key
    FROM {incoming} AS incoming
    INNER JOIN {spellings} AS first USING (spelling_id)
    INNER JOIN {spellings} AS second ON second.spelling_id = -first.spelling_id
    WHERE
        first.ambiguous
        AND NOT EXISTS (
            SELECT FROM tdb_truth.styles
            WHERE
                styles.dataset_id = %(dataset_id)s
                AND styles.source_id = incoming.source_id
                AND styles.kind = first.kind
        )
    ORDER BY incoming.object_id, spelling_id, incoming.file_id, incoming.line
)

SELECT
    files.name AS file,
    doubtful.line,
    sources.name AS source,
    doubtful.kind,
    doubtful.value,
    doubtful.first_key,
    doubtful.second_key
FROM doubtful
INNER JOIN {claims} AS other USING (object_id)
INNER JOIN {spellings} AS said ON other.spelling_id = said.spelling_id
INNER JOIN tdb_truth.attributes
    ON attributes.dataset_id = %(dataset_id)s AND doubtful.attribute_id = attributes.attribute_id
INNER JOIN tdb_truth.files ON doubtful.file_id = files.file_id
LEFT JOIN tdb_truth.sources
    ON sources.dataset_id = %(dataset_id)s AND doubtful.source_id = sources.source_id
WHERE
    (said.value, said.key) != (doubtful.value, doubtful.first_key)
    AND (
        tdb_truth.agrees(
            doubtful.first_key, said.key, attributes.tolerance, attributes.tolerance_is_relative
        )
        OR tdb_truth.agrees(
            doubtful.second_key, said.key, attributes.tolerance, attributes.tolerance_is_relative
        )
    )
ORDER BY doubtful.file_id, doubtful.line
LIMIT 1;

-- name: source_id
SELECT source_id FROM tdb_truth.sources
WHERE dataset_id = %(dataset_id)s AND name = %(name)s;
