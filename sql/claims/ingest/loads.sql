-- The start and the end of every load. Between them its rows are staged. The staging tables are
-- shared, yet no load sees another's rows, since each deletes its own before it commits.

-- Start a load. The rows of a first load without times go straight into its partition of the
-- observations, which gets its index afterwards.
CREATE OR REPLACE FUNCTION tdb_truth.open_load(
    dataset_name text, load_kind text, file_names text[], has_times boolean,
    OUT load_id integer, OUT staging_table text, OUT file_ids integer[]
) LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    id integer;
BEGIN
    PERFORM tdb_meta.lock('dataset', dataset_name);
    staging_table := 'tdb_truth.staged_rows';
    IF load_kind NOT IN ('claims', 'rules') OR file_names = '{}'
        OR EXISTS (SELECT FROM tdb_truth.datasets WHERE name = dataset_name)
    THEN
        id := tdb_truth.find_dataset(dataset_name);
    ELSE
        id := tdb_truth.create_dataset(dataset_name);
        IF NOT has_times THEN
            staging_table := tdb_truth.partition_name('observations', id);
        END IF;
    END IF;
    INSERT INTO tdb_truth.loads (dataset_id, kind) VALUES (id, load_kind)
    RETURNING loads.load_id INTO load_id;
    WITH added AS (
        INSERT INTO tdb_truth.files (load_id, name) SELECT open_load.load_id, unnest(file_names)
        RETURNING file_id
    )
    SELECT array(SELECT file_id FROM added ORDER BY file_id) INTO file_ids;
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.state_before(own_id integer) RETURNS tdb_truth.load_state
LANGUAGE plpgsql STABLE AS $$
DECLARE
    id integer := (SELECT dataset_id FROM tdb_truth.loads WHERE load_id = own_id);
BEGIN
    RETURN (
        own_id, id, tdb_truth.dataset_name(id),
        (SELECT kind FROM tdb_truth.loads WHERE load_id = own_id),
        EXISTS (SELECT FROM tdb_truth.files WHERE load_id = own_id),
        pg_partition_root(tdb_truth.partition_name('facts', id)::regclass) IS NULL,
        array(SELECT rules FROM tdb_truth.rules WHERE dataset_id = id),
        (SELECT coalesce(max(attribute_id), 0) FROM tdb_truth.attributes WHERE dataset_id = id),
        (SELECT coalesce(max(object_id), 0) FROM tdb_truth.objects WHERE dataset_id = id),
        (SELECT coalesce(max(spelling_id), 0) FROM tdb_truth.spellings WHERE dataset_id = id)
    );
END
$$;

-- Finish a load, and give its counts, with its notes as notices. One that brought nothing new
-- leaves no record, and has no id. `options` has the command's options, and any aliases or rules as
-- `rows`.
--
-- The staging tables have no statistics, and a loop that was planned for one row could run for
-- hours. Only a custom plan skips other datasets' partitions, and hashes an array of ids.
CREATE OR REPLACE FUNCTION tdb_truth.finish_load(own_id integer, options jsonb)
RETURNS tdb_truth.loads
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' SET work_mem = '64MB' SET jit = off
SET enable_nestloop = off SET enable_mergejoin = off SET plan_cache_mode = force_custom_plan
SET default_statistics_target = 10 AS $$
DECLARE
    load tdb_truth.load_state := tdb_truth.state_before(own_id);
    account tdb_truth.loads;
    has_changed boolean := load.is_first;
    message text;
BEGIN
    IF load.is_first THEN
        CALL tdb_truth.attach_partitions(load.dataset_id);
    END IF;
    IF load.kind = 'aliases' THEN
        has_changed := tdb_truth.merge_aliases(load, options);
    ELSIF load.kind = 'rules' THEN
        CALL tdb_truth.merge_rules(load, options);
    ELSIF options ? 'drop' THEN
        CALL tdb_truth.withdraw_source(load, options ->> 'drop');
    ELSE
        has_changed := tdb_truth.merge_rows(load, options);
    END IF;

    SELECT * INTO account FROM tdb_truth.loads WHERE load_id = own_id;
    IF has_changed OR EXISTS (SELECT FROM tdb_truth.changed_rules(load))
        OR EXISTS (SELECT FROM tdb_truth.datasets WHERE revised_by = own_id)
    THEN
        INSERT INTO tdb_truth.rejected_rows (file_id, line, reason, content)
        SELECT file_id, line, reason, content FROM tdb_truth.staged_rejections;
        CALL tdb_truth.refresh_statistics(load.dataset_id);
    ELSE
        DELETE FROM tdb_truth.loads WHERE load_id = own_id;
        account.load_id := NULL;
    END IF;

    FOR message IN SELECT note FROM tdb_truth.staged_notes ORDER BY noted_at LOOP
        RAISE NOTICE '%', message;
    END LOOP;
    DELETE FROM tdb_truth.staged_rows;
    DELETE FROM tdb_truth.staged_sources;
    DELETE FROM tdb_truth.staged_attributes;
    DELETE FROM tdb_truth.staged_objects;
    DELETE FROM tdb_truth.staged_values;
    DELETE FROM tdb_truth.staged_times;
    DELETE FROM tdb_truth.staged_rejections;
    DELETE FROM tdb_truth.staged_notes;
    RETURN account;
END
$$;

-- A load that stages nothing.
CREATE OR REPLACE FUNCTION tdb_truth.load_at_once(
    dataset text, kind text, file_names text[], options jsonb
) RETURNS tdb_truth.loads
LANGUAGE plpgsql AS $$
DECLARE
    load integer := (tdb_truth.open_load(dataset, kind, file_names, FALSE)).load_id;
BEGIN
    RETURN tdb_truth.finish_load(load, options);
END
$$;
