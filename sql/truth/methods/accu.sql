-- Accu (Dong, Berti-Equille and Srivastava 2009): the one-coin model, in which sources that share
-- more false values than chance allows are copiers, and their shared claims count for less.

-- Where it ends depends on where it starts, and each simple rule has data that misleads it. Half
-- the first belief follows plurality-a with look-alikes discounted, which trusts wide coverage. A
-- quarter each follows the plain and the discounted vote, which do not.
CREATE OR REPLACE FUNCTION tdb_truth.opening_of_accu(discounted tdb_truth.graph) RETURNS float8[]
LANGUAGE plpgsql STABLE AS $$
DECLARE
    g ALIAS FOR discounted;
    plurality tdb_truth.solution := tdb_truth.sf(g, tdb_truth.find_method('opening-of-accu'));
    by_plurality float8[] := tdb_truth.ranks_first(g, tdb_truth.standings(g, plurality.scores));
    by_discounted float8[] := tdb_truth.ranks_first(g, tdb_truth.logarithms(tdb_truth.vote(g)));
    by_plain float8[] := tdb_truth.ranks_first(g, tdb_truth.for_facts(g, g.set_sizes));
BEGIN
    RETURN array(
        SELECT
            0.5 * unnest(tdb_truth.shares(g, by_plurality))
            + 0.25 * unnest(tdb_truth.shares(g, by_discounted))
            + 0.25 * unnest(tdb_truth.shares(g, by_plain))
    );
END
$$;

-- Copying is costly to judge and soon settles, so unless `is_thorough` that is done in steps 1, 2,
-- 4, 8 and so on. Accu can then seem to have converged while its copy rates are out of date.
CREATE OR REPLACE FUNCTION tdb_truth.fit_accu(
    g tdb_truth.graph, method tdb_truth.methods, pairs tdb_truth.source_pair[], is_thorough boolean,
    OUT s tdb_truth.solution, OUT copies tdb_truth.copy[]
)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    discounted tdb_truth.graph := tdb_truth.discounted(g, tdb_truth.suspect_lookalikes(g, pairs));
BEGIN
    s := tdb_truth.start(g);
    s.probabilities := tdb_truth.opening_of_accu(discounted);
    WHILE s.is_running LOOP
        IF is_thorough OR bit_count((cardinality(s.distances) + 1)::bit(32)) = 1 THEN
            copies := tdb_truth.suspect_shared_errors(g, pairs, s.probabilities);
            discounted := tdb_truth.discounted(g, copies);
        END IF;
        s := tdb_truth.advance(s, g, method, tdb_truth.expect_reliabilities(g, s.probabilities));
        s.probabilities := tdb_truth.expect_facts(discounted, s.reliabilities);
    END LOOP;
    s.weights := discounted.weights;
    s := tdb_truth.ranked_by_probability(g, s);
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.accu(g tdb_truth.graph, method tdb_truth.methods)
RETURNS tdb_truth.solution
LANGUAGE sql STABLE
RETURN (tdb_truth.fit_accu(
    g, method, tdb_truth.with_overlaps(g, tdb_truth.agreeing_pairs(g)), is_thorough => FALSE
)).s;
