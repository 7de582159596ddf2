-- Choose a quantity's `value`, which is always one that a source claimed.

-- Which claimed value is exactly right is a question for a vote, so S&F chooses among those that
-- are no outliers. A clear majority keeps its value, and of equals the nearer to the estimate wins.
CREATE OR REPLACE PROCEDURE tdb_truth.rank_claimed_numbers()
LANGUAGE plpgsql AS $$
BEGIN
    -- A source has one reliability for all quantities here.
    CREATE UNLOGGED TABLE voter AS
    SELECT origin_id, sum(overlapping_claims)::float8 AS claims, 1::float8 AS exactness
    FROM source
    GROUP BY origin_id;
    CREATE UNLOGGED TABLE ballot AS
    SELECT source_set_id, origin_id, weight
    FROM supporter INNER JOIN (SELECT source_id, origin_id FROM source) AS ids USING (source_id);
    ANALYZE voter (origin_id), ballot (source_set_id, origin_id);

    CREATE VIEW backing AS
    SELECT source_set_id, round(1e9 * sum(weight * exactness)) / 1e9 AS confidence
    FROM ballot INNER JOIN voter USING (origin_id)
    GROUP BY source_set_id;

    -- More iterations change next to nothing.
    FOR turn IN 1 .. 3 LOOP
        WITH ranked AS (
            SELECT
                source_set_id,
                rank() OVER (
                    PARTITION BY pattern_id
                    ORDER BY known IS TRUE DESC, is_kept DESC, confidence DESC, nearness DESC
                ) AS rank
            FROM scored INNER JOIN backing USING (source_set_id)
            WHERE is_shared AND coalesce(known, is_kept OR is_near)
        ),

        earned AS (
            SELECT origin_id, sum(wins) AS wins
            FROM ballot
            INNER JOIN (
                SELECT source_set_id, count(*) AS wins FROM ranked WHERE rank = 1 GROUP BY 1
            ) AS by_set USING (source_set_id)
            GROUP BY origin_id
        )

        UPDATE voter SET exactness = (coalesce(wins, 0) + 1) / (voter.claims + 2)
        FROM voter AS listed LEFT JOIN earned USING (origin_id)
        WHERE voter.origin_id = listed.origin_id;
    END LOOP;

    INSERT INTO belief
    SELECT candidate.*, score, score
    FROM candidate
    INNER JOIN (
        SELECT
            pattern_id, fact_number,
            CASE
                WHEN is_kept THEN 1
                ELSE coalesce(is_near::integer * confidence / nullif(total, 0), 0) * (1 - 2e-6)
                    + 1e-6 * nearness
            END AS score
        FROM (
            SELECT *, sum(confidence) OVER (PARTITION BY pattern_id) AS total
            FROM scored LEFT JOIN backing USING (source_set_id)
        ) AS backed
    ) AS scores USING (pattern_id, fact_number);
END
$$;
