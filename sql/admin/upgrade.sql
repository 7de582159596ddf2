-- name: installed
-- What the database holds: its table revision, and the digest of each file of definitions.
SELECT
    (SELECT a.version_num FROM tdb_meta.alembic_version AS a) AS revision,
    coalesce(jsonb_object_agg(d.file, d.digest), '{}') AS digests,
    max(d.release) AS release
FROM tdb_meta.definitions AS d;

-- name: prepare
-- What has to exist before the first migration.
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
DROP SCHEMA tdb_retired CASCADE;

-- name: show_versions
-- Every role that runs tdb, a read-only one too, checks the versions when it connects.
GRANT USAGE ON SCHEMA tdb_meta TO public;
GRANT SELECT ON tdb_meta.alembic_version, tdb_meta.definitions TO public;
