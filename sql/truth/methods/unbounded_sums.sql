-- Unbounded-Sums (Singleton and Booth 2022): Sums from the count of claims, until the order of the
-- sources repeats. Only orders matter to it, so scaling changes nothing and avoids an overflow.

CREATE OR REPLACE FUNCTION tdb_truth.unbounded_sums(g tdb_truth.graph, method tdb_truth.methods)
RETURNS tdb_truth.solution
LANGUAGE plpgsql STABLE AS $$
DECLARE
    support float8[] := tdb_truth.sum_by_set(g, (tdb_truth.start(g)).reliabilities);
BEGIN
    RETURN tdb_truth.sums_from(
        g, method, tdb_truth.sum_by_source(g, array(SELECT unnest(g.set_objects) * unnest(support)))
    );
END
$$;
