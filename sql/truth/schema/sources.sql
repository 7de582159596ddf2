-- How reliable each source is: now, across runs, and across the iterations of a run.

CREATE OR REPLACE VIEW tdb.reliability_history AS
SELECT
    datasets.name AS dataset,
    sources.name AS source,
    attributes.name AS attribute,
    rated.reliability,
    rated.claims,
    rated.contested_claims,
    rated.coverage,
    rated.overlapping_claims,
    rated.prior,
    runs.run_id,
    runs.method,
    runs.finished_at
FROM tdb_truth.datasets
INNER JOIN tdb_truth.runs USING (dataset_id)
INNER JOIN tdb_truth.run_sources AS rated USING (run_id)
INNER JOIN tdb_truth.sources USING (dataset_id, source_id)
LEFT JOIN tdb_truth.attributes USING (dataset_id, attribute_id);

CREATE OR REPLACE VIEW tdb.reliability AS
SELECT
    dataset, source, attribute, reliability, claims, contested_claims, coverage,
    overlapping_claims, prior, run_id
FROM tdb.reliability_history
WHERE run_id IN (SELECT current_runs.run_id FROM tdb_truth.current_runs);

CREATE OR REPLACE VIEW tdb.iterations AS
SELECT
    datasets.name AS dataset,
    runs.run_id,
    step.iteration::integer AS iteration,
    sources.name AS source,
    step.reliability,
    attributes.name AS attribute
FROM tdb_truth.datasets
INNER JOIN tdb_truth.runs USING (dataset_id)
INNER JOIN tdb_truth.run_sources AS rated USING (run_id)
INNER JOIN tdb_truth.sources USING (dataset_id, source_id)
LEFT JOIN tdb_truth.attributes USING (dataset_id, attribute_id)
CROSS JOIN unnest(rated.history) WITH ORDINALITY AS step (reliability, iteration);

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

COMMENT ON VIEW tdb.iterations IS 'Each source after each iteration of each run.';
COMMENT ON COLUMN tdb.iterations.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.iterations.run_id IS 'The run.';
COMMENT ON COLUMN tdb.iterations.iteration IS 'From 1.';
COMMENT ON COLUMN tdb.iterations.source IS 'The source''s name.';
COMMENT ON COLUMN tdb.iterations.reliability IS 'Its reliability after that iteration.';
COMMENT ON COLUMN tdb.iterations.attribute IS
'The attribute, in a run with --per-attribute. Otherwise NULL.';
