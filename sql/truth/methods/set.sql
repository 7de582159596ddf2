-- Decide sets member by member, with the two-coin model: a source names a true member with one
-- chance, its sensitivity, and a false one with another. Leaving a member out is a vote against it.
-- Each attribute is a graph, and each object a pattern.

DO $$
BEGIN
    CREATE TYPE tdb_truth.membership AS (
        -- For each naming, which is one member of one fact:
        naming_members integer[],
        naming_facts integer[],
        -- For each member of each pattern:
        patterns integer[],
        keys text[],
        spellings text[],
        votes float8[],     -- The share of the pattern's claims that name it.
        known integer[],    -- As for a fact of a graph.
        -- For each pattern, 1 if a source claims that it has no members:
        empty_sets float8[],
        -- For each source, on the objects where it does not speak alone:
        named float8[],     -- How many members it names.
        choices float8[],   -- How many it could have named.
        all_choices float8
    );
EXCEPTION WHEN duplicate_object THEN
    NULL;
END
$$;

-- `keys` and `spellings` hold each fact's members, as a JSON array.
CREATE OR REPLACE FUNCTION tdb_truth.membership_of(g tdb_truth.graph, keys text[], spellings text[])
RETURNS tdb_truth.membership
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    m tdb_truth.membership;
    votes float8[] := tdb_truth.for_facts(g, tdb_truth.voters(g));
    totals float8[] := tdb_truth.sum_by_pattern(g, votes);
    decided float8[] := tdb_truth.sum_by_pattern(g, array(SELECT (unnest(g.known) = 1)::integer));
    vocabulary integer;
    choices float8[];
BEGIN
    -- A member is shown as the set with the most votes spells it, which is often as its key.
    WITH naming AS (
        SELECT
            fact, g.fact_patterns[fact] AS pattern,
            jsonb_array_elements_text(key::jsonb) COLLATE "C" AS key,
            jsonb_array_elements_text(nullif(spelling, key)::jsonb) COLLATE "C" AS spelling
        FROM (SELECT unnest(keys), unnest(spellings), generate_subscripts(keys, 1))
            AS listed (key, spelling, fact)
    ),

    member AS MATERIALIZED (
        SELECT
            (row_number() OVER ())::integer AS member, pattern, key, array_agg(fact) AS facts,
            coalesce((array_agg(spelling))[1], key) AS spelling,
            coalesce(sum(votes[fact]) / nullif(totals[pattern], 0), 0) AS vote,
            CASE WHEN decided[pattern] > 0 THEN max(g.known[fact]) ELSE -1 END AS known
        FROM (
            SELECT * FROM naming ORDER BY pattern, key, votes[fact] DESC, coalesce(spelling, key)
        ) AS sorted
        GROUP BY pattern, key
    )

    SELECT *
    INTO m.naming_members, m.naming_facts, m.patterns, m.keys, m.spellings, m.votes, m.known
    FROM
        (
            SELECT array_agg(member), array_agg(fact)
            FROM (SELECT member, unnest(facts) AS fact FROM member) AS each
        ) AS namings (members, facts),
        (
            SELECT
                array_agg(pattern), array_agg(key), array_agg(spelling), array_agg(vote),
                array_agg(known)
            FROM member
        ) AS members (patterns, keys, spellings, votes, known);

    m.empty_sets := tdb_truth.sum_by_pattern(g, array(SELECT (unnest(keys) = '[]')::integer));

    -- Sources also leave out the members that nobody names. Without those, a source's rate of false
    -- members would seem high, and a member that it names would count for little. Up to ten of the
    -- attribute's other members stand for them.
    vocabulary := (SELECT count(*) FROM (SELECT DISTINCT unnest(m.keys)) AS different);
    choices := tdb_truth.sum_by(
        m.patterns, array(SELECT 1 FROM unnest(m.patterns)), cardinality(g.pattern_ids)
    );
    choices := array(SELECT unnest(g.is_shared)::integer * least(unnest(choices) + 10, vocabulary));
    m.all_choices := (SELECT sum(n) FROM unnest(choices) AS n);
    m.choices := tdb_truth.sum_by_source(g, tdb_truth.sum_of_patterns(g, choices));
    m.named := tdb_truth.sum_of_claims(g, tdb_truth.sum_picked(
        m.naming_facts, array(SELECT g.is_shared[unnest(m.patterns)]::integer), m.naming_members,
        cardinality(keys)
    ));
    RETURN m;
END
$$;

-- Each source's two rates, given the chance that each member is true. Each starts with two cases at
-- the attribute's rate, which starts with one of its own. `log_odds` are those of any member.
CREATE OR REPLACE FUNCTION tdb_truth.expect_coins(
    g tdb_truth.graph, m tdb_truth.membership, chances float8[],
    OUT sensitivities float8[], OUT false_rates float8[], OUT f1 float8[], OUT log_odds float8
)
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    truths float8[] := array(
        SELECT g.is_shared[pattern]::integer * coalesce(nullif(known, -1), chance)
        FROM (SELECT unnest(m.patterns), unnest(m.known), unnest(chances))
            AS member (pattern, known, chance)
    );
    sizes float8[] := tdb_truth.sum_by(m.patterns, truths, cardinality(g.pattern_ids));
    -- For each source, the true members of its objects, and those of them that it names.
    offered float8[] := tdb_truth.sum_by_source(g, tdb_truth.sum_of_patterns(g, sizes));
    caught float8[] := tdb_truth.sum_of_claims(
        g, tdb_truth.sum_picked(m.naming_facts, truths, m.naming_members, cardinality(g.fact_sets))
    );
BEGIN
    log_odds := tdb_truth.logit((sum(size) + 0.5) / (m.all_choices + 1)) FROM unnest(sizes) AS size;
    SELECT array_agg(sensitivity), array_agg(false_rate), array_agg(harmonic_mean)
    INTO sensitivities, false_rates, f1
    FROM (
        SELECT
            (hits + 2 * (sum(hits) OVER () + 0.8) / (sum(trues) OVER () + 1)) / (trues + 2)
                AS sensitivity,
            (named - hits + 2 * (sum(named - hits) OVER () + 0.2) / (sum(choices - trues) OVER () + 1))
                / (choices - trues + 2) AS false_rate,
            CASE WHEN trues + named > 0 THEN 2 * hits / (trues + named) WHEN claims > 0 THEN 1 END
                AS harmonic_mean
        FROM unnest(offered, caught, m.named, m.choices, g.overlapping_claims)
            AS source (trues, hits, named, choices, claims)
    ) AS rated;
END
$$;

-- A member's log odds are those if every source had left it out, and then what each gains by
-- naming it. One that no source names has no chance.
CREATE OR REPLACE FUNCTION tdb_truth.expect_members(
    g tdb_truth.graph, m tdb_truth.membership,
    sensitivities float8[], false_rates float8[], log_odds float8
) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    omitted float8[] := tdb_truth.sum_of_sets(g, tdb_truth.sum_by_set(
        g, array(SELECT ln((1 - unnest(sensitivities)) / (1 - unnest(false_rates))))
    ));
    gains float8[] := tdb_truth.for_facts(g, tdb_truth.sum_by_set(g, array(
        SELECT tdb_truth.logit(sensitivity) - tdb_truth.logit(false_rate)
        FROM unnest(sensitivities, false_rates) AS source (sensitivity, false_rate)
    )));
    named float8[] := tdb_truth.sum_picked(
        m.naming_members, gains, m.naming_facts, coalesce(cardinality(m.keys), 0)
    );
BEGIN
    RETURN array(
        SELECT sign(vote) * tdb_truth.logistic(log_odds + omitted[pattern] + gain)
        FROM (
            SELECT unnest(m.patterns) AS pattern, unnest(m.votes) AS vote, unnest(named) AS gain
        ) AS member
    );
END
$$;

-- The model takes sources to be independent, and so is too sure. The vote tempers each member's
-- probability.
CREATE OR REPLACE FUNCTION tdb_truth.fit_members(
    g tdb_truth.graph, method tdb_truth.methods, m tdb_truth.membership,
    OUT s tdb_truth.solution, OUT probabilities float8[]
)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    chances float8[] := m.votes;
    coins record;
BEGIN
    s := tdb_truth.start(g);
    WHILE s.is_running LOOP
        coins := tdb_truth.expect_coins(g, m, chances);
        s := tdb_truth.advance(s, g, method, coins.f1);
        chances := tdb_truth.expect_members(
            g, m, coins.sensitivities, coins.false_rates, coins.log_odds
        );
    END LOOP;
    probabilities := array(
        SELECT least(greatest((2 * unnest(chances) + unnest(m.votes)) / 3, 0.001), 0.999)
    );
END
$$;
