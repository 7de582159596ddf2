-- Combine numbers that measure something. The estimate is a mean that gives more weight to the
-- sources that are usually close, and none to outliers. The value is the number that a majority
-- claims, or else the claim nearest to the estimate. docs/values.md has the formulas.

-- Each pattern's estimate. The sources' weights move it only within what the plain vote allows, so
-- that no source outweighs three that agree.
CREATE OR REPLACE FUNCTION tdb_truth.weighted_estimates(
    g tdb_truth.graph, q tdb_truth.quantities, weights float8[]
) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    weighted float8[] := (tdb_truth.medians(g, q.xs, weights)).middle;
    -- Where the claims divide evenly, the weights choose between the two in the middle.
    anchors float8[] := array(
        SELECT greatest(unnest(q.lower_medians), least(unnest(weighted), unnest(q.upper_medians)))
    );
    means float8[] := (tdb_truth.robust_means(g, q.xs, weights, anchors, q.scales)).means;
BEGIN
    RETURN array(
        SELECT CASE
            WHEN claims < 4 THEN means[pattern]
            ELSE greatest(median - reach, least(means[pattern], median + reach))
        END
        FROM tdb_truth.patterns_of(g), LATERAL (
            SELECT q.medians[pattern] AS median, 3 * q.deviations[pattern] AS reach
        ) AS allowed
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
    radii float8[] := (
        tdb_truth.medians(g, tdb_truth.distances(g, q.xs, estimates), q.votes)
    ).upper;
    scattered_share float8 := (
        SELECT (count(*) FILTER (WHERE q.deviations[pattern] > 0) + 1.0) / (count(*) + 1)
        FROM tdb_truth.patterns_of(g)
        WHERE claims > 1
    );
BEGIN
    RETURN array(SELECT unnest(radii) / unnest(q.usual_scales) / scattered_share);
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
    number_votes float8[] := tdb_truth.sum_by_pattern(g, q.votes);
BEGIN
    RETURN array(
        SELECT CASE
            WHEN vote_shares[fact] > 0.500001 THEN 1
            WHEN number_votes[pattern] = 0 THEN weight_shares[fact] / 2
            WHEN q.votes[fact] = 0 THEN 0
            ELSE
                (1 + 1e-9 * weight_shares[fact])
                / (2 + round(1e6 * abs(q.xs[fact] - estimates[pattern]) / q.scales[pattern]) / 1e6)
        END
        FROM tdb_truth.facts_of(g)
    );
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.quantity(g tdb_truth.graph, method tdb_truth.methods)
RETURNS tdb_truth.solution
LANGUAGE plpgsql STABLE AS $$
DECLARE
    discounts float8[] := tdb_truth.discount_fillers(g);
    voters float8[] := tdb_truth.sum_by_set(g, array_fill(1::float8, ARRAY[cardinality(g.claims)]));
    votes float8[] := array(SELECT voters[source_set] * discounts[fact] FROM tdb_truth.facts_of(g));
    q tdb_truth.quantities := tdb_truth.quantities_of(g, g.numbers, votes);
    stated tdb_truth.quantities := q;
    judged record := tdb_truth.judge_by_closeness(g, q);
    s tdb_truth.solution := tdb_truth.advance(tdb_truth.start(g), g, method, judged.reliabilities);
    precisions float8[] := tdb_truth.sum_by_set(g, judged.precisions);
    biases float8[];
    corrected float8[];
    weights float8[];
    estimates float8[];
BEGIN
    -- Take off the biases that known answers show. Where trusted sources speak, others have no say.
    IF g.known IS NOT NULL THEN
        biases := tdb_truth.sum_by_set(
            g, array(SELECT unnest(judged.precisions) * unnest(judged.biases))
        );
        SELECT
            array_agg(q.xs[fact] - q.usual_scales[pattern] * coalesce(
                biases[source_set] / nullif(precisions[source_set], 0), 0
            )),
            array_agg(votes[fact] * (is_pinned OR known IS NOT FALSE)::integer)
        INTO corrected, votes
        FROM tdb_truth.facts_of(g);
        q := tdb_truth.quantities_of(g, corrected, votes);
    END IF;

    weights := array(
        SELECT precisions[source_set] * discounts[fact] * sign(votes[fact])
        FROM tdb_truth.facts_of(g)
    );
    estimates := tdb_truth.weighted_estimates(
        g, q, array(SELECT unnest(weights) * sign(unnest(q.votes)))
    );
    s.scores := tdb_truth.score_claims(g, stated, estimates, votes, weights);
    s.gaps := tdb_truth.gaps(g, q, estimates);

    -- A known number, or a majority's, is its own estimate.
    SELECT
        array_agg(estimate),
        array_agg(CASE WHEN low < estimate THEN low ELSE estimate END),
        array_agg(CASE WHEN high > estimate THEN high ELSE estimate END)
    INTO s.estimates, s.lows, s.highs
    FROM (
        SELECT
            CASE WHEN bool_or(known) IS NOT TRUE THEN q.lows[pattern] END AS low,
            CASE WHEN bool_or(known) IS NOT TRUE THEN q.highs[pattern] END AS high,
            CASE
                WHEN bool_or(known) THEN max(number) FILTER (WHERE known)
                WHEN sum(q.votes[fact]) > 0 THEN coalesce(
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
