-- Each statement fills the part of the report that has its name. `total` counts the rows that
-- LIMIT leaves out as well.

-- name: run
SELECT runs.*, datasets.stale
FROM tdb.runs
INNER JOIN tdb.datasets USING (dataset, run_id)
WHERE dataset = %(dataset)s;

-- name: choices
-- Attributes that one method decided for one reason are told together.
SELECT method, reason, array_agg(attribute ORDER BY attribute) AS attributes
FROM tdb.choices
WHERE dataset = %(dataset)s AND reason IS NOT NULL
GROUP BY method, reason
ORDER BY count(*) DESC, method ASC, reason ASC
LIMIT 8;

-- name: alerts
SELECT *, count(*) OVER () AS total
FROM tdb.alerts
WHERE dataset = %(dataset)s
ORDER BY since_run_id DESC, kind ASC, source ASC
LIMIT 15;

-- name: comparable_runs
-- Without one, no source's reliability can be seen to fall.
SELECT earlier.run_id
FROM tdb_truth.runs
INNER JOIN tdb_truth.runs AS earlier USING (dataset_id, options)
WHERE runs.run_id = %(run_id)s AND earlier.revision < runs.revision
ORDER BY earlier.run_id
LIMIT 1;

-- name: answers
SELECT
    count(*) AS total,
    count(runner_up) AS contested,
    count(*) FILTER (WHERE tied) AS tied,
    count(DISTINCT attribute) AS attributes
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

-- name: heat_map
-- How often each of the busiest sources gives the answer, where another source speaks too.
-- Quantities and sets can be nearly right, so there it is the reliability that the run found.
WITH fact AS (
    SELECT
        attribute_id, attribute, graph, method, sources, rank,
        sum(supporters) OVER (PARTITION BY local_id) AS claims
    FROM tdb_truth.ranked_facts
    WHERE
        dataset = %(dataset)s AND attribute_id IN (
            SELECT attribute_id FROM tdb_truth.run_attributes
            WHERE run_id = %(run_id)s
            ORDER BY attribute_id
            LIMIT 24
        )
        AND (
            SELECT count(*) FROM tdb_truth.run_attributes
            WHERE run_id = %(run_id)s
        ) > 1
),

source_set AS (
    SELECT
        attribute_id, attribute, graph, method, sources,
        count(*) AS facts,
        count(*) FILTER (WHERE rank = 1) AS winners
    FROM fact
    WHERE claims > 1
    GROUP BY attribute_id, attribute, graph, method, sources
),

cell AS (
    SELECT
        source_id, attribute_id, attribute, graph, method,
        sum(facts) AS claims,
        sum(winners)::float8 / sum(facts) AS share
    FROM source_set
    CROSS JOIN unnest(sources) AS voter (source_id)
    GROUP BY source_id, attribute_id, attribute, graph, method
),

busiest AS (
    SELECT source_id FROM cell
    GROUP BY source_id
    ORDER BY sum(claims) DESC, source_id ASC
    LIMIT 40
)

SELECT
    sources.name AS source,
    cell.attribute,
    cell.attribute_id,
    cell.claims,
    CASE
        WHEN cell.method IN ('quantity', 'set') THEN rated.reliability ELSE cell.share
    END AS share
FROM cell
INNER JOIN busiest USING (source_id)
INNER JOIN tdb_truth.sources USING (source_id)
INNER JOIN tdb_truth.run_sources AS rated USING (source_id, graph)
WHERE sources.dataset_id = %(dataset_id)s AND rated.run_id = %(run_id)s
ORDER BY avg(cell.share) OVER (PARTITION BY source_id) DESC, sources.name ASC;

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
ORDER BY priority DESC, relative_margin ASC, object ASC, attribute ASC
LIMIT 15;

-- name: corrections
SELECT source, object, attribute, value, answer, gap, count(*) OVER () AS total
FROM tdb.corrections
WHERE dataset = %(dataset)s
ORDER BY severity DESC, probability DESC, object ASC, attribute ASC, source ASC
LIMIT 15;

-- name: agreement
SELECT *, count(*) OVER () AS total
FROM tdb.agreement
WHERE dataset = %(dataset)s AND alpha IS NOT NULL
ORDER BY alpha, attribute
LIMIT 24;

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

-- name: calibration
SELECT probability, accuracy, answers
FROM tdb_truth.calibration_bins
WHERE
    dataset = %(dataset)s AND probability IS NOT NULL
    AND EXISTS (
        SELECT FROM tdb_truth.gold
        WHERE dataset_id = %(dataset_id)s
    )
ORDER BY probability;

-- name: gold
SELECT TRUE AS loaded
WHERE EXISTS (
    SELECT FROM tdb_truth.gold
    WHERE dataset_id = %(dataset_id)s
);
