-- The answers of each dataset's current run.
--
-- The planner cannot know a dataset's size from its name, and would take an inner join for a few
-- rows and then loop. So these views start from `objects` and reach all else by outer joins.

-- Every object, with the version of its facts that the run saw and the pattern that it ranked.
CREATE OR REPLACE VIEW tdb_truth.published_objects AS
SELECT
    objects.dataset,
    objects.name AS object,
    attributes.name AS attribute,
    objects.global_id AS object_id,
    objects.dataset_id,
    objects.object_id AS local_id,
    objects.attribute_id,
    current_runs.run_id,
    current_runs.previous_run_id,
    current_runs.first_run_id,
    decided.graph,
    decided.method,
    seen.since_revision,
    coalesce(own.pattern_id, seen.pattern_id) AS pattern_id,
    coalesce(own.pinned, FALSE) AS has_pin,
    own.estimate,
    own.low,
    own.high,
    own.rule,
    own.source_id AS rule_source_id
FROM tdb_truth.objects
LEFT JOIN tdb_truth.attributes USING (dataset_id, attribute_id)
LEFT JOIN tdb_truth.current_runs USING (dataset_id)
LEFT JOIN tdb_truth.runs USING (run_id)
LEFT JOIN tdb_truth.run_attributes AS decided USING (run_id, attribute_id)
LEFT JOIN tdb_truth.run_objects AS own USING (run_id, object_id)
LEFT JOIN tdb_truth.facts AS seen
    ON
        objects.dataset = seen.dataset
        AND objects.dataset_id = seen.dataset_id
        AND objects.object_id = seen.object_id
        AND seen.fact_number = 1
        AND runs.revision >= seen.since_revision
        AND coalesce(runs.revision < seen.until_revision, TRUE);

-- A run stores only each pattern's two best facts, so the others are ranked here. `place` is the
-- rank with its ties broken: the winner first, and then by the byte order of the values.
CREATE OR REPLACE VIEW tdb_truth.pattern_ranks AS
SELECT
    stored.run_id,
    stored.pattern_id,
    fact.item AS fact_number,
    fact.place,
    fact.rank,
    fact.confidence,
    CASE WHEN fact.place = 1 THEN stored.probability END AS probability,
    fact.place = 1 AND stored.known AS known
FROM tdb_truth.run_patterns AS stored
CROSS JOIN LATERAL (
    SELECT *, (row_number() OVER (ORDER BY item <> stored.winner, rank, item))::integer AS place
    FROM tdb_truth.ranked(stored.standings, stored.confidences)
) AS fact;

CREATE OR REPLACE VIEW tdb_truth.ranked_facts AS
SELECT
    published.*,
    tdb_truth.or_null(ranked.place) AS place,
    tdb_truth.or_null(ranked.rank) AS rank,
    tdb_truth.or_null(ranked.confidence) AS confidence,
    tdb_truth.or_null(ranked.probability) AS probability,
    tdb_truth.or_null(ranked.known) AS known,
    published.has_pin AND coalesce(ranked.known, FALSE) AS pinned,
    coalesce(fact.key, added.key) AS key,
    coalesce(fact.value, added.value) AS value,
    coalesce(fact.value_number, added.value_number) AS value_number,
    coalesce(fact.value_time, added.value_time) AS value_time,
    coalesce(backing.sources, '{}') AS sources,
    coalesce(cardinality(backing.sources), 0) AS supporters,
    tdb_truth.or_null(ranked.fact_number) AS fact_number
FROM tdb_truth.published_objects AS published
LEFT JOIN tdb_truth.pattern_ranks AS ranked USING (run_id, pattern_id)
LEFT JOIN tdb_truth.facts AS fact
    ON
        (published.dataset, published.dataset_id, published.local_id, published.since_revision)
        = (fact.dataset, fact.dataset_id, fact.object_id, fact.since_revision)
        AND ranked.fact_number = fact.fact_number
LEFT JOIN tdb_truth.run_added_facts AS added
    ON
        (published.run_id, published.local_id, ranked.fact_number)
        = (added.run_id, added.object_id, added.fact_number)
LEFT JOIN tdb_truth.source_sets AS backing
    ON
        (published.dataset, published.dataset_id, fact.source_set_id)
        = (backing.dataset, backing.dataset_id, backing.source_set_id)
WHERE tdb_truth.is_found(ranked.place);

-- Every object with its winner and its runner-up, which are NULL where it has none.
CREATE OR REPLACE VIEW tdb_truth.object_answers AS
SELECT
    published.*,
    CASE WHEN ranked.winner IS NOT NULL THEN 1 END AS place,
    tdb_truth.or_null(ranked.confidences[ranked.winner]) AS confidence,
    tdb_truth.or_null(ranked.probability) AS probability,
    tdb_truth.or_null(ranked.known) AS known,
    published.has_pin AS pinned,
    coalesce(fact.key, added.key) AS key,
    coalesce(fact.value, added.value) AS value,
    coalesce(fact.value_number, added.value_number) AS value_number,
    coalesce(fact.value_time, added.value_time) AS value_time,
    coalesce(cardinality(backing.sources), 0) AS supporters,
    coalesce(ranked.tied, FALSE) AS tied,
    tdb_truth.or_null(ranked.margin) AS margin,
    other.key AS rival_key,
    tdb_truth.or_null(other.value) AS runner_up,
    tdb_truth.or_null(ranked.winner) AS fact_number
FROM tdb_truth.published_objects AS published
LEFT JOIN tdb_truth.run_patterns AS ranked USING (run_id, pattern_id)
LEFT JOIN tdb_truth.facts AS fact
    ON
        (published.dataset, published.dataset_id, published.local_id, published.since_revision)
        = (fact.dataset, fact.dataset_id, fact.object_id, fact.since_revision)
        AND ranked.winner = fact.fact_number
LEFT JOIN tdb_truth.run_added_facts AS added
    ON
        (published.run_id, published.local_id, ranked.winner)
        = (added.run_id, added.object_id, added.fact_number)
LEFT JOIN tdb_truth.source_sets AS backing
    ON
        (published.dataset, published.dataset_id, fact.source_set_id)
        = (backing.dataset, backing.dataset_id, backing.source_set_id)
LEFT JOIN tdb_truth.facts AS other
    ON
        (published.dataset, published.dataset_id, published.local_id, published.since_revision)
        = (other.dataset, other.dataset_id, other.object_id, other.since_revision)
        AND ranked.runner_up = other.fact_number;

CREATE OR REPLACE VIEW tdb_truth.answers AS
SELECT * FROM tdb_truth.object_answers
WHERE tdb_truth.is_found(place);

CREATE OR REPLACE VIEW tdb.truths AS
SELECT
    dataset, object, attribute, value, confidence, margin, tied, supporters, runner_up, run_id,
    pinned, object_id, value_number, value_time, probability, estimate, low, high, method,
    (value_time AT TIME ZONE 'UTC')::date AS value_date, rule
FROM tdb_truth.answers;

CREATE OR REPLACE VIEW tdb.facts AS
SELECT
    dataset, object, attribute, value, confidence, rank, supporters, run_id, pinned,
    object_id, value_number, value_time, (value_time AT TIME ZONE 'UTC')::date AS value_date
FROM tdb_truth.ranked_facts;

CREATE OR REPLACE VIEW tdb.votes AS
SELECT
    fact.dataset,
    fact.object,
    fact.attribute,
    fact.value,
    fact.rank,
    sources.name AS source,
    rated.reliability,
    fact.run_id,
    fact.object_id,
    coalesce(weighed.weight, 1) AS weight
FROM tdb_truth.ranked_facts AS fact
CROSS JOIN unnest(fact.sources) AS voter (source_id)
LEFT JOIN tdb_truth.sources USING (dataset_id, source_id)
LEFT JOIN tdb_truth.run_sources AS rated USING (run_id, source_id, graph)
LEFT JOIN tdb_truth.run_weights AS weighed
    ON
        (fact.run_id, fact.local_id, voter.source_id)
        = (weighed.run_id, weighed.object_id, weighed.source_id);

COMMENT ON VIEW tdb.truths IS 'The winning value of each object and attribute, in the current run.';
COMMENT ON COLUMN tdb.truths.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.truths.object IS 'What the claims are about.';
COMMENT ON COLUMN tdb.truths.attribute IS
'The property of the object. NULL where the dataset has none.';
COMMENT ON COLUMN tdb.truths.value IS
'The winner, in its commonest spelling. NULL where a pin or the rule together leaves no answer.';
COMMENT ON COLUMN tdb.truths.confidence IS
'The method''s support for the value. In S&F, the sum of its sources'' reliabilities.';
COMMENT ON COLUMN tdb.truths.margin IS
'Its confidence less the runner-up''s. NULL where a pin or a trusted source decided.';
COMMENT ON COLUMN tdb.truths.tied IS 'Whether another value ranks equal.';
COMMENT ON COLUMN tdb.truths.supporters IS 'How many sources claim the value.';
COMMENT ON COLUMN tdb.truths.runner_up IS 'The next value, if there is one.';
COMMENT ON COLUMN tdb.truths.run_id IS 'The run.';
COMMENT ON COLUMN tdb.truths.pinned IS 'Whether the user pinned this value.';
COMMENT ON COLUMN tdb.truths.object_id IS 'A key for the object and attribute, to join views on.';
COMMENT ON COLUMN tdb.truths.value_number IS 'The value as a number, if it surely is one.';
COMMENT ON COLUMN tdb.truths.value_time IS 'The value as a date or moment, if it surely is one.';
COMMENT ON COLUMN tdb.truths.probability IS 'The chance that the answer is right.';
COMMENT ON COLUMN tdb.truths.estimate IS 'For a quantity, a robust combination of the claims.';
COMMENT ON COLUMN tdb.truths.low IS
'For a quantity, the lower end of the range around the estimate.';
COMMENT ON COLUMN tdb.truths.high IS 'Its upper end.';
COMMENT ON COLUMN tdb.truths.method IS 'The method that decided this attribute.';
COMMENT ON COLUMN tdb.truths.value_date IS 'The day of `value_time`, which no time zone moves.';
COMMENT ON COLUMN tdb.truths.rule IS
'What chose the answer, if the method did not: prefer, together, keep with its value, or tie where '
'an object''s ties went to one source.';

COMMENT ON VIEW tdb.facts IS 'Every candidate value, in the current run.';
COMMENT ON COLUMN tdb.facts.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.facts.object IS 'What the claims are about.';
COMMENT ON COLUMN tdb.facts.attribute IS
'The property of the object. NULL where the dataset has none.';
COMMENT ON COLUMN tdb.facts.value IS 'A candidate value, in its commonest spelling.';
COMMENT ON COLUMN tdb.facts.confidence IS
'The method''s support for the value. In S&F, the sum of its sources'' reliabilities.';
COMMENT ON COLUMN tdb.facts.rank IS '1 for the winner. Tied values share a rank.';
COMMENT ON COLUMN tdb.facts.supporters IS 'How many sources claim the value.';
COMMENT ON COLUMN tdb.facts.run_id IS 'The run.';
COMMENT ON COLUMN tdb.facts.pinned IS 'Whether the user pinned this value.';
COMMENT ON COLUMN tdb.facts.object_id IS 'A key for the object and attribute, to join views on.';
COMMENT ON COLUMN tdb.facts.value_number IS 'The value as a number, if it surely is one.';
COMMENT ON COLUMN tdb.facts.value_time IS 'The value as a date or moment, if it surely is one.';
COMMENT ON COLUMN tdb.facts.value_date IS 'The day of `value_time`, which no time zone moves.';

COMMENT ON VIEW tdb.votes IS 'Who claimed each candidate value, as the current run saw it.';
COMMENT ON COLUMN tdb.votes.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.votes.object IS 'What the claims are about.';
COMMENT ON COLUMN tdb.votes.attribute IS
'The property of the object. NULL where the dataset has none.';
COMMENT ON COLUMN tdb.votes.value IS 'A candidate value, in its commonest spelling.';
COMMENT ON COLUMN tdb.votes.rank IS '1 for the winner. Tied values share a rank.';
COMMENT ON COLUMN tdb.votes.source IS 'The source''s name.';
COMMENT ON COLUMN tdb.votes.reliability IS 'The source''s reliability in this run.';
COMMENT ON COLUMN tdb.votes.run_id IS 'The run.';
COMMENT ON COLUMN tdb.votes.object_id IS 'A key for the object and attribute, to join views on.';
COMMENT ON COLUMN tdb.votes.weight IS
'1, or less for an older claim under a half-life. 0 for a stale claim.';
