-- Combine numbers that measure something: a mean that gives more weight to the sources that are
-- usually close, and next to none to outliers. docs/values.md has the formulas. Each attribute is a
-- graph, and each object a pattern. The method starts in quantity_scale.sql, and takes one step.

-- The median of some errors, given their quartiles, shrunk to 0 unless it is over twice its
-- standard error. That error is about 1.85 half-ranges between the quartiles over the root of n.
CREATE OR REPLACE FUNCTION tdb_truth.clear_bias(quartiles float8[], n bigint) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN n >= 5 AND quartiles[2] ^ 2 > 3.4 * (quartiles[3] - quartiles[1]) ^ 2 / n
        THEN quartiles[2] - 3.4 * (quartiles[3] - quartiles[1]) ^ 2 / n / quartiles[2]
    ELSE 0
END;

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
            shared + tdb_truth.clear_bias(
                percentile_cont('{0.25,0.5,0.75}'::float8[]) WITHIN GROUP (ORDER BY error - shared),
                count(*)
            ) AS bias
        FROM errors
        GROUP BY source_id, shared
    ),

    corrected AS (
        SELECT
            source_id, bias, count(*) AS checks, sum(least(abs(error - bias) * stretch, 3)) AS loss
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

    -- A claim's loss is its distance from the centre, up to three scales.
    CREATE UNLOGGED TABLE judged AS
    WITH by_set AS (
        SELECT
            source_set_id,
            count(*) AS compared,
            sum(CASE WHEN centre IS NULL THEN 0 ELSE least(abs(x - centre) / scale, 3) END) AS loss,
            sum(CASE
                -- Text is no miss where it is known to be right, or most sources give text.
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
    ),

    -- Claims lie further from the truth than from their own centre, by this factor.
    levelled AS (
        SELECT
            *,
            nullif(sum(checked_loss) OVER whole, 0) / nullif(sum(checks * mean_loss) OVER whole, 0)
                AS factor
        FROM unchecked INNER JOIN checked USING (source_id)
        WINDOW whole AS (PARTITION BY graph)
    )

    -- The mean over all of a source's claims counts as five checked ones.
    SELECT
        source_id, reliability, bias,
        greatest(coalesce(prior, 1), 0.01)
        / greatest((checked_loss + 5 * mean_loss * coalesce(factor, 1)) / (checks + 5), 0.01) ^ 3
            AS precision
    FROM levelled;
    ANALYZE judged (source_id);

    INSERT INTO estimate SELECT source_id, reliability FROM judged;
END
$$;

-- Estimate each quantity, and rank its claimed values.
CREATE OR REPLACE PROCEDURE tdb_truth.quantity_finish()
LANGUAGE plpgsql AS $$
BEGIN
    -- Where trusted sources speak, the others have no say.
    CREATE UNLOGGED TABLE weighed AS
    SELECT
        pattern_id, fact_number, source_set_id, is_shared, scale, known,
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

    -- A value with most of the claims and most of the weight is the estimate too.
    -- `nearness` only breaks ties, and is rounded so that equal distances do tie.
    CREATE UNLOGGED TABLE scored AS
    SELECT
        pattern_id, fact_number, source_set_id, is_shared, x, stated, known, is_agreed,
        is_agreed OR votes > 0.667 * all_votes AS is_kept,
        coalesce(abs(x - mean) < 12 * scale, mean IS NULL) AS is_near,
        coalesce(round(
            1e6 * weight / nullif(all_weight, 0) * tdb_truth.closeness(6 * (x - mean) / scale)
        ) / 1e6, 0) AS nearness
    FROM weighed
    INNER JOIN combined USING (pattern_id)
    CROSS JOIN LATERAL (
        SELECT votes > 0.5001 * all_votes AND weight > 0.5001 * all_weight AS is_agreed
    ) AS shares;
    ANALYZE scored (pattern_id, fact_number, source_set_id);
    CALL tdb_truth.rank_claimed_numbers();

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
