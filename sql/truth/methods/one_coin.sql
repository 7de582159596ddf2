-- The one-coin model: a source is right with its reliability, and otherwise picks one of n false
-- values at random. It is fitted by expectation and maximisation, as are the models built on it.

-- Real errors cluster on a few values, so n is at most 10.
CREATE OR REPLACE FUNCTION tdb_truth.false_values(most_facts integer) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN least(greatest(most_facts - 1, 1), 10);

-- A source's reliability is the share of its claims that are expected to be true, given each
-- fact's probability. A claim that nobody could have contradicted says nothing about it.
CREATE OR REPLACE FUNCTION tdb_truth.expect_reliabilities(g tdb_truth.graph, probabilities float8[])
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    hits float8[] := tdb_truth.sum_of_claims(g, array(
        SELECT objects * is_shared::integer * coalesce(known::integer, probabilities[fact])
        FROM tdb_truth.facts_of(g)
    ));
    average float8 := (
        SELECT (sum(hits[source]) + 2 * 0.8) / (sum(overlapping_claims) + 2)
        FROM tdb_truth.sources_of(g)
    );
    -- Each source also gets two imagined claims as good as the average, or ten at its prior.
    imagined integer := CASE WHEN g.priors IS NULL THEN 2 ELSE 10 END;
BEGIN
    RETURN array(
        SELECT least(greatest(
            (hits[source] + imagined * coalesce(prior, average)) / (overlapping_claims + imagined),
            1e-6
        ), 1 - 1e-6)
        FROM tdb_truth.sources_of(g)
    );
END
$$;

-- The probability of each fact, which takes no notice of the object's own pin.
CREATE OR REPLACE FUNCTION tdb_truth.expect_facts(g tdb_truth.graph, reliabilities float8[])
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    n integer := tdb_truth.false_values(g.most_facts);
    -- A source that does worse than chance still counts a little for its fact, never against it.
    evidence float8[] := tdb_truth.for_facts(g, tdb_truth.sum_by_set(g, array(
        SELECT greatest(ln(n * r / (1 - r)), 0.01) FROM unnest(reliabilities) AS r
    )));
    best float8[] := tdb_truth.max_by_pattern(g, evidence);
    -- Odds are taken relative to the best, and floored, to stay within a float's range.
    odds float8[] := array(
        SELECT exp(greatest(unnest(evidence) - best[unnest(g.fact_patterns)], -600))
    );
    claimed float8[] := tdb_truth.sum_by_pattern(g, odds);
    -- The values that nobody claims have no evidence.
    totals float8[] := array(
        SELECT
            claimed[pattern] + greatest(n + 1 - facts, 0) * exp(greatest(-best[pattern], -600))
        FROM tdb_truth.patterns_of(g)
    );
BEGIN
    RETURN array(SELECT unnest(odds) / totals[unnest(g.fact_patterns)]);
END
$$;

-- Fit the model from a solution that has first reliabilities and probabilities.
CREATE OR REPLACE FUNCTION tdb_truth.fit_one_coin(
    g tdb_truth.graph, method tdb_truth.methods, s tdb_truth.solution
) RETURNS tdb_truth.solution
LANGUAGE plpgsql STABLE AS $$
BEGIN
    WHILE s.is_running LOOP
        s := tdb_truth.advance(s, g, method, tdb_truth.expect_reliabilities(g, s.probabilities));
        s.probabilities := tdb_truth.expect_facts(g, s.reliabilities);
    END LOOP;
    RETURN tdb_truth.ranked_by_probability(g, s);
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.ranked_by_probability(g tdb_truth.graph, s tdb_truth.solution)
RETURNS tdb_truth.solution
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    s.scores := s.probabilities;
    s.confidences := tdb_truth.with_known(g, s.probabilities);
    RETURN s;
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.one_coin(g tdb_truth.graph, method tdb_truth.methods)
RETURNS tdb_truth.solution
LANGUAGE plpgsql STABLE AS $$
DECLARE
    s tdb_truth.solution := tdb_truth.start(g);
BEGIN
    s.probabilities := tdb_truth.vote(g);
    RETURN tdb_truth.fit_one_coin(g, method, s);
END
$$;
