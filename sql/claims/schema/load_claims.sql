-- CALL tdb.load_claims. It runs as its caller, and only its two helpers run as the owner. Any role
-- can reach those, so each checks that its caller may call the procedure.

CREATE OR REPLACE FUNCTION tdb_truth.permitted_caller() RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    caller text := coalesce(nullif(current_setting('role'), 'none'), session_user);
BEGIN
    IF NOT has_function_privilege(caller, 'tdb.load_claims'::regproc, 'EXECUTE') THEN
        RAISE insufficient_privilege USING
            MESSAGE = format('The role %s may not load claims.', caller),
            HINT = 'The owner can grant it EXECUTE on the procedure tdb.load_claims.';
    END IF;
    RETURN caller;
END
$$;

CREATE OR REPLACE FUNCTION tdb_meta.lend_query_table(
    dataset text, OUT target text, OUT usual_time text
) LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    caller text := tdb_truth.permitted_caller();
BEGIN
    target := tdb_truth.create_queried();
    usual_time := lower(time_column) FROM tdb_truth.datasets WHERE name = dataset;
    EXECUTE format(
        'GRANT USAGE ON SCHEMA %1$I TO %3$I; GRANT INSERT ON %2$s TO %3$I',
        tdb_truth.workspace_name(), target, caller
    );
END
$$;

CREATE OR REPLACE PROCEDURE tdb_meta.merge_query(
    dataset text, has_attribute boolean, time_column text, replace boolean, force boolean,
    compare text[], tolerance text[], missing text[], date_order text[], decimal_mark text[]
) LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    loaded tdb_truth.loads;
BEGIN
    PERFORM tdb_truth.permitted_caller();
    -- Without the lent table, its bare name would find one of the caller's temporary tables.
    PERFORM (tdb_truth.workspace_name() || '.queried')::regclass;
    PERFORM tdb_truth.open_load(dataset, 'claims', '{<query>}', time_column IS NOT NULL);
    CALL tdb_truth.stage_query(is_composite => FALSE);
    loaded := tdb_truth.merge_claims(
        replace, force, compare, tolerance, missing, date_order, decimal_mark,
        without_attribute => CASE WHEN NOT has_attribute THEN '<query>' END,
        named_time => time_column
    );
    RAISE NOTICE 'Loaded %: %.', dataset, (
        SELECT coalesce(string_agg(value || ' ' || key, ', '), 'no values')
        FROM json_each_text(to_json(loaded))
        WHERE key NOT IN ('dataset_id', 'load_id', 'total') AND value ~ '^[1-9]\d*$'
    );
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
DECLARE
    statement text := rtrim(query, E'; \t\r\n');
    header text[];
    named jsonb;
    lent record;
    time_column text;
BEGIN
    IF dataset IS NULL OR query IS NULL THEN
        RAISE null_value_not_allowed USING MESSAGE = 'Give a dataset and a query.';
    END IF;
    header := tdb_meta.query_columns(statement);
    named := (
        SELECT coalesce(jsonb_object_agg(lower(name), name), '{}') FROM unnest(header) AS name
    );
    IF NOT named ?& '{source,object,value}' OR EXISTS (
        SELECT FROM unnest(header) AS name GROUP BY lower(name) HAVING count(*) > 1
    ) THEN
        RAISE undefined_column USING
            MESSAGE = format('The query gives these columns: %s.', array_to_string(header, ', ')),
            HINT = 'It needs source, object and value, and may have attribute and time, once each.';
    END IF;
    lent := tdb_meta.lend_query_table(dataset);
    time_column := coalesce(named ->> lent.usual_time, named ->> 'time');
    CALL tdb_meta.run_query(
        lent.target, statement, named ->> 'source', ARRAY[named ->> 'object'],
        named ->> 'attribute', ARRAY[named ->> 'value'], FALSE, FALSE, time_column
    );
    CALL tdb_meta.merge_query(
        dataset, named ? 'attribute', time_column, replace IS TRUE, force IS TRUE,
        compare, tolerance, missing, date_order, decimal_mark
    );
END
$$;

REVOKE ALL ON PROCEDURE tdb.load_claims FROM public;

COMMENT ON PROCEDURE tdb.load_claims IS
'Load a query''s rows as `tdb load claims --query` does. It gives source, object and value, and '
'perhaps attribute and time. It runs with the caller''s rights, in the caller''s transaction. The '
'arrays hold what the command''s options do, as in compare => ''{tags=set}''.';
