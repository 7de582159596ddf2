-- Do sources confuse labels, and can Dawid and Skene's model be trusted to learn how?

-- Whether there are claims enough. The source of a typical claim needs some for each cell of its
-- confusion matrix.
CREATE OR REPLACE FUNCTION tdb_truth.can_learn_confusions(g tdb_truth.graph, labels integer)
RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN shared.objects >= least_labelled_objects
        AND shared.claims >= greatest(least_labelled_claims, least_claims_per_object * shared.objects)
        AND typical.claims >= least_claims_per_cell * labels * labels
    FROM
        tdb_truth.choice_limits,
        (
            SELECT sum(objects) AS objects, sum(objects::bigint * claims) AS claims
            FROM tdb_truth.patterns_of(g) WHERE claims > 1
        ) AS shared,
        (
            SELECT sum(claims::float8 * claims) / sum(claims) AS claims FROM tdb_truth.sources_of(g)
        ) AS typical;
END
$$;

-- The share of claims from sources that give one label or keep silent, as labelling rules do. The
-- model cannot express that.
CREATE OR REPLACE FUNCTION tdb_truth.measure_one_label(
    model tdb_truth.label_model, claims integer[]
) RETURNS float8
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN sum(claims[source] * (labels = 1)::integer)::float8 / sum(claims[source])
    FROM (
        SELECT model.cell_sources[cell] AS source, count(*) AS labels
        FROM (SELECT DISTINCT unnest(model.claim_cells) AS cell) AS said
        GROUP BY 1
    ) AS counted;
END
$$;

-- How far the labels given are from what one accuracy for each source would give, judged by the
-- majority. It is Pearson's chi-squared in standard deviations, for the sources apart or pooled.
CREATE OR REPLACE FUNCTION tdb_truth.measure_bias(g tdb_truth.graph, model tdb_truth.label_model)
RETURNS float8
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    majority record := tdb_truth.first_places(g, tdb_truth.for_facts(g, g.set_sizes));
    winners integer[] := majority.winners;
    ties integer[] := majority.ties;
BEGIN
    RETURN (
        WITH counted AS (
            SELECT
                cell, model.fact_classes[winners[pattern]] AS truth,
                sum(g.objects[pattern])::float8 AS times
            FROM (
                SELECT unnest(model.claim_cells) AS cell, unnest(model.claim_patterns) AS pattern
            ) AS claim
            WHERE ties[pattern] = 1 AND g.pattern_claims[pattern] > 1
            GROUP BY 1, 2
        ),

        cell AS (
            SELECT source, truth, said, sum(times) AS times
            FROM counted, LATERAL (
                SELECT model.cell_sources[cell] AS source, model.cell_classes[cell] AS said
            ) AS named
            GROUP BY GROUPING SETS ((source, truth, said), (truth, said))
        ),

        expected AS (
            SELECT
                *, sum(times) OVER (PARTITION BY source, truth) AS asked,
                sum(times * (truth = said)::integer) OVER own / sum(times) OVER own AS accuracy
            FROM cell
            WINDOW own AS (PARTITION BY source)
        ),

        -- The cells of a row sum to `asked`, so `times / asked` counts each row once.
        tested AS (
            SELECT
                sum(times * times / asked / CASE
                    WHEN truth = said THEN accuracy ELSE (1 - accuracy) / (model.classes - 1)
                END - times) AS chi_squared,
                sum(times / asked * (model.classes - 1)) - count(DISTINCT coalesce(source, 0))
                    AS freedom
            FROM expected
            WHERE accuracy > 0 AND accuracy < 1
            GROUP BY source IS NULL
        )

        SELECT coalesce(max((chi_squared - freedom) / sqrt(2 * greatest(freedom, 1))), 0) FROM tested
    );
END
$$;

-- The model takes sources to err independently. Of the disagreements between two claims that it
-- expects, the share that is missing is the correlation of their errors.
CREATE OR REPLACE FUNCTION tdb_truth.measure_correlation(
    g tdb_truth.graph, model tdb_truth.label_model
) RETURNS float8
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    classes integer := model.classes;
    patterns integer := cardinality(g.pattern_ids);
    -- For each source and true class, a row with the chance of each class being said.
    chances float8[] := array(
        SELECT array_agg(exp(model.log_chances[cell][k]) ORDER BY cell)
        FROM generate_subscripts(model.cell_sources, 1) AS cell, generate_series(1, classes) AS k
        GROUP BY model.cell_sources[cell], k
        ORDER BY model.cell_sources[cell], k
    );
    squares float8[] := array(
        SELECT (SELECT sum(chance ^ 2) FROM unnest(chances[i:i]) AS chance)
        FROM generate_subscripts(chances, 1) AS i
    );
    agreed float8[] := tdb_truth.sum_by_pattern(
        g, array(SELECT supporters::float8 * (supporters - 1) FROM tdb_truth.facts_of(g))
    );
    cases integer[];    -- A pattern and a class that is at all likely for it, as one number.
    rows integer[];
    said float8[];
    with_itself float8[];
BEGIN
    SELECT
        array_agg((pattern - 1) * classes + k), array_agg((source - 1) * classes + k)
    INTO cases, rows
    FROM (
        SELECT pattern, model.cell_sources[cell] AS source, generate_series(1, classes) AS k
        FROM (SELECT unnest(model.claim_patterns), unnest(model.claim_cells)) AS c (pattern, cell)
    ) AS claim
    WHERE model.truths[pattern][k] > 0.01;
    said := tdb_truth.sum_rows_by(cases, chances, rows, NULL, patterns * classes);
    with_itself := tdb_truth.sum_by(cases, array(SELECT squares[unnest(rows)]), patterns * classes);

    RETURN (
        WITH alike AS (
            SELECT
                (i - 1) / classes + 1 AS pattern,
                model.truths[(i - 1) / classes + 1][(i - 1) % classes + 1] AS probability,
                (SELECT sum(n ^ 2) FROM unnest(said[i:i]) AS n) - with_itself[i] AS pairs
            FROM generate_subscripts(with_itself, 1) AS i
            WHERE with_itself[i] > 0
        ),

        predicted AS (
            SELECT
                pattern, g.objects[pattern] AS objects, g.pattern_claims[pattern] AS claims,
                sum(probability * pairs) / sum(probability) AS pairs
            FROM alike
            GROUP BY pattern
        )

        SELECT
            sum(objects * (agreed[pattern] - pairs) / claims)
            / sum(objects * (claims - 1 - pairs / claims))
        FROM predicted
        WHERE claims > 1
        HAVING sum(objects * (claims - 1 - pairs / claims)) > 0
    );
END
$$;

-- The share of objects with several claims on which these scores put an outvoted fact first.
CREATE OR REPLACE FUNCTION tdb_truth.measure_overruled(
    g tdb_truth.graph, scores float8[], vote float8[]
) RETURNS float8
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    wins float8[] := tdb_truth.ranks_first(g, tdb_truth.logarithms(scores));
    wins_vote float8[] := tdb_truth.ranks_first(g, tdb_truth.logarithms(vote));
BEGIN
    RETURN sum(objects * (1 - wins_vote[fact])) / sum(objects)
    FROM tdb_truth.facts_of(g)
    WHERE claims > 1 AND wins[fact] = 1;
END
$$;

-- The model is tried for a few steps. By then it has left the vote behind, and has not yet bent its
-- classes to fit whatever errors the sources share.
CREATE OR REPLACE FUNCTION tdb_truth.consider_dawid_skene(
    run tdb_truth.runs, part tdb_truth.part, g tdb_truth.graph
) RETURNS tdb_truth.choice
LANGUAGE plpgsql STABLE AS $$
DECLARE
    limits tdb_truth.choice_limits := (SELECT choice_limits FROM tdb_truth.choice_limits);
    choice tdb_truth.choice;
    model tdb_truth.label_model;
    s tdb_truth.solution;
    vote float8[];
    overruled float8;
BEGIN
    IF NOT tdb_truth.can_learn_confusions(g, cardinality(part.labels)) THEN
        RETURN choice;
    END IF;
    model := tdb_truth.label_model_of(g, has_all_cells => TRUE);
    IF tdb_truth.measure_one_label(model, g.claims) > limits.most_one_label THEN
        choice.reason := 'most claims come from sources that only ever give one label';
        RETURN choice;
    ELSIF tdb_truth.measure_bias(g, model) <= limits.least_bias THEN
        RETURN choice;
    END IF;

    model := (
        tdb_truth.fit_dawid_skene(g, tdb_truth.find_method('trial-of-dawid-skene'), model)
    ).model;
    IF tdb_truth.measure_correlation(g, model) > limits.most_correlated THEN
        choice.reason := 'the sources err together, which would mislead a model of label confusions';
        RETURN choice;
    END IF;

    -- The model is too sure of itself. Averaged two to one with the shares of the vote, it needs a
    -- clear lead to overrule a majority.
    s := (tdb_truth.fit_dawid_skene(
        g, tdb_truth.find_method('cautious-dawid-skene', run.options), model
    )).s;
    vote := tdb_truth.vote(g, (tdb_truth.start(g)).reliabilities);
    s.probabilities := array(SELECT (2 * unnest(s.probabilities) + unnest(vote)) / 3);
    overruled := tdb_truth.measure_overruled(g, s.probabilities, vote);

    IF overruled < limits.least_overruled THEN
        choice.reason := 'a model of label confusions would change hardly any answer';
    ELSIF overruled > limits.most_overruled THEN
        choice.reason := format(
            'a model of label confusions would overrule the vote on %s%% of objects, '
            'too many to believe', round(100 * overruled)
        );
    ELSE
        choice := ('cautious-dawid-skene'::text, format(
            'the claims use %s recurring labels, and are enough to learn which of them each '
            'source confuses', cardinality(part.labels)
        ), tdb_truth.ranked_by_probability(g, s));
    END IF;
    RETURN choice;
END
$$;
