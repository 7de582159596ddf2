-- What `tdb explain` and `tdb diff` read.

-- name: explain
-- One row for each source behind each candidate. A pinned value may have none. The public views
-- hold all this, but planning them together takes several times as long as this whole query.
WITH vote AS MATERIALIZED (
    SELECT
        objects.attribute_id,
        attributes.name AS attribute,
        fact.object_id, fact.place, fact.rank, fact.confidence, fact.pinned, fact.key, fact.value,
        voter.source_id
    FROM tdb_truth.objects
    INNER JOIN tdb_truth.attributes USING (dataset_id, attribute_id)
    INNER JOIN tdb_truth.run_facts AS fact USING (object_id)
    LEFT JOIN unnest(fact.sources) AS voter (source_id) ON TRUE
    WHERE
        dataset_id = %(dataset_id)s AND fact.run_id = %(run_id)s AND objects.name = %(object)s
        AND (%(attribute)s::text IS NULL OR attributes.name = %(attribute)s)
)

-- Subqueries look each row up by its key, where joins might compare every pair of votes.
SELECT
    vote.attribute,
    vote.rank,
    vote.value,
    vote.confidence,
    CASE
        WHEN vote.rank = 1 AND NOT vote.pinned THEN vote.confidence - coalesce((
            SELECT rival.confidence FROM tdb_truth.run_facts AS rival
            WHERE rival.run_id = %(run_id)s AND rival.object_id = vote.object_id AND rival.place = 2
        ), 0)
    END AS margin,
    vote.pinned,
    (
        SELECT sources.name FROM tdb_truth.sources
        WHERE sources.dataset_id = %(dataset_id)s AND sources.source_id = vote.source_id
    ) AS source,
    (
        SELECT rated.reliability FROM tdb_truth.run_sources AS rated
        WHERE
            rated.run_id = %(run_id)s AND rated.source_id = vote.source_id
            AND rated.attribute_id IN (0, vote.attribute_id)
    ) AS reliability,
    claim.raw_value,
    claim.file,
    claim.line
FROM vote
-- The claim is today's, so it is shown only while it still says what the run saw.
LEFT JOIN LATERAL (
    SELECT spellings.raw_value, files.name AS file, claims.line
    FROM tdb_truth.claims
    INNER JOIN tdb_truth.facts USING (dataset_id, object_id)
    INNER JOIN tdb_truth.spellings USING (dataset_id, spelling_id)
    INNER JOIN tdb_truth.files USING (file_id)
    WHERE
        dataset_id = %(dataset_id)s AND object_id = vote.object_id
        AND claims.source_id = vote.source_id
        AND facts.key = vote.key AND vote.source_id = any(facts.sources)
    LIMIT 1 -- noqa: AM09
) AS claim ON TRUE
ORDER BY vote.attribute ASC, vote.place ASC, reliability DESC NULLS LAST, source ASC;

-- name: similar_objects
SELECT DISTINCT object
FROM tdb.truths
WHERE dataset = %(dataset)s AND strpos(lower(object), lower(%(object)s)) > 0
ORDER BY object
LIMIT 3;

-- name: attributes
SELECT attribute
FROM tdb.truths
WHERE dataset = %(dataset)s AND object = %(object)s
ORDER BY attribute;

-- name: changes
-- Overturned answers, then withdrawn ones, then new ones.
SELECT object, attribute, old_value, new_value
FROM tdb.changes
WHERE dataset = %(dataset)s
ORDER BY old_value IS NULL, new_value IS NULL, object, attribute;
