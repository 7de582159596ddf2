-- Each statement fills the part of the report that has its name. `total` counts the rows that
-- LIMIT leaves out as well.

-- name: run
SELECT runs.*, datasets.stale
FROM tdb.runs
INNER JOIN tdb.datasets USING (dataset, run_id)
WHERE dataset = %(dataset)s;

-- name: answers
SELECT
    count(*) AS total,
    count(runner_up) AS contested,
    count(*) FILTER (WHERE tied) AS tied
FROM tdb.truths
WHERE dataset = %(dataset)s;

-- name: sources
-- Of very many sources, those that say the most.
WITH busiest AS (
    SELECT
        *,
        count(*) OVER () AS total,
        (
            SELECT count(DISTINCT everyone.source) FROM tdb.reliability AS everyone
            WHERE everyone.dataset = %(dataset)s
        ) AS names
    FROM tdb.reliability
    WHERE dataset = %(dataset)s
    ORDER BY claims DESC, source ASC, attribute ASC
    LIMIT 500
)

SELECT * FROM busiest
ORDER BY reliability DESC NULLS LAST, claims DESC, source ASC, attribute ASC;

-- name: convergence
SELECT iteration, distance
FROM tdb.convergence
INNER JOIN tdb.runs USING (dataset, run_id)
WHERE dataset = %(dataset)s AND is_current
ORDER BY iteration;

-- name: close_calls
SELECT *, count(*) OVER () AS total
FROM tdb.close_calls
WHERE dataset = %(dataset)s
ORDER BY relative_margin ASC, confidence DESC, object ASC, attribute ASC
LIMIT 15;

-- name: copiers
SELECT *, count(*) OVER () AS total
FROM tdb.copiers
WHERE dataset = %(dataset)s
ORDER BY shared_errors DESC, source ASC, other_source ASC
LIMIT 15;

-- name: changes
-- Overturned answers come before new and withdrawn ones.
SELECT
    *,
    count(*) OVER () AS total,
    count(*) FILTER (WHERE old_value IS NOT NULL AND new_value IS NOT NULL) OVER () AS overturned
FROM tdb.changes
WHERE dataset = %(dataset)s
ORDER BY old_value IS NULL, new_value IS NULL, object, attribute
LIMIT 15;

-- name: gold
SELECT TRUE AS loaded
WHERE EXISTS (
    SELECT FROM tdb_truth.gold
    WHERE dataset_id = %(dataset_id)s
);
