-- Sums (Pasternack and Roth 2010): a source is worth the sum of the beliefs in its facts, and a
-- fact the sum of its sources' reliabilities. Each is scaled so that the largest is 1.

CREATE OR REPLACE FUNCTION tdb_truth.sums_beliefs(g tdb_truth.graph, reliabilities float8[])
RETURNS float8[]
LANGUAGE sql IMMUTABLE
RETURN tdb_truth.scaled(tdb_truth.sum_by_set(g, reliabilities), floor => 0);

-- The sum of the beliefs in each source's facts at the start. Each is a half, or less given priors.
CREATE OR REPLACE FUNCTION tdb_truth.opening_income(g tdb_truth.graph) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    support float8[] := tdb_truth.sum_by_set(g, (tdb_truth.start(g)).reliabilities);
BEGIN
    RETURN tdb_truth.sum_by_source(g, array(
        SELECT unnest(g.set_objects) * 0.5 * (unnest(support) / greatest(unnest(g.set_sizes), 1))
    ));
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.sums_step(g tdb_truth.graph, reliabilities float8[])
RETURNS float8[]
LANGUAGE sql IMMUTABLE
RETURN tdb_truth.scaled(
    tdb_truth.sum_by_source(g, tdb_truth.credit(g, tdb_truth.sums_beliefs(g, reliabilities)))
);

-- Sums, from what each source gets in the first iteration.
CREATE OR REPLACE FUNCTION tdb_truth.sums_from(
    g tdb_truth.graph, method tdb_truth.methods, income float8[]
) RETURNS tdb_truth.solution
LANGUAGE plpgsql STABLE AS $$
DECLARE
    s tdb_truth.solution := tdb_truth.start(g);
BEGIN
    s := tdb_truth.advance(s, g, method, tdb_truth.scaled(income));
    WHILE s.is_running LOOP
        s := tdb_truth.advance(s, g, method, tdb_truth.sums_step(g, s.reliabilities));
    END LOOP;
    s.scores := tdb_truth.for_facts(g, tdb_truth.sums_beliefs(g, s.reliabilities));
    RETURN s;
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.sums(g tdb_truth.graph, method tdb_truth.methods)
RETURNS tdb_truth.solution
LANGUAGE sql STABLE
RETURN tdb_truth.sums_from(g, method, tdb_truth.opening_income(g));
