-- The answers of each dataset's current run.

-- The name comes from `objects`, so that a filter on it spares the other datasets' partitions.
CREATE OR REPLACE VIEW tdb_truth.published_objects AS
SELECT
    objects.dataset,
    objects.name AS object,
    attributes.name AS attribute,
    dataset_id,
    objects.object_id,
    attribute_id,
    current_runs.run_id,
    current_runs.previous_run_id
FROM tdb_truth.current_runs
INNER JOIN tdb_truth.objects USING (dataset_id)
LEFT JOIN tdb_truth.attributes USING (dataset_id, attribute_id);

CREATE OR REPLACE VIEW tdb.truths AS
WITH winner AS (
    SELECT * FROM tdb_truth.run_facts
    WHERE place = 1
),

rival AS (
    SELECT * FROM tdb_truth.run_facts
    WHERE place = 2
)

SELECT
    published.dataset,
    published.object,
    published.attribute,
    winner.value,
    winner.confidence,
    CASE WHEN NOT winner.pinned THEN winner.confidence - coalesce(rival.confidence, 0) END
        AS margin,
    coalesce(rival.rank = 1, FALSE) AS tied,
    cardinality(winner.sources) AS supporters,
    rival.value AS runner_up,
    run_id,
    winner.pinned
FROM tdb_truth.published_objects AS published
INNER JOIN winner USING (run_id, object_id)
LEFT JOIN rival USING (run_id, object_id);

CREATE OR REPLACE VIEW tdb.facts AS
SELECT
    published.dataset,
    published.object,
    published.attribute,
    fact.value,
    fact.confidence,
    fact.rank,
    cardinality(fact.sources) AS supporters,
    run_id,
    fact.pinned
FROM tdb_truth.published_objects AS published
INNER JOIN tdb_truth.run_facts AS fact USING (run_id, object_id);

CREATE OR REPLACE VIEW tdb.votes AS
SELECT
    published.dataset,
    published.object,
    published.attribute,
    fact.value,
    fact.rank,
    sources.name AS source,
    coalesce(overall.reliability, rated.reliability) AS reliability,
    published.run_id
FROM tdb_truth.published_objects AS published
INNER JOIN tdb_truth.run_facts AS fact USING (run_id, object_id)
CROSS JOIN unnest(fact.sources) AS voter (source_id)
LEFT JOIN tdb_truth.sources USING (dataset_id, source_id)
LEFT JOIN tdb_truth.run_sources AS overall
    ON
        published.run_id = overall.run_id
        AND voter.source_id = overall.source_id
        AND overall.attribute_id = 0
LEFT JOIN tdb_truth.run_sources AS rated
    ON
        published.run_id = rated.run_id
        AND voter.source_id = rated.source_id
        AND published.attribute_id = rated.attribute_id;

-- A new spelling of the same fact is no change, nor is a new key for the same spelling.
CREATE OR REPLACE VIEW tdb.changes AS
SELECT
    published.dataset,
    published.object,
    published.attribute,
    earlier.value AS old_value,
    later.value AS new_value,
    published.previous_run_id AS old_run_id,
    published.run_id AS new_run_id
FROM tdb_truth.published_objects AS published
LEFT JOIN tdb_truth.run_facts AS earlier
    ON
        published.previous_run_id = earlier.run_id
        AND published.object_id = earlier.object_id
        AND earlier.place = 1
LEFT JOIN tdb_truth.run_facts AS later
    ON published.run_id = later.run_id AND published.object_id = later.object_id AND later.place = 1
WHERE
    published.previous_run_id IS NOT NULL
    AND earlier.key IS DISTINCT FROM later.key
    AND earlier.value IS DISTINCT FROM later.value;

COMMENT ON VIEW tdb.truths IS 'The winning value of each object and attribute, in the current run.';
COMMENT ON COLUMN tdb.truths.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.truths.object IS 'The thing that the claims are about.';
COMMENT ON COLUMN tdb.truths.attribute IS
'The property of the object. NULL where the dataset has none.';
COMMENT ON COLUMN tdb.truths.value IS
'The winner, in its commonest spelling. Of tied winners, the first in byte order.';
COMMENT ON COLUMN tdb.truths.confidence IS
'The method''s support for the value. In S&F, the sum of its sources'' reliabilities.';
COMMENT ON COLUMN tdb.truths.margin IS
'Its confidence less the runner-up''s. NULL for a pinned value.';
COMMENT ON COLUMN tdb.truths.tied IS 'Whether another value ranks equal.';
COMMENT ON COLUMN tdb.truths.supporters IS 'How many sources claim the value.';
COMMENT ON COLUMN tdb.truths.runner_up IS 'The next value, if there is one.';
COMMENT ON COLUMN tdb.truths.run_id IS 'The run.';
COMMENT ON COLUMN tdb.truths.pinned IS 'Whether the user pinned this value.';

COMMENT ON VIEW tdb.facts IS 'Every candidate value, in the current run.';
COMMENT ON COLUMN tdb.facts.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.facts.object IS 'The thing that the claims are about.';
COMMENT ON COLUMN tdb.facts.attribute IS
'The property of the object. NULL where the dataset has none.';
COMMENT ON COLUMN tdb.facts.value IS 'A candidate value, in its commonest spelling.';
COMMENT ON COLUMN tdb.facts.confidence IS
'The method''s support for the value. In S&F, the sum of its sources'' reliabilities.';
COMMENT ON COLUMN tdb.facts.rank IS '1 for the winner. Tied values share a rank.';
COMMENT ON COLUMN tdb.facts.supporters IS 'How many sources claim the value.';
COMMENT ON COLUMN tdb.facts.run_id IS 'The run.';
COMMENT ON COLUMN tdb.facts.pinned IS 'Whether the user pinned this value.';

COMMENT ON VIEW tdb.votes IS 'Who claimed each candidate value, as the current run saw it.';
COMMENT ON COLUMN tdb.votes.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.votes.object IS 'The thing that the claims are about.';
COMMENT ON COLUMN tdb.votes.attribute IS
'The property of the object. NULL where the dataset has none.';
COMMENT ON COLUMN tdb.votes.value IS 'A candidate value, in its commonest spelling.';
COMMENT ON COLUMN tdb.votes.rank IS '1 for the winner. Tied values share a rank.';
COMMENT ON COLUMN tdb.votes.source IS 'The source''s name.';
COMMENT ON COLUMN tdb.votes.reliability IS 'The source''s reliability in this run.';
COMMENT ON COLUMN tdb.votes.run_id IS 'The run.';

COMMENT ON VIEW tdb.changes IS
'The answers that differ between the previous run and the current one.';
COMMENT ON COLUMN tdb.changes.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.changes.object IS 'The thing that the claims are about.';
COMMENT ON COLUMN tdb.changes.attribute IS
'The property of the object. NULL where the dataset has none.';
COMMENT ON COLUMN tdb.changes.old_value IS 'The previous answer. NULL for a new object.';
COMMENT ON COLUMN tdb.changes.new_value IS
'The current answer. NULL where every claim was withdrawn.';
COMMENT ON COLUMN tdb.changes.old_run_id IS 'The previous run.';
COMMENT ON COLUMN tdb.changes.new_run_id IS 'The current run.';
