-- Datasets, and the history of their runs.

CREATE OR REPLACE VIEW tdb.datasets AS
SELECT
    datasets.name AS dataset,
    (
        SELECT count(*) FROM tdb_truth.sources
        WHERE sources.dataset_id = datasets.dataset_id AND NOT sources.is_dropped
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
LEFT JOIN LATERAL ( -- noqa: ST05
    SELECT
        coalesce(sum(pattern.object_count) FILTER (WHERE pattern.claims > 0), 0) AS objects,
        coalesce(sum(pattern.object_count::bigint * pattern.claims), 0)::bigint AS claims
    FROM (
        SELECT min(listed.object_count) AS object_count, sum(cardinality(sets.sources)) AS claims
        FROM (
            SELECT vote_patterns.*, unnest(vote_patterns.source_sets) AS source_set_id
            FROM tdb_truth.vote_patterns
            WHERE vote_patterns.dataset_id = datasets.dataset_id
        ) AS listed
        LEFT JOIN tdb_truth.source_sets AS sets USING (dataset_id, source_set_id)
        GROUP BY listed.pattern_id
    ) AS pattern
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
    runs.run_id = current_runs.run_id AS is_current,
    runs.objects,
    runs.contested,
    runs.ties,
    runs.overturned
FROM tdb_truth.runs
INNER JOIN tdb_truth.datasets USING (dataset_id)
INNER JOIN tdb_truth.current_runs USING (dataset_id);

CREATE OR REPLACE VIEW tdb.choices AS
SELECT
    datasets.name AS dataset, attributes.name AS attribute, decided.method, decided.reason, run_id
FROM tdb_truth.datasets
INNER JOIN tdb_truth.current_runs USING (dataset_id)
INNER JOIN tdb_truth.run_attributes AS decided USING (run_id)
LEFT JOIN tdb_truth.attributes USING (dataset_id, attribute_id);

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
COMMENT ON COLUMN tdb.runs.chosen_method IS
'The method that ran. Where auto chose several, they are joined by +.';
COMMENT ON COLUMN tdb.runs.reason IS 'Why auto chose that method.';
COMMENT ON COLUMN tdb.runs.is_current IS 'Whether the other views show this run.';
COMMENT ON COLUMN tdb.runs.objects IS 'How many answers it gave.';
COMMENT ON COLUMN tdb.runs.contested IS 'How many of them had a rival.';
COMMENT ON COLUMN tdb.runs.ties IS 'How many of them tied with one.';
COMMENT ON COLUMN tdb.runs.overturned IS 'How many answers of the run before it replaced.';

COMMENT ON VIEW tdb.choices IS 'The method that decided each attribute, in the current run.';
COMMENT ON COLUMN tdb.choices.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.choices.attribute IS 'The attribute. NULL where the dataset has none.';
COMMENT ON COLUMN tdb.choices.method IS 'The method that ran.';
COMMENT ON COLUMN tdb.choices.reason IS 'Why it was chosen. NULL where the user named it.';
COMMENT ON COLUMN tdb.choices.run_id IS 'The run.';

COMMENT ON VIEW tdb.convergence IS 'How far the reliabilities moved in each iteration of each run.';
COMMENT ON COLUMN tdb.convergence.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.convergence.run_id IS 'The run.';
COMMENT ON COLUMN tdb.convergence.iteration IS 'From 1.';
COMMENT ON COLUMN tdb.convergence.distance IS
'The distance from the reliabilities before, as the method measures it. In S&F, Euclidean.';
