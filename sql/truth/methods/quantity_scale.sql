-- Where an object's numbers lie, and how widely. Distances are counted in `scale`, which is how far
-- its claims typically lie from their median.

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
