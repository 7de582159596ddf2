-- Datasets, and the history of their runs.

CREATE OR REPLACE FUNCTION tdb_truth.delete_run_facts() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    DELETE FROM tdb_truth.run_facts WHERE run_id = OLD.run_id;
    RETURN NULL;
END
$$;

CREATE OR REPLACE TRIGGER delete_run_facts AFTER DELETE ON tdb_truth.runs
FOR EACH ROW EXECUTE FUNCTION tdb_truth.delete_run_facts();

CREATE OR REPLACE VIEW tdb.datasets AS
SELECT
    datasets.name AS dataset,
    (
        SELECT count(*) FROM tdb_truth.sources
        WHERE sources.dataset_id = datasets.dataset_id
    ) AS sources,
    counts.objects,
    counts.claims,
    datasets.revised_at AS claims_changed_at,
    current_runs.run_id,
    runs.method,
    runs.finished_at,
    coalesce(runs.revision <> datasets.revision, TRUE) AS stale
FROM tdb_truth.datasets
LEFT JOIN tdb_truth.current_runs USING (dataset_id)
LEFT JOIN tdb_truth.runs USING (run_id)
LEFT JOIN LATERAL (
    SELECT
        count(DISTINCT facts.object_id) AS objects,
        coalesce(sum(cardinality(facts.sources)), 0) AS claims
    FROM tdb_truth.facts
    WHERE facts.dataset_id = datasets.dataset_id AND facts.sources <> '{}'
) AS counts ON TRUE;

CREATE OR REPLACE VIEW tdb.runs AS
SELECT
    datasets.name AS dataset,
    runs.run_id,
    runs.method,
    runs.settings::text AS settings,
    cardinality(runs.distances) AS iterations,
    runs.converged,
    runs.started_at,
    runs.finished_at,
    runs.chosen_method,
    runs.reason,
    runs.run_id = current_runs.run_id AS is_current
FROM tdb_truth.runs
INNER JOIN tdb_truth.datasets USING (dataset_id)
INNER JOIN tdb_truth.current_runs USING (dataset_id);

CREATE OR REPLACE VIEW tdb.convergence AS
SELECT datasets.name AS dataset, runs.run_id, step.iteration::integer AS iteration, step.distance
FROM tdb_truth.runs
INNER JOIN tdb_truth.datasets USING (dataset_id)
CROSS JOIN unnest(runs.distances) WITH ORDINALITY AS step (distance, iteration);

COMMENT ON VIEW tdb.datasets IS 'Each dataset, and whether its results are up to date.';
COMMENT ON COLUMN tdb.datasets.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.datasets.sources IS 'How many sources it has.';
COMMENT ON COLUMN tdb.datasets.objects IS 'How many pairs of object and attribute have a claim.';
COMMENT ON COLUMN tdb.datasets.claims IS 'How many claims it holds.';
COMMENT ON COLUMN tdb.datasets.claims_changed_at IS 'When a load last changed its facts or pins.';
COMMENT ON COLUMN tdb.datasets.run_id IS 'The current run. NULL before the first.';
COMMENT ON COLUMN tdb.datasets.method IS 'The method that the run was asked for.';
COMMENT ON COLUMN tdb.datasets.finished_at IS 'When the run was published.';
COMMENT ON COLUMN tdb.datasets.stale IS
'Whether the results are missing, or older than the claims.';

COMMENT ON VIEW tdb.runs IS 'Every run of truth discovery.';
COMMENT ON COLUMN tdb.runs.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.runs.run_id IS 'The run.';
COMMENT ON COLUMN tdb.runs.method IS 'The method that the run was asked for.';
COMMENT ON COLUMN tdb.runs.settings IS 'The options in force, as JSON.';
COMMENT ON COLUMN tdb.runs.iterations IS 'How many iterations it made.';
COMMENT ON COLUMN tdb.runs.converged IS 'False if it stopped at the limit on iterations.';
COMMENT ON COLUMN tdb.runs.started_at IS 'When the run began.';
COMMENT ON COLUMN tdb.runs.finished_at IS 'When the run was published.';
COMMENT ON COLUMN tdb.runs.chosen_method IS 'The method that ran. It differs only for auto.';
COMMENT ON COLUMN tdb.runs.reason IS 'Why auto chose that method.';
COMMENT ON COLUMN tdb.runs.is_current IS 'Whether the other views show this run.';

COMMENT ON VIEW tdb.convergence IS 'How far the reliabilities moved in each iteration of each run.';
COMMENT ON COLUMN tdb.convergence.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.convergence.run_id IS 'The run.';
COMMENT ON COLUMN tdb.convergence.iteration IS 'From 1.';
COMMENT ON COLUMN tdb.convergence.distance IS
'The distance from the reliabilities before, as the method measures it. In S&F, Euclidean.';
