-- Is there copying enough to call for `accu`?

-- Three shares of the graph's claims, given each fact's probability:
--   copied      of the sources that copy more often than not
--   family      the largest that one source and its near copies hold together
--   dependent   of the sources that share errors beyond chance, yet are nobody's near copy
CREATE OR REPLACE FUNCTION tdb_truth.measure_dependence(
    g tdb_truth.graph, pairs tdb_truth.source_pair[], probabilities float8[],
    OUT copied float8, OUT family float8, OUT dependent float8
)
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    suspects tdb_truth.copy[] := tdb_truth.suspect_shared_errors(g, pairs, probabilities);
    total float8 := (SELECT sum(claims) FROM tdb_truth.sources_of(g));
BEGIN
    WITH related AS (
        SELECT copier AS source, original AS other, is_near_copy, rate > 0.5 AS copies
        FROM unnest(suspects)
        UNION ALL
        SELECT original, copier, is_near_copy, FALSE FROM unnest(suspects)
    ),

    joined AS (
        SELECT
            g.claims[source] AS claims, bool_or(copies) AS copies,
            g.claims[source] + sum(g.claims[other]) FILTER (WHERE is_near_copy) AS of_family
        FROM related
        GROUP BY source
    )

    SELECT
        coalesce(sum(claims) FILTER (WHERE copies), 0) / total,
        coalesce(max(of_family), 0) / total,
        coalesce(sum(claims) FILTER (WHERE of_family IS NULL), 0) / total
    INTO copied, family, dependent
    FROM joined;
END
$$;

-- Accu on all the objects keeps the sample's copy rates, and starts from its reliabilities.
CREATE OR REPLACE FUNCTION tdb_truth.accu_after_sample(
    g tdb_truth.graph, method tdb_truth.methods, copies tdb_truth.copy[], reliabilities float8[]
) RETURNS tdb_truth.solution
LANGUAGE plpgsql STABLE AS $$
DECLARE
    s tdb_truth.solution := tdb_truth.start(g);
BEGIN
    g := tdb_truth.discounted(g, copies);
    s.weights := g.weights;
    s.reliabilities := reliabilities;
    s.probabilities := tdb_truth.expect_facts(g, reliabilities);
    RETURN tdb_truth.fit_one_coin(g, method, s);
END
$$;

-- Sources seldom share a wrong name or time unless one copies, so a tenth of the claims is
-- evidence. They often share a wrong label by chance. There one family has to hold a quarter of the
-- claims, and the other sources have to be mostly independent, both by a first vote and by accu's
-- own answers. Judges all err together to some degree, and to discount one family of them only
-- hands the answers to another.
CREATE OR REPLACE FUNCTION tdb_truth.consider_accu(
    run tdb_truth.runs, part tdb_truth.part, g tdb_truth.graph
) RETURNS tdb_truth.solution
LANGUAGE plpgsql STABLE AS $$
DECLARE
    limits tdb_truth.choice_limits := (SELECT choice_limits FROM tdb_truth.choice_limits);
    sample tdb_truth.graph := tdb_truth.sample_of(run, part, g);
    is_whole boolean := sample.object_count = g.object_count;
    pairs tdb_truth.source_pair[] := tdb_truth.agreeing_pairs(sample);
    s tdb_truth.solution;
    by_vote record;
    measured record;
    accu record;
BEGIN
    -- In a large crowd, no two sources may have met often enough to prove anything.
    IF NOT EXISTS (SELECT FROM unnest(pairs) WHERE agreed >= limits.least_agreements) THEN
        RETURN s;
    END IF;
    pairs := tdb_truth.with_overlaps(sample, pairs);
    by_vote := tdb_truth.measure_dependence(sample, pairs, tdb_truth.vote(
        tdb_truth.discounted(sample, tdb_truth.suspect_lookalikes(sample, pairs))
    ));
    measured := by_vote;
    IF part.labels IS NULL AND by_vote.copied < limits.least_copied THEN
        RETURN s;
    ELSIF part.labels IS NULL
        OR by_vote.family >= limits.least_family AND by_vote.dependent <= limits.most_dependent
    THEN
        accu := tdb_truth.fit_accu(sample, CASE
            WHEN is_whole THEN tdb_truth.find_method('accu', run.options)
            ELSE tdb_truth.find_method('accu-on-sample')
        END, pairs, is_thorough => TRUE);
        IF part.labels IS NOT NULL THEN
            measured := tdb_truth.measure_dependence(sample, pairs, (accu.s).probabilities);
        END IF;
    END IF;
    IF part.labels IS NOT NULL AND measured.family < limits.least_family THEN
        RETURN s;
    ELSIF part.labels IS NOT NULL AND measured.dependent > limits.most_dependent THEN
        s.reason := 'the sources err together too widely to tell copies from originals';
        RETURN s;
    END IF;

    s := accu.s;
    IF NOT is_whole THEN
        s := tdb_truth.accu_after_sample(
            g, tdb_truth.find_method('accu-after-sample', run.options), accu.copies, s.reliabilities
        );
    END IF;
    s.reason := format(
        '%s%% of claims come from sources that repeat another''s errors, a sign of copying',
        round(100 * by_vote.copied)
    );
    RETURN s;
END
$$;
