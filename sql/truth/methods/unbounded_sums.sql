-- Unbounded-Sums (Singleton and Booth 2022): Sums from the count of claims, until the order of the
-- sources repeats. Only orders matter to it, so scaling changes nothing and avoids an overflow.

CREATE OR REPLACE FUNCTION tdb_truth.unbounded_sums(g tdb_truth.graph, method tdb_truth.methods)
RETURNS tdb_truth.solution
LANGUAGE plpgsql STABLE AS $$
DECLARE
    s tdb_truth.solution := tdb_truth.start(g);
    counts tdb_truth.fact_counts := tdb_truth.count_facts(g);
    support float8[] := tdb_truth.sum_by_set(g, s.reliabilities);
BEGIN
    s := tdb_truth.advance(s, g, method, tdb_truth.scaled(
        tdb_truth.sum_by_source(g, array(SELECT unnest(counts.facts) * unnest(support)))
    ));
    WHILE s.is_running LOOP
        s := tdb_truth.advance(s, g, method, tdb_truth.sums_step(g, counts, s.reliabilities));
    END LOOP;
    s.scores := tdb_truth.for_facts(g, tdb_truth.sums_beliefs(g, s.reliabilities));
    RETURN s;
END
$$;
