-- PooledInvestment (Pasternack and Roth 2010): Investment, where what was invested in a fact, H,
-- becomes the belief H * H^g / sum(H^g) over the facts of its object, with g = 1.4.

CREATE OR REPLACE FUNCTION tdb_truth.pooled_investment(g tdb_truth.graph, method tdb_truth.methods)
RETURNS tdb_truth.solution
LANGUAGE plpgsql STABLE AS $$
DECLARE
    s tdb_truth.solution := tdb_truth.start(g);
    -- The facts of an object start level.
    credit float8[] := tdb_truth.sum_of_facts(
        g, array(SELECT objects::float8 / facts FROM tdb_truth.facts_of(g))
    );
    stakes float8[];
    shares float8[];
BEGIN
    WHILE s.is_running LOOP
        s := tdb_truth.advance(s, g, method, tdb_truth.investment_step(g, credit, s.reliabilities));
        stakes := tdb_truth.for_facts(g, tdb_truth.stakes(g, s.reliabilities));
        shares := tdb_truth.shares(g, array(SELECT unnest(stakes) ^ 1.4));
        s.scores := tdb_truth.scaled(array(SELECT unnest(stakes) * unnest(shares)), floor => 0);
        credit := tdb_truth.sum_of_facts(g, array(
            SELECT objects * coalesce(known::integer, s.scores[fact]) FROM tdb_truth.facts_of(g)
        ));
    END LOOP;
    RETURN s;
END
$$;
