-- Pass small graphs to the solver, and read what it found.

-- name: stage
-- Each graph is {"sources": [...], "objects": [[the sources of a fact, ...], ...]}.
CREATE TEMPORARY TABLE written AS
SELECT (place - 1)::integer AS graph, body
FROM jsonb_array_elements(%(graphs)s::jsonb) WITH ORDINALITY AS graphs (body, place);

CREATE TEMPORARY TABLE input_source AS
SELECT graph, jsonb_array_elements(body -> 'sources')::integer AS origin_id
FROM written;

CREATE TEMPORARY TABLE input_fact AS
SELECT
    written.graph,
    (dense_rank() OVER (ORDER BY written.graph, objects.place))::integer AS object_id,
    objects.place - 1 AS object_number,
    facts.place::integer AS fact_number,
    translate(facts.sources::text, '[]', '{}')::integer[] AS sources
FROM written,
    jsonb_array_elements(written.body -> 'objects') WITH ORDINALITY AS objects (facts, place),
    jsonb_array_elements(objects.facts) WITH ORDINALITY AS facts (sources, place);
ANALYZE input_source, input_fact;

-- name: sources
SELECT graph, origin_id, history FROM result_source;

-- name: facts
-- The solver ranks nothing on an object that has no claim.
SELECT input_fact.graph, object_number, fact_number - 1, coalesce(confidence, 0)
FROM input_fact
LEFT JOIN result_fact USING (object_id, fact_number);
