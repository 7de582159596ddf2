-- CALL tdb.set_rule.

CREATE OR REPLACE PROCEDURE tdb.set_rule(
    dataset text, rule text, value text, attribute text DEFAULT NULL, source text DEFAULT NULL
) LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    id integer;
BEGIN
    PERFORM tdb_meta.lock('dataset', dataset);
    id := tdb_truth.find_dataset(dataset);
    CALL tdb_truth.write_rule(id, rule, value, attribute, source, 'tdb set');
    UPDATE tdb_truth.datasets SET revision = revision + 1, revised_at = now() WHERE dataset_id = id;
END
$$;

REVOKE ALL ON PROCEDURE tdb.set_rule FROM public;

COMMENT ON PROCEDURE tdb.set_rule IS
'Set a rule as `tdb set` does, and apply it to all that was loaded. The value auto hands it back '
'to tdb.';
