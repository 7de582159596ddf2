-- TruthFinder (Yin, Han and Yu 2008), without implication between facts: a fact is false only if
-- all its sources err, and a source is as reliable as its facts are on average.

-- Confidence soon rounds to 1, so facts are ranked by its score. The dampening is 0.3.
CREATE OR REPLACE FUNCTION tdb_truth.truthfinder_beliefs(
    g tdb_truth.graph, reliabilities float8[], OUT scores float8[], OUT confidences float8[]
)
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    scores := tdb_truth.sum_by_set(
        g, array(SELECT -ln(greatest(1 - unnest(reliabilities), 1e-15)))
    );
    confidences := array(
        SELECT (unnest(g.set_sizes) > 0)::integer / (1 + exp(-least(0.3 * unnest(scores), 100)))
    );
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.truthfinder(g tdb_truth.graph, method tdb_truth.methods)
RETURNS tdb_truth.solution
LANGUAGE plpgsql STABLE AS $$
DECLARE
    s tdb_truth.solution := tdb_truth.start(g, 0.9);
    beliefs record;
BEGIN
    WHILE s.is_running LOOP
        beliefs := tdb_truth.truthfinder_beliefs(g, s.reliabilities);
        s := tdb_truth.advance(s, g, method, tdb_truth.per_claim(
            g, tdb_truth.sum_by_source(g, tdb_truth.credit(g, beliefs.confidences))
        ));
    END LOOP;
    s.scores := tdb_truth.for_facts(g, beliefs.scores);
    s.confidences := tdb_truth.for_facts(g, beliefs.confidences);
    RETURN s;
END
$$;
