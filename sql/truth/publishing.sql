-- Store what a method made of a dataset, and make it the current run.

-- name: add_run
INSERT INTO tdb_truth.runs (
    dataset_id, revision, method, chosen_method, reason, settings,
    distances, converged, started_at, finished_at
)
VALUES (
    %(dataset_id)s, %(revision)s, %(method)s, %(chosen_method)s, %(reason)s, %(settings)s,
    %(distances)s, %(converged)s, transaction_timestamp(), clock_timestamp()
)
RETURNING run_id;

-- name: publish
INSERT INTO tdb_truth.run_sources (
    run_id, source_id, attribute_id, reliability, history,
    claims, overlapping_claims, contested_claims, coverage, prior
)
SELECT
    %(run_id)s, result.origin_id, result.graph, result.reliability, result.history,
    result.claims, result.overlapping_claims, result.contested_claims,
    result.claims::float8 / graph.objects, result.prior
FROM result_source AS result
INNER JOIN graph USING (graph);

INSERT INTO tdb_truth.run_facts (
    run_id, object_id, place, rank, confidence, pinned, key, value, sources
)
SELECT %(run_id)s, object_id, place, rank, confidence, pinned, key, value, sources
FROM result_fact;

-- Only the current run and the one before it keep their facts.
DELETE FROM tdb_truth.run_facts
WHERE run_id = (
    SELECT pointer.previous_run_id
    FROM tdb_truth.current_runs AS pointer
    WHERE pointer.dataset_id = %(dataset_id)s
);

INSERT INTO tdb_truth.current_runs AS pointer (dataset_id, run_id)
VALUES (%(dataset_id)s, %(run_id)s)
ON CONFLICT (dataset_id) DO UPDATE SET previous_run_id = pointer.run_id, run_id = excluded.run_id;

UPDATE tdb_truth.runs SET finished_at = clock_timestamp()
WHERE run_id = %(run_id)s;

-- name: summary
WITH outcome AS (
    SELECT
        min(objects) AS objects,
        count(*) FILTER (WHERE claimed OR pinned) > 1 AS contested,
        count(*) FILTER (WHERE rank = 1) > 1 AS tied
    FROM ranking
    GROUP BY split_id
)

SELECT
    sum(objects) AS objects,
    sum(objects * contested::integer) AS contested,
    sum(objects * tied::integer) AS ties,
    (SELECT count(DISTINCT origin_id) FROM source) AS sources
FROM outcome;

-- name: refresh_statistics
-- Dashboards read the new run at once, before autovacuum has seen it. A small sample will do.
SET LOCAL default_statistics_target = 10;
ANALYZE (SKIP_LOCKED)
tdb_truth.run_facts (run_id, object_id, place),
tdb_truth.run_sources (run_id, source_id, attribute_id),
tdb_truth.runs (run_id, dataset_id),
tdb_truth.current_runs;
