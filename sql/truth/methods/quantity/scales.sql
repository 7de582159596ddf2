-- Where an object's numbers lie, and how widely. Each attribute is a graph, and each object a
-- pattern.

DO $$
BEGIN
    CREATE TYPE tdb_truth.quantities AS (
        -- For each fact. One that takes no part, such as text, has the number 0 and no votes.
        xs float8[],
        votes float8[],
        -- For each pattern, with all sources equal:
        totals float8[],        -- The votes that take part.
        lower_medians float8[],
        medians float8[],
        upper_medians float8[],
        deviations float8[],    -- The distance from the median within which half of them lie.
        usual_scales float8[],  -- The deviation that is usual in the attribute, at this size.
        scales float8[],        -- A blend of those two, in which distances are counted.
        centres float8[],       -- A robust mean.
        lows float8[],          -- The range around it.
        highs float8[],
        -- The share of the objects with several claims whose deviation is not 0. Those at 0 are
        -- left out, since even rough gauges agree on a dry day.
        scattered_share float8
    );
EXCEPTION WHEN duplicate_object THEN
    NULL;
END
$$;

-- Each pattern's weighted median. The lower and the upper one differ where the weight divides
-- evenly. All are 0 where there is no weight.
CREATE OR REPLACE FUNCTION tdb_truth.medians(
    g tdb_truth.graph, xs float8[], weights float8[],
    OUT lower float8[], OUT middle float8[], OUT upper float8[]
)
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    totals float8[] := tdb_truth.sum_by_pattern(g, weights);
BEGIN
    WITH sorted AS (
        SELECT
            pattern, x, weight, totals[pattern] AS total,
            sum(weight) OVER (PARTITION BY pattern ORDER BY x ROWS UNBOUNDED PRECEDING) AS up_to
        FROM (
            SELECT unnest(g.fact_patterns) AS pattern, unnest(xs) AS x, unnest(weights) AS weight
        ) AS fact
    )

    SELECT array_agg(low), array_agg((low + high) / 2), array_agg(high) INTO lower, middle, upper
    FROM (
        SELECT
            coalesce(min(x) FILTER (WHERE weight > 0), 0) AS low,
            coalesce(max(x) FILTER (WHERE weight > 0), 0) AS high
        FROM sorted
        WHERE up_to >= 0.499999 * total AND up_to - weight <= 0.500001 * total
        GROUP BY pattern
        ORDER BY pattern
    ) AS halved;
END
$$;

-- Each pattern's weighted mean, in which a claim counts the less the further it lies from the
-- anchor, and from 30 scales on not at all. This is one step of Tukey's biweight.
CREATE OR REPLACE FUNCTION tdb_truth.robust_means(
    g tdb_truth.graph, xs float8[], weights float8[], anchors float8[], scales float8[],
    OUT means float8[], OUT lows float8[], OUT highs float8[]
)
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    -- The range is two standard deviations around the mean, within the claims that count.
    SELECT
        array_agg(anchors[pattern] + mean),
        array_agg(anchors[pattern] + greatest(mean - 2 * deviation, lowest)),
        array_agg(anchors[pattern] + least(mean + 2 * deviation, highest))
    INTO means, lows, highs
    FROM (
        SELECT
            pattern,
            coalesce(sum(pull * shift) / nullif(sum(pull), 0), 0) AS mean,
            sqrt(sum(pull * shift * shift) / nullif(sum(pull), 0)) AS deviation,
            coalesce(min(shift) FILTER (WHERE pull > 0), min(shift) FILTER (WHERE weight > 0), 0)
                AS lowest,
            coalesce(max(shift) FILTER (WHERE pull > 0), max(shift) FILTER (WHERE weight > 0), 0)
                AS highest
        FROM (
            SELECT *, weight * greatest(1 - (shift / scales[pattern] / 30) ^ 2, 0) ^ 2 AS pull
            FROM (
                SELECT pattern, weights[fact] AS weight, xs[fact] - anchors[pattern] AS shift
                FROM tdb_truth.facts_of(g)
            ) AS shifted
            OFFSET 0
        ) AS pulling
        GROUP BY pattern
        ORDER BY pattern
    ) AS summed;
END
$$;

-- Large countries' populations differ by more than small ones' do. So where all are positive, the
-- usual deviation is a power of the median, between the 0th and the 1st.
CREATE OR REPLACE FUNCTION tdb_truth.usual_scales(g tdb_truth.graph, q tdb_truth.quantities)
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    -- Two claims cannot show which of them is an outlier, so they count only for want of more.
    least_claims integer := (SELECT least(max(claims), 3) FROM tdb_truth.patterns_of(g));
    are_positive boolean := NOT EXISTS (
        SELECT FROM tdb_truth.patterns_of(g) WHERE q.totals[pattern] > 0 AND q.medians[pattern] <= 0
    );
    trend record;
BEGIN
    SELECT
        avg(ln(deviation)) AS log_deviation, avg(size) AS size,
        greatest(0, least(coalesce(regr_slope(ln(deviation), size), 0), 1)) AS power
    INTO trend
    FROM (
        SELECT
            q.deviations[pattern] AS deviation,
            CASE WHEN are_positive THEN ln(q.medians[pattern]) ELSE 0 END AS size
        FROM tdb_truth.patterns_of(g)
        WHERE q.deviations[pattern] > 0 AND claims >= least_claims
    ) AS scattered;

    -- Where a majority always agrees, a hundredth of the number counts as a distance.
    RETURN array(
        SELECT CASE
            WHEN trend.power > 0 AND median > 0
                THEN exp(trend.log_deviation + trend.power * (ln(median) - trend.size))
            ELSE coalesce(exp(trend.log_deviation), nullif(abs(median), 0) / 100, 0.01)
        END
        FROM unnest(q.medians) AS median
    );
END
$$;

-- How far each fact lies from its pattern's point.
CREATE OR REPLACE FUNCTION tdb_truth.distances(g tdb_truth.graph, xs float8[], points float8[])
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN array(SELECT abs(unnest(xs) - points[unnest(g.fact_patterns)]));
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.quantities_of(
    g tdb_truth.graph, numbers float8[], votes float8[]
) RETURNS tdb_truth.quantities
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    q tdb_truth.quantities;
    -- Where most sources give text, such as "calm", no number takes part.
    lead_of_numbers float8[] := tdb_truth.sum_by_pattern(g, array(
        SELECT CASE WHEN number IS NULL THEN -votes[fact] ELSE votes[fact] END
        FROM tdb_truth.facts_of(g)
    ));
BEGIN
    SELECT
        array_agg(CASE WHEN takes_part THEN numbers[fact] ELSE 0 END),
        array_agg(CASE WHEN takes_part THEN votes[fact] ELSE 0 END)
    INTO q.xs, q.votes
    FROM (
        SELECT fact, number IS NOT NULL AND lead_of_numbers[pattern] >= 0 AS takes_part
        FROM tdb_truth.facts_of(g)
    ) AS listed;

    q.totals := tdb_truth.sum_by_pattern(g, q.votes);
    SELECT * INTO q.lower_medians, q.medians, q.upper_medians
    FROM tdb_truth.medians(g, q.xs, q.votes);
    q.deviations := (tdb_truth.medians(g, tdb_truth.distances(g, q.xs, q.medians), q.votes)).lower;
    q.scattered_share := (
        SELECT (count(*) FILTER (WHERE q.deviations[pattern] > 0) + 1.0) / (count(*) + 1)
        FROM tdb_truth.patterns_of(g) WHERE claims > 1 AND q.medians[pattern] <> 0
    );
    q.usual_scales := tdb_truth.usual_scales(g, q);
    -- The usual scale counts as ten claims.
    q.scales := array(
        SELECT (claims * least(q.deviations[pattern], 10 * usual) + 10 * usual) / (claims + 10)
        FROM tdb_truth.patterns_of(g), LATERAL (SELECT q.usual_scales[pattern] AS usual) AS own
    );
    SELECT * INTO q.centres, q.lows, q.highs
    FROM tdb_truth.robust_means(g, q.xs, q.votes, q.medians, q.scales);
    RETURN q;
END
$$;
