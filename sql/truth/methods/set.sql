-- Decide sets member by member, with the two-coin model: a source names a true member with one
-- chance, its sensitivity, and a false one with another. Leaving a member out is a vote against it.
-- Each attribute is a graph, and each object a pattern.

CREATE OR REPLACE PROCEDURE tdb_truth.set_start()
LANGUAGE plpgsql AS $$
BEGIN
    CREATE UNLOGGED TABLE voters AS
    SELECT source_set_id, sum(weight) AS votes FROM supporter GROUP BY source_set_id;
    ANALYZE voters (source_set_id);

    CREATE UNLOGGED TABLE naming AS
    SELECT
        (dense_rank() OVER (ORDER BY pattern_id, key))::integer AS member_id, listed.*
    FROM (
        SELECT
            graph, pattern_id, fact_number, source_set_id, known, is_shared, votes,
            jsonb_array_elements_text(key::jsonb) COLLATE "C" AS key,
            jsonb_array_elements_text(value::jsonb) COLLATE "C" AS shown
        FROM candidate
        INNER JOIN (SELECT pattern_id, fact_number, key, value FROM own_fact) AS sets
            USING (pattern_id, fact_number)
        LEFT JOIN voters USING (source_set_id)
    ) AS listed;
    ANALYZE naming (member_id, source_set_id, pattern_id);

    -- A member is shown as the set with the most votes spells it. `truth` is set where a pin or a
    -- trusted source has decided the object.
    CREATE UNLOGGED TABLE member AS
    SELECT
        member_id, graph, pattern_id, key, shown, coalesce(named / nullif(votes, 0), 0) AS vote,
        CASE WHEN is_known THEN is_true::integer END AS truth
    FROM (
        SELECT
            member_id, min(graph) AS graph, min(pattern_id) AS pattern_id, min(key) AS key,
            (array_agg(shown ORDER BY votes DESC NULLS LAST, shown))[1] AS shown,
            sum(votes) AS named, bool_or(known IS TRUE) AS is_true
        FROM naming
        GROUP BY member_id
    ) AS members
    INNER JOIN (
        SELECT pattern_id, sum(votes) AS votes, bool_or(known) AS is_known
        FROM candidate LEFT JOIN voters USING (source_set_id)
        GROUP BY pattern_id
    ) AS objects USING (pattern_id);

    -- Sources also leave out the members that nobody names. Without those, a source's rate of false
    -- members would seem high, and a member that it names would count for little. Up to ten of the
    -- attribute's other members stand for them.
    CREATE UNLOGGED TABLE choice AS
    SELECT graph, pattern_id, least(coalesce(named, 0) + 10, vocabulary) AS choices
    FROM (SELECT graph, pattern_id FROM candidate WHERE fact_number = 1 AND is_shared) AS objects
    LEFT JOIN (SELECT pattern_id, count(*) AS named FROM member GROUP BY 1) AS own
        USING (pattern_id)
    INNER JOIN (SELECT graph, count(DISTINCT key) AS vocabulary FROM member GROUP BY 1) AS whole
        USING (graph);

    CREATE UNLOGGED TABLE chance AS SELECT member_id, pattern_id, vote AS p, truth FROM member;
    ANALYZE member (member_id, pattern_id), choice (pattern_id), chance (member_id, pattern_id);

    CREATE UNLOGGED TABLE coin (
        source_id integer, sensitivity float8, false_rate float8, f1 float8
    );
    CREATE UNLOGGED TABLE prior (graph integer, log_odds float8);
END
$$;

-- One round of expectation maximisation.
CREATE OR REPLACE PROCEDURE tdb_truth.set_step(iteration integer)
LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE coin, prior;

    WITH size AS MATERIALIZED (
        SELECT graph, pattern_id, choices, coalesce(trues, 0) AS trues
        FROM choice
        LEFT JOIN (
            SELECT pattern_id, sum(coalesce(truth, p)) AS trues FROM chance GROUP BY pattern_id
        ) AS sums USING (pattern_id)
    ),

    priors AS (
        INSERT INTO prior
        SELECT graph, tdb_truth.logit((sum(trues) + 0.5) / (sum(choices) + 1))
        FROM size
        GROUP BY graph
    ),

    offered AS (
        SELECT source_set_id, sum(trues) AS trues, sum(choices - trues) AS falses
        FROM candidate INNER JOIN size USING (pattern_id)
        GROUP BY source_set_id
    ),

    named AS (
        SELECT source_set_id, sum(coalesce(truth, p)) AS hits, sum(1 - coalesce(truth, p)) AS slips
        FROM naming INNER JOIN chance USING (member_id)
        WHERE is_shared
        GROUP BY source_set_id
    ),

    counted AS (
        SELECT
            source_id, sum(trues) AS trues, sum(falses) AS falses,
            coalesce(sum(hits), 0) AS hits, coalesce(sum(slips), 0) AS slips
        FROM supporter
        INNER JOIN (SELECT * FROM offered LEFT JOIN named USING (source_set_id)) AS by_set
            USING (source_set_id)
        GROUP BY source_id
    )

    -- Each rate starts with two cases at the attribute's rate, which starts with one of its own.
    INSERT INTO coin
    SELECT
        source_id,
        (coalesce(hits, 0) + 2 * (coalesce(sum(hits) OVER whole, 0) + 0.8)
            / (coalesce(sum(trues) OVER whole, 0) + 1)) / (coalesce(trues, 0) + 2),
        (coalesce(slips, 0) + 2 * (coalesce(sum(slips) OVER whole, 0) + 0.2)
            / (coalesce(sum(falses) OVER whole, 0) + 1)) / (coalesce(falses, 0) + 2),
        CASE WHEN trues + slips = 0 THEN 1 ELSE 2 * hits / (trues + hits + slips) END
    FROM trust INNER JOIN source USING (source_id) LEFT JOIN counted USING (source_id)
    WINDOW whole AS (PARTITION BY graph);

    INSERT INTO estimate SELECT source_id, f1 FROM coin;

    -- A member's log odds are those if every source had left it out, and then what each gains by
    -- naming it.
    CREATE UNLOGGED TABLE next_chance AS
    WITH evidence AS MATERIALIZED (
        SELECT
            source_set_id,
            sum(weight * ln((1 - sensitivity) / (1 - false_rate))) AS omitting,
            sum(weight * (tdb_truth.logit(sensitivity) - tdb_truth.logit(false_rate))) AS naming
        FROM supporter INNER JOIN coin USING (source_id)
        GROUP BY source_set_id
    )

    SELECT
        member_id, pattern_id,
        coalesce(tdb_truth.logistic(coalesce(log_odds, 0) + omitted + named), p) AS p, truth
    FROM chance
    LEFT JOIN (
        SELECT graph, pattern_id, sum(omitting) AS omitted
        FROM candidate INNER JOIN evidence USING (source_set_id)
        GROUP BY graph, pattern_id
    ) AS objects USING (pattern_id)
    LEFT JOIN (
        SELECT member_id, sum(evidence.naming) AS named
        FROM naming INNER JOIN evidence USING (source_set_id)
        GROUP BY member_id
    ) AS members USING (member_id)
    LEFT JOIN prior USING (graph);

    DROP TABLE chance;
    ALTER TABLE next_chance RENAME TO chance;
    ANALYZE chance (member_id, pattern_id);
END
$$;

-- Choose each object's members, and rank its sets by how likely each is to be exactly right.
CREATE OR REPLACE PROCEDURE tdb_truth.set_finish()
LANGUAGE plpgsql AS $$
BEGIN
    -- The model takes sources to be independent, and so is too sure. The vote tempers it. A
    -- member that nobody disputes stays. Failing one, the likeliest does, unless a source claims
    -- the empty set.
    CREATE UNLOGGED TABLE verdict AS
    SELECT
        *,
        probability > 0.5 + 1e-9 OR vote > 1 - 1e-9 OR (
            pattern_id NOT IN (SELECT pattern_id FROM own_fact WHERE key = '[]')
            AND row_number() OVER (
                PARTITION BY pattern_id ORDER BY vote > 1 - 1e-9 DESC, probability DESC, key
            ) = 1
        ) AS chosen
    FROM (
        SELECT member.*, least(greatest((2 * p + vote) / 3, 0.001), 0.999) AS probability
        FROM member
        INNER JOIN stopped USING (graph)
        INNER JOIN (SELECT member_id, p FROM chance) AS chances USING (member_id)
    ) AS blended;
    ANALYZE verdict (member_id, pattern_id);

    CREATE UNLOGGED TABLE best AS
    SELECT
        pattern_id,
        coalesce(jsonb_agg(key ORDER BY key) FILTER (WHERE chosen), '[]')::text AS key,
        coalesce(jsonb_agg(shown ORDER BY key) FILTER (WHERE chosen), '[]')::text AS value,
        coalesce(sum(tdb_truth.logit(probability)) FILTER (WHERE chosen), 0) AS log_odds,
        -- Members that the same sources name are equally likely, and stand or fall together.
        exp(greatest(-300, 1e-9 * sum(
            DISTINCT round(1e9 * ln(CASE WHEN chosen THEN probability ELSE 1 - probability END))
        ))) AS chance
    FROM verdict
    GROUP BY pattern_id;
    ANALYZE best (pattern_id);

    -- The score is relative to the chosen set, so that it does not vanish where sets are long.
    INSERT INTO belief
    SELECT candidate.*, score, score * coalesce(chance, 1), score * coalesce(chance, 1)
    FROM candidate
    INNER JOIN stopped USING (graph)
    LEFT JOIN best USING (pattern_id)
    LEFT JOIN (
        SELECT pattern_id, fact_number, sum(tdb_truth.logit(probability)) AS log_odds
        FROM naming INNER JOIN (SELECT member_id, probability FROM verdict) AS members
            USING (member_id)
        GROUP BY pattern_id, fact_number
    ) AS own USING (pattern_id, fact_number)
    CROSS JOIN LATERAL (
        SELECT exp(greatest(coalesce(own.log_odds, 0) - coalesce(best.log_odds, 0), -300)) AS score
    ) AS scored;

    -- A chosen set that no source claims whole becomes a fact of this run, unless one ties with it.
    WITH unclaimed AS (
        SELECT graph, pattern_id, max(fact_number) + 1 AS fact_number, max(claims) AS claims
        FROM belief INNER JOIN stopped USING (graph)
        GROUP BY graph, pattern_id
        HAVING max(score) < 1 - 1e-9 AND bool_and(known IS NULL)
    ),

    facts AS (
        INSERT INTO own_fact (graph, object_id, pattern_id, fact_number, key, value, is_added)
        SELECT graph, object_id, pattern_id, fact_number, key, value, TRUE
        FROM unclaimed
        INNER JOIN best USING (pattern_id)
        INNER JOIN (SELECT pattern_id, object_id FROM own_fact WHERE fact_number = 1) AS objects
            USING (pattern_id)
    )

    INSERT INTO belief (
        graph, pattern_id, fact_number, objects, facts, claims, supporters, is_pinned,
        score, confidence, probability
    )
    SELECT graph, pattern_id, fact_number, 1, fact_number, claims, 1, FALSE, 1, chance, chance
    FROM unclaimed
    INNER JOIN best USING (pattern_id);

    -- The members shown as chosen are those of the set that ranks first.
    WITH winners AS MATERIALIZED (
        SELECT pattern_id, object_id, key::jsonb AS winner
        FROM own_fact
        INNER JOIN (SELECT pattern_id, fact_number FROM ranked_belief WHERE place = 1) AS first
            USING (pattern_id, fact_number)
    )

    INSERT INTO tdb_truth.run_members (
        run_id, object_id, member_number, key, member, chosen, probability
    )
    SELECT
        (SELECT run_id FROM settings), object_id, member_id,
        key, shown, winner ? key, coalesce(truth, probability)
    FROM verdict INNER JOIN winners USING (pattern_id);

    DROP TABLE verdict, best;
END
$$;
