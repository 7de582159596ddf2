-- Pins teach. Where sources err together their agreement says nothing, and their record on the pins
-- says a lot. So a vote weighted by that record is mixed into the method's scores. Its part grows
-- with the number of pins, and with its lead over the method on them.

-- A solution in which these reliabilities take the place of the last iteration's.
CREATE OR REPLACE FUNCTION tdb_truth.with_reliabilities(
    s tdb_truth.solution, reliabilities float8[]
) RETURNS tdb_truth.solution
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    s.reliabilities := reliabilities;
    s.history := trim_array(s.history, cardinality(reliabilities)) || reliabilities;
    RETURN s;
END
$$;

-- In S&F a source that wins one tie goes on to win them all, so a single pin could overturn
-- hundreds of answers. Here the loop runs as if nothing were pinned, and pins count only in the
-- end. Its answers on the pinned objects are then a fair test of it.
CREATE OR REPLACE FUNCTION tdb_truth.sf_apart_from_pins(g tdb_truth.graph, method tdb_truth.methods)
RETURNS tdb_truth.solution
LANGUAGE plpgsql STABLE AS $$
DECLARE
    unpinned tdb_truth.graph := g;
    lone float8[] := tdb_truth.sum_by_source(g, tdb_truth.sum_of_facts(g, array(
        SELECT objects * (is_pinned AND claims = 1)::integer FROM tdb_truth.facts_of(g)
    )));
    s tdb_truth.solution;
BEGIN
    unpinned.known := array(
        SELECT CASE WHEN is_pinned THEN -1 ELSE g.known[fact] END FROM tdb_truth.facts_of(g)
    );
    -- Without its pin, a lone claim overlaps with nothing.
    unpinned.is_shared := array(
        SELECT is_shared AND NOT (is_pinned AND claims = 1) FROM tdb_truth.patterns_of(g)
    );
    unpinned.overlapping_claims := array(SELECT unnest(g.overlapping_claims) - unnest(lone));
    s := tdb_truth.sf(unpinned, method);
    RETURN tdb_truth.with_reliabilities(s, tdb_truth.sf_step(g, method, s.reliabilities));
END
$$;

-- How many examples each pattern gives, which is its objects if they are pinned. People pin wrong
-- answers more readily than right ones, and a source that often dissents would look good on those.
-- So the method's misses count, in all, for no more than twice its hits.
CREATE OR REPLACE FUNCTION tdb_truth.count_examples(g tdb_truth.graph, credits float8[])
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    weight_of_a_miss float8 := (
        SELECT least(1, 2 * sum(objects * credit) / nullif(sum(objects * (1 - credit)), 0))
        FROM tdb_truth.patterns_of(g), LATERAL (SELECT credits[pattern] AS credit) AS own
        WHERE is_pinned AND claims > 0
    );
BEGIN
    RETURN array(
        SELECT CASE
            WHEN NOT is_pinned OR claims = 0 THEN 0
            WHEN credits[pattern] > 0 THEN objects
            ELSE objects * weight_of_a_miss
        END
        FROM tdb_truth.patterns_of(g)
    );
END
$$;

-- For each pinned pattern, 1 if these scores find the pin, 1/k in a tie of k, and otherwise 0.
CREATE OR REPLACE FUNCTION tdb_truth.credits(g tdb_truth.graph, scores float8[]) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    credits float8[] := array_fill(0::float8, ARRAY[cardinality(g.pattern_ids)]);
    pin record;
BEGIN
    FOR pin IN
        SELECT pattern, avg(known::integer) AS credit
        FROM (
            SELECT *, max(score) OVER (PARTITION BY pattern) AS best
            FROM (
                SELECT pattern, known, scores[fact] AS score FROM tdb_truth.facts_of(g)
                WHERE is_pinned AND supporters > 0
            ) AS claimed
        ) AS compared
        WHERE NOT tdb_truth.is_ahead(best, score)
        GROUP BY pattern
    LOOP
        credits[pin.pattern] := pin.credit;
    END LOOP;
    RETURN credits;
END
$$;

-- The share of its checks that a source got right. It starts with ten at the `usual` share.
CREATE OR REPLACE FUNCTION tdb_truth.record_on_pins(hits float8, checks float8, usual float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (hits + 10 * usual) / (checks + 10);

-- Each source's weight, and each fact's share of the vote by those weights. A weight grows
-- exponentially with the source's record, and the more steeply the more checks sources have. A fact
-- has the sum of its sources' weights times their geometric mean, so poor sources count against it.
CREATE OR REPLACE FUNCTION tdb_truth.vote_by_pins(
    g tdb_truth.graph, examples float8[], hits float8[], checks float8[],
    OUT weights float8[], OUT shares float8[]
)
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    usual float8 := (SELECT sum(hit) / sum(n) FROM unnest(hits, checks) AS source (hit, n));
    -- The limit keeps weights within a float's range.
    steepness float8 := (
        SELECT least(1.5 * sqrt(avg(n) + 10), 100) FROM unnest(checks) AS n WHERE n > 0
    );
    logs float8[] := array(
        SELECT steepness * tdb_truth.record_on_pins(unnest(hits), unnest(checks), usual)
    );
    voters float8[] := tdb_truth.sum_by_set(g, array_fill(1::float8, ARRAY[cardinality(logs)]));
    votes float8[];
    graded record;
BEGIN
    weights := array(SELECT exp(unnest(logs)));
    votes := tdb_truth.for_facts(g, array(
        SELECT coalesce(weight * exp(log / nullif(n, 0)), 0)
        FROM unnest(tdb_truth.sum_by_set(g, weights), tdb_truth.sum_by_set(g, logs), voters)
            AS summed (weight, log, n)
    ));

    -- On a pinned object the records leave that pin out, so that the vote can be graded on it.
    FOR graded IN
        SELECT fact, sum(n * exp(log)) * exp(sum(n * log) / sum(n)) AS vote
        FROM (
            SELECT
                fact, known, examples[pattern] / objects AS own,
                unnest(tdb_truth.sources_in(g, source_set)) AS source,
                unnest(tdb_truth.in_set(g, source_set, g.weights)) AS weight
            FROM tdb_truth.facts_of(g)
            WHERE is_pinned
        ) AS claim, LATERAL (
            SELECT coalesce(weight, 1) AS n, steepness * tdb_truth.record_on_pins(
                hits[source] - own * known::integer, checks[source] - own, usual
            ) AS log
        ) AS left_out
        GROUP BY fact
    LOOP
        votes[graded.fact] := graded.vote;
    END LOOP;
    shares := tdb_truth.shares(g, votes);
END
$$;

-- The part that the vote by pins gets, from 0 to 1. At 50 pins and no lead, it is a half. Its odds
-- grow sevenfold with each standard deviation by which it finds more pins than the method.
CREATE OR REPLACE FUNCTION tdb_truth.part_of_pins(examples float8[], leads float8[]) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (
    SELECT tdb_truth.logistic(ln(sum(n) / 50) + 2 * sum(n * lead) / sqrt(sum(n * lead * lead) + 5))
    FROM unnest(examples, leads) AS pattern (n, lead)
);

-- Each object keeps its total score, so that a confidence stays in the method's terms. Claims are
-- reweighed alike, for the probabilities.
CREATE OR REPLACE FUNCTION tdb_truth.mixed_with_vote(
    g tdb_truth.graph, s tdb_truth.solution, shares float8[], weights float8[], part float8
) RETURNS tdb_truth.solution
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    totals float8[] := tdb_truth.sum_by_pattern(g, s.scores);
    mean_weight float8 := (
        SELECT sum(claims * weights[source]) / sum(claims) FROM tdb_truth.sources_of(g)
    );
BEGIN
    s.scores := array(
        SELECT (1 - part) * s.scores[fact] + part * shares[fact] * totals[pattern]
        FROM tdb_truth.facts_of(g)
    );
    s.weights := array(
        SELECT
            (1 - part) * coalesce(s.weights[supporter], weight)
            + part * weight * weights[source] / mean_weight
        FROM tdb_truth.supporters_of(g)
    );
    IF s.probabilities IS NOT NULL THEN
        s.probabilities := s.scores;
        s := tdb_truth.ranked_by_probability(g, s);
    END IF;
    RETURN s;
END
$$;

-- The solution with what the pins teach, and a remark on it. A part under a tenth is left out.
CREATE OR REPLACE FUNCTION tdb_truth.learn_from_pins(
    g tdb_truth.graph, INOUT s tdb_truth.solution, OUT remark text
)
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    credits float8[];
    examples float8[];
    hits float8[];
    checks float8[];
    vote record;
    part float8;
BEGIN
    IF NOT TRUE = any(g.is_pinned) THEN
        RETURN;
    END IF;
    credits := tdb_truth.credits(g, s.scores);
    examples := tdb_truth.count_examples(g, credits);
    IF 0 = ALL(examples) THEN
        RETURN;
    END IF;

    checks := tdb_truth.sum_by_source(g, tdb_truth.sum_of_facts(g, array(
        SELECT examples[pattern] FROM tdb_truth.facts_of(g)
    )));
    hits := tdb_truth.sum_by_source(g, tdb_truth.sum_of_facts(g, array(
        SELECT examples[pattern] * (known IS TRUE)::integer FROM tdb_truth.facts_of(g)
    )));
    vote := tdb_truth.vote_by_pins(g, examples, hits, checks);
    part := tdb_truth.part_of_pins(
        examples, array(SELECT unnest(tdb_truth.credits(g, vote.shares)) - unnest(credits))
    );
    IF part < 0.1 THEN
        RETURN;
    END IF;

    s := tdb_truth.mixed_with_vote(g, s, vote.shares, vote.weights, part);
    s := tdb_truth.with_reliabilities(s, array(
        SELECT r + part * (tdb_truth.record_on_pins(hit, n, r) - r)
        FROM unnest(s.reliabilities, hits, checks) AS source (r, hit, n)
    ));
    remark := format(
        'a vote weighted by the sources'' record on the pins has %s%% of the say', round(100 * part)
    );
END
$$;
