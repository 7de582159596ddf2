-- Combine numbers that measure something. The estimate is a mean that gives more weight to the
-- sources that are usually close, and none to outliers. The value is the number that a majority
-- claims, or else the claim nearest to the estimate. docs/values.md has the formulas.

-- Each pattern's estimate: a robust mean around the median.
CREATE OR REPLACE FUNCTION tdb_truth.weighted_estimates(
    g tdb_truth.graph, q tdb_truth.quantities, weights float8[]
) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    -- Where sources mostly give the very same number, one that differs is an error and no second
    -- measurement. So the mean reaches the less far, the fewer objects have scattered claims.
    scales float8[] := array(SELECT unnest(q.scales) * q.scattered_share ^ 2);
    weighted float8[] := (tdb_truth.medians(g, q.xs, weights)).middle;
    -- Where the claims divide evenly, the weights choose between the two in the middle.
    anchors float8[] := array(
        SELECT greatest(unnest(q.lower_medians), least(unnest(weighted), unnest(q.upper_medians)))
    );
    means float8[] := (tdb_truth.robust_means(g, q.xs, weights, anchors, scales)).means;
BEGIN
    -- Weights move it at most three deviations from the plain median, so that no source outweighs
    -- several that agree.
    RETURN array(
        SELECT greatest(median - 3 * deviation, least(mean, median + 3 * deviation))
        FROM unnest(means, q.medians, q.deviations) AS pattern (mean, median, deviation)
    );
END
$$;

-- How widely each pattern is disputed: the distance from the estimate within which a majority of
-- its claims lie. It is counted in the attribute's mean deviation, in which agreement counts as 0.
CREATE OR REPLACE FUNCTION tdb_truth.gaps(
    g tdb_truth.graph, q tdb_truth.quantities, estimates float8[]
) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    distances float8[] := tdb_truth.distances(g, q.xs, estimates);
    radii float8[] := (tdb_truth.medians(g, distances, q.votes)).upper;
BEGIN
    RETURN array(SELECT unnest(radii) / unnest(q.usual_scales) / q.scattered_share);
END
$$;

-- A majority scores 1. Otherwise a number scores by how near it is to the estimate, and text only
-- where no number takes part. Distances are rounded so that equal ones tie, for weight to decide.
CREATE OR REPLACE FUNCTION tdb_truth.score_claims(
    g tdb_truth.graph, q tdb_truth.quantities, estimates float8[], votes float8[], weights float8[]
) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    vote_shares float8[] := tdb_truth.shares(g, votes);
    weight_shares float8[] := tdb_truth.shares(g, weights);
    distances float8[] := tdb_truth.distances(g, q.xs, estimates);
BEGIN
    RETURN array(
        SELECT CASE
            WHEN vote_shares[fact] > 0.500001 THEN 1
            WHEN q.totals[pattern] = 0 THEN weight_shares[fact] / 2
            WHEN q.votes[fact] = 0 THEN 0
            ELSE
                (1 + 1e-9 * weight_shares[fact])
                / (2 + round(1e6 * distances[fact] / q.scales[pattern]) / 1e6)
        END
        FROM tdb_truth.facts_of(g)
    );
END
$$;

-- The solution with the estimates that users see. A known number, or a majority's, is its own
-- estimate. A known one has no range, and any other range is widened to hold the estimate.
CREATE OR REPLACE FUNCTION tdb_truth.with_estimates(
    g tdb_truth.graph, s tdb_truth.solution, q tdb_truth.quantities, estimates float8[]
) RETURNS tdb_truth.solution
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    SELECT
        array_agg(estimate),
        array_agg(CASE WHEN NOT is_known AND low < estimate THEN low ELSE estimate END),
        array_agg(CASE WHEN NOT is_known AND high > estimate THEN high ELSE estimate END)
    INTO s.estimates, s.lows, s.highs
    FROM (
        SELECT
            bool_or(known) IS TRUE AS is_known, q.lows[pattern] AS low, q.highs[pattern] AS high,
            CASE
                WHEN bool_or(known) THEN max(number) FILTER (WHERE known)
                WHEN q.totals[pattern] > 0 THEN coalesce(
                    max(q.xs[fact]) FILTER (WHERE s.scores[fact] = 1), estimates[pattern]
                )
            END AS estimate
        FROM tdb_truth.facts_of(g)
        GROUP BY pattern
        ORDER BY pattern
    ) AS decided;
    RETURN s;
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.quantity(g tdb_truth.graph, method tdb_truth.methods)
RETURNS tdb_truth.solution
LANGUAGE plpgsql STABLE AS $$
DECLARE
    discounts float8[] := tdb_truth.discount_fillers(g);
    voters float8[] := tdb_truth.sum_by_set(g, array_fill(1::float8, ARRAY[cardinality(g.claims)]));
    votes float8[] := array(SELECT voters[source_set] * discounts[fact] FROM tdb_truth.facts_of(g));
    stated tdb_truth.quantities := tdb_truth.quantities_of(g, g.numbers, votes);
    corrected tdb_truth.quantities := stated;
    sources record := tdb_truth.weigh_sources(g, stated);
    precisions float8[] := tdb_truth.for_facts(g, tdb_truth.sum_by_set(g, sources.precisions));
    weights float8[];
    estimates float8[];
    s tdb_truth.solution;
BEGIN
    IF g.known IS NOT NULL THEN
        -- Where trusted sources speak, the others have no say.
        votes := array(
            SELECT votes[fact] * (is_pinned OR known IS NOT FALSE)::integer
            FROM tdb_truth.facts_of(g)
        );
        corrected := tdb_truth.quantities_of(
            g, tdb_truth.without_biases(g, stated, sources.biases, sources.precisions), votes
        );
    END IF;

    weights := array(SELECT unnest(precisions) * unnest(discounts) * sign(unnest(votes)));
    estimates := tdb_truth.weighted_estimates(
        g, corrected, array(SELECT unnest(weights) * sign(unnest(corrected.votes)))
    );
    s := tdb_truth.advance(tdb_truth.start(g), g, method, tdb_truth.mean_closeness(g, stated));
    s.scores := tdb_truth.score_claims(g, stated, estimates, votes, weights);
    s.gaps := tdb_truth.gaps(g, corrected, estimates);
    RETURN tdb_truth.with_estimates(g, s, corrected, estimates);
END
$$;
