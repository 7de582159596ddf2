-- Do sources confuse labels, and can Dawid and Skene's model be trusted to learn how?

-- Whether there are claims enough. The source of a typical claim needs some for each cell of its
-- confusion matrix.
CREATE OR REPLACE FUNCTION tdb_truth.can_learn_confusions(g tdb_truth.graph, labels integer)
RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN shared.objects >= least_labelled_objects
        AND shared.claims >= least_labelled_claims
        AND shared.claims >= least_claims_per_object * shared.objects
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
    majority record := tdb_truth.best_two(g, tdb_truth.for_facts(g, g.set_sizes));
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

        SELECT coalesce(max((chi_squared - freedom) / sqrt(2 * greatest(freedom, 1))), 0)
        FROM tested
    );
END
$$;

-- The model takes sources to err independently, and so predicts how often each pair agrees. This is
-- the mean squared error of that among the ten busiest sources, as a multiple of what chance gives.
-- It is scaled up where sources are few, since the fit itself then absorbs most of the error.
CREATE OR REPLACE FUNCTION tdb_truth.measure_misfit(
    g tdb_truth.graph, model tdb_truth.label_model, sources integer
) RETURNS float8
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    busiest integer[] := array(
        SELECT source FROM tdb_truth.sources_of(g) ORDER BY overlapping_claims DESC, source LIMIT 10
    );
    -- For each pattern and pair that meets on it. A pair is two places in `busiest`, as one number.
    pairs integer[];
    patterns integer[];
    objects float8[];
    agreements float8[];
    -- For each pair, how many of its objects are expected to be of each class.
    by_class float8[];
BEGIN
    WITH claim AS MATERIALIZED (
        SELECT pattern, model.cell_classes[cell] AS said, place
        FROM (SELECT unnest(model.claim_patterns), unnest(model.claim_cells)) AS c (pattern, cell),
            LATERAL (SELECT array_position(busiest, model.cell_sources[cell]) AS place) AS placed
        WHERE place IS NOT NULL
    )

    SELECT
        array_agg(10 * (one.place - 1) + other.place),
        array_agg(pattern), array_agg(g.objects[pattern]),
        array_agg(g.objects[pattern] * (one.said = other.said)::integer)
    INTO pairs, patterns, objects, agreements
    FROM claim AS one INNER JOIN claim AS other USING (pattern)
    WHERE one.place < other.place;
    by_class := tdb_truth.sum_rows_by(pairs, model.truths, patterns, objects, 100);

    RETURN (
        WITH observed AS (
            SELECT
                pair, met, agreed, busiest[(pair - 1) / 10 + 1] AS one,
                busiest[(pair - 1) % 10 + 1] AS other
            FROM unnest(
                tdb_truth.sum_by(pairs, objects, 100), tdb_truth.sum_by(pairs, agreements, 100)
            ) WITH ORDINALITY AS summed (met, agreed, pair)
            WHERE met > 0
        ),

        predicted AS (
            SELECT met, agreed, (
                SELECT sum(by_class[pair][truth] * exp(
                    model.log_chances[(one - 1) * model.classes + said][truth]
                    + model.log_chances[(other - 1) * model.classes + said][truth]
                ))
                FROM generate_series(1, model.classes) AS truth,
                    generate_series(1, model.classes) AS said
            ) AS expected
            FROM observed
        )

        SELECT avg((agreed - expected) ^ 2 / (expected * (1 - expected / met) + 1e-9))
        FROM predicted
    ) * (sources + 5) / (sources - 2);
END
$$;

-- The model takes only a few steps from the vote. Later ones gain little, and bend its classes to
-- fit whatever errors the sources share. A few sources cannot show that it has done so, least of
-- all with many labels, or ordered ones, whose boundaries it is free to move. A few sources that
-- choose between two labels get the plain vote, since plurality would give every tie to a clique.
CREATE OR REPLACE FUNCTION tdb_truth.consider_dawid_skene(
    run tdb_truth.runs, part tdb_truth.part, g tdb_truth.graph
) RETURNS tdb_truth.solution
LANGUAGE plpgsql STABLE AS $$
DECLARE
    limits tdb_truth.choice_limits := (SELECT choice_limits FROM tdb_truth.choice_limits);
    labels integer := greatest(cardinality(part.labels), 2);
    sources integer := (SELECT count(*) FROM tdb_truth.sources_of(g) WHERE overlapping_claims > 0);
    is_panel boolean := tdb_truth.is_binary_panel(part, g);
    model tdb_truth.label_model;
    fitted record;
    s tdb_truth.solution;
BEGIN
    IF NOT (sources > limits.sources_per_label * labels OR is_panel AND sources = 4)
        OR NOT tdb_truth.can_learn_confusions(g, labels)
    THEN
        RETURN s;
    END IF;
    model := tdb_truth.label_model_of(g, has_all_cells => TRUE);
    IF tdb_truth.measure_one_label(model, g.claims) > limits.most_one_label THEN
        s.reason := 'most claims come from sources that only ever give one label';
        RETURN s;
    ELSIF tdb_truth.measure_bias(g, model) <= limits.least_bias THEN
        RETURN s;
    ELSIF sources = 4 THEN
        s := tdb_truth.sf(g, tdb_truth.find_method('vote-of-a-panel'));
        s.reason :=
            'the four sources are biased, and too few to show which of them should break a tie';
        RETURN s;
    END IF;

    fitted := tdb_truth.fit_dawid_skene(
        g, tdb_truth.find_method('cautious-dawid-skene', run.options), model
    );
    IF tdb_truth.measure_misfit(g, fitted.model, sources) > limits.most_misfit THEN
        s.reason := 'the sources err together, which would mislead a model of label confusions';
        IF is_panel THEN
            s := tdb_truth.sf(g, tdb_truth.find_method('vote-of-a-panel'));
            s.reason := 'the few sources err together, so agreement does not show the best';
        END IF;
        s.errs_together := TRUE;
        RETURN s;
    END IF;

    -- The model is too sure of itself. Averaged two to one with the shares of the vote, it needs a
    -- clear lead to overrule a majority.
    s := fitted.s;
    s.probabilities := array(SELECT (2 * unnest(s.probabilities) + unnest(tdb_truth.vote(g))) / 3);
    s.reason := format(
        'the claims use %s recurring labels, and are enough to learn which of them each source '
        'confuses', labels
    );
    RETURN tdb_truth.ranked_by_probability(g, s);
END
$$;
