-- name: unfinished
SELECT FROM tdb_meta.dropped_tables
WHERE kind = %(kind)s AND name = %(name)s;

-- name: tables
SELECT relation FROM tdb_meta.dropped_tables
ORDER BY relation;

-- name: older_transactions
-- The transactions whose snapshots may be older than a drop. Autovacuum has no role, and gives way.
SELECT array_agg(own.virtualxid)
FROM pg_stat_activity AS reader
INNER JOIN pg_locks AS own ON reader.pid = own.pid AND own.virtualxid = own.virtualtransaction
WHERE
    reader.datname = current_database()
    AND reader.pid <> pg_backend_pid()
    AND reader.usesysid IS NOT NULL
    AND age(reader.backend_xmin) >= (SELECT min(age(d.xmin)) FROM tdb_meta.dropped_tables AS d);

-- name: still_open
SELECT FROM pg_locks
WHERE virtualxid = any(%(transactions)s::text[]);

-- name: wait_briefly
-- Giving up well before a deadlock is looked for means that no reader or load dies of one.
SELECT set_config('lock_timeout', least(setting::integer / 3 + 1, 300)::text, FALSE)
FROM pg_settings
WHERE name = 'deadlock_timeout';

-- name: wait_as_before
RESET lock_timeout;

-- name: statements
-- What drops a table without locking out the readers of its parent. A parent can have only one
-- partition in the course of being detached, so an interrupted one is finished first.
WITH steps AS (
    SELECT
        CASE WHEN inhdetachpending THEN 1 ELSE 2 END AS place,
        format(
            'ALTER TABLE %%s DETACH PARTITION %%s %%s', inhparent::regclass, inhrelid::regclass,
            CASE WHEN inhdetachpending THEN 'FINALIZE' ELSE 'CONCURRENTLY' END
        ) AS statement
    FROM pg_inherits
    WHERE
        inhrelid = to_regclass(%(table)s)
        OR (
            inhdetachpending
            AND inhrelid IN (SELECT to_regclass(relation) FROM tdb_meta.dropped_tables)
        )
    UNION ALL
    SELECT
        3 AS place,
        'DROP TABLE ' || to_regclass(%(table)s)::text AS statement
)

SELECT statement FROM steps
WHERE statement IS NOT NULL
ORDER BY place;

-- name: forget
DELETE FROM tdb_meta.dropped_tables
WHERE relation = %(table)s;
