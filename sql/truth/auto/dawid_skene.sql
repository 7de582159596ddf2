-- Dawid and Skene's model as `auto` runs it: blended with the vote, and measured for misfit.

CREATE OR REPLACE PROCEDURE tdb_truth.cautious_dawid_skene_start()
LANGUAGE plpgsql AS $$
BEGIN
    CREATE UNLOGGED TABLE first_vote AS SELECT pattern_id, fact_number, share FROM vote;
    ANALYZE first_vote (pattern_id, fact_number);
    CALL tdb_truth.dawid_skene_start();
END
$$;

CREATE OR REPLACE PROCEDURE tdb_truth.cautious_dawid_skene_step(iteration integer)
LANGUAGE plpgsql AS $$
BEGIN
    CALL tdb_truth.dawid_skene_step(iteration);
END
$$;

-- The model takes sources to err independently. This is the number of other sources that agree with
-- a claim beyond what the model expects, as if so many simply echoed it.
CREATE OR REPLACE FUNCTION tdb_truth.echoes() RETURNS TABLE (graph integer, echoes float8)
LANGUAGE plpgsql AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH alike AS (
        SELECT pattern_id, label, sum(chance) ^ 2 - sum(chance * chance) AS pairs
        FROM saying
        INNER JOIN (
            SELECT source_id, said, label, exp(log_chance) AS chance FROM confusion
        ) AS matrix USING (source_id)
        GROUP BY pattern_id, label, matrix.said
    ),

    predicted AS (
        SELECT pattern_id, sum(probability * pairs) AS pairs
        FROM alike INNER JOIN truth USING (pattern_id, label)
        GROUP BY pattern_id
    ),

    observed AS (
        SELECT
            graph, pattern_id, objects, claims, sum(supporters::float8 * (supporters - 1)) AS agreed
        FROM candidate INNER JOIN stopped USING (graph)
        WHERE claims > 1
        GROUP BY graph, pattern_id, objects, claims
    )

    -- The share of the expected disagreements that are missing, times a claim's fellow claims.
    SELECT
        graph,
        sum(objects * (agreed - pairs) / claims)
        / nullif(sum(objects * (claims - 1 - pairs / claims)), 0)
        * (sum(objects::float8 * claims * claims) / sum(objects::float8 * claims) - 1)
    FROM observed INNER JOIN predicted USING (pattern_id)
    GROUP BY graph;
END
$$;

-- The model is too sure of itself. Averaged two to one with the shares of the vote, it needs a
-- clear lead to overrule a majority.
CREATE OR REPLACE PROCEDURE tdb_truth.cautious_dawid_skene_finish()
LANGUAGE plpgsql AS $$
BEGIN
    UPDATE posterior SET probability = (2 * probability + share) / 3
    FROM first_vote
    WHERE (posterior.pattern_id, posterior.fact_number)
        = (first_vote.pattern_id, first_vote.fact_number);
    CALL tdb_truth.dawid_skene_finish();

    WITH compared AS (
        SELECT
            graph, objects, rank() OVER (PARTITION BY pattern_id ORDER BY probability DESC) AS rank,
            share < max(share) OVER (PARTITION BY pattern_id) * (1 - 1e-12) AS is_outvoted
        FROM posterior
        INNER JOIN stopped USING (graph)
        INNER JOIN first_vote USING (pattern_id, fact_number)
        WHERE claims > 1
    )

    UPDATE choice SET overruled = measured.overruled, echoes = coalesce(measured.echoes, 0)
    FROM (
        SELECT
            graph, min(echoes) AS echoes,
            sum(objects * is_outvoted::integer)::float8 / sum(objects) AS overruled
        FROM compared INNER JOIN tdb_truth.echoes() USING (graph)
        WHERE rank = 1
        GROUP BY graph
    ) AS measured
    WHERE choice.graph = measured.graph;
END
$$;
