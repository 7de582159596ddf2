-- Investment (Pasternack and Roth 2010): a source spreads its reliability evenly over its facts.
-- Belief grows faster than what was invested, and goes back to each source by its share.

-- What the sources of each set have invested in each of its facts.
CREATE OR REPLACE FUNCTION tdb_truth.stakes(g tdb_truth.graph, reliabilities float8[])
RETURNS float8[]
LANGUAGE sql IMMUTABLE
RETURN tdb_truth.sum_by_set(g, tdb_truth.per_claim(g, reliabilities));

-- Pay each source its share of `credit`, which is the belief in all the facts of each source set.
CREATE OR REPLACE FUNCTION tdb_truth.investment_step(
    g tdb_truth.graph, credit float8[], reliabilities float8[]
) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    invested float8[] := tdb_truth.per_claim(g, reliabilities);
    stakes float8[] := tdb_truth.sum_by_set(g, invested);
    rates float8[] := tdb_truth.sum_by(g.supporter_sources, array(
        SELECT weight * credit[source_set] / nullif(stakes[source_set], 0)
        FROM tdb_truth.supporters_of(g)
    ), cardinality(reliabilities));
BEGIN
    RETURN tdb_truth.scaled(array(SELECT unnest(invested) * unnest(rates)));
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.investment(g tdb_truth.graph, method tdb_truth.methods)
RETURNS tdb_truth.solution
LANGUAGE plpgsql STABLE AS $$
DECLARE
    s tdb_truth.solution := tdb_truth.start(g);
    -- A fact starts with its share of its object's votes.
    beliefs float8[] := tdb_truth.vote(g);
    credit float8[] := tdb_truth.sum_of_facts(
        g, array(SELECT objects * beliefs[fact] FROM tdb_truth.facts_of(g))
    );
BEGIN
    WHILE s.is_running LOOP
        s := tdb_truth.advance(s, g, method, tdb_truth.investment_step(g, credit, s.reliabilities));
        beliefs := tdb_truth.stakes(g, s.reliabilities);
        beliefs := tdb_truth.scaled(array(SELECT unnest(beliefs) ^ 1.2), floor => 0);
        credit := tdb_truth.credit(g, beliefs);
    END LOOP;
    s.scores := tdb_truth.for_facts(g, beliefs);
    RETURN s;
END
$$;
