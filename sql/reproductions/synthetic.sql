-- Pass generated graphs to the solver, and average its results over the graphs of each point.

-- name: stage
CREATE TEMPORARY TABLE input_source AS
SELECT graph, source AS origin_id FROM drawn_source;

CREATE TEMPORARY TABLE input_gold AS
SELECT graph * %(objects)s + object AS object_id, truth + 1 AS true_number FROM drawn_object;

-- A fact that nobody claims is still a fact: Borda's M counts it.
CREATE TEMPORARY TABLE input_fact AS
SELECT
    graph,
    graph * %(objects)s + object AS object_id,
    fact + 1 AS fact_number,
    array_remove(array_agg(source ORDER BY source), NULL) AS sources
FROM drawn_object
CROSS JOIN generate_series(0, %(facts)s - 1) AS fact
LEFT JOIN drawn_claim USING (graph, object, fact)
GROUP BY graph, object, fact;
ANALYZE input_source, input_gold, input_fact;

-- name: csi
-- The true positives, out of all the winners and the true facts that lost.
WITH per_graph AS (
    SELECT
        graph,
        100 * (count(*) FILTER (WHERE rank = 1 AND fact_number = true_number))::float8
        / count(*) FILTER (WHERE rank = 1 OR fact_number = true_number) AS csi
    FROM result_fact
    INNER JOIN input_gold USING (object_id)
    GROUP BY graph
),

points AS (SELECT DISTINCT graph, point FROM drawn_source)

SELECT point::text, avg(csi)
FROM per_graph
INNER JOIN points USING (graph)
GROUP BY point;

-- name: difference
-- Normalisation C is held against the share of a source's claims that are true, and every other
-- method against the share of all objects on which the source is right.
SELECT
    drawn.point::text,
    avg(abs(
        result.reliability - drawn.correct::float8
        / CASE WHEN (used.method).normalisation = 'C' THEN drawn.claims ELSE %(objects)s END
    ))
FROM drawn_source AS drawn
INNER JOIN result_source AS result ON drawn.graph = result.graph AND drawn.source = result.origin_id
CROSS JOIN used
GROUP BY drawn.point;

-- name: true_reliability
SELECT 's' || source, avg(correct::float8 / %(objects)s) FROM drawn_source
GROUP BY source;

-- name: reliability
SELECT 's' || origin_id, avg(reliability) FROM result_source
GROUP BY origin_id;

-- name: fingerprint
SELECT
    encode(sha256(convert_to(string_agg(
        concat_ws(' ', graph, source, object, fact, truth), ',' ORDER BY graph, source, object
    ), 'UTF8')), 'hex')
FROM drawn_claim
INNER JOIN drawn_object USING (graph, object);
