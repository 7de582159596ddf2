-- What `tdb explain` and `tdb diff` read.

-- name: explain
-- One row for each source behind each candidate. A pinned value, or a chosen set, may have none.
WITH answer AS MATERIALIZED (
    SELECT local_id, margin, probability
    FROM tdb_truth.answers
    WHERE dataset = %(dataset)s AND object = %(object)s
),

decided AS MATERIALIZED (
    SELECT pinned_id, decided_by, decided_at, reason
    FROM tdb_truth.pin_decisions
    WHERE dataset_id = %(dataset_id)s AND pinned_id = any(array(SELECT answer.local_id FROM answer))
),

vote AS MATERIALIZED (
    SELECT
        fact.attribute, fact.attribute_id, fact.local_id, fact.graph, fact.method,
        fact.place, fact.rank, fact.confidence, fact.key, fact.value,
        fact.estimate, fact.low, fact.high, fact.rule, fact.rule_source_id,
        voter.source_id,
        coalesce(fact.pinned, FALSE) AS pinned,
        coalesce(fact.known AND NOT fact.has_pin, FALSE) AS trusted,
        -- A claim's spelling is today's, so it is shown only while it says what the run saw.
        (fact.local_id, fact.key, voter.source_id) IN (
            SELECT facts.object_id, facts.key, unnest(source_sets.sources)
            FROM tdb_truth.facts
            INNER JOIN tdb_truth.source_sets USING (dataset, dataset_id, source_set_id)
            WHERE
                dataset = %(dataset)s AND dataset_id = %(dataset_id)s
                AND facts.object_id = any(array(SELECT answer.local_id FROM answer))
                AND facts.until_revision IS NULL
        ) AS still_stands
    FROM tdb_truth.ranked_facts AS fact
    LEFT JOIN unnest(fact.sources) AS voter (source_id) ON TRUE
    WHERE
        fact.dataset = %(dataset)s AND fact.object = %(object)s
        AND (%(attribute)s::text IS NULL OR lower(fact.attribute) = lower(%(attribute)s))
)

-- Subqueries look each row up by its key, where joins might compare every pair of votes.
SELECT
    vote.attribute,
    vote.rank,
    vote.value,
    vote.confidence,
    CASE WHEN vote.rank = 1 THEN answer.margin END AS margin,
    vote.pinned,
    (
        SELECT sources.name FROM tdb_truth.sources
        WHERE sources.dataset_id = %(dataset_id)s AND sources.source_id = vote.source_id
    ) AS source,
    (
        SELECT rated.reliability FROM tdb_truth.run_sources AS rated
        WHERE
            (rated.run_id, rated.source_id, rated.graph) = (%(run_id)s, vote.source_id, vote.graph)
    ) AS reliability,
    claim.raw_value,
    claim.file,
    claim.line,
    claim.observed_at,
    CASE WHEN vote.source_id IS NOT NULL THEN coalesce((
        SELECT weighed.weight FROM tdb_truth.run_weights AS weighed
        WHERE
            (weighed.run_id, weighed.object_id, weighed.source_id)
            = (%(run_id)s, vote.local_id, vote.source_id)
    ), 1) END AS weight,
    vote.trusted,
    vote.method,
    CASE WHEN vote.place = 1 THEN answer.probability END AS probability,
    vote.estimate,
    vote.low,
    vote.high,
    (
        SELECT nullif(attributes.unit, '1') FROM tdb_truth.attributes
        WHERE (attributes.dataset_id, attributes.attribute_id) = (%(dataset_id)s, vote.attribute_id)
    ) AS unit,
    vote.rule,
    (
        SELECT sources.name FROM tdb_truth.sources
        WHERE sources.dataset_id = %(dataset_id)s AND sources.source_id = vote.rule_source_id
    ) AS rule_source,
    decided.decided_by,
    decided.decided_at,
    decided.reason
FROM vote
LEFT JOIN decided ON vote.pinned AND vote.local_id = decided.pinned_id
LEFT JOIN answer USING (local_id)
LEFT JOIN LATERAL (
    SELECT spellings.raw_value, files.name AS file, claims.line, claims.observed_at
    FROM tdb_truth.claims
    INNER JOIN tdb_truth.spellings USING (dataset, dataset_id, spelling_id)
    INNER JOIN tdb_truth.files USING (file_id)
    WHERE
        dataset = %(dataset)s AND dataset_id = %(dataset_id)s AND object_id = vote.local_id
        AND claims.source_id = vote.source_id AND vote.still_stands
    LIMIT 1 -- noqa: AM09
) AS claim ON TRUE
ORDER BY vote.attribute ASC, vote.place ASC, reliability DESC NULLS LAST, source ASC;

-- name: members
SELECT attribute, member, chosen, probability
FROM tdb.members
WHERE dataset = %(dataset)s AND object = %(object)s
ORDER BY attribute ASC, chosen DESC, probability DESC, member ASC;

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

-- name: runs
SELECT runs.run_id, runs.run_id >= current_runs.first_run_id AS is_in_history
FROM tdb_truth.runs
INNER JOIN tdb_truth.current_runs USING (dataset_id)
WHERE
    dataset_id = %(dataset_id)s AND runs.finished_at <= coalesce(%(time)s::timestamptz, 'infinity')
ORDER BY runs.run_id;

-- name: changes
-- The answer at a run is the first that a later run replaced. Overturned answers come first, then
-- withdrawn ones, then new ones.
WITH former AS (
    SELECT DISTINCT ON (object_id) object_id AS local_id, key, value
    FROM tdb_truth.former_answers
    WHERE dataset_id = %(dataset_id)s AND run_id > %(since)s
    ORDER BY object_id, run_id
)

SELECT answer.object, answer.attribute, former.value AS old_value, answer.value AS new_value
FROM tdb_truth.object_answers AS answer
INNER JOIN former USING (local_id)
WHERE answer.dataset = %(dataset)s AND former.key IS DISTINCT FROM answer.key
ORDER BY former.value IS NULL, answer.value IS NULL, answer.object, answer.attribute;
