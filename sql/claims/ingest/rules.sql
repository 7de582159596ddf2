-- A load of rules: a table of them, or the one that `tdb set` gives.

-- The attributes and sources that these set rules name, and that the dataset does not have.
CREATE OR REPLACE FUNCTION tdb_truth.unknown_names(load tdb_truth.load_state)
RETURNS TABLE (kind text, name text)
LANGUAGE sql STABLE AS $$
    WITH given AS (SELECT * FROM tdb_truth.changed_rules(load) WHERE NOT is_inferred)
    SELECT 'attribute', attribute FROM given
    WHERE attribute <> '' AND tdb_truth.find_attribute(load.dataset_id, attribute) IS NULL
    UNION
    SELECT 'source', name
    FROM given, unnest(source || CASE
        WHEN rule IN ('trust', 'prefer') THEN tdb_truth.listed(value)
    END) AS name
    WHERE name <> ''
        AND name NOT IN (SELECT name FROM tdb_truth.speakers WHERE dataset_id = load.dataset_id)
$$;

-- Store the rules, each an object with place, rule, value, attribute and source, and apply them. A
-- table may name what a later load brings, but a single rule that does is more likely misspelt.
CREATE OR REPLACE PROCEDURE tdb_truth.merge_rules(load tdb_truth.load_state, options jsonb)
LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
    given record;
    hint text;
    counts jsonb;
BEGIN
    IF options @> '{"replace": true}' THEN
        DELETE FROM tdb_truth.rules WHERE dataset_id = id AND NOT is_inferred;
    END IF;
    BEGIN
        -- An empty `missing` starts its list afresh, so it comes first.
        FOR given IN
            SELECT * FROM jsonb_to_recordset(options -> 'rows')
                AS item (place text, rule text, value text, attribute text, source text)
            ORDER BY coalesce(value, '') <> ''
        LOOP
            CALL tdb_truth.write_rule(
                id, given.rule, given.value, given.attribute, given.source,
                CASE WHEN load.has_files THEN 'tdb load rules' ELSE 'tdb set' END
            );
        END LOOP;
    EXCEPTION WHEN invalid_parameter_value THEN
        GET STACKED DIAGNOSTICS hint = PG_EXCEPTION_HINT;
        RAISE invalid_parameter_value USING
            MESSAGE = concat_ws(': ', given.place, concat_ws(' ', sqlerrm, nullif(hint, '')));
    END;

    FOR given IN
        SELECT kind, tdb_truth.abridged(array_agg(format('''%s''', name) ORDER BY name)) AS names
        FROM tdb_truth.unknown_names(load) GROUP BY kind
    LOOP
        IF NOT load.has_files THEN
            RAISE invalid_parameter_value USING
                MESSAGE = format('%s has no %s called %s.', load.dataset, given.kind, given.names);
        ELSIF load.last_spelling > 0 THEN
            PERFORM tdb_truth.note(format('No claim has the %s %s yet.', given.kind, given.names));
        END IF;
    END LOOP;

    IF load.has_files THEN
        SELECT jsonb_build_object(
            'added', count(*) FILTER (WHERE NOT is_inferred AND was_inferred IS NOT FALSE),
            'changed', count(*) FILTER (WHERE NOT is_inferred AND NOT was_inferred),
            'unchanged', jsonb_array_length(options -> 'rows')
                - count(*) FILTER (WHERE NOT is_inferred),
            'withdrawn', count(*) FILTER (WHERE is_inferred IS NULL AND NOT was_inferred)
        ) INTO counts FROM tdb_truth.changed_rules(load);
        CALL tdb_truth.tally(load.load_id, counts);
    END IF;
    CALL tdb_truth.derive(load, '{}');
END
$$;
