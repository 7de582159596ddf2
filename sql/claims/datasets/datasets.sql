-- Find, create and drop datasets.

-- The first few names, for a message.
CREATE OR REPLACE FUNCTION tdb_truth.abridged(names text[]) RETURNS text
LANGUAGE sql STABLE
RETURN array_to_string(names[:12], ', ') || CASE
    WHEN cardinality(names) > 12 THEN format(' and %s more', cardinality(names) - 12) ELSE ''
END;

CREATE OR REPLACE FUNCTION tdb_truth.find_dataset(dataset text) RETURNS integer
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    id integer := (SELECT dataset_id FROM tdb_truth.datasets WHERE name = dataset);
BEGIN
    IF id IS NULL THEN
        RAISE undefined_object USING MESSAGE = format(
            'There is no dataset called ''%s''. %s.',
            dataset,
            coalesce(
                'Choose one of: '
                || (
                    SELECT tdb_truth.abridged(array_agg(name ORDER BY name)) FROM tdb_truth.datasets
                ),
                'Load one with `tdb load claims`'
            )
        );
    END IF;
    RETURN id;
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.dataset_name(id integer) RETURNS text
LANGUAGE sql STABLE
RETURN (
    SELECT name FROM tdb_truth.datasets
    WHERE dataset_id = id
);

-- Its partitions are apart until `attach_partitions`, which has to come before the commit.
CREATE OR REPLACE FUNCTION tdb_truth.create_dataset(dataset text) RETURNS integer
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    id integer;
    parent text;
BEGIN
    PERFORM tdb_meta.check_name('dataset', dataset);
    INSERT INTO tdb_truth.datasets (name) VALUES (dataset) RETURNING dataset_id INTO id;
    FOREACH parent IN ARRAY tdb_truth.partitioned_tables() LOOP
        CALL tdb_truth.create_partition(parent, id);
    END LOOP;
    RETURN id;
END
$$;

-- The dataset vanishes at the commit. Its partitions go once no snapshot needs them.
CREATE OR REPLACE PROCEDURE tdb_truth.drop_dataset(dataset text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    id integer;
BEGIN
    PERFORM tdb_meta.lock('dataset', dataset);
    id := tdb_truth.find_dataset(dataset);
    DELETE FROM tdb_truth.datasets WHERE dataset_id = id;
    DELETE FROM tdb_truth.gold WHERE dataset_id = id;
    DELETE FROM tdb_truth.pins WHERE dataset_id = id;
    DELETE FROM tdb_truth.records WHERE dataset_id = id;
    PERFORM tdb_meta.drop_later('dataset', dataset, tdb_truth.partition_name(parent, id)::regclass)
    FROM unnest(tdb_truth.partitioned_tables()) AS parent;
END
$$;
