-- CALL tdb.pin and tdb.unpin. Each is a load of one pin, and needs no right to load anything else.

-- The object that a name stands for, or an error that says what is wrong with it.
CREATE OR REPLACE FUNCTION tdb_truth.find_object(id integer, object text, attribute text)
RETURNS tdb_truth.objects
LANGUAGE plpgsql STABLE AS $$
DECLARE
    wanted integer := tdb_truth.find_attribute(id, attribute);
    meant text := coalesce((
        SELECT name FROM tdb_truth.followed_aliases(id, 'object')
        WHERE alias = tdb_truth.as_name(object) AND coalesce(attribute_id = wanted, TRUE)
        ORDER BY attribute_id NULLS LAST LIMIT 1
    ), tdb_truth.as_name(object));
    found tdb_truth.objects;
BEGIN
    IF wanted IS NULL THEN
        RAISE invalid_parameter_value USING
            MESSAGE = coalesce(
                'There is no attribute ' || quote_literal(attribute) || '.', 'Name the attribute.'
            ),
            HINT = format('Choose from: %s.', tdb_truth.list_attributes(id));
    ELSIF NOT EXISTS (
        SELECT FROM tdb_truth.objects
        INNER JOIN tdb_truth.observations USING (dataset_id, object_id)
        WHERE dataset_id = id AND name = meant AND status = 'claim'
    ) THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('%s has no object %L.', tdb_truth.dataset_name(id), object),
            HINT = 'Name it as tdb.truths does.';
    END IF;
    SELECT * INTO found FROM tdb_truth.objects
    WHERE (dataset_id, name, attribute_id) = (id, meant, wanted);
    found.name := meant;
    RETURN found;
END
$$;

CREATE OR REPLACE PROCEDURE tdb.pin(
    dataset text, object text, value text, attribute text DEFAULT NULL, reason text DEFAULT NULL
) LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    opened record;
    pinned tdb_truth.objects;
BEGIN
    IF dataset IS NULL OR object IS NULL OR tdb_truth.trimmed(value) = '' THEN
        RAISE null_value_not_allowed USING
            MESSAGE = 'Give a dataset, an object and a value. NULL pins no answer.';
    ELSIF length(value) > 100000 THEN
        RAISE program_limit_exceeded USING MESSAGE = 'A value has at most 100,000 characters.';
    END IF;
    opened := tdb_truth.open_load(dataset, 'pins', '{<pin>}', FALSE);
    pinned := tdb_truth.find_object(tdb_truth.find_dataset(dataset), object, attribute);
    INSERT INTO tdb_truth.staged_sources VALUES (1, jsonb_build_array(NULL, NULL, reason));
    INSERT INTO tdb_truth.staged_attributes VALUES (1, coalesce(attribute, ''));
    INSERT INTO tdb_truth.staged_objects VALUES (1, 1, pinned.name);
    INSERT INTO tdb_truth.staged_values
    VALUES (1, 1, coalesce(value, tdb_truth.no_answer()), 'text');
    INSERT INTO tdb_truth.staged_rows VALUES (1, 1, 1, opened.file_ids[1], 1);
    PERFORM tdb_truth.finish_load(opened.load_id, '{"confirms": true}');
END
$$;

CREATE OR REPLACE PROCEDURE tdb.unpin(
    dataset text, object text, attribute text DEFAULT NULL, reason text DEFAULT NULL
) LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    load integer;
    id integer;
    pinned tdb_truth.objects;
BEGIN
    IF dataset IS NULL OR object IS NULL THEN
        RAISE null_value_not_allowed USING MESSAGE = 'Give a dataset and an object.';
    END IF;
    load := (tdb_truth.open_load(dataset, 'pins', '{}', FALSE)).load_id;
    id := tdb_truth.find_dataset(dataset);
    pinned := tdb_truth.find_object(id, object, attribute);
    UPDATE tdb_truth.observations SET withdrawn_by = load
    WHERE (dataset_id, object_id, source_id) = (id, pinned.object_id, -1) AND withdrawn_by IS NULL;
    IF NOT FOUND THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('%L is not pinned.', concat_ws(', ', object, attribute));
    END IF;
    PERFORM tdb_truth.finish_load(
        load, jsonb_build_object('unpinned', pinned.object_id, 'reason', reason)
    );
END
$$;

REVOKE ALL ON PROCEDURE tdb.pin FROM public;
REVOKE ALL ON PROCEDURE tdb.unpin FROM public;

COMMENT ON PROCEDURE tdb.pin IS
'Pin an answer, which wins from the next run on. A NULL value pins that there is no answer. '
'tdb.decisions keeps the role that called, the time and the reason.';
COMMENT ON PROCEDURE tdb.unpin IS 'Take a pin away, so that the next run decides again.';
