-- Combine numbers that measure something: a mean that gives more weight to the sources that are
-- usually close, and next to none to outliers. docs/values.md has the formulas.
--
-- Distances are counted in `scale`, which is how far an object's claims typically lie from their
-- median. Each attribute is a graph, and each object a pattern.

-- 1 at no distance, one half at six scales, and 0 far away.
CREATE OR REPLACE FUNCTION tdb_truth.closeness(scales float8) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN abs(scales) < 1000 THEN 1 / (1 + scales * scales / 36) ELSE 0 END;

-- The median of each pattern in a view of (pattern_id, x, weight).
CREATE OR REPLACE FUNCTION tdb_truth.weighted_medians(points regclass)
RETURNS TABLE (pattern_id integer, median float8)
LANGUAGE plpgsql AS $$
BEGIN
    RETURN QUERY EXECUTE format($query$
        SELECT pattern_id::integer, avg(x)
        FROM (
            SELECT
                *,
                sum(weight) OVER (PARTITION BY pattern_id ORDER BY x ROWS UNBOUNDED PRECEDING)
                / sum(weight) OVER (PARTITION BY pattern_id) AS share_up_to,
                weight / sum(weight) OVER (PARTITION BY pattern_id) AS share
            FROM %s
        ) AS sorted
        WHERE share_up_to > 0.5 - 1e-9 AND share_up_to - share < 0.5 + 1e-9
        GROUP BY pattern_id
    $query$, points);
END
$$;

-- The median of some errors, given their quartiles, shrunk to 0 unless it is over twice its
-- standard error. That error is about 1.85 half-ranges between the quartiles over the root of n.
CREATE OR REPLACE FUNCTION tdb_truth.clear_bias(quartiles float8[], n bigint) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN n >= 5 AND quartiles[2] ^ 2 > 3.4 * (quartiles[3] - quartiles[1]) ^ 2 / n
        THEN quartiles[2] - 3.4 * (quartiles[3] - quartiles[1]) ^ 2 / n / quartiles[2]
    ELSE 0
END;

-- Find each object's scale and centre, with all sources equal.
CREATE OR REPLACE PROCEDURE tdb_truth.quantity_start()
LANGUAGE plpgsql AS $$
BEGIN
    -- `x` is NULL for text, and for a number whose square no float could hold.
    CREATE UNLOGGED TABLE point AS
    SELECT
        graph, pattern_id, fact_number, source_set_id, is_shared, is_pinned, known,
        CASE
            WHEN abs(value_number) BETWEEN 1e-40 AND 1e40 OR value_number = 0
                THEN value_number::float8
        END AS x,
        coalesce(votes, 0) AS votes
    FROM candidate
    INNER JOIN (SELECT pattern_id, fact_number, value_number FROM own_fact) AS numbered
        USING (pattern_id, fact_number)
    LEFT JOIN (
        SELECT source_set_id, sum(greatest(weight, 1e-12)) AS votes
        FROM supporter
        GROUP BY source_set_id
    ) AS summed USING (source_set_id);
    ANALYZE point (pattern_id, source_set_id);

    -- An object on which most sources give text, such as "calm", is decided by a weighted vote.
    UPDATE point SET x = NULL
    WHERE pattern_id IN (
        SELECT pattern_id FROM point
        WHERE pattern_id IN (SELECT pattern_id FROM point WHERE x IS NULL)
        GROUP BY pattern_id
        HAVING 2 * sum(votes) FILTER (WHERE x IS NULL) > sum(votes) AND every(known IS NOT TRUE)
    );

    CREATE VIEW claimed AS
    SELECT pattern_id, x, votes AS weight FROM point WHERE x IS NOT NULL AND votes > 0;
    CREATE UNLOGGED TABLE middle AS SELECT * FROM tdb_truth.weighted_medians('claimed');
    ANALYZE middle (pattern_id);

    CREATE VIEW deviation AS
    SELECT pattern_id, abs(x - median) AS x, weight
    FROM claimed INNER JOIN middle USING (pattern_id);

    CREATE UNLOGGED TABLE spread AS
    WITH own AS MATERIALIZED (
        SELECT graph, pattern_id, claims, middle.median, deviations.median AS deviation
        FROM tdb_truth.weighted_medians('deviation') AS deviations
        INNER JOIN middle USING (pattern_id)
        INNER JOIN (SELECT * FROM candidate WHERE fact_number = 1) AS objects USING (pattern_id)
    ),

    -- Two claims cannot show which of them is an outlier, so they count only for want of more.
    scattered AS (
        SELECT *, CASE WHEN least_median > 0 THEN ln(median) ELSE 0 END AS size
        FROM own
        INNER JOIN (
            SELECT graph, min(median) AS least_median, max(claims) AS most_claims
            FROM own
            GROUP BY graph
        ) AS attributes USING (graph)
        WHERE deviation > 0 AND claims >= least(most_claims, 3)
    ),

    -- Large countries' populations differ by more than small ones' do. Where all are positive, the
    -- usual deviation is a power of the median, between the 0th and the 1st.
    trend AS (
        SELECT
            graph, avg(ln(deviation)) AS log_deviation, avg(size) AS mean_size,
            greatest(0, least(coalesce(regr_slope(ln(deviation), size), 0), 1)) AS power
        FROM scattered
        GROUP BY graph
    ),

    -- Where a majority always agrees, a hundredth of the number counts as a distance.
    expected AS (
        SELECT
            own.*,
            CASE
                WHEN power > 0 THEN exp(log_deviation + power * (ln(median) - mean_size))
                ELSE coalesce(exp(log_deviation), nullif(abs(median), 0) / 100, 0.01)
            END AS usual_scale
        FROM own LEFT JOIN trend USING (graph)
    )

    SELECT
        pattern_id, median, usual_scale,
        (claims * least(deviation, 10 * usual_scale) + 10 * usual_scale) / (claims + 10) AS scale
    FROM expected;
    ANALYZE spread (pattern_id);

    CREATE UNLOGGED TABLE centre AS
    SELECT
        pattern_id, median, scale, usual_scale,
        max(x) FILTER (WHERE known) AS truth,
        median + coalesce(sum(pull * (x - median)) / nullif(sum(pull), 0), 0) AS centre
    FROM point
    INNER JOIN spread USING (pattern_id)
    CROSS JOIN LATERAL (SELECT votes * tdb_truth.closeness((x - median) / scale) AS pull) AS pulls
    GROUP BY pattern_id, median, scale, usual_scale;
    ANALYZE centre (pattern_id, truth);
END
$$;

-- What the pins and the trusted sources teach: each source's bias, in usual scales, and its errors
-- once that is taken off. A source shares the attribute's bias unless it clearly has its own.
CREATE OR REPLACE PROCEDURE tdb_truth.check_against_known()
LANGUAGE plpgsql AS $$
BEGIN
    CREATE UNLOGGED TABLE checked AS
    WITH answered AS MATERIALIZED (
        SELECT * FROM point INNER JOIN centre USING (pattern_id)
        WHERE truth IS NOT NULL AND x IS NOT NULL
    ),

    shared_bias AS (
        SELECT
            graph,
            tdb_truth.clear_bias(percentile_cont('{0.25,0.5,0.75}'::float8[]) WITHIN GROUP (
                ORDER BY (median - truth) / usual_scale
            ), count(*)) AS shared
        FROM answered
        WHERE known
        GROUP BY graph
    ),

    errors AS MATERIALIZED (
        SELECT source_id, shared, (x - truth) / usual_scale AS error, usual_scale / scale AS stretch
        FROM answered
        INNER JOIN shared_bias USING (graph)
        INNER JOIN supporter USING (source_set_id)
    ),

    own_bias AS (
        SELECT
            source_id,
            shared + tdb_truth.clear_bias(percentile_cont('{0.25,0.5,0.75}'::float8[]) WITHIN GROUP (
                ORDER BY error - shared
            ), count(*)) AS bias
        FROM errors
        GROUP BY source_id, shared
    ),

    corrected AS (
        SELECT source_id, bias, count(*) AS checks, sum(least(abs(error - bias) * stretch, 3)) AS loss
        FROM errors INNER JOIN own_bias USING (source_id)
        GROUP BY source_id, bias
    )

    SELECT
        source_id, coalesce(bias, shared, 0) AS bias,
        coalesce(checks, 0) AS checks, coalesce(loss, 0) AS checked_loss
    FROM source LEFT JOIN shared_bias USING (graph) LEFT JOIN corrected USING (source_id);
END
$$;

-- Judge each source by how far it lies from the known answers, and elsewhere from the centres.
CREATE OR REPLACE PROCEDURE tdb_truth.quantity_step(iteration integer)
LANGUAGE plpgsql AS $$
BEGIN
    CALL tdb_truth.check_against_known();

    CREATE UNLOGGED TABLE judged AS
    WITH by_set AS (
        SELECT
            source_set_id,
            count(*) AS compared,
            sum(CASE WHEN centre IS NULL THEN 0 ELSE least(abs(x - centre) / scale, 3) END) AS loss,
            sum(CASE
                -- Where no number is claimed, or the answer is known to be none, text is no miss.
                WHEN x IS NULL THEN coalesce(known, centre IS NULL)::integer
                ELSE tdb_truth.closeness((x - coalesce(truth, centre)) / scale)
            END) AS closeness
        FROM point LEFT JOIN centre USING (pattern_id)
        WHERE is_shared
        GROUP BY source_set_id
    ),

    by_source AS (
        SELECT
            source_id, sum(compared) AS compared, sum(loss) AS loss,
            sum(closeness) / sum(compared) AS reliability
        FROM supporter INNER JOIN by_set USING (source_set_id)
        GROUP BY source_id
    ),

    -- A source starts with one claim as good as the attribute's average.
    unchecked AS (
        SELECT
            source_id, graph, prior, reliability,
            coalesce(
                (coalesce(loss, 0) + sum(loss) OVER whole / sum(compared) OVER whole)
                / (coalesce(compared, 0) + 1),
                1
            ) AS mean_loss
        FROM source LEFT JOIN by_source USING (source_id)
        WINDOW whole AS (PARTITION BY graph)
    )

    -- That mean counts as five checked claims, once it is brought to the level of their losses.
    SELECT
        source_id, reliability, bias,
        greatest(coalesce(prior, 1), 0.01) / greatest(0.01, (checked_loss + 5 * mean_loss * coalesce(
            nullif(sum(checked_loss) OVER whole, 0) / nullif(sum(checks * mean_loss) OVER whole, 0), 1
        )) / (checks + 5)) ^ 3 AS precision
    FROM unchecked INNER JOIN checked USING (source_id)
    WINDOW whole AS (PARTITION BY graph);
    ANALYZE judged (source_id);

    INSERT INTO estimate SELECT source_id, reliability FROM judged;
END
$$;

-- Estimate each quantity, and rank its claimed values by their weight and their distance from that.
CREATE OR REPLACE PROCEDURE tdb_truth.quantity_finish()
LANGUAGE plpgsql AS $$
BEGIN
    -- Where trusted sources speak, the others have no say.
    CREATE UNLOGGED TABLE weighed AS
    SELECT
        pattern_id, fact_number, scale, known,
        CASE WHEN is_pinned OR known IS NOT FALSE THEN votes ELSE 0 END AS votes,
        CASE WHEN is_pinned OR known IS NOT FALSE THEN coalesce(weight, 0) ELSE 0 END AS weight,
        x AS stated, x - bias * usual_scale AS x
    FROM point
    LEFT JOIN (
        SELECT source_set_id, sum(w) AS weight, sum(w * bias) / sum(w) AS bias
        FROM supporter
        INNER JOIN judged USING (source_id)
        CROSS JOIN LATERAL (SELECT greatest(weight, 1e-12) * judged.precision AS w) AS weights
        GROUP BY source_set_id
    ) AS summed USING (source_set_id)
    LEFT JOIN centre USING (pattern_id);
    ANALYZE weighed (pattern_id);

    CREATE VIEW corrected AS
    SELECT pattern_id, x, weight FROM weighed WHERE x IS NOT NULL AND weight > 0;

    CREATE UNLOGGED TABLE combined AS
    SELECT
        pattern_id,
        sum(votes) AS all_votes,
        sum(weight) AS all_weight,
        min(x) FILTER (WHERE pull > 0) AS lowest,
        max(x) FILTER (WHERE pull > 0) AS highest,
        median + coalesce(sum(pull * (x - median)) / nullif(sum(pull), 0), 0) AS mean,
        sqrt(sum(pull * (x - median) ^ 2) / nullif(sum(pull), 0)) AS deviation
    FROM weighed
    LEFT JOIN tdb_truth.weighted_medians('corrected') USING (pattern_id)
    CROSS JOIN LATERAL (SELECT weight * tdb_truth.closeness((x - median) / scale) AS pull) AS pulls
    GROUP BY pattern_id, median;
    ANALYZE combined (pattern_id);

    -- A value with most of the claims and most of the weight is the estimate too. One with over
    -- two thirds of the claims stays the answer whatever its weight.
    CREATE UNLOGGED TABLE scored AS
    SELECT
        pattern_id, fact_number, x, stated, known,
        votes > 0.5001 * all_votes AND weight > 0.5001 * all_weight AS is_agreed,
        CASE
            WHEN votes > 0.667 * all_votes THEN 1
            WHEN votes > 0.5001 * all_votes AND weight > 0.5001 * all_weight THEN 1
            WHEN mean IS NULL THEN weight / nullif(all_weight, 0)
            ELSE weight / all_weight * tdb_truth.closeness(6 * (x - mean) / scale)
        END AS score
    FROM weighed INNER JOIN combined USING (pattern_id);
    ANALYZE scored (pattern_id, fact_number);

    INSERT INTO belief
    SELECT candidate.*, coalesce(score, 0), coalesce(score, 0)
    FROM candidate INNER JOIN scored USING (pattern_id, fact_number);

    INSERT INTO own_estimate (pattern_id, estimate, low, high)
    SELECT
        pattern_id,
        best,
        CASE WHEN is_known THEN best ELSE least(best, greatest(mean - 2 * deviation, lowest)) END,
        CASE WHEN is_known THEN best ELSE greatest(best, least(mean + 2 * deviation, highest)) END
    FROM (
        SELECT
            combined.*,
            is_known,
            CASE WHEN is_known THEN stated WHEN is_agreed THEN x ELSE mean END AS best
        FROM combined
        LEFT JOIN (
            SELECT DISTINCT ON (pattern_id) pattern_id, x, stated, is_agreed, known AS is_known
            FROM scored
            WHERE known OR is_agreed
            ORDER BY pattern_id, known IS TRUE DESC
        ) AS decided USING (pattern_id)
    ) AS estimated
    WHERE best IS NOT NULL;
END
$$;
