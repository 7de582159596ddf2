-- The probability that each answer is right, under any method.

CREATE OR REPLACE PROCEDURE tdb_truth.estimate_probabilities()
LANGUAGE plpgsql AS $$
BEGIN
    CREATE UNLOGGED TABLE winner_probability AS
    SELECT
        pattern_id,
        CASE
            WHEN bool_or(known) THEN 1
            ELSE tdb_truth.logistic(0.32 + 1.58 * ln(
                (sum(supporters) FILTER (WHERE place = 1) + 0.7)
                / (coalesce(sum(supporters) FILTER (WHERE place > 1), 0) + 0.7)
            ))
        END AS probability
    FROM ranking
    GROUP BY pattern_id;
END
$$;
