-- Settle the options of a run. They are a JSON object with the names of tdb.iterate's arguments.

CREATE OR REPLACE PROCEDURE tdb_truth.check_options(options jsonb)
LANGUAGE plpgsql AS $$
DECLARE
    asked text := options ->> 'method';
    scores numeric[] := array(SELECT jsonb_array_elements_text(options -> 'scores')::numeric);
BEGIN
    IF asked NOT IN (SELECT name FROM tdb_truth.method_names) THEN
        RAISE invalid_parameter_value USING MESSAGE = format(
            'There is no method ''%s''. %sChoose from %s.',
            asked,
            (
                SELECT format('Did you mean %s? ', name) FROM tdb_truth.method_names
                WHERE starts_with(translate(name, '-', ''), translate(lower(asked), '-_ ', ''))
                ORDER BY position LIMIT 1
            ),
            (SELECT string_agg(name, ', ' ORDER BY position) FROM tdb_truth.method_names)
        );
    ELSIF NOT (options ->> 'epsilon')::float8 BETWEEN 0 AND 1e300 THEN
        RAISE invalid_parameter_value USING MESSAGE = format(
            '--epsilon is %s. Give a distance of 0 or more.', options ->> 'epsilon'
        );
    ELSIF (options ->> 'max_iterations')::integer < 1 THEN
        RAISE invalid_parameter_value USING MESSAGE = format(
            '--max-iterations is %s. Give 1 or more.', options ->> 'max_iterations'
        );
    ELSIF NOT options ? 'scores' THEN
        RETURN;
    ELSIF asked NOT IN (SELECT name FROM tdb_truth.method_names WHERE takes_scores) THEN
        RAISE invalid_parameter_value USING MESSAGE = format(
            '%s has no scoring rule. Give --scores to a plurality or borda method.', asked
        );
    ELSIF (scores[1] > 0 AND scores[1] < 'infinity') IS NOT TRUE OR EXISTS (
        SELECT FROM unnest(scores, scores[2:] || 0::numeric) AS pair (score, following)
        WHERE (score >= following) IS NOT TRUE
    ) THEN
        RAISE invalid_parameter_value USING MESSAGE =
            '--scores must start above 0, never rise and never be negative, as in 5,3,1.';
    END IF;
END
$$;

-- The options of the dataset's last run, with those now given in their place. An empty value turns
-- one off. Two of them are rules, and a run only records what those say.
CREATE OR REPLACE FUNCTION tdb_truth.options_in_force(id integer, given jsonb, defaults boolean)
RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
DECLARE
    remembered jsonb := '{"method": "auto"}'::jsonb;
    ruled jsonb := jsonb_build_object('trust', tdb_truth.trust_as_option(id), 'half_life', (
        SELECT nullif(value::interval, '0') FROM tdb_truth.rules
        WHERE dataset_id = id AND rule = 'half_life'
    ));
BEGIN
    SELECT remembered || coalesce(min(options::text)::jsonb, '{}') INTO remembered
    FROM tdb_truth.current_runs INNER JOIN tdb_truth.runs USING (dataset_id, run_id)
    WHERE dataset_id = id AND defaults IS NOT TRUE;

    -- Only S&F has scores.
    IF given ? 'scores' AND remembered ->> 'method' = 'auto' THEN
        given := '{"method": "plurality"}' || given;
    END IF;
    -- These three mean something else to another method.
    IF given ->> 'method' <> remembered ->> 'method' THEN
        remembered := remembered - ARRAY['epsilon', 'max_iterations', 'scores'];
    END IF;

    RETURN (
        SELECT jsonb_object_agg(key, value)
        FROM jsonb_each(remembered || given || ruled)
        WHERE key = 'scores' OR value NOT IN ('null', 'false', '[]', '{}')
    );
END
$$;

-- --trust and --half-life write rules. --defaults removes those that they wrote, and no others.
CREATE OR REPLACE PROCEDURE tdb_truth.write_options_as_rules(
    id integer, given jsonb, defaults boolean
) LANGUAGE plpgsql AS $$
DECLARE
    half_life interval := (given ->> 'half_life')::interval;
BEGIN
    DELETE FROM tdb_truth.rules
    WHERE dataset_id = id AND defaults AND reason IN ('Set by --trust.', 'Set by --half-life.');

    IF given ? 'trust' THEN
        CALL tdb_truth.write_trust(id, given -> 'trust');
    END IF;
    IF half_life < '0' THEN
        RAISE invalid_parameter_value USING MESSAGE =
            '--half-life is negative. Give a length of time, as in 7d.';
    ELSIF half_life IS NOT NULL THEN
        CALL tdb_truth.write_rule(
            id, 'half_life', coalesce(nullif(half_life, '0')::text, 'auto'), '', '', '--half-life'
        );
    END IF;
END
$$;

-- A source that an earlier run named may since have been dropped. That is no reason to fail.
CREATE OR REPLACE PROCEDURE tdb_truth.check_priors(id integer, options jsonb, given jsonb)
LANGUAGE plpgsql AS $$
DECLARE
    stray record;
BEGIN
    IF NOT (options || given) ? 'priors' THEN
        RETURN;
    ELSIF jsonb_typeof(given -> 'priors') <> 'object' THEN
        RAISE invalid_parameter_value USING MESSAGE =
            'The priors must be a JSON object that gives a reliability for each source.';
    END IF;
    FOR stray IN
        SELECT value FROM jsonb_each(given -> 'priors') WHERE value NOT BETWEEN '0' AND '1'
    LOOP
        RAISE invalid_parameter_value USING MESSAGE = format(
            'The priors: %s is not a reliability. Write 0 to 1.', stray.value
        );
    END LOOP;

    FOR stray IN
        SELECT name FROM jsonb_object_keys(options -> 'priors') AS name
        WHERE normalize(name) NOT IN (SELECT * FROM tdb_truth.source_names(id))
    LOOP
        IF given ? 'priors' THEN
            RAISE invalid_parameter_value USING
                MESSAGE = format('--priors names %s.', tdb_truth.not_a_source(id, stray.name)),
                HINT = 'Spell it as the claims do, or remove it.';
        END IF;
        RAISE NOTICE 'The remembered --priors names %. It is ignored.',
            tdb_truth.not_a_source(id, stray.name);
    END LOOP;
END
$$;
