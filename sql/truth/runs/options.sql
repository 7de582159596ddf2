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
    ELSIF (options ->> 'half_life')::interval < '0' THEN
        RAISE invalid_parameter_value USING MESSAGE =
            '--half-life is negative. Give a length of time, as in 7d.';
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

-- The options of the dataset's last run, with those now given in their place.
CREATE OR REPLACE FUNCTION tdb_truth.options_in_force(id integer, given jsonb, defaults boolean)
RETURNS jsonb
LANGUAGE plpgsql AS $$
DECLARE
    remembered jsonb := '{"method": "auto"}'::jsonb;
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

    -- An empty value turns an option off.
    RETURN (
        SELECT jsonb_object_agg(key, value)
        FROM jsonb_each(remembered || given)
        WHERE CASE key
            WHEN 'half_life' THEN (value #>> '{}')::interval <> '0'
            WHEN 'scores' THEN TRUE
            ELSE value NOT IN ('false', '[]', '{}')
        END
    );
END
$$;

-- What --trust names. An entry is a source, or else ATTRIBUTE=SOURCE, and names may hold a `=`.
-- The case of an attribute does not matter.
CREATE OR REPLACE FUNCTION tdb_truth.trust_entries(id integer, options jsonb)
RETURNS TABLE (entry text, attribute_id integer, source_id integer)
LANGUAGE plpgsql AS $$
BEGIN
    RETURN QUERY
    SELECT given, attributes.attribute_id, sources.source_id
    FROM jsonb_array_elements_text(options -> 'trust') AS given, normalize(given) AS written
    INNER JOIN tdb_truth.sources ON right(written, length(sources.name)) = sources.name
    INNER JOIN tdb_truth.attributes
        ON written = sources.name
        OR lower(left(written, -length(sources.name))) = lower(attributes.name || '=')
    WHERE sources.dataset_id = id AND attributes.dataset_id = id AND NOT is_dropped;
END
$$;

-- A source that an earlier run named may since have been dropped. That is no reason to fail.
CREATE OR REPLACE PROCEDURE tdb_truth.check_named_sources(id integer, options jsonb, given jsonb)
LANGUAGE plpgsql AS $$
DECLARE
    stray record;
    problem text;
BEGIN
    IF jsonb_typeof(given -> 'priors') <> 'object' THEN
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
        SELECT 'priors' AS option, name FROM jsonb_object_keys(options -> 'priors') AS name
        WHERE normalize(name) NOT IN (
            SELECT sources.name FROM tdb_truth.sources WHERE dataset_id = id AND NOT is_dropped
        )
        UNION ALL
        SELECT 'trust', name FROM jsonb_array_elements_text(options -> 'trust') AS name
        WHERE name IS NULL OR name NOT IN (SELECT entry FROM tdb_truth.trust_entries(id, options))
    LOOP
        problem := format(
            '--%s names ''%s'', which is not a source of ''%s''%s.',
            stray.option, stray.name, (SELECT name FROM tdb_truth.datasets WHERE dataset_id = id),
            CASE stray.option WHEN 'trust' THEN ', nor ATTRIBUTE=SOURCE' END
        );
        IF given ? stray.option THEN
            RAISE invalid_parameter_value USING MESSAGE = problem,
                HINT = 'Spell it as the claims do, or remove it.';
        END IF;
        RAISE NOTICE 'The remembered % It is ignored.', problem;
    END LOOP;
END
$$;
