-- How many answers rest on each source.

-- A source decides an answer if it alone gives it, or if without its vote the runner-up would have
-- more support, or as much and come first. Support is the sum of reliabilities, which stay as they
-- are. Where trusted sources speak only they decide, and nobody decides a pin.
CREATE OR REPLACE FUNCTION tdb_truth.count_decided(
    g tdb_truth.graph, method tdb_truth.methods, s tdb_truth.solution,
    winners integer[], runners_up integer[], trusted_ids integer[]
) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    strengths float8[] := CASE
        WHEN method.shown_as = 'voting' THEN (tdb_truth.start(g)).reliabilities
        ELSE array_replace(s.reliabilities, NULL, 0)
    END;
    strongest float8;
    support float8[];
    deciders integer[];
    answers float8[];
BEGIN
    g.weights := coalesce(s.weights, g.weights);
    support := tdb_truth.sum_by_set(g, strengths);
    strongest := (SELECT max(r) FROM unnest(strengths) AS r)
        * (SELECT coalesce(max(weight), 1) FROM unnest(g.weights) AS weight);

    WITH won AS (
        SELECT
            objects, g.fact_sets[winner] AS source_set, support[g.fact_sets[winner]] AS own,
            CASE WHEN rival = winner THEN 0 ELSE support[g.fact_sets[rival]] END AS other,
            rival < winner AS loses_ties, g.known[winner] = 1 AS is_trusted
        FROM tdb_truth.patterns_of(g),
            LATERAL (SELECT winners[pattern] AS winner, runners_up[pattern] AS rival) AS best
        WHERE NOT is_pinned
        OFFSET 0
    ),

    -- Most answers are won by more than any one source could give.
    narrow AS (
        SELECT
            *, unnest(tdb_truth.sources_in(g, source_set)) AS source,
            unnest(tdb_truth.in_set(g, source_set, g.weights)) AS weight
        FROM won
        WHERE NOT tdb_truth.is_ahead(own, other + strongest)
    )

    SELECT array_agg(source), array_agg(objects) INTO deciders, answers
    FROM narrow, LATERAL (SELECT other + coalesce(weight, 1) * strengths[source] AS needed) AS bar
    WHERE
        (
            g.set_sizes[source_set] = 1 OR tdb_truth.is_ahead(needed, own)
            OR loses_ties AND NOT tdb_truth.is_ahead(own, needed)
        )
        AND (is_trusted IS NOT TRUE OR ARRAY[source] = array(
            SELECT other_source FROM unnest(tdb_truth.sources_in(g, source_set)) AS other_source
            WHERE g.source_ids[other_source] = any(trusted_ids)
        ));
    RETURN tdb_truth.sum_by(deciders, answers, cardinality(g.source_ids));
END
$$;
