-- Find a dataset, and present it to the workspace.

-- name: find
SELECT
    datasets.dataset_id,
    datasets.revision,
    runs.run_id,
    current_runs.previous_run_id,
    runs.method,
    runs.revision <> datasets.revision AS stale
FROM tdb_truth.datasets
LEFT JOIN tdb_truth.current_runs USING (dataset_id)
LEFT JOIN tdb_truth.runs USING (run_id)
WHERE datasets.name = %(name)s;

-- name: check
SELECT
    exists(
        SELECT FROM tdb_truth.facts
        WHERE dataset_id = %(dataset_id)s AND sources <> '{}'
    ) AS has_claims,
    array(
        SELECT unnest(%(names)s::text[])
        EXCEPT
        SELECT name FROM tdb_truth.sources
        WHERE dataset_id = %(dataset_id)s
    ) AS unknown_sources;

-- name: stage
-- For reliabilities per attribute, each attribute is a graph of its own.
CREATE TEMP VIEW input_fact AS
WITH pin AS NOT MATERIALIZED (
    SELECT object_id, key, value FROM tdb_truth.pins
    WHERE dataset_id = %(dataset_id)s
),

claimed AS NOT MATERIALIZED (
    SELECT object_id, key, value, sources FROM tdb_truth.facts
    WHERE dataset_id = %(dataset_id)s
),

fact AS (
    SELECT
        claimed.*,
        CASE WHEN pin.key IS NULL THEN 0 WHEN pin.key = claimed.key THEN 1 ELSE -1 END AS pin
    FROM claimed
    LEFT JOIN pin USING (object_id)
    UNION ALL
    SELECT pin.*, '{}' AS sources, 1 AS pin
    FROM pin
    WHERE NOT EXISTS (
        SELECT FROM claimed
        WHERE claimed.object_id = pin.object_id AND claimed.key = pin.key
    )
)

SELECT CASE WHEN %(per_attribute)s THEN objects.attribute_id ELSE 0 END AS graph, fact.*
FROM fact
LEFT JOIN tdb_truth.objects
    ON objects.dataset_id = %(dataset_id)s AND fact.object_id = objects.object_id;

CREATE TEMP VIEW input_source AS
WITH present AS (
    SELECT 0 AS graph, source_id
    FROM tdb_truth.sources
    WHERE dataset_id = %(dataset_id)s AND NOT %(per_attribute)s
    UNION
    SELECT graph, unnest(sources) AS source_id
    FROM (
        SELECT DISTINCT graph, sources FROM input_fact
        WHERE %(per_attribute)s
    ) AS camps
)

SELECT present.graph, present.source_id AS origin_id, given.prior
FROM present
INNER JOIN tdb_truth.sources USING (source_id)
LEFT JOIN unnest(%(names)s::text[], %(priors)s::float8[]) AS given (name, prior) USING (name)
WHERE sources.dataset_id = %(dataset_id)s
ORDER BY name COLLATE "C"; -- so that no choice between equals depends on the order of loading
