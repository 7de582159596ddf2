-- The probability that each answer is right, under any method. docs/probabilities.md has the
-- formula, and how well it does.

-- The log odds that each pattern's favourite is right. That is the fact which the method puts
-- first when it takes no notice of the pattern's pin.
CREATE OR REPLACE FUNCTION tdb_truth.odds_of_favourites(
    g tdb_truth.graph, method tdb_truth.methods, s tdb_truth.solution, favourites integer[]
) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    -- Measurements that all differ have a favourite, but show nobody to be exactly right.
    least_supporters integer := 1 + (method.name = 'quantity')::integer;
    favoured integer[] := array(SELECT g.fact_sets[unnest(favourites)]);
    height float8 := CASE
        WHEN s.errs_together THEN -0.2 WHEN s.probabilities IS NULL THEN 0.5 ELSE 1.1
    END;
    slope float8 := CASE WHEN s.errs_together THEN 1 ELSE 1.2 END;
    wins float8[];
    votes float8[];
    support float8[];
    totals float8[];
BEGIN
    IF method.name = 'set' THEN
        RETURN array(
            SELECT tdb_truth.logit(least(greatest(s.probabilities[unnest(favourites)], 0.001), 0.999))
        );
    END IF;

    -- Methods differ in what a reliability means, so a source is weighed by how often it sides
    -- with the favourite. It starts with two claims at 70%.
    wins := tdb_truth.earnings(g, favoured, array(
        SELECT objects * (
            (claims > 1 OR is_pinned)
            AND (g.set_sizes[favoured[pattern]] >= least_supporters OR g.known[favourites[pattern]] = 1)
        )::integer
        FROM tdb_truth.patterns_of(g)
    ));
    g.weights := coalesce(s.weights, g.weights);
    support := tdb_truth.sum_by_set(g, array(
        SELECT (wins[source] + 1.4) / (overlapping_claims + 2) FROM tdb_truth.sources_of(g)
    ));
    totals := tdb_truth.sum_of_sets(g, support);
    votes := tdb_truth.voters(g);

    -- The doubt is what its own sources leave. For a lone claim the odds are thus its source's.
    -- A method with a model of its own is right more often than its support suggests, and sources
    -- that err together less often.
    RETURN array(
        SELECT height + slope * least(
            ln((own + 1e-9) / (greatest(total - own, 0) + doubt + 1e-9)), 10
        )
        FROM (
            SELECT
                support[source_set] AS own, total,
                (votes[source_set] - support[source_set]) / sqrt(votes[source_set] + 1e-9) AS doubt
            FROM (SELECT unnest(favoured) AS source_set, unnest(totals) AS total) AS favourite
        ) AS weighed
    );
END
$$;

-- Platt's scaling: the line that best turns the favourites' log odds into their record on the pins.
-- A normal prior holds it near the identity, with variance 1 for its height at the pins' mean and
-- 1/2 for its slope. Fewer than ten pins are likely to be corrections, and change nothing.
CREATE OR REPLACE FUNCTION tdb_truth.calibration(
    g tdb_truth.graph, favourites integer[], odds float8[], OUT intercept float8, OUT slope float8
)
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    pins record;
    height float8;
BEGIN
    intercept := 0;
    slope := 1;
    SELECT
        array_agg(odds[pattern]) AS log_odds, array_agg(g.known[favourites[pattern]]) AS rights,
        array_agg(objects) AS objects, sum(objects) AS count,
        sum(objects * odds[pattern]) / sum(objects) AS mean
    INTO pins
    FROM tdb_truth.patterns_of(g)
    WHERE is_pinned AND claims > 0;
    IF coalesce(pins.count, 0) < 10 THEN
        RETURN;
    END IF;

    -- Newton's method, with steps short enough not to overshoot.
    height := pins.mean;
    FOR turn IN 1 .. 20 LOOP
        SELECT
            height + greatest(-0.5, least((xx * g1 - x * gx) / (one * xx - x * x), 0.5)),
            slope + greatest(-0.25, least((one * gx - x * g1) / (one * xx - x * x), 0.25))
        INTO height, slope
        FROM (
            SELECT
                sum(n * (y - p)) - (height - pins.mean) AS g1,
                sum(n * (y - p) * d) - 2 * (slope - 1) AS gx,
                sum(n * p * (1 - p)) + 1 AS one,
                sum(n * p * (1 - p) * d) AS x,
                sum(n * p * (1 - p) * d * d) + 2 AS xx
            FROM unnest(pins.log_odds, pins.rights, pins.objects) AS pin (z, y, n)
            CROSS JOIN LATERAL (SELECT z - pins.mean AS d) AS centred
            CROSS JOIN LATERAL (SELECT tdb_truth.logistic(height + slope * d) AS p) AS fitted
        ) AS derivatives;
    END LOOP;

    -- More support never makes an answer less likely, so the order of the answers stays.
    slope := greatest(slope, 0.05);
    intercept := height - slope * pins.mean;
END
$$;

-- For each pattern, the probability that its winner is right.
CREATE OR REPLACE FUNCTION tdb_truth.answer_probabilities(
    g tdb_truth.graph, method tdb_truth.methods, s tdb_truth.solution,
    winners integer[], ties integer[]
) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    favourites integer[] := winners;
    odds float8[];
    intercept float8 := 0;
    slope float8 := 1;
    has_pins boolean := TRUE = any(g.is_pinned);
BEGIN
    IF has_pins THEN
        favourites := (
            tdb_truth.best_two(g, tdb_truth.standings(g, s.scores, heeds_pins => FALSE))
        ).winners;
    END IF;
    odds := tdb_truth.odds_of_favourites(g, method, s, favourites);
    IF has_pins THEN
        SELECT * INTO intercept, slope FROM tdb_truth.calibration(g, favourites, odds);
    END IF;

    RETURN array(
        SELECT CASE
            WHEN g.known[winners[pattern]] = 1 THEN g.certainties[pattern]
            ELSE least(tdb_truth.logistic(intercept + slope * odds[pattern]), 1::float8 / ties[pattern])
        END
        FROM tdb_truth.patterns_of(g)
    );
END
$$;
