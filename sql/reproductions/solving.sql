-- Give the solver graphs that belong to no dataset. The caller provides two temporary tables:
--   input_source (graph, origin_id)
--   input_fact (graph, object_id, fact_number, sources)
-- An object_id belongs to one graph, and its facts are numbered from 1.

-- name: open
SET LOCAL work_mem = '64MB';
SET LOCAL jit = off;

-- name: solve
-- Each object is a pattern. The graphs are built once, for all the methods that are run on them.
CREATE TEMPORARY TABLE IF NOT EXISTS input_graph WITH (toast_tuple_target = 8160) AS
WITH fact AS (
    SELECT *, (row_number() OVER (PARTITION BY graph))::integer AS set_id
    FROM input_fact
),

sets AS (
    SELECT graph, array_agg((set_id, sources, NULL)::tdb_truth.source_set) AS sets
    FROM fact
    GROUP BY graph
),

objects AS (
    SELECT graph, object_id, array_agg(set_id ORDER BY fact_number) AS set_ids
    FROM fact
    GROUP BY graph, object_id
),

patterns AS (
    SELECT
        graph,
        array_agg((object_id, 0, 1, set_ids, NULL, FALSE, NULL, NULL, NULL)::tdb_truth.pattern)
            AS patterns
    FROM objects
    GROUP BY graph
),

sources AS (
    SELECT graph, array_agg(origin_id ORDER BY origin_id) AS source_ids
    FROM input_source
    GROUP BY graph
)

SELECT graph, tdb_truth.graph_of(source_ids, NULL, sets, patterns) AS g
FROM sources INNER JOIN sets USING (graph) INNER JOIN patterns USING (graph);

DROP TABLE IF EXISTS pg_temp.used, pg_temp.solved CASCADE;

CREATE TEMPORARY TABLE used AS
SELECT tdb_truth.find_method(%(name)s, jsonb_strip_nulls(%(options)s)) AS method;

CREATE TEMPORARY TABLE solved WITH (toast_tuple_target = 8160) AS
SELECT graph, g, tdb_truth.solve(g, method) AS s
FROM input_graph CROSS JOIN used;

CREATE TEMPORARY VIEW result_source AS
SELECT graph, (g).source_ids[source] AS origin_id, history, (s).reliabilities[source] AS reliability
FROM solved CROSS JOIN LATERAL tdb_truth.histories(s);

-- An object that has no claim has no rows here.
CREATE TEMPORARY VIEW result_fact AS
WITH scored AS MATERIALIZED (
    SELECT
        graph, g, tdb_truth.standings(g, (s).scores) AS standings,
        coalesce((s).confidences, (s).scores) AS confidences
    FROM solved
)

SELECT graph, pattern_id AS object_id, item AS fact_number, rank, confidence
FROM scored
CROSS JOIN LATERAL tdb_truth.patterns_of(g)
CROSS JOIN
    LATERAL tdb_truth.ranked(standings[first_fact:last_fact], confidences[first_fact:last_fact])
WHERE claims > 0;
