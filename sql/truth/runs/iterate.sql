-- A run, from its options to its publication.

-- Check the options, and record a run under this id or a new one. Options that are NULL in `given`
-- were not given.
CREATE OR REPLACE FUNCTION tdb_truth.begin_run(
    dataset_name text, given jsonb, defaults boolean, id integer
) RETURNS tdb_truth.runs
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan SET intervalstyle = postgres AS $$
DECLARE
    started timestamptz := clock_timestamp();
    target integer;
    in_force jsonb;
    run tdb_truth.runs;
BEGIN
    given := jsonb_strip_nulls(given);
    PERFORM tdb_meta.lock('dataset', dataset_name) WHERE dataset_name IS NOT NULL;
    target := tdb_truth.find_dataset(dataset_name);
    CALL tdb_truth.write_options_as_rules(target, given, defaults);
    in_force := tdb_truth.options_in_force(target, given, defaults);
    CALL tdb_truth.check_options(in_force);
    CALL tdb_truth.check_priors(target, in_force, given);
    CALL tdb_truth.check_trust(target);
    IF NOT EXISTS (SELECT FROM tdb_truth.claims WHERE dataset_id = target) THEN
        RAISE no_data_found USING MESSAGE = format(
            'Dataset ''%s'' has no claims. Load some with `tdb load claims`.', dataset_name
        );
    END IF;

    -- `conclude_run` fills in the last five.
    INSERT INTO tdb_truth.runs (
        run_id, dataset_id, revision, method, options, started_at,
        chosen_method, settings, distances, converged, finished_at
    ) OVERRIDING SYSTEM VALUE
    SELECT
        coalesce(id, nextval(pg_get_serial_sequence('tdb_truth.runs', 'run_id'))),
        target, revision, in_force ->> 'method', in_force, started, '', '{}', '{}', FALSE, started
    FROM tdb_truth.datasets
    WHERE dataset_id = target
    RETURNING * INTO run;
    RETURN run;
END
$$;

-- Solve a dataset and store the results, with the settings that `solve` explains. A routine that
-- reads the dataset's partitions asks for a custom plan, which skips those of other datasets.
CREATE OR REPLACE PROCEDURE tdb_truth.compute_run(run tdb_truth.runs)
LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_nestloop = off SET enable_mergejoin = off
SET enable_sort = off SET jit = off SET work_mem = '128MB' AS $$
DECLARE
    outcomes tdb_truth.outcome[];
    read record;
    s tdb_truth.solution;
BEGIN
    CALL tdb_truth.weigh_claims(run);
    CALL tdb_truth.add_pinned_facts(run);
    FOR read IN SELECT * FROM tdb_truth.read_graphs(run, tdb_truth.parts_of(run)) LOOP
        CASE (read.part).method
            WHEN 'auto' THEN s := tdb_truth.choose(run, read.part, read.g);
            WHEN 'set' THEN CALL tdb_truth.decide_sets(run, read.g, s);
            ELSE s := tdb_truth.solve(read.g, tdb_truth.find_method((read.part).method, run.options));
        END CASE;
        outcomes := outcomes || tdb_truth.store_solution(run, read.part, read.g, s);
    END LOOP;
    CALL tdb_truth.conclude_run(run, outcomes);
    CALL tdb_truth.apply_survivorship(run);
END
$$;

-- The options in force besides the method, so that none is remembered unseen. It may be NULL.
CREATE OR REPLACE FUNCTION tdb_truth.describe_options(id integer) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT 'With ' || string_agg(concat_ws(' ', '--' || translate(key, '_', '-'), CASE
            WHEN jsonb_typeof(value) = 'array'
                THEN tdb_truth.abridged(array(SELECT jsonb_array_elements_text(value)))
            WHEN jsonb_typeof(value) IN ('string', 'number') THEN value #>> '{}'
        END), ' ' ORDER BY key) || ', which later runs repeat until --defaults.'
        FROM tdb_truth.runs, jsonb_each(options - 'method')
        WHERE run_id = id AND NOT EXISTS (
            SELECT FROM tdb_truth.rules
            WHERE (rules.dataset_id, rule) = (runs.dataset_id, key) AND rules.reason !~ '^Set by --'
        )
    );
END
$$;

-- What a run chose and found, for a person to read.
CREATE OR REPLACE FUNCTION tdb_truth.describe_run(id integer) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    run record;
BEGIN
    SELECT * INTO run FROM tdb.runs WHERE run_id = id;
    RETURN concat(
        run.method || ' chose '
        || CASE WHEN run.chosen_method LIKE '%+%' THEN '' ELSE run.chosen_method || ': ' END
        || run.reason || E'\n',
        format(
            'Run %s of %s: %s %s %s iteration%s. ', id, run.dataset, run.chosen_method,
            CASE
                WHEN run.converged THEN 'converged in' ELSE 'had not converged at its limit of'
            END,
            run.iterations, CASE WHEN run.iterations > 1 THEN 's' END
        ),
        format(
            'Sources: %s. Answers: %s, of which %s contested and %s tied.',
            tdb_truth.with_commas(
                (SELECT count(DISTINCT source_id) FROM tdb_truth.run_sources WHERE run_id = id)
            ),
            tdb_truth.with_commas(run.objects),
            tdb_truth.with_commas(run.contested),
            tdb_truth.with_commas(run.ties)
        ),
        E'\n' || tdb_truth.describe_options(id)
    );
END
$$;

-- Let the views show a run that is not published, for the rest of a transaction that the caller
-- then rolls back. Its id is the negative of the dataset's, so that it uses up no run's number.
CREATE OR REPLACE PROCEDURE tdb_truth.try_run(dataset text, given jsonb, defaults boolean)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    run tdb_truth.runs := tdb_truth.begin_run(
        dataset, given, defaults, -tdb_truth.find_dataset(dataset)
    );
BEGIN
    CALL tdb_truth.compute_run(run);
    CALL tdb_truth.point_at_run(run);
    -- No statistics know of this run, so the planner would take it for a few rows and loop.
    SET LOCAL enable_nestloop = off;
END
$$;

CREATE OR REPLACE PROCEDURE tdb.iterate(
    dataset text,
    method text DEFAULT NULL,
    epsilon float8 DEFAULT NULL,
    max_iterations integer DEFAULT NULL,
    scores numeric[] DEFAULT NULL,
    per_attribute boolean DEFAULT NULL,
    priors jsonb DEFAULT NULL,
    trust text[] DEFAULT NULL,
    half_life interval DEFAULT NULL,
    defaults boolean DEFAULT FALSE
)
LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET intervalstyle = postgres AS $$
DECLARE
    given jsonb := jsonb_build_object(
        'method', method, 'epsilon', epsilon, 'max_iterations', max_iterations, 'scores', scores,
        'per_attribute', per_attribute, 'priors', priors, 'trust', trust, 'half_life', half_life
    );
    run tdb_truth.runs := tdb_truth.begin_run(dataset, given, defaults, id => NULL);
    alert text;
BEGIN
    CALL tdb_truth.compute_run(run);
    CALL tdb_truth.publish_run(run);
    -- Any plan is quick on the results of a few claims.
    IF (SELECT sum(claims) > 2000 FROM tdb_truth.run_sources WHERE run_id = run.run_id) THEN
        CALL tdb_truth.analyze_results();
    END IF;
    RAISE INFO '%', tdb_truth.describe_run(run.run_id);
    FOR alert IN SELECT * FROM tdb_truth.record_alerts(run.run_id) LOOP
        RAISE NOTICE '%', alert;
    END LOOP;
END
$$;

REVOKE ALL ON PROCEDURE tdb.iterate FROM public;

COMMENT ON PROCEDURE tdb.iterate IS
'Find a dataset''s answers and its sources'' reliabilities, and publish them. The arguments are '
'the options of `tdb iterate`. One that is NULL keeps the last run''s setting, unless `defaults` '
'is true.';
