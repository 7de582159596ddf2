-- Make a stored run the current one, and keep the answers that it replaces.

CREATE OR REPLACE PROCEDURE tdb_truth.forget_results(id integer)
LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM tdb_truth.run_attributes WHERE run_id = id;
    DELETE FROM tdb_truth.run_patterns WHERE run_id = id;
    DELETE FROM tdb_truth.run_objects WHERE run_id = id;
    DELETE FROM tdb_truth.run_added_facts WHERE run_id = id;
    DELETE FROM tdb_truth.run_weights WHERE run_id = id;
    DELETE FROM tdb_truth.run_members WHERE run_id = id;
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.delete_results() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    CALL tdb_truth.forget_results(OLD.run_id);
    DELETE FROM tdb_truth.former_answers
    WHERE dataset_id = OLD.dataset_id
        AND NOT EXISTS (SELECT FROM tdb_truth.datasets WHERE dataset_id = OLD.dataset_id);
    RETURN NULL;
END
$$;

CREATE OR REPLACE TRIGGER delete_results AFTER DELETE ON tdb_truth.runs
FOR EACH ROW EXECUTE FUNCTION tdb_truth.delete_results();

-- A run's number picks out a whole dataset's results, however few rows the last ANALYZE saw. A
-- planner that took it for a narrow key would read them all again for each object.
ALTER TABLE tdb_truth.run_patterns ALTER run_id SET (n_distinct = 1);
ALTER TABLE tdb_truth.run_objects ALTER run_id SET (n_distinct = 1);
ALTER TABLE tdb_truth.run_added_facts ALTER run_id SET (n_distinct = 1);
ALTER TABLE tdb_truth.run_weights ALTER run_id SET (n_distinct = 1);
ALTER TABLE tdb_truth.run_members ALTER run_id SET (n_distinct = 1);

-- Dashboards read a new run at once, before autovacuum has seen it. A small sample will do.
CREATE OR REPLACE PROCEDURE tdb_truth.analyze_results()
LANGUAGE plpgsql SET default_statistics_target = 10 SET client_min_messages = error AS $$
BEGIN
    ANALYZE (SKIP_LOCKED)
        tdb_truth.runs (run_id, dataset_id, revision),
        tdb_truth.current_runs,
        tdb_truth.former_answers (dataset_id, object_id, run_id),
        tdb_truth.run_attributes (run_id, attribute_id, graph),
        tdb_truth.run_sources (run_id, source_id, graph),
        tdb_truth.run_patterns (run_id, pattern_id, winner, runner_up),
        tdb_truth.run_objects (run_id, object_id, pattern_id),
        tdb_truth.run_added_facts (run_id, object_id, fact_number),
        tdb_truth.run_weights (run_id, object_id, source_id),
        tdb_truth.run_members (run_id, object_id);
END
$$;

-- The answers that a run gave for some objects.
CREATE OR REPLACE FUNCTION tdb_truth.answers_of(run tdb_truth.runs, object_ids integer[])
RETURNS TABLE (
    object_id integer, key text, value text, value_number numeric, value_time timestamptz
)
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    -- Otherwise the planner, which has not seen the new run, may join on the fact's number alone.
    WITH placed AS MATERIALIZED (
        SELECT
            fact.object_id, fact_number AS winner, key, value, value_number, value_time,
            coalesce(own.pattern_id, fact.pattern_id) AS pattern_id
        FROM tdb_truth.facts_in(run) AS fact
        LEFT JOIN tdb_truth.run_objects AS own
            ON own.run_id = run.run_id AND own.object_id = fact.object_id
        WHERE fact.object_id = any(object_ids)
    )

    SELECT object_id, key, value, value_number, value_time
    FROM placed INNER JOIN tdb_truth.run_patterns USING (pattern_id, winner)
    WHERE run_id = run.run_id;
END
$$;

-- An answer can have changed only if the object's facts did, or if the two runs put different facts
-- first. A fact that a run added may differ under the same number.
CREATE OR REPLACE FUNCTION tdb_truth.suspect_objects(old tdb_truth.runs, new tdb_truth.runs)
RETURNS integer[]
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN array(
        WITH overturned AS (
            SELECT pattern_id FROM tdb_truth.run_patterns
            WHERE run_id IN (old.run_id, new.run_id)
            GROUP BY pattern_id
            HAVING min(winner) <> max(winner)
        ),

        own AS (
            SELECT object_id, pattern_id FROM tdb_truth.run_objects
            WHERE run_id IN (old.run_id, new.run_id)
        )

        SELECT object_id FROM tdb_truth.facts
        WHERE dataset_id = new.dataset_id AND fact_number = 1 AND (
            since_revision > old.revision
            OR until_revision > old.revision
            OR pattern_id IN (SELECT pattern_id FROM overturned)
        ) AND (old.revision < new.revision OR EXISTS (SELECT FROM overturned))
        UNION
        SELECT object_id FROM own
        GROUP BY object_id
        HAVING count(*) = 1 OR min(pattern_id) <> max(pattern_id)
        UNION
        SELECT object_id FROM own INNER JOIN overturned USING (pattern_id)
        UNION
        SELECT object_id FROM tdb_truth.run_added_facts WHERE run_id IN (old.run_id, new.run_id)
    );
END
$$;

CREATE OR REPLACE PROCEDURE tdb_truth.keep_former_answers(old tdb_truth.runs, new tdb_truth.runs)
LANGUAGE plpgsql
SET plan_cache_mode = force_custom_plan SET enable_nestloop = off SET enable_mergejoin = off
SET jit = off SET work_mem = '128MB' AS $$
DECLARE
    suspects integer[] := tdb_truth.suspect_objects(old, new);
BEGIN
    WITH changed AS (
        SELECT object_id, earlier, later
        FROM tdb_truth.answers_of(old, suspects) AS earlier
        FULL JOIN tdb_truth.answers_of(new, suspects) AS later USING (object_id)
        WHERE suspects <> '{}' AND earlier.value IS DISTINCT FROM later.value
    ),

    kept AS (
        INSERT INTO tdb_truth.former_answers (
            dataset_id, object_id, run_id, key, value, value_number, value_time
        )
        SELECT
            new.dataset_id, object_id, new.run_id,
            (earlier).key, (earlier).value, (earlier).value_number, (earlier).value_time
        FROM changed
    )

    UPDATE tdb_truth.runs
    SET overturned = (SELECT count(*) FROM changed WHERE (earlier).key <> (later).key)
    WHERE run_id = new.run_id;
END
$$;

CREATE OR REPLACE PROCEDURE tdb_truth.point_at_run(run tdb_truth.runs)
LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO tdb_truth.current_runs (dataset_id, run_id, first_run_id)
    VALUES (run.dataset_id, run.run_id, run.run_id)
    ON CONFLICT (dataset_id) DO UPDATE SET run_id = run.run_id;
END
$$;

CREATE OR REPLACE PROCEDURE tdb_truth.publish_run(new tdb_truth.runs)
LANGUAGE plpgsql AS $$
DECLARE
    old tdb_truth.runs := (
        SELECT runs FROM tdb_truth.current_runs INNER JOIN tdb_truth.runs USING (run_id)
        WHERE current_runs.dataset_id = new.dataset_id
    );
BEGIN
    IF old.run_id IS NOT NULL THEN
        CALL tdb_truth.keep_former_answers(old, new);

        -- A run with nothing new leaves tdb.changes as it was.
        UPDATE tdb_truth.current_runs SET previous_run_id = old.run_id
        WHERE dataset_id = new.dataset_id AND (
            previous_run_id IS NULL
            OR (old.revision, old.options) <> (new.revision, new.options)
            OR EXISTS (
                SELECT FROM tdb_truth.former_answers
                WHERE dataset_id = new.dataset_id AND run_id = new.run_id
            )
        );
        CALL tdb_truth.forget_results(old.run_id);
    END IF;

    CALL tdb_truth.point_at_run(new);
    IF old.revision IS DISTINCT FROM new.revision THEN
        CALL tdb_truth.forget_facts_before(new.dataset_id, new.revision);
    END IF;
    UPDATE tdb_truth.runs SET finished_at = clock_timestamp() WHERE run_id = new.run_id;
END
$$;
