-- Dawid and Skene (1979): each source has its own chance of saying each class when each class is
-- true. Every label is a class, and the values too rare to be labels form one more.

DO $$
BEGIN
    CREATE TYPE tdb_truth.label_model AS (
        classes integer,
        -- For each fact. Rare values share their class's probability by their votes.
        fact_classes integer[],
        portions float8[],
        -- For each cell, which is a source and a class that it says:
        cell_sources integer[],
        cell_classes integer[],
        -- For each claim. A lone claim is no example to learn from.
        claim_patterns integer[],
        claim_cells integer[],
        claim_weights float8[],
        claim_examples float8[],
        -- What is fitted. These matrices have a column for each class that may be the true one.
        log_chances float8[],   -- For each cell, the chance that the source says so.
        truths float8[]         -- For each pattern, the probability of the class.
    );
EXCEPTION WHEN duplicate_object THEN
    NULL;
END
$$;

-- The model before it is fitted, with the shares of the vote as its truths. To fit it, a source
-- needs cells only for the classes that it says.
CREATE OR REPLACE FUNCTION tdb_truth.label_model_of(g tdb_truth.graph, has_all_cells boolean)
RETURNS tdb_truth.label_model
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    model tdb_truth.label_model;
    labels integer[] := array(SELECT DISTINCT unnest(g.labels) ORDER BY 1);
    classes integer := cardinality(labels);
    rare_claims float8[] := tdb_truth.sum_by_pattern(
        g, array(SELECT supporters * (label = 0)::integer FROM tdb_truth.facts_of(g))
    );
    sayings integer[];  -- A source and a class, as one number.
    cells integer[];
BEGIN
    model.classes := classes;
    SELECT
        array_agg(array_position(labels, label)),
        array_agg(CASE
            WHEN label = 0 THEN coalesce(supporters / nullif(rare_claims[pattern], 0), 1) ELSE 1
        END)
    INTO model.fact_classes, model.portions
    FROM tdb_truth.facts_of(g);

    SELECT
        array_agg(pattern), array_agg((source - 1) * classes + class - 1),
        array_agg(weight) FILTER (WHERE weight IS NOT NULL), array_agg(examples)
    INTO model.claim_patterns, sayings, model.claim_weights, model.claim_examples
    FROM (
        SELECT
            pattern, class, examples, unnest(tdb_truth.sources_in(g, source_set)) AS source,
            unnest(tdb_truth.in_set(g, source_set, g.weights)) AS weight
        FROM (
            SELECT
                pattern, source_set, model.fact_classes[fact] AS class,
                (objects * is_shared::integer)::float8 AS examples
            FROM tdb_truth.facts_of(g)
            OFFSET 0
        ) AS fact
    ) AS claim;

    cells := array(
        SELECT unnest(sayings)
        UNION
        SELECT generate_series(0, cardinality(g.source_ids) * classes - 1) WHERE has_all_cells
        ORDER BY 1
    );
    model.cell_sources := array(SELECT unnest(cells) / classes + 1);
    model.cell_classes := array(SELECT unnest(cells) % classes + 1);
    cells := tdb_truth.places(cells);
    model.claim_cells := array(SELECT cells[unnest(sayings)]);

    model.truths := tdb_truth.sum_rows_by(
        g.fact_patterns,
        array(
            SELECT array(SELECT (i = k)::integer::float8 FROM generate_series(1, classes) AS i)
            FROM generate_series(1, classes) AS k
        ),
        model.fact_classes, tdb_truth.vote(g), cardinality(g.pattern_ids)
    );
    RETURN model;
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.label_probabilities(
    g tdb_truth.graph, model tdb_truth.label_model
) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN array(
        SELECT
            model.truths[unnest(g.fact_patterns)][unnest(model.fact_classes)]
            * unnest(model.portions)
    );
END
$$;

-- Each source's confusion matrix, from how often it said each class while each class was true.
-- Few sources have claims enough for a matrix of their own. Each is shrunk toward everyone's
-- matrix, with the diagonal raised or lowered by the source's overall skill.
CREATE OR REPLACE FUNCTION tdb_truth.learn_confusions(
    model tdb_truth.label_model, tally float8[], reliabilities float8[]
) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    classes integer := model.classes;
BEGIN
    RETURN array(
        WITH seen AS MATERIALIZED (
            SELECT
                cell, model.cell_sources[cell] AS source, model.cell_classes[cell] AS said, class,
                tally[cell][class] AS times
            FROM (
                SELECT cell, generate_series(1, classes) AS class
                FROM generate_subscripts(tally, 1) AS cell
            ) AS listed
        ),

        everyone AS (
            SELECT
                said, class,
                (sum(times) + 1) / (sum(sum(times)) OVER per_class + classes) AS share,
                (sum(sum(times) * (said = class)::integer) OVER per_class + 1)
                / (sum(sum(times)) OVER per_class + classes) AS recall,
                (sum(sum(times) * (said = class)::integer) OVER () + 1)
                / (sum(sum(times) * (said <> class)::integer) OVER () + 1) AS odds
            FROM seen
            GROUP BY said, class
            WINDOW per_class AS (PARTITION BY class)
        ),

        likely AS (
            SELECT
                cell, class, times, sum(times) OVER (PARTITION BY source, class) AS asked,
                CASE WHEN said = class THEN skill ELSE 1 END * share / (1 + recall * (skill - 1))
                    AS chance
            FROM seen INNER JOIN everyone USING (said, class),
                LATERAL (
                    SELECT reliabilities[source] / (1 - reliabilities[source]) / odds AS skill
                ) AS skilled
        )

        SELECT array_agg(ln((times + classes * chance) / (asked + classes)) ORDER BY class)
        FROM likely
        GROUP BY cell
        ORDER BY cell
    );
END
$$;

-- Learn the confusions from the model's truths, and then the truths from the confusions.
CREATE OR REPLACE FUNCTION tdb_truth.dawid_skene_step(
    g tdb_truth.graph, model tdb_truth.label_model, reliabilities float8[]
) RETURNS tdb_truth.label_model
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    truths float8[] := model.truths;
    answer record;
    log_frequencies float8[];
BEGIN
    FOR answer IN
        SELECT pattern, model.fact_classes[fact] AS class FROM tdb_truth.facts_of(g)
        WHERE g.known IS NOT NULL AND known
    LOOP
        FOR k IN 1..model.classes LOOP
            truths[answer.pattern][k] := (k = answer.class)::integer;
        END LOOP;
    END LOOP;

    log_frequencies := array(
        SELECT ln(1 + (
            SELECT sum(objects * is_shared::integer * truths[pattern][k])
            FROM tdb_truth.patterns_of(g)
        ))
        FROM generate_series(1, model.classes) AS k
    );
    model.log_chances := tdb_truth.learn_confusions(model, tdb_truth.sum_rows_by(
        model.claim_cells, truths, model.claim_patterns, model.claim_examples,
        cardinality(model.cell_sources)
    ), reliabilities);
    model.truths := tdb_truth.posteriors(tdb_truth.sum_rows_by(
        model.claim_patterns, model.log_chances, model.claim_cells, model.claim_weights,
        cardinality(g.pattern_ids)
    ), log_frequencies);
    RETURN model;
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.fit_dawid_skene(
    g tdb_truth.graph, method tdb_truth.methods, INOUT model tdb_truth.label_model,
    OUT s tdb_truth.solution
)
LANGUAGE plpgsql STABLE AS $$
BEGIN
    s := tdb_truth.start(g);
    s.probabilities := tdb_truth.label_probabilities(g, model);
    WHILE s.is_running LOOP
        s := tdb_truth.advance(s, g, method, tdb_truth.expect_reliabilities(g, s.probabilities));
        model := tdb_truth.dawid_skene_step(g, model, s.reliabilities);
        s.probabilities := tdb_truth.label_probabilities(g, model);
    END LOOP;
    s := tdb_truth.ranked_by_probability(g, s);
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.dawid_skene(g tdb_truth.graph, method tdb_truth.methods)
RETURNS tdb_truth.solution
LANGUAGE sql STABLE
RETURN (
    tdb_truth.fit_dawid_skene(g, method, tdb_truth.label_model_of(g, has_all_cells => FALSE))
).s;
