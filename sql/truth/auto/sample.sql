-- Who copies whom shows as well on a few thousand objects as on millions. So in a large dataset the
-- test for copying and accu's search for it run on a sample.

-- The share of the objects that leaves enough claims in all, and enough for each of the sources
-- that together make nine claims in ten.
CREATE OR REPLACE FUNCTION tdb_truth.sample_share(g tdb_truth.graph) RETURNS float8
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN greatest(min(sample_claims / total), min(sample_claims_of_a_source) / min(claims))
    FROM (
        SELECT claims, sum(claims) OVER () AS total, sum(claims) OVER (ORDER BY claims) AS so_far
        FROM tdb_truth.sources_of(g)
    ) AS ordered, tdb_truth.choice_limits
    WHERE so_far > total / 10;
END
$$;

-- How many objects of each pattern are drawn. Every pinned object is.
CREATE OR REPLACE FUNCTION tdb_truth.draw_objects(
    run tdb_truth.runs, part tdb_truth.part, share float8
) RETURNS TABLE (pattern_id integer, objects bigint)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan AS $$
BEGIN
    RETURN QUERY
    WITH drawn AS MATERIALIZED (
        SELECT objects.object_id, own.pattern_id
        FROM tdb_truth.objects
        INNER JOIN tdb_truth.attributes USING (dataset_id, attribute_id)
        LEFT JOIN tdb_truth.run_objects AS own
            ON (own.run_id, own.object_id) = (run.run_id, objects.object_id)
        WHERE
            dataset_id = run.dataset_id AND attribute_id = any(part.attribute_ids)
            AND (own.pinned OR tdb_truth.lot(objects.name, attributes.name) < share)
    )

    SELECT coalesce(drawn.pattern_id, facts.pattern_id), count(*)
    FROM drawn
    LEFT JOIN tdb_truth.facts
        ON (dataset_id, facts.object_id, fact_number) = (run.dataset_id, drawn.object_id, 1)
        AND until_revision IS NULL
    GROUP BY 1;
END
$$;

-- The graph itself, or else its sources on a sample of its objects, if that is much smaller.
CREATE OR REPLACE FUNCTION tdb_truth.sample_of(
    run tdb_truth.runs, part tdb_truth.part, g tdb_truth.graph
) RETURNS tdb_truth.graph
LANGUAGE plpgsql STABLE AS $$
DECLARE
    share float8 := tdb_truth.sample_share(g);
    patterns tdb_truth.pattern[];
BEGIN
    IF share > (SELECT largest_sample FROM tdb_truth.choice_limits) THEN
        RETURN g;
    END IF;
    patterns := array(
        SELECT (
            pattern_id, NULL, drawn.objects, g.fact_sets[first_fact:last_fact],
            (
                SELECT array_agg(nullif(known, -1)::boolean)
                FROM unnest(g.known[first_fact:last_fact]) AS known
            ),
            is_pinned, NULL, NULL, NULL
        )::tdb_truth.pattern
        FROM tdb_truth.patterns_of(g)
        INNER JOIN tdb_truth.draw_objects(run, part, share) AS drawn USING (pattern_id)
    );
    IF cardinality(patterns) = 0 THEN
        RETURN g;
    END IF;
    RETURN tdb_truth.graph_of(array(SELECT source FROM tdb_truth.sources_of(g)), g.priors, array(
        SELECT (
            id, tdb_truth.sources_in(g, id), tdb_truth.in_set(g, id, g.weights)
        )::tdb_truth.source_set
        FROM (SELECT DISTINCT unnest(source_sets) AS id FROM unnest(patterns)) AS used
    ), patterns);
END
$$;
