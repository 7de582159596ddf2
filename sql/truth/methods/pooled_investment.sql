-- PooledInvestment (Pasternack and Roth 2010): Investment, where what was invested in a fact, H,
-- becomes the belief H * H^g / sum(H^g) over the facts of its object, with g = 1.4.

CREATE OR REPLACE PROCEDURE tdb_truth.pooled_investment_start()
LANGUAGE plpgsql AS $$
BEGIN
    CALL tdb_truth.open_investments();

    -- The facts of an object start level.
    INSERT INTO credit
    SELECT source_set_id, sum(objects::float8 / facts) FROM candidate GROUP BY source_set_id;

    CREATE VIEW pooled AS
    SELECT
        candidate.*,
        stake * (stake ^ 1.4 / nullif(sum(stake ^ 1.4) OVER (PARTITION BY pattern_id), 0)) AS amount
    FROM candidate LEFT JOIN invested USING (source_set_id);
END
$$;

CREATE OR REPLACE PROCEDURE tdb_truth.pooled_investment_step(iteration integer)
LANGUAGE plpgsql AS $$
BEGIN
    CALL tdb_truth.reinvest();

    INSERT INTO credit
    SELECT
        source_set_id,
        sum(objects * (known IS TRUE)::integer)
        + sum(objects * (known IS NULL)::integer * amount) / max(max(amount)) OVER per_graph
    FROM pooled
    GROUP BY graph, source_set_id
    WINDOW per_graph AS (PARTITION BY graph);
END
$$;

CREATE OR REPLACE PROCEDURE tdb_truth.pooled_investment_finish()
LANGUAGE plpgsql AS $$
BEGIN
    WITH scaled AS (
        SELECT pattern_id, fact_number, coalesce(amount / max(amount) OVER per_graph, 0) AS score
        FROM pooled INNER JOIN stopped USING (graph)
        WINDOW per_graph AS (PARTITION BY graph)
    )

    INSERT INTO belief
    SELECT candidate.*, score, score
    FROM candidate INNER JOIN scaled USING (pattern_id, fact_number);
END
$$;
