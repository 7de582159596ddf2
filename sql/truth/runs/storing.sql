-- Store what a method made of a part. No view shows it until the run is published.

DO $$
BEGIN
    CREATE TYPE tdb_truth.outcome AS (
        method text, converged boolean, distances float8[],
        objects integer, contested integer, ties integer
    );
EXCEPTION WHEN duplicate_object THEN
    NULL;
END
$$;

-- Rounding can take a sum of shares past 1.
CREATE OR REPLACE FUNCTION tdb_truth.as_share(reliability float8) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN reliability > 1 THEN 1 ELSE reliability END;

CREATE OR REPLACE PROCEDURE tdb_truth.store_sources(
    run tdb_truth.runs, part tdb_truth.part, g tdb_truth.graph, used tdb_truth.methods,
    s tdb_truth.solution, winners integer[], runners_up integer[]
) LANGUAGE plpgsql AS $$
DECLARE
    decided float8[];
BEGIN
    -- A set is put together member by member, so no vote decides it.
    IF used.name <> 'set' THEN
        decided := tdb_truth.count_decided(g, used, s, winners, runners_up, array(
            SELECT unnest(source_ids) FROM unnest(tdb_truth.trusted(run))
            WHERE g.known IS NOT NULL AND attribute_id = any(part.attribute_ids)
        ));
    END IF;

    INSERT INTO tdb_truth.run_sources (
        run_id, source_id, graph, reliability, history,
        claims, overlapping_claims, contested_claims, coverage, prior, decides, evidence
    )
    SELECT
        run.run_id, source_id, part.graph, tdb_truth.as_share(history[cardinality(history)]),
        history, claims, overlapping_claims, g.contested_claims[source],
        claims::float8 / g.object_count, prior, decided[source],
        CASE
            WHEN used.distance = 'rms' OR used.reads = 'values' THEN overlapping_claims
            ELSE tdb_truth.attainable(
                used.normalisation, g.object_count, claims, overlapping_claims
            )
        END
    FROM tdb_truth.sources_of(g) INNER JOIN tdb_truth.histories(s) USING (source);
END
$$;

-- One row for each pattern, with its two best facts. The others are ranked when they are read.
CREATE OR REPLACE FUNCTION tdb_truth.store_patterns(
    run tdb_truth.runs, g tdb_truth.graph, used tdb_truth.methods, s tdb_truth.solution,
    standings float8[], winners integer[], runners_up integer[], ties integer[]
) RETURNS tdb_truth.outcome
LANGUAGE plpgsql AS $$
DECLARE
    outcome tdb_truth.outcome := (used.name, s.converged, s.distances, 0, 0, 0);
    probabilities float8[] := tdb_truth.answer_probabilities(g, used, s, winners, ties);
    facts record;
BEGIN
    -- Slicing an array variable copies the whole of it each time. A field of a record is spared.
    SELECT standings AS standings, coalesce(s.confidences, s.scores) AS shown INTO facts;

    WITH placed AS MATERIALIZED (
        SELECT
            pattern, pattern_id, objects, first_fact, last_fact, winners[pattern] AS winner,
            nullif(runners_up[pattern], winners[pattern]) AS runner_up, ties[pattern] > 1 AS tied
        FROM tdb_truth.patterns_of(g)
        WHERE claims > 0 OR is_pinned
    ),

    stored AS (
        INSERT INTO tdb_truth.run_patterns (
            run_id, pattern_id, winner, runner_up, tied, margin, probability, known,
            standings, confidences
        )
        SELECT
            run.run_id, pattern_id, winner - first_fact + 1, runner_up - first_fact + 1, tied,
            CASE
                WHEN tied THEN 0
                WHEN greatest(g.known[winner], g.known[runner_up], -1) = -1
                    THEN facts.shown[winner] - coalesce(facts.shown[runner_up], 0)
            END,
            probabilities[pattern], coalesce(g.known[winner] = 1, FALSE),
            facts.standings[first_fact:last_fact], facts.shown[first_fact:last_fact]
        FROM placed
    )

    SELECT
        coalesce(sum(objects), 0),
        coalesce(sum(objects) FILTER (WHERE g.set_sizes[g.fact_sets[runner_up]] > 0), 0),
        coalesce(sum(objects) FILTER (WHERE tied), 0)
    INTO outcome.objects, outcome.contested, outcome.ties
    FROM placed;
    RETURN outcome;
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.store_solution(
    run tdb_truth.runs, part tdb_truth.part, g tdb_truth.graph, s tdb_truth.solution
) RETURNS tdb_truth.outcome
LANGUAGE plpgsql AS $$
DECLARE
    used tdb_truth.methods := tdb_truth.find_method(s.method);
    why text := coalesce(s.reason, part.reason);
    standings float8[] := tdb_truth.standings(g, s.scores);
    best record := tdb_truth.best_two(g, standings);
BEGIN
    INSERT INTO tdb_truth.run_attributes (run_id, attribute_id, graph, method, reason)
    SELECT run.run_id, unnest(part.attribute_ids), part.graph, used.shown_as, why;
    CALL tdb_truth.store_sources(run, part, g, used, s, best.winners, best.runners_up);

    IF used.reads = 'values' THEN
        INSERT INTO tdb_truth.run_objects (
            run_id, object_id, pattern_id, pinned, estimate, low, high, gap
        )
        SELECT run.run_id, -id, id, pinned, estimate, low, high, gap
        FROM unnest(g.pattern_ids, g.is_pinned, s.estimates, s.lows, s.highs, s.gaps)
            AS object (id, pinned, estimate, low, high, gap);
    END IF;
    RETURN tdb_truth.store_patterns(
        run, g, used, s, standings, best.winners, best.runners_up, best.ties
    );
END
$$;
