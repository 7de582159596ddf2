-- The procedures that load from SQL. Each runs its query with its caller's rights, and only the
-- helpers in tdb_meta run as the owner. Any role can reach those, so each checks that its caller
-- may call the procedure for that kind of load.

CREATE OR REPLACE FUNCTION tdb_truth.permitted_caller(kind text) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    caller text := tdb_truth.caller();
BEGIN
    IF (kind IN ('claims', 'truth', 'pins', 'aliases', 'rules')) IS NOT TRUE
        OR NOT has_function_privilege(caller, ('tdb.load_' || kind)::regproc, 'EXECUTE')
    THEN
        RAISE insufficient_privilege USING
            MESSAGE = format('The role %s may not load %s.', caller, kind),
            HINT = format('The owner can grant it EXECUTE on the procedure tdb.load_%s.', kind);
    END IF;
    RETURN caller;
END
$$;

CREATE OR REPLACE PROCEDURE tdb_truth.announce(loaded tdb_truth.loads)
LANGUAGE plpgsql AS $$
BEGIN
    RAISE NOTICE 'Loaded %: %.', tdb_truth.dataset_name(loaded.dataset_id), (
        SELECT coalesce(string_agg(value || ' ' || key, ', '), 'no values')
        FROM json_each_text(to_json(loaded))
        WHERE key NOT IN ('dataset_id', 'load_id', 'total') AND value ~ '^[1-9]\d*$'
    );
END
$$;

CREATE OR REPLACE FUNCTION tdb_meta.lend_query_table(
    dataset text, kind text, OUT target text, OUT usual_time text
) LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    caller text := tdb_truth.permitted_caller(kind);
BEGIN
    target := tdb_truth.create_queried();
    usual_time := (SELECT lower(time_column) FROM tdb_truth.datasets WHERE name = dataset);
    EXECUTE format(
        'GRANT USAGE ON SCHEMA %1$I TO %3$I; GRANT INSERT ON %2$s TO %3$I',
        tdb_truth.query_schema(), target, caller
    );
END
$$;

-- Finish a load from SQL. Claims, truth and pins are in the lent table, and the others in
-- `options`.
CREATE OR REPLACE PROCEDURE tdb_meta.merge_query(dataset text, kind text, options jsonb)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    has_times boolean := kind = 'claims' AND options ->> 'time' IS NOT NULL;
    opened record;
BEGIN
    PERFORM tdb_truth.permitted_caller(kind);
    -- Each grant allows one kind of load, and no more than its procedure's arguments do.
    options := options - '{drop,unpinned}'::text[] - CASE kind
        WHEN 'claims' THEN '{}' ELSE '{time,compare,tolerance,missing,match}'
    END::text[];
    opened := tdb_truth.open_load(dataset, kind, '{<query>}', has_times);
    IF kind IN ('claims', 'truth', 'pins') THEN
        IF (
            SELECT pg_get_userbyid(nspowner) <> current_user FROM pg_namespace
            WHERE nspname = tdb_truth.query_schema()
        ) THEN
            RAISE invalid_schema_name USING MESSAGE = 'The table of the query is not the one lent.';
        END IF;
        CALL tdb_truth.stage_query(
            opened.load_id, opened.staging_table::regclass, has_times, FALSE
        );
    END IF;
    CALL tdb_truth.announce(tdb_truth.finish_load(opened.load_id, options));
END
$$;

-- Load a query whose columns have the usual names. Those in `needed` have to be there.
CREATE OR REPLACE PROCEDURE tdb_meta.load_query(
    dataset text, kind text, query text, needed text[], options jsonb
) LANGUAGE plpgsql AS $$
DECLARE
    statement text := rtrim(query, E'; \t\r\n');
    header text[];
    named jsonb;
    lent record;
    time_column text;
    given jsonb;
BEGIN
    IF dataset IS NULL OR query IS NULL THEN
        RAISE null_value_not_allowed USING MESSAGE = 'Give a dataset and a query.';
    END IF;
    header := tdb_meta.query_columns(statement);
    named := (
        SELECT coalesce(jsonb_object_agg(lower(name), name), '{}') FROM unnest(header) AS name
    );
    IF NOT named ?& needed OR EXISTS (
        SELECT FROM unnest(header) AS name GROUP BY lower(name) HAVING count(*) > 1
    ) THEN
        RAISE undefined_column USING
            MESSAGE = format('The query gives these columns: %s.', array_to_string(header, ', ')),
            HINT = format('It needs these, and no name twice: %s.', array_to_string(needed, ', '));
    END IF;

    IF kind IN ('aliases', 'rules') THEN
        EXECUTE format($query$
            SELECT jsonb_agg(jsonb_build_object('place', 'Row ' || line) || (
                SELECT jsonb_object_agg(lower(key), value) FROM jsonb_each_text(cells)
            ))
            FROM (SELECT to_jsonb(given.*) AS cells, row_number() OVER () AS line FROM (
                %s
            ) AS given) AS numbered
        $query$, statement) INTO given;
        IF given IS NULL THEN
            RAISE 'There are no % to load.', kind;
        END IF;
        options := options || jsonb_build_object('rows', given);
    ELSE
        lent := tdb_meta.lend_query_table(dataset, kind);
        IF kind = 'claims' THEN
            time_column := coalesce(named ->> lent.usual_time, named ->> 'time');
        END IF;
        IF kind = 'pins' THEN
            statement := tdb_meta.with_decision(
                statement, ARRAY[named ->> 'decided_by', named ->> 'decided_at', named ->> 'reason']
            );
        END IF;
        CALL tdb_meta.run_query(
            lent.target, statement,
            CASE kind WHEN 'claims' THEN named ->> 'source' WHEN 'pins' THEN 'tdb_decision' END,
            ARRAY[named ->> 'object'], named ->> 'attribute', ARRAY[named ->> 'value'],
            FALSE, FALSE, time_column,
            array_remove(ARRAY[named ->> 'currency', named ->> 'unit'], NULL)
        );
        options := options || jsonb_build_object(
            'time', time_column,
            'without_attribute', CASE WHEN NOT named ? 'attribute' THEN '<query>' END
        );
    END IF;
    CALL tdb_meta.merge_query(dataset, kind, options);
END
$$;

CREATE OR REPLACE PROCEDURE tdb.load_claims(
    dataset text,
    query text,
    replace boolean DEFAULT FALSE,
    force boolean DEFAULT FALSE,
    compare text[] DEFAULT NULL,
    tolerance text[] DEFAULT NULL,
    missing text[] DEFAULT NULL,
    date_order text[] DEFAULT NULL,
    decimal_mark text[] DEFAULT NULL
) LANGUAGE plpgsql AS $$
BEGIN
    CALL tdb_meta.load_query(dataset, 'claims', query, '{source,object,value}', jsonb_build_object(
        'replace', replace, 'force', force, 'compare', compare, 'tolerance', tolerance,
        'missing', missing, 'date_order', date_order, 'decimal', decimal_mark
    ));
END
$$;

CREATE OR REPLACE PROCEDURE tdb.load_truth(dataset text, query text, replace boolean DEFAULT FALSE)
LANGUAGE plpgsql AS $$
BEGIN
    CALL tdb_meta.load_query(
        dataset, 'truth', query, '{object,value}', jsonb_build_object('replace', replace)
    );
END
$$;

CREATE OR REPLACE PROCEDURE tdb.load_pins(dataset text, query text, replace boolean DEFAULT FALSE)
LANGUAGE plpgsql AS $$
BEGIN
    CALL tdb_meta.load_query(
        dataset, 'pins', query, '{object,value}', jsonb_build_object('replace', replace)
    );
END
$$;

CREATE OR REPLACE PROCEDURE tdb.load_aliases(
    dataset text, query text, replace boolean DEFAULT FALSE
) LANGUAGE plpgsql AS $$
BEGIN
    CALL tdb_meta.load_query(
        dataset, 'aliases', query, '{}', jsonb_build_object('replace', replace)
    );
END
$$;

CREATE OR REPLACE PROCEDURE tdb.load_rules(dataset text, query text, replace boolean DEFAULT FALSE)
LANGUAGE plpgsql AS $$
BEGIN
    CALL tdb_meta.load_query(
        dataset, 'rules', query, '{rule,value}', jsonb_build_object('replace', replace)
    );
END
$$;

CREATE OR REPLACE PROCEDURE tdb.set_rule(
    dataset text, rule text, value text, attribute text DEFAULT NULL, source text DEFAULT NULL
) LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    IF dataset IS NULL OR rule IS NULL OR value IS NULL THEN
        RAISE null_value_not_allowed USING MESSAGE = 'Give a dataset, a rule and a value.';
    END IF;
    PERFORM tdb_truth.load_at_once(dataset, 'rules', '{}', jsonb_build_object(
        'rows', jsonb_build_array(jsonb_build_object(
            'rule', rule, 'value', value, 'attribute', attribute, 'source', source
        ))
    ));
END
$$;

REVOKE ALL ON PROCEDURE tdb.load_claims FROM public;
REVOKE ALL ON PROCEDURE tdb.load_truth FROM public;
REVOKE ALL ON PROCEDURE tdb.load_pins FROM public;
REVOKE ALL ON PROCEDURE tdb.load_aliases FROM public;
REVOKE ALL ON PROCEDURE tdb.load_rules FROM public;
REVOKE ALL ON PROCEDURE tdb.set_rule FROM public;

COMMENT ON PROCEDURE tdb.load_claims IS
'Load a query''s rows as `tdb load claims --query` does. It gives source, object and value, and '
'perhaps attribute, time, unit and currency. It runs with the caller''s rights, in the caller''s '
'transaction. The arrays hold what the command''s options do, as in compare => ''{tags=set}''.';
COMMENT ON PROCEDURE tdb.load_truth IS
'Load the right answers as load_claims loads claims. The query gives object and value, and perhaps '
'attribute.';
COMMENT ON PROCEDURE tdb.load_pins IS
'Load pins as load_claims loads claims. The query gives object and value, and perhaps attribute, '
'decided_by, decided_at and reason.';
COMMENT ON PROCEDURE tdb.load_aliases IS
'Load aliases as load_claims loads claims. The query gives kind, alias and name, and perhaps '
'attribute. Or it gives the columns of tdb.matches, or of Splink''s clusters.';
COMMENT ON PROCEDURE tdb.load_rules IS
'Set rules as `tdb load rules` does. The query gives rule and value, and perhaps attribute and '
'source, as tdb.rules has them.';
COMMENT ON PROCEDURE tdb.set_rule IS
'Set a rule as `tdb set` does, and apply it to all that was loaded. The value auto hands it back '
'to tdb.';
