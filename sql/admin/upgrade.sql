-- name: is_installed
SELECT FROM pg_tables
WHERE schemaname = 'tdb_meta' AND tablename = 'definitions';

-- name: installed
-- What the database holds: its table revision, and the digest of each file of definitions.
SELECT
    (SELECT a.version_num FROM tdb_meta.alembic_version AS a) AS revision,
    coalesce(jsonb_object_agg(d.file, d.digest), '{}') AS digests,
    max(d.release) AS release
FROM tdb_meta.definitions AS d;

-- name: take_turn
SELECT
WHERE pg_try_advisory_xact_lock(hashtextextended('tdb schema tdb', 0));

-- name: relations
-- What an upgrade locks, in the order in which a query does: views before their tables. Locking a
-- table locks its partitions.
SELECT oid::regclass::text
FROM pg_class
WHERE
    relkind IN ('v', 'r', 'p') AND NOT relispartition AND pg_has_role(relowner, 'USAGE')
    AND CASE
        WHEN %(everything)s
            THEN relnamespace::regnamespace::text IN ('tdb', 'tdb_truth', 'tdb_wiki')
        ELSE oid IN (SELECT to_regclass(name) FROM unnest(%(views)s::text[]) AS name)
    END
ORDER BY relkind <> 'v', relnamespace::regnamespace::text, oid DESC;

-- name: users
-- The other transactions that use those relations, and the tdb commands that are between two
-- transactions. Autovacuum has no role, and gives way.
SELECT DISTINCT
    CASE WHEN held.locktype = 'relation' THEN held.virtualtransaction ELSE pid::text END AS id,
    pid,
    concat_ws(', ', holder.usename, nullif(holder.application_name, ''), holder.state) AS who
FROM pg_locks AS held
INNER JOIN pg_stat_activity AS holder USING (pid)
WHERE
    holder.datname = current_database() AND pid <> pg_backend_pid() AND holder.usesysid IS NOT NULL
    AND (
        held.relation = any(%(relations)s::text[]::regclass[])
        OR (%(everything)s AND held.locktype = 'advisory' AND holder.application_name = 'tdb')
    );

-- name: stop_autovacuum
-- This lock keeps no reader waiting. Autovacuum yields to it after deadlock_timeout.
SELECT set_config('lock_timeout', (setting::integer * 2)::text, TRUE)
FROM pg_settings
WHERE name = 'deadlock_timeout';
LOCK TABLE {relations} IN SHARE UPDATE EXCLUSIVE MODE;

-- name: list_relations
-- A DO block takes no parameters.
SELECT set_config('tdb.relations', %(relations)s::text[]::text, TRUE);

-- name: lock
-- Readers queue behind a request for an exclusive lock, so an attempt ends well before they would
-- look for a deadlock. Its error names the relation that it could not get.
DO $$
DECLARE
    deadline timestamptz := clock_timestamp()
        + least(current_setting('deadlock_timeout')::interval / 3, '300 ms');
    wanted record;
BEGIN
    FOR wanted IN
        SELECT name, relkind, relowner::regrole AS owner
        FROM unnest(current_setting('tdb.relations')::text[]) WITH ORDINALITY AS list (name, place)
        INNER JOIN pg_class ON oid = name::regclass
        ORDER BY place
    LOOP
        PERFORM set_config('lock_timeout', ceil(1000 * greatest(
            extract(epoch FROM deadline - clock_timestamp()), 0.001
        ))::text, TRUE);
        -- LOCK on a view would take its tables too, which the readers of other views still need.
        EXECUTE CASE wanted.relkind
            WHEN 'v' THEN format('ALTER VIEW %s OWNER TO %s', wanted.name, wanted.owner)
            ELSE format('LOCK TABLE %s', wanted.name)
        END;
    END LOOP;
    SET LOCAL lock_timeout = '300ms';
EXCEPTION WHEN lock_not_available THEN
    RAISE lock_not_available USING TABLE = wanted.name;
END
$$;

-- name: lift_time_limits
-- These limits are meant for queries, and pg_dump lifts them too.
SELECT set_config(name, '0', TRUE)
FROM pg_settings
WHERE name IN ('statement_timeout', 'transaction_timeout', 'idle_in_transaction_session_timeout');

-- name: size
SELECT pg_size_pretty(pg_database_size(current_database()));

-- name: prepare
-- What has to exist before the first migration. Nothing of the user's may stand in for a built-in.
SET LOCAL search_path = pg_catalog, pg_temp;
CREATE SCHEMA IF NOT EXISTS tdb;
CREATE SCHEMA IF NOT EXISTS tdb_meta;
CREATE SCHEMA IF NOT EXISTS tdb_truth;
CREATE SCHEMA IF NOT EXISTS tdb_wiki;
CREATE SCHEMA tdb_retired;
COMMENT ON SCHEMA tdb IS 'The public interface of tdb: views and functions.';
CREATE TABLE IF NOT EXISTS tdb_meta.definitions (
    file text PRIMARY KEY,
    digest text NOT NULL,
    release int[] NOT NULL
);

-- name: identify_rows
-- Under a publication for all tables, as change-data capture sets up, PostgreSQL refuses to update
-- or delete from a table without a key, unless its whole row is declared to identify it.
DO $$
DECLARE
    keyless regclass;
BEGIN
    FOR keyless IN
        SELECT oid FROM pg_class
        WHERE
            relnamespace::regnamespace::text IN ('tdb_meta', 'tdb_truth', 'tdb_wiki', 'tdb_retired')
            AND relkind = 'r' AND relreplident = 'd' AND pg_has_role(relowner, 'USAGE')
            AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = pg_class.oid AND indisprimary)
    LOOP
        EXECUTE format('ALTER TABLE %s REPLICA IDENTITY FULL', keyless);
    END LOOP;
END
$$;

-- name: record
INSERT INTO tdb_meta.definitions (file, digest, release)
VALUES (%(file)s, %(digest)s, %(release)s)
ON CONFLICT (file) DO UPDATE SET digest = excluded.digest, release = excluded.release;

-- name: finish
-- A migration cannot drop a table that the old views still read, so it moves the table to
-- tdb_retired. Work that needs the new functions waits there too, in a procedure finish_NNNN.
DO $$
DECLARE
    step regproc;
BEGIN
    FOR step IN
        SELECT oid FROM pg_proc
        WHERE pronamespace = 'tdb_retired'::regnamespace AND proname ~ '^finish_\d+$'
        ORDER BY proname
    LOOP
        EXECUTE format('CALL %s()', step);
    END LOOP;
END
$$;

-- name: dependents
-- What dropping the retired tables would take with it, apart from tdb's own private objects.
SELECT DISTINCT
    CASE dependent.type
        WHEN 'rule' THEN 'view ' || array_to_string(dependent.object_names[1:2], '.')
        ELSE pg_describe_object(classid, objid, objsubid)
    END AS name
FROM pg_depend
CROSS JOIN LATERAL pg_identify_object_as_address(classid, objid, objsubid) AS dependent
WHERE
    deptype = 'n'
    AND (refclassid, refobjid) IN (
        SELECT tableoid, oid FROM pg_class
        WHERE relnamespace = 'tdb_retired'::regnamespace
        UNION ALL
        SELECT tableoid, oid FROM pg_type
        WHERE typnamespace = 'tdb_retired'::regnamespace
        UNION ALL
        SELECT tableoid, oid FROM pg_proc
        WHERE pronamespace = 'tdb_retired'::regnamespace
    )
    AND dependent.object_names[1] !~ '^tdb_(retired|meta|truth|wiki)\M'
ORDER BY name;

-- name: drop_retired
DROP SCHEMA tdb_retired CASCADE;

-- name: without_statistics
-- The tables that an upgrade has filled. Dashboards query them as soon as it commits.
SELECT oid::regclass::text
FROM pg_class
WHERE
    relnamespace::regnamespace::text IN ('tdb_truth', 'tdb_wiki')
    AND relkind IN ('r', 'p') AND NOT relispartition AND reltuples < 0
    AND (relhassubclass OR pg_relation_size(oid) > 0);

-- name: analyze
ANALYZE {relations};

-- name: show_versions
-- Every role that runs tdb, a read-only one too, checks the versions when it connects.
GRANT USAGE ON SCHEMA tdb_meta TO public;
GRANT SELECT ON tdb_meta.alembic_version, tdb_meta.definitions TO public;
