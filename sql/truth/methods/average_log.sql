-- Average.Log (Pasternack and Roth 2010): Sums, where a source is worth the average belief in its
-- facts times the logarithm of their number.

CREATE OR REPLACE FUNCTION tdb_truth.average_log(g tdb_truth.graph, method tdb_truth.methods)
RETURNS tdb_truth.solution
LANGUAGE plpgsql STABLE AS $$
DECLARE
    s tdb_truth.solution := tdb_truth.start(g);
    sums float8[] := tdb_truth.opening_income(g);
BEGIN
    WHILE s.is_running LOOP
        s := tdb_truth.advance(s, g, method, tdb_truth.scaled(array(
            SELECT ln(greatest(claims, 1)) * sums[source] / greatest(claims, 1)
            FROM tdb_truth.sources_of(g)
        )));
        sums := tdb_truth.sums_step(g, s.reliabilities);
    END LOOP;
    s.scores := tdb_truth.for_facts(g, tdb_truth.sums_beliefs(g, s.reliabilities));
    RETURN s;
END
$$;
