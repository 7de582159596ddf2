-- All that a load of claims points out, once its facts are stored.
CREATE OR REPLACE PROCEDURE tdb_truth.advise(load tdb_truth.load_state, newcomers integer[])
LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
BEGIN
    CALL tdb_truth.analyze_partitions(id);
    PERFORM tdb_truth.note(format('Converting %s from %s.', name, column_unit))
    FROM tdb_truth.spellings INNER JOIN tdb_truth.attributes USING (dataset_id, attribute_id)
    WHERE dataset_id = id AND spelling_id > load.last_spelling AND column_unit NOT IN ('', unit)
    GROUP BY name, column_unit;
    PERFORM tdb_truth.note(tdb_truth.contradiction_notices(load));
    PERFORM tdb_truth.note(tdb_truth.list_notice(id, load.last_attribute));
    PERFORM tdb_truth.note(tdb_truth.total_notices(id, load.last_object, newcomers));
    IF max(object_id) > load.last_object FROM tdb_truth.objects WHERE dataset_id = id THEN
        PERFORM tdb_truth.note(tdb_truth.lookalike_notice(id));
    END IF;
    PERFORM tdb_truth.note(tdb_truth.isolation_notice(id, newcomers));
    PERFORM tdb_truth.note(tdb_truth.scale_notices(id));
END
$$;
