-- Give the solver graphs that belong to no dataset. The caller provides two tables:
--   input_source (graph, origin_id, prior)
--   input_fact (graph, object_id, fact_number, sources)
-- An object_id belongs to one graph, and its facts are numbered from 1.

-- name: open
CALL tdb_truth.open_workspace();
CALL tdb_truth.plan_for_whole_tables();

-- name: solve
CREATE UNLOGGED TABLE input_source_set AS
SELECT (row_number() OVER ())::integer AS set_id, sources, NULL::float8[] AS weights
FROM input_fact
GROUP BY sources;
ANALYZE input_source_set (set_id);

CREATE VIEW input_candidate AS
SELECT
    graph, object_id AS pattern_id, fact_number, set_id,
    1 AS objects, 0 AS label, NULL::boolean AS known, FALSE AS is_pinned
FROM input_fact
INNER JOIN input_source_set USING (sources);

CALL tdb_truth.build_graphs();
CALL tdb_truth.solve(tdb_truth.configured(%(name)s, jsonb_strip_nulls(%(options)s)));

-- An object that has no claim has no rows here.
CREATE VIEW result_fact AS
SELECT graph, pattern_id AS object_id, fact_number, rank, confidence FROM ranked_belief;
