-- Sources and Facts (Elsaesser, Everaere and Konieczny 2023): each object ranks its facts by
-- confidence, and a scoring rule turns the ranks into rewards for the sources.

-- The points for each place, with the best as 1. They are rounded, so that no reliability is too
-- small for a float.
CREATE OR REPLACE FUNCTION tdb_truth.scoring_rule(scores numeric[], most_facts integer)
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN array(
        SELECT round(CASE
            WHEN scores IS NOT NULL THEN scores[place] / scores[1]
            WHEN most_facts = 1 THEN 1
            ELSE (most_facts - place)::numeric / (most_facts - 1)
        END, 30)::float8
        FROM generate_series(1, coalesce(cardinality(scores), most_facts)) AS place
    );
END
$$;

-- The number of points that a source could have earned. With none, it cannot be judged.
CREATE OR REPLACE FUNCTION tdb_truth.attainable(
    normalisation text, objects integer, claims integer, overlapping_claims integer
) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE normalisation
    WHEN 'A' THEN objects
    WHEN 'C' THEN greatest(claims, 1)
    WHEN 'overlap' THEN nullif(overlapping_claims, 0)
END;

-- Where only the first place earns points, most patterns need no ranking. This gives each pattern
-- the source set that is clearly ahead of all others, or 0 where that is in doubt.
CREATE OR REPLACE FUNCTION tdb_truth.clear_leaders(
    g tdb_truth.graph, confidence float8[], points float8[]
) RETURNS integer[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    leaders integer[] := g.leading_sets;
    challenged integer;
    rival integer;
BEGIN
    IF cardinality(points) > 1 THEN
        RETURN array_fill(0, ARRAY[cardinality(leaders)]);
    END IF;
    -- The most claimed fact leads, unless a rival comes near it. A sole rival may be clearly ahead.
    FOR challenged, rival IN
        SELECT pattern, source_set FROM tdb_truth.facts_of(g)
        WHERE
            source_set <> g.leading_sets[pattern] AND known IS NOT FALSE
            AND NOT tdb_truth.is_ahead(confidence[g.leading_sets[pattern]], confidence[source_set])
    LOOP
        leaders[challenged] := rival * (
            leaders[challenged] = g.leading_sets[challenged]
            AND tdb_truth.is_ahead(confidence[rival], confidence[leaders[challenged]])
        )::integer;
    END LOOP;
    RETURN leaders;
END
$$;

-- The facts of the patterns that have no clear leader. Confidences that tie are made equal, as `c`.
CREATE OR REPLACE FUNCTION tdb_truth.facts_to_rank(
    g tdb_truth.graph, confidence float8[], leaders integer[]
) RETURNS TABLE (pattern integer, source_set integer, is_false boolean, c float8)
LANGUAGE sql IMMUTABLE AS $$
SELECT
    pattern, g.fact_sets[fact], g.known[fact] = 0,
    first_value(confidence[g.fact_sets[fact]]) OVER (
        PARTITION BY pattern ORDER BY tdb_truth.logarithm(confidence[g.fact_sets[fact]])
        RANGE tdb_truth.tie_width() PRECEDING
    )
FROM (
    SELECT pattern, g.first_facts[pattern] + generate_series(0, g.fact_counts[pattern] - 1) AS fact
    FROM unnest(array_positions(leaders, 0)) AS pattern
) AS listed
$$;

CREATE OR REPLACE FUNCTION tdb_truth.sf_step(
    g tdb_truth.graph, method tdb_truth.methods, reliabilities float8[]
) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    points float8[] := tdb_truth.scoring_rule(method.scores, g.most_facts);
    -- c(f) is the summed reliability of a fact's sources.
    confidence float8[] := tdb_truth.sum_by_set(g, array_replace(reliabilities, NULL, 0));
    leaders integer[] := tdb_truth.clear_leaders(g, confidence, points);
    objects float8[] := CASE
        WHEN method.normalisation <> 'overlap' OR TRUE = ALL(g.is_shared) THEN g.objects
        ELSE array(SELECT unnest(g.objects) * unnest(g.is_shared)::integer)
    END;
    earned float8[];
    reliability float8[];
BEGIN
    WITH ranked AS (
        SELECT *, rank() OVER by_c AS rank, row_number() OVER by_c AS place
        FROM tdb_truth.facts_to_rank(g, confidence, leaders)
        WINDOW by_c AS (PARTITION BY pattern ORDER BY is_false, c DESC)
    ),

    -- Tied facts share the points of their places.
    reward AS (
        SELECT pattern, source_set, avg(coalesce(points[place], 0)) OVER tied AS v
        FROM ranked WHERE rank <= cardinality(points)
        WINDOW tied AS (PARTITION BY pattern, rank)
    )

    -- A clear leader earns the whole point on each of its objects.
    SELECT tdb_truth.earnings(
        g, leaders || array_agg(source_set), objects || array_agg(objects[pattern] * v)
    )
    INTO earned FROM reward;

    -- r(s) is what a source's facts earned, as a share of what they could have.
    reliability := array(
        SELECT
            earned[source]
            / tdb_truth.attainable(method.normalisation, g.object_count, claims, overlapping_claims)
        FROM tdb_truth.sources_of(g)
    );
    RETURN reliability;
END
$$;

-- The facts keep the confidences by which the last step ranked them.
CREATE OR REPLACE FUNCTION tdb_truth.sf(g tdb_truth.graph, method tdb_truth.methods)
RETURNS tdb_truth.solution
LANGUAGE plpgsql STABLE AS $$
DECLARE
    s tdb_truth.solution := tdb_truth.start(g);
    before float8[];
BEGIN
    s.reliabilities := array(
        SELECT CASE
            WHEN overlapping_claims > 0 OR method.normalisation <> 'overlap'
                THEN s.reliabilities[source]
        END
        FROM tdb_truth.sources_of(g)
    );
    WHILE s.is_running LOOP
        before := s.reliabilities;
        s := tdb_truth.advance(s, g, method, tdb_truth.sf_step(g, method, before));
    END LOOP;
    s.scores := tdb_truth.for_facts(g, tdb_truth.sum_by_set(g, array_replace(before, NULL, 0)));
    RETURN s;
END
$$;
