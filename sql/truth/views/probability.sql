-- The probability that each answer is right, under any method. docs/probabilities.md has the
-- formula, and how well it does.

-- Create `favourite`: what the method makes of each pattern, taking no notice of its pin, and the
-- log odds that it is right.
CREATE OR REPLACE PROCEDURE tdb_truth.weigh_favourites()
LANGUAGE plpgsql AS $$
DECLARE
    is_for_sets boolean := (SELECT name = 'set' FROM method);
    -- Measurements that all differ have a favourite, but show nobody to be exactly right.
    least_supporters integer := (SELECT 1 + (name = 'quantity')::integer FROM method);
BEGIN
    CREATE UNLOGGED TABLE favourite AS
    WITH first_choice AS MATERIALIZED (
        SELECT
            pattern_id, source_set_id, objects, claims, supporters, is_pinned, known, probability
        FROM ranking
        WHERE place = 1 AND NOT is_pinned
        UNION ALL
        (
            SELECT DISTINCT ON (pattern_id)
                pattern_id, source_set_id, objects, claims, supporters, is_pinned, known,
                probability
            FROM ranking
            WHERE is_pinned
            ORDER BY pattern_id, supporters = 0, score DESC, fact_number
        )
    ),

    -- Methods differ in what a reliability means, so a source is weighed by how often it sides
    -- with the favourite. It starts with two claims at 70%.
    agreement AS (
        SELECT source_id, (coalesce(wins, 0) + 1.4) / (overlapping_claims + 2)::float8 AS share
        FROM source
        LEFT JOIN (
            SELECT source_id, sum(wins) AS wins
            FROM supporter
            INNER JOIN (
                SELECT source_set_id, sum(objects) AS wins FROM first_choice
                WHERE (claims > 1 OR is_pinned) AND (supporters >= least_supporters OR known)
                GROUP BY source_set_id
            ) AS by_set USING (source_set_id)
            GROUP BY source_id
        ) AS by_source USING (source_id)
    ),

    -- The doubt is what its own sources leave. For a lone claim the odds are thus its source's.
    support AS MATERIALIZED (
        SELECT
            source_set_id,
            sum(weight * share) + 1e-9 AS support,
            sum(weight * (1 - share)) / sqrt(sum(weight) + 1e-9) + 1e-9 AS doubt
        FROM supporter INNER JOIN agreement USING (source_id)
        GROUP BY source_set_id
    ),

    whole AS (
        SELECT pattern_id, sum(support) AS total, count(*) FILTER (WHERE rank = 1) AS ties
        FROM ranking LEFT JOIN support USING (source_set_id)
        GROUP BY pattern_id
    )

    -- A method with a model of its own is right more often than its support suggests.
    SELECT
        pattern_id, objects, claims, is_pinned, known, ties,
        CASE
            WHEN is_for_sets THEN tdb_truth.logit(least(greatest(probability, 0.001), 0.999))
            ELSE CASE WHEN probability IS NULL THEN 0.5 ELSE 1.1 END + 1.2 * coalesce(
                least(ln(support / (greatest(total - support, 0) + doubt)), 10), 0
            )
        END AS log_odds
    FROM first_choice
    LEFT JOIN support USING (source_set_id)
    INNER JOIN whole USING (pattern_id);
END
$$;

-- Platt's scaling: the line that best turns the favourites' log odds into their record on the pins.
-- A normal prior holds it near the identity, with variance 1 for its height at the pins' mean and
-- 1/2 for its slope. Fewer than ten pins are likely to be corrections, and change nothing.
CREATE OR REPLACE FUNCTION tdb_truth.calibration(OUT intercept float8, OUT slope float8)
LANGUAGE plpgsql AS $$
DECLARE
    pins record;
    height float8;
BEGIN
    intercept := 0;
    slope := 1;
    SELECT
        array_agg(log_odds) AS log_odds, array_agg((known IS TRUE)::integer) AS rights,
        array_agg(objects) AS objects, sum(objects) AS count,
        sum(objects * log_odds) / sum(objects) AS mean
    INTO pins
    FROM favourite
    WHERE is_pinned AND claims > 0;
    IF coalesce(pins.count, 0) < 10 THEN
        RETURN;
    END IF;

    -- Newton's method, with steps short enough not to overshoot.
    height := pins.mean;
    FOR turn IN 1 .. 20 LOOP
        SELECT
            height + greatest(-0.5, least((xx * g - x * gx) / (one * xx - x * x), 0.5)),
            slope + greatest(-0.25, least((one * gx - x * g) / (one * xx - x * x), 0.25))
        INTO height, slope
        FROM (
            SELECT
                sum(n * (y - p)) - (height - pins.mean) AS g,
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

CREATE OR REPLACE PROCEDURE tdb_truth.estimate_probabilities()
LANGUAGE plpgsql AS $$
DECLARE
    line record;
BEGIN
    CALL tdb_truth.weigh_favourites();
    line := tdb_truth.calibration();

    -- Where trusted sources disagree, an answer is as likely as the share of them that give it.
    CREATE UNLOGGED TABLE trusted_share (pattern_id integer, share float8);
    IF EXISTS (SELECT FROM trusted) THEN
        INSERT INTO trusted_share
        SELECT pattern_id, max(backing) / sum(backing) FROM backed_candidate
        WHERE backing > 0
        GROUP BY pattern_id;
    END IF;

    CREATE UNLOGGED TABLE winner_probability AS
    SELECT
        pattern_id,
        CASE
            WHEN is_pinned THEN 1
            WHEN known THEN share
            ELSE least(tdb_truth.logistic(line.intercept + line.slope * log_odds), 1::float8 / ties)
        END AS probability
    FROM favourite LEFT JOIN trusted_share USING (pattern_id);
END
$$;
