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
    run tdb_truth.runs, part tdb_truth.part, share float8,
    OUT pattern_ids integer[], OUT object_counts integer[]
)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan AS $$
BEGIN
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

    SELECT array_agg(pattern_id), array_agg(objects) INTO pattern_ids, object_counts
    FROM (
        SELECT coalesce(drawn.pattern_id, facts.pattern_id) AS pattern_id, count(*) AS objects
        FROM drawn
        LEFT JOIN tdb_truth.facts
            ON (dataset_id, facts.object_id, fact_number) = (run.dataset_id, drawn.object_id, 1)
            AND until_revision IS NULL
        GROUP BY 1
    ) AS counted;
END
$$;

-- The graph itself, unless a sample would be much smaller.
CREATE OR REPLACE FUNCTION tdb_truth.sample_of(
    run tdb_truth.runs, part tdb_truth.part, g tdb_truth.graph
) RETURNS tdb_truth.graph
LANGUAGE plpgsql STABLE AS $$
DECLARE
    share float8 := tdb_truth.sample_share(g);
    drawn record;
BEGIN
    IF share > (SELECT largest_sample FROM tdb_truth.choice_limits) THEN
        RETURN g;
    END IF;
    drawn := tdb_truth.draw_objects(run, part, share);
    IF drawn.pattern_ids IS NULL THEN
        RETURN g;
    END IF;
    RETURN tdb_truth.subgraph(g, drawn.pattern_ids, drawn.object_counts);
END
$$;
