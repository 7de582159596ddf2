-- Hubs and Authorities (Kleinberg 1999): Sums, scaled to a Euclidean length of 1.

-- Each figure stands so many times in the vector, or once if `times` is NULL.
CREATE OR REPLACE FUNCTION tdb_truth.at_unit_length(figures float8[], times float8[] DEFAULT NULL)
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN array(
        SELECT coalesce(figure / nullif(sqrt(sum(coalesce(n, 1) * figure ^ 2) OVER ()), 0), 0)
        FROM unnest(figures, times) AS listed (figure, n)
    );
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.hubs_authorities(g tdb_truth.graph, method tdb_truth.methods)
RETURNS tdb_truth.solution
LANGUAGE plpgsql STABLE AS $$
DECLARE
    first float8[] := tdb_truth.at_unit_length(tdb_truth.opening_income(g));
    s tdb_truth.solution := tdb_truth.advance(tdb_truth.start(g), g, method, first);
BEGIN
    WHILE s.is_running LOOP
        s := tdb_truth.advance(
            s, g, method, tdb_truth.at_unit_length(tdb_truth.sums_step(g, s.reliabilities))
        );
    END LOOP;
    s.scores := tdb_truth.for_facts(
        g, tdb_truth.at_unit_length(tdb_truth.sums_beliefs(g, s.reliabilities), g.set_objects)
    );
    RETURN s;
END
$$;
