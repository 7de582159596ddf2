-- name: configure
-- A load's plans need only rough statistics, and its sorts should fit in memory. Its look-ups are
-- mostly of unique keys, for which a cache is pure cost.
SET LOCAL default_statistics_target = 10;
SET LOCAL enable_memoize = off;
SET LOCAL datestyle = 'ISO';
SELECT set_config(name, greatest(setting::integer, 65536)::text, TRUE) AS kilobytes
FROM pg_settings
WHERE name = 'work_mem';

-- name: find
SELECT dataset_id FROM tdb_truth.datasets
WHERE name = %(name)s;

-- name: names
SELECT name FROM tdb_truth.datasets
ORDER BY name
LIMIT 20;

-- name: create
INSERT INTO tdb_truth.datasets (name) VALUES (%(name)s) RETURNING dataset_id;

-- name: create_partition
-- The check lets it be attached without a scan.
CREATE TABLE {child} (
    LIKE {parent} INCLUDING CONSTRAINTS,
    CHECK (dataset_id = %(dataset_id)s)
);
ALTER TABLE {child} ALTER COLUMN dataset_id SET DEFAULT %(dataset_id)s;

-- name: name_objects
ALTER TABLE {objects} ALTER COLUMN dataset SET DEFAULT %(name)s;
ALTER TABLE {objects} ADD CHECK (dataset = %(name)s);

-- name: key_claims
ALTER TABLE {claims} ADD PRIMARY KEY (object_id, source_id, dataset_id);

-- name: key_the_rest
-- Attaching would build these too, but while it holds its lock.
ALTER TABLE {objects} ADD PRIMARY KEY (object_id, dataset_id);
ALTER TABLE {objects} ADD UNIQUE (name, attribute_id, dataset_id);
ALTER TABLE {spellings} ADD PRIMARY KEY (spelling_id, dataset_id);
CREATE INDEX ON {spellings} (digest);
ALTER TABLE {facts} ADD PRIMARY KEY (fact_id, dataset_id);
ALTER TABLE {facts} ADD UNIQUE (object_id, key, dataset_id);
ANALYZE {facts};

-- name: attach_partition
-- Unlike CREATE TABLE ... PARTITION OF, this neither waits for readers nor keeps them waiting.
ALTER TABLE {parent} ATTACH PARTITION {child} FOR VALUES IN (%(dataset_id)s);

-- name: revise
UPDATE tdb_truth.datasets
SET revision = revision + 1, revised_at = now()
WHERE dataset_id = %(dataset_id)s;

-- name: analyze
-- Without statistics each view is taken for one row, and joins of views loop for minutes.
-- Autovacuum passes over tables of a few rows, and partitioned ones.
SET LOCAL default_statistics_target = 10;
ANALYZE (SKIP_LOCKED)
tdb_truth.datasets (dataset_id, name),
tdb_truth.attributes (dataset_id, attribute_id, name),
tdb_truth.sources (dataset_id, source_id, name),
tdb_truth.gold (dataset_id, object_id),
tdb_truth.pins (dataset_id, object_id),
tdb_truth.loads (dataset_id, load_id),
tdb_truth.files (file_id, load_id),
{objects} (dataset),
{facts} (object_id);

-- name: has_outgrown_statistics
-- Analyzing a partitioned table visits every dataset, so it waits for a change of a fifth.
SELECT abs(sum(greatest(child.reltuples, 0)) - parent.reltuples) > 0.2 * parent.reltuples
FROM pg_inherits
INNER JOIN pg_class AS parent ON pg_inherits.inhparent = parent.oid
INNER JOIN pg_class AS child ON pg_inherits.inhrelid = child.oid
WHERE parent.oid = 'tdb_truth.facts'::regclass
GROUP BY parent.reltuples;

-- name: analyze_parents
ANALYZE (SKIP_LOCKED)
tdb_truth.objects (dataset_id, dataset, object_id, attribute_id, name),
tdb_truth.spellings (dataset_id, spelling_id),
tdb_truth.claims (dataset_id, object_id, source_id, spelling_id, file_id),
tdb_truth.set_aside (dataset_id, object_id, source_id, spelling_id, file_id),
tdb_truth.facts (dataset_id, object_id, fact_id);

-- name: delete
DELETE FROM tdb_truth.datasets
WHERE name = %(name)s;

-- name: limit_waiting
SELECT set_config('lock_timeout', %(patience)s, FALSE);

-- name: orphans
-- The partitions of dropped datasets, with those that an interrupted drop left half done first.
SELECT
    parent.relname AS parent,
    child.relname AS child,
    CASE
        WHEN pg_inherits.inhdetachpending THEN 'detaching'
        WHEN child.relispartition THEN 'attached'
        ELSE 'detached'
    END AS state
FROM pg_class AS child
CROSS JOIN LATERAL regexp_match(child.relname, '^(\w+)_(\d+)$') AS part (of)
INNER JOIN pg_class AS parent
    ON child.relnamespace = parent.relnamespace AND parent.relname = part.of[1]
LEFT JOIN pg_inherits ON child.oid = pg_inherits.inhrelid
WHERE
    child.relnamespace = 'tdb_truth'::regnamespace
    AND parent.relname = any(%(parents)s)
    AND part.of[2] NOT IN (SELECT datasets.dataset_id::text FROM tdb_truth.datasets)
ORDER BY pg_inherits.inhdetachpending DESC NULLS LAST;

-- name: detach
ALTER TABLE {parent} DETACH PARTITION {child} CONCURRENTLY;

-- name: finish_detach
ALTER TABLE {parent} DETACH PARTITION {child} FINALIZE;

-- name: drop_partition
DROP TABLE {child};
