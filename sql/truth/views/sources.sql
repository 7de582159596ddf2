-- How reliable each source is: now, across runs, and across the iterations of a run.

-- A run shows each source once, or once for each attribute if that was asked for.
CREATE OR REPLACE VIEW tdb_truth.rated_sources AS
SELECT
    datasets.name AS dataset,
    sources.name AS source,
    attributes.name AS attribute,
    runs.dataset_id,
    rated.run_id, rated.source_id, rated.graph, rated.reliability, rated.history, rated.claims,
    rated.overlapping_claims, rated.contested_claims, rated.coverage, rated.prior, rated.evidence,
    runs.method,
    runs.finished_at,
    sources.last_seen,
    rated.decides
FROM tdb_truth.datasets
INNER JOIN tdb_truth.runs USING (dataset_id)
INNER JOIN tdb_truth.run_sources AS rated USING (run_id)
LEFT JOIN tdb_truth.sources USING (dataset_id, source_id)
LEFT JOIN tdb_truth.attributes
    ON runs.dataset_id = attributes.dataset_id AND rated.graph = attributes.attribute_id
WHERE graph = 0 OR (runs.settings -> 'per_attribute')::boolean;

CREATE OR REPLACE VIEW tdb.reliability_history AS
SELECT
    dataset, source, attribute, reliability, claims, contested_claims, coverage,
    overlapping_claims, prior, run_id, method, finished_at
FROM tdb_truth.rated_sources;

CREATE OR REPLACE VIEW tdb.reliability AS
SELECT
    dataset, source, attribute, reliability, claims, contested_claims, coverage,
    overlapping_claims, prior, run_id,
    tdb_truth.reliability_low(reliability, evidence) AS low,
    tdb_truth.reliability_high(reliability, evidence) AS high,
    last_seen, decides
FROM tdb_truth.rated_sources
WHERE run_id IN (SELECT current_runs.run_id FROM tdb_truth.current_runs);

CREATE OR REPLACE VIEW tdb.iterations AS
SELECT dataset, run_id, step.iteration::integer AS iteration, source, step.reliability, attribute
FROM tdb_truth.rated_sources
CROSS JOIN unnest(history) WITH ORDINALITY AS step (reliability, iteration);

COMMENT ON VIEW tdb.reliability_history IS 'Each source in every run, to chart over time.';
COMMENT ON COLUMN tdb.reliability_history.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.reliability_history.source IS 'The source''s name.';
COMMENT ON COLUMN tdb.reliability_history.attribute IS
'The attribute, in a run with --per-attribute. Otherwise NULL.';
COMMENT ON COLUMN tdb.reliability_history.reliability IS
'From 0 to 1. NULL where the method had nothing to judge the source by.';
COMMENT ON COLUMN tdb.reliability_history.claims IS 'How many claims the source made.';
COMMENT ON COLUMN tdb.reliability_history.contested_claims IS
'Its claims that another source or a pin contradicts.';
COMMENT ON COLUMN tdb.reliability_history.coverage IS
'The share of all objects on which it makes a claim.';
COMMENT ON COLUMN tdb.reliability_history.overlapping_claims IS
'Its claims on objects that another source or a pin also covers.';
COMMENT ON COLUMN tdb.reliability_history.prior IS
'The reliability that it started from, in a run with priors.';
COMMENT ON COLUMN tdb.reliability_history.run_id IS 'The run.';
COMMENT ON COLUMN tdb.reliability_history.method IS 'The method that the run was asked for.';
COMMENT ON COLUMN tdb.reliability_history.finished_at IS 'When the run was published.';

COMMENT ON VIEW tdb.reliability IS 'Each source in the current run.';
COMMENT ON COLUMN tdb.reliability.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.reliability.source IS 'The source''s name.';
COMMENT ON COLUMN tdb.reliability.attribute IS
'The attribute, in a run with --per-attribute. Otherwise NULL.';
COMMENT ON COLUMN tdb.reliability.reliability IS
'From 0 to 1. NULL where the method had nothing to judge the source by.';
COMMENT ON COLUMN tdb.reliability.claims IS 'How many claims the source made.';
COMMENT ON COLUMN tdb.reliability.contested_claims IS
'Its claims that another source or a pin contradicts.';
COMMENT ON COLUMN tdb.reliability.coverage IS 'The share of all objects on which it makes a claim.';
COMMENT ON COLUMN tdb.reliability.overlapping_claims IS
'Its claims on objects that another source or a pin also covers.';
COMMENT ON COLUMN tdb.reliability.prior IS
'The reliability that it started from, in a run with priors.';
COMMENT ON COLUMN tdb.reliability.run_id IS 'The run.';
COMMENT ON COLUMN tdb.reliability.low IS
'The lower end of a 90% interval. NULL where the reliability is not a share.';
COMMENT ON COLUMN tdb.reliability.high IS 'Its upper end.';
COMMENT ON COLUMN tdb.reliability.last_seen IS
'When the source last spoke: the latest time of its rows, or else of its loads.';
COMMENT ON COLUMN tdb.reliability.decides IS
'How many answers would change without its vote, with the other reliabilities as they are.';

COMMENT ON VIEW tdb.iterations IS 'Each source after each iteration of each run.';
COMMENT ON COLUMN tdb.iterations.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.iterations.run_id IS 'The run.';
COMMENT ON COLUMN tdb.iterations.iteration IS 'From 1.';
COMMENT ON COLUMN tdb.iterations.source IS 'The source''s name.';
COMMENT ON COLUMN tdb.iterations.reliability IS 'Its reliability after that iteration.';
COMMENT ON COLUMN tdb.iterations.attribute IS
'The attribute, in a run with --per-attribute. Otherwise NULL.';
