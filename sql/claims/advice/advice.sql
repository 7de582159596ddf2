-- All that a load of claims points out, once its facts are stored. The arguments tell what is new.
CREATE OR REPLACE PROCEDURE tdb_truth.advise(
    load tdb_truth.loads, last_attribute integer, last_object integer, newcomers integer[]
) LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
BEGIN
    CALL tdb_truth.analyze_partitions(id);
    PERFORM tdb_truth.note(tdb_truth.contradiction_notices(load));
    PERFORM tdb_truth.note(tdb_truth.list_notice(id, last_attribute));
    PERFORM tdb_truth.note(tdb_truth.total_notices(id, last_object, newcomers));
    IF EXISTS (SELECT FROM tdb_truth.objects WHERE dataset_id = id AND object_id > last_object) THEN
        PERFORM tdb_truth.note(tdb_truth.lookalike_notice(id));
    END IF;
    PERFORM tdb_truth.note(tdb_truth.isolation_notice(id, newcomers));
    PERFORM tdb_truth.note(tdb_truth.scale_notices(id));
END
$$;
