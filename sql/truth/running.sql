-- What the Python verbs ask about datasets and runs.

-- name: iterate
CALL tdb.iterate(
    %(dataset)s, %(method)s, %(epsilon)s::float8, %(max_iterations)s::integer,
    %(scores)s::numeric[], %(per_attribute)s, %(priors)s, %(trust)s::text[],
    %(half_life)s::interval, %(defaults)s
);

-- name: try
CALL tdb_truth.try_run(
    %(dataset)s,
    jsonb_build_object(
        'method', %(method)s::text, 'epsilon', %(epsilon)s::float8,
        'max_iterations', %(max_iterations)s::integer, 'scores', %(scores)s::numeric[],
        'per_attribute', %(per_attribute)s::boolean, 'priors', %(priors)s::jsonb,
        'trust', %(trust)s::text[], 'half_life', %(half_life)s::interval
    ),
    %(defaults)s
);

-- name: summary
SELECT
    dataset, run_id, method, chosen_method, reason, iterations, converged, objects, contested, ties,
    (
        SELECT count(DISTINCT rated.source_id) FROM tdb_truth.run_sources AS rated
        WHERE rated.run_id = runs.run_id
    ) AS sources,
    tdb_truth.describe_run(run_id) AS summary
FROM tdb.runs
WHERE dataset = %(dataset)s AND is_current;

-- name: find
SELECT
    found.dataset_id,
    datasets.revision,
    runs.run_id,
    current_runs.previous_run_id,
    runs.method,
    runs.revision <> datasets.revision AS stale
FROM tdb_truth.find_dataset(%(name)s) AS found (dataset_id)
LEFT JOIN tdb_truth.datasets USING (dataset_id)
LEFT JOIN tdb_truth.current_runs USING (dataset_id)
LEFT JOIN tdb_truth.runs USING (run_id);

-- name: methods
SELECT name FROM tdb_truth.method_names
WHERE takes_scores OR NOT %(takes_scores)s
ORDER BY position;
