-- Run the method for sets: read their members, and store those chosen. The chosen set may be one
-- that no source claims whole, which then becomes a fact of the run.

-- The key and the spelling of each fact of a graph whose patterns are single objects.
CREATE OR REPLACE FUNCTION tdb_truth.read_values(
    run tdb_truth.runs, pattern_ids integer[], OUT keys text[], OUT spellings text[]
)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan AS $$
BEGIN
    SELECT array_agg(key), array_agg(value) INTO keys, spellings
    FROM (
        SELECT key, value
        FROM tdb_truth.facts_in(run)
        INNER JOIN unnest(pattern_ids) WITH ORDINALITY AS listed (id, pattern) ON object_id = -id
        ORDER BY pattern, fact_number
    ) AS sorted;
END
$$;

-- The members that are more likely than not. One that nobody disputes stays. Failing one, the
-- likeliest does, unless a source claims the empty set.
CREATE OR REPLACE FUNCTION tdb_truth.choose_members(m tdb_truth.membership, probabilities float8[])
RETURNS boolean[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    chosen boolean[] := array(
        SELECT probability > 0.5 + 1e-9 OR vote > 1 - 1e-9
        FROM (SELECT unnest(probabilities) AS probability, unnest(m.votes) AS vote) AS member
    );
    sizes float8[] := tdb_truth.sum_by(
        m.patterns, array(SELECT unnest(chosen)::integer), cardinality(m.empty_sets)
    );
    likeliest integer;
BEGIN
    FOR likeliest IN
        SELECT DISTINCT ON (pattern) member
        FROM (SELECT generate_subscripts(chosen, 1), unnest(m.patterns)) AS listed (member, pattern)
        WHERE sizes[pattern] = 0 AND m.empty_sets[pattern] = 0
        ORDER BY pattern, probabilities[member] DESC, member
    LOOP
        chosen[likeliest] := TRUE;
    END LOOP;
    RETURN chosen;
END
$$;

-- For each pattern, the chance that the chosen set is exactly right. For each fact, its odds
-- against the chosen set, which do not vanish where sets are long as its own chance would.
CREATE OR REPLACE FUNCTION tdb_truth.score_sets(
    g tdb_truth.graph, m tdb_truth.membership, probabilities float8[], chosen boolean[],
    OUT chances float8[], OUT scores float8[]
)
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    odds float8[] := array(SELECT tdb_truth.logit(p) FROM (SELECT unnest(probabilities)) AS m (p));
    own float8[] := tdb_truth.sum_picked(
        m.naming_facts, odds, m.naming_members, cardinality(g.fact_sets)
    );
    best float8[] := tdb_truth.sum_by(
        m.patterns, array(SELECT unnest(odds) * unnest(chosen)::integer), cardinality(g.pattern_ids)
    );
BEGIN
    scores := array(
        SELECT exp(greatest(own[fact] - best[pattern], -300)) FROM tdb_truth.facts_of(g)
    );

    -- Members that the same sources name are equally likely, and stand or fall together.
    SELECT tdb_truth.sum_by(array_agg(pattern), array_agg(log / 1e9), cardinality(g.pattern_ids))
    INTO chances
    FROM (
        SELECT DISTINCT pattern, round(1e9 * ln(CASE WHEN is_chosen THEN p ELSE 1 - p END)) AS log
        FROM (SELECT unnest(m.patterns), unnest(probabilities), unnest(chosen))
            AS member (pattern, p, is_chosen)
    ) AS different;
    chances := array(SELECT exp(greatest(unnest(chances), -300)));
END
$$;

-- Store the members, and add each new set to the run's facts and to the graph.
CREATE OR REPLACE PROCEDURE tdb_truth.decide_sets(
    run tdb_truth.runs, INOUT g tdb_truth.graph, OUT s tdb_truth.solution
)
LANGUAGE plpgsql AS $$
DECLARE
    read record := tdb_truth.read_values(run, g.pattern_ids);
    m tdb_truth.membership := tdb_truth.membership_of(g, read.keys, read.spellings);
    fitted record := tdb_truth.fit_members(g, tdb_truth.find_method('set', run.options), m);
    chosen boolean[] := tdb_truth.choose_members(m, fitted.probabilities);
    scored record := tdb_truth.score_sets(g, m, fitted.probabilities, chosen);
    best float8[] := tdb_truth.max_by_pattern(g, scored.scores);
    -- The chosen set beats every claimed one, and no pin or trusted source has decided.
    is_new boolean[] := array(
        SELECT best[pattern] < 1 - 1e-9 AND coalesce(-1 = ALL(g.known[first_fact:last_fact]), TRUE)
        FROM tdb_truth.patterns_of(g)
    );
BEGIN
    WITH member AS NOT MATERIALIZED (
        SELECT
            unnest(m.patterns) AS pattern, unnest(m.keys) AS key, unnest(m.spellings) AS spelling,
            unnest(m.known) AS known, unnest(fitted.probabilities) AS probability,
            unnest(chosen) AS is_chosen
    ),

    stored AS (
        INSERT INTO tdb_truth.run_members (run_id, object_id, keys, members, probabilities)
        SELECT
            run.run_id, -g.pattern_ids[pattern], array_agg(key), array_agg(spelling),
            array_agg(coalesce(nullif(known, -1), probability))
        FROM member GROUP BY pattern
    )

    INSERT INTO tdb_truth.run_added_facts (run_id, object_id, fact_number, key, value)
    SELECT
        run.run_id, -g.pattern_ids[pattern], g.fact_counts[pattern] + 1,
        coalesce(jsonb_agg(key ORDER BY key COLLATE "C") FILTER (WHERE is_chosen), '[]'),
        coalesce(jsonb_agg(spelling ORDER BY key COLLATE "C") FILTER (WHERE is_chosen), '[]')
    FROM member WHERE is_new[pattern] GROUP BY pattern;

    -- A new set borrows a source set, since a fact without one would lose.
    s := fitted.s;
    SELECT
        array_agg(pattern), array_agg(source_set),
        array_agg(known) FILTER (WHERE g.known IS NOT NULL),
        array_agg(score), array_agg(score * scored.chances[pattern])
    INTO g.fact_patterns, g.fact_sets, g.known, s.scores, s.confidences
    FROM (
        SELECT pattern, fact, source_set, g.known[fact] AS known, scored.scores[fact] AS score
        FROM tdb_truth.facts_of(g)
        UNION ALL
        SELECT pattern, NULL, leading_set, -1, 1 FROM tdb_truth.patterns_of(g) WHERE is_new[pattern]
        ORDER BY pattern, fact
    ) AS listed;
    g.fact_counts := array(SELECT unnest(g.fact_counts) + unnest(is_new)::integer);
    g.first_facts := tdb_truth.starts(g.fact_counts);
    s.probabilities := s.confidences;
END
$$;
