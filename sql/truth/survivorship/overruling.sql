-- Let a rule choose single objects' answers, after the methods have stored theirs. The sources are
-- not rated on such answers.

DO $$
BEGIN
    -- `source_id` is the source that the rule followed, if there is one.
    CREATE TYPE tdb_truth.ruling AS (
        object_id integer, fact_number integer, rule text, source_id integer
    );
EXCEPTION WHEN duplicate_object THEN
    NULL;
END
$$;

-- The row of `run_patterns` that ranks each object's facts, in a run that is being made.
CREATE OR REPLACE FUNCTION tdb_truth.object_patterns(run tdb_truth.runs)
RETURNS TABLE (object_id integer, attribute_id integer, pattern_id integer, pinned boolean)
LANGUAGE sql STABLE AS $$
SELECT
    objects.object_id, objects.attribute_id, coalesce(own.pattern_id, facts.pattern_id),
    coalesce(own.pinned, FALSE)
FROM tdb_truth.objects
LEFT JOIN tdb_truth.run_objects AS own
    ON (own.run_id, own.object_id) = (run.run_id, objects.object_id)
LEFT JOIN tdb_truth.facts
    ON (facts.dataset_id, facts.object_id) = (run.dataset_id, objects.object_id)
    AND facts.fact_number = 1 AND facts.until_revision IS NULL
WHERE objects.dataset_id = run.dataset_id
$$;

-- Each object gets its own copy of its pattern's row, with the chosen fact first. That may be a
-- fact which the rule added to `run_added_facts`. The rule `tie` only chooses among tied facts,
-- which stay tied. An answer that the method did not give has no probability.
CREATE OR REPLACE PROCEDURE tdb_truth.overrule(run tdb_truth.runs, rulings tdb_truth.ruling[])
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan AS $$
BEGIN
    IF rulings = '{}' THEN
        RETURN;
    END IF;
    WITH ruled AS MATERIALIZED (
        SELECT
            object_id, fact_number, rule, source_id, pinned, ranked.*,
            rule = 'tie' AS breaks_tie, fact_number = winner AS is_unchanged
        FROM unnest(rulings) AS ruling
        INNER JOIN tdb_truth.object_patterns(run) USING (object_id)
        INNER JOIN tdb_truth.run_patterns AS ranked USING (pattern_id)
        WHERE run_id = run.run_id
    ),

    recorded AS (
        INSERT INTO tdb_truth.run_objects (run_id, object_id, pattern_id, pinned, rule, source_id)
        SELECT run_id, object_id, -object_id, pinned, rule, source_id FROM ruled
        ON CONFLICT (run_id, object_id) DO UPDATE SET
            pattern_id = excluded.pattern_id, rule = excluded.rule, source_id = excluded.source_id
    ),

    recounted AS (
        UPDATE tdb_truth.runs
        SET ties = ties - (SELECT count(*) FROM ruled WHERE tied AND NOT breaks_tie)
        WHERE run_id = run.run_id
    )

    INSERT INTO tdb_truth.run_patterns (
        run_id, pattern_id, winner, runner_up, tied, known, margin, probability,
        standings, confidences
    )
    SELECT
        run_id, -object_id, fact_number, CASE WHEN is_unchanged THEN runner_up ELSE winner END,
        tied AND breaks_tie, known AND is_unchanged, CASE WHEN breaks_tie THEN margin END,
        CASE WHEN breaks_tie OR is_unchanged THEN probability END,
        CASE
            WHEN breaks_tie THEN standings
            ELSE standings[:fact_number - 1] || standings[winner] + 1 || standings[fact_number + 1:]
        END,
        confidences
    FROM ruled
    ON CONFLICT (run_id, pattern_id) DO UPDATE SET
        (winner, runner_up, tied, known, margin, probability, standings) = (
            excluded.winner, excluded.runner_up, excluded.tied, excluded.known, excluded.margin,
            excluded.probability, excluded.standings
        );
END
$$;
