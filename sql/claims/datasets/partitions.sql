-- Each dataset has a partition of each bulky table.

CREATE OR REPLACE FUNCTION tdb_truth.partitioned_tables() RETURNS text[]
LANGUAGE sql IMMUTABLE
RETURN ARRAY['objects', 'spellings', 'observations', 'source_sets', 'vote_patterns', 'facts'];

CREATE OR REPLACE FUNCTION tdb_truth.partition_name(parent text, dataset_id integer) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN 'tdb_truth.' || parent || '_' || dataset_id::text;

-- It starts apart from its parent, and without indexes. The first check lets it be attached with no
-- scan, and the second lets the planner skip it.
CREATE OR REPLACE PROCEDURE tdb_truth.create_partition(parent text, id integer)
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format(
        'CREATE TABLE %1$s ('
        '    LIKE tdb_truth.%2$I INCLUDING CONSTRAINTS INCLUDING GENERATED INCLUDING DEFAULTS, '
        '    CHECK (dataset_id = %3$s), CHECK (dataset = %4$L)'
        '); '
        'ALTER TABLE %1$s ALTER dataset_id SET DEFAULT %3$s, ALTER dataset SET DEFAULT %4$L, '
        '    REPLICA IDENTITY %5$s',
        tdb_truth.partition_name(parent, id), parent, id, tdb_truth.dataset_name(id),
        CASE parent WHEN 'observations' THEN 'FULL' ELSE 'DEFAULT' END
    );
END
$$;

-- Attaching builds the indexes. Unlike CREATE TABLE ... PARTITION OF, it neither waits for readers
-- nor keeps them waiting. It does keep other new datasets waiting until the commit.
CREATE OR REPLACE PROCEDURE tdb_truth.attach_partitions(dataset_id integer)
LANGUAGE plpgsql AS $$
DECLARE
    parent text;
BEGIN
    FOREACH parent IN ARRAY tdb_truth.partitioned_tables() LOOP
        EXECUTE format(
            'ALTER TABLE tdb_truth.%I ATTACH PARTITION %s FOR VALUES IN (%s)',
            parent, tdb_truth.partition_name(parent, dataset_id), dataset_id
        );
    END LOOP;
    -- Building its index has recorded its size, so it would never seem to have grown.
    EXECUTE format('ANALYZE %s', tdb_truth.partition_name('observations', dataset_id));
END
$$;

-- Analyze a table or a partition, unless its size is within a fifth of what the planner knows.
CREATE OR REPLACE PROCEDURE tdb_truth.analyze_if_grown(relation regclass)
LANGUAGE plpgsql SET client_min_messages = error AS $$
BEGIN
    IF pg_relation_size(relation) > 1.2 * 8192 * relpages FROM pg_class WHERE oid = relation THEN
        EXECUTE format('ANALYZE (SKIP_LOCKED) %s', relation);
    END IF;
END
$$;

CREATE OR REPLACE PROCEDURE tdb_truth.analyze_partitions(dataset_id integer)
LANGUAGE plpgsql AS $$
DECLARE
    parent text;
BEGIN
    FOREACH parent IN ARRAY tdb_truth.partitioned_tables() LOOP
        CALL tdb_truth.analyze_if_grown(tdb_truth.partition_name(parent, dataset_id)::regclass);
    END LOOP;
END
$$;

-- Without statistics each view is taken for one row, and joins of views loop for minutes.
-- Autovacuum comes too late for a dashboard, and passes over tables of a few rows and partitioned
-- ones.
CREATE OR REPLACE PROCEDURE tdb_truth.refresh_statistics(dataset_id integer)
LANGUAGE plpgsql SET client_min_messages = error AS $$
BEGIN
    CALL tdb_truth.analyze_partitions(dataset_id);
    ANALYZE (SKIP_LOCKED)
        tdb_truth.datasets (dataset_id, name),
        tdb_truth.attributes (dataset_id, attribute_id, name),
        tdb_truth.sources (dataset_id, source_id, name),
        tdb_truth.gold (dataset_id, object_id),
        tdb_truth.pins (dataset_id, object_id),
        tdb_truth.loads (dataset_id, load_id),
        tdb_truth.files (file_id, load_id);

    -- Analyzing a partitioned table visits every dataset, so it waits for a change of a fifth.
    IF (
        SELECT abs(sum(greatest(child.reltuples, 0)) - whole.reltuples) > 0.2 * whole.reltuples
        FROM pg_inherits
        INNER JOIN pg_class AS whole ON inhparent = whole.oid
        INNER JOIN pg_class AS child ON inhrelid = child.oid
        WHERE whole.oid = 'tdb_truth.facts'::regclass
        GROUP BY whole.reltuples
    ) THEN
        ANALYZE (SKIP_LOCKED)
            tdb_truth.objects (dataset_id, dataset, object_id, global_id, attribute_id, name),
            tdb_truth.spellings (dataset_id, dataset, spelling_id),
            tdb_truth.observations (dataset_id, object_id, source_id, spelling_id, file_id, status),
            tdb_truth.source_sets (dataset_id, source_set_id),
            tdb_truth.facts (
                dataset_id, object_id, since_revision, until_revision, fact_number, pattern_id,
                source_set_id
            );
    END IF;
END
$$;
