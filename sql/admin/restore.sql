-- name: relations
-- Every table and view that is not PostgreSQL's or an extension's, and whether it is the user's.
-- An owner called tdb makes its own tables in the schema tdb.
SELECT
    n.nspname AS schema_name,
    c.relname AS name,
    n.nspname IN ('tdb_truth', 'tdb_wiki') AND c.relkind = 'r' AS holds_data,
    n.nspname NOT IN ('tdb_meta', 'tdb_truth', 'tdb_wiki')
    AND n.nspname || '.' || c.relname <> all(%(views)s::text[]) AS is_foreign
FROM pg_class AS c
INNER JOIN pg_namespace AS n ON c.relnamespace = n.oid
WHERE
    c.relkind IN ('r', 'p', 'v', 'm')
    AND n.nspname !~ '^pg_'
    AND n.nspname <> 'information_schema'
    AND NOT EXISTS (
        SELECT FROM pg_depend AS d
        WHERE d.objid = c.oid AND d.deptype = 'e'
    );

-- name: stop_writers
-- A load that is under way must not commit between the look at a table and its removal.
LOCK TABLE {relation} IN SHARE MODE;

-- name: any_row
SELECT
WHERE EXISTS (SELECT FROM {relation});

-- name: drop_schemas
DROP SCHEMA IF EXISTS tdb CASCADE;
DROP SCHEMA IF EXISTS tdb_meta CASCADE;
DROP SCHEMA IF EXISTS tdb_truth CASCADE;
DROP SCHEMA IF EXISTS tdb_wiki CASCADE;

-- name: begin
-- An upgrade takes the same lock. pgvector before 0.8.2 can corrupt an index that it builds in
-- parallel.
SELECT pg_advisory_xact_lock(hashtextextended('tdb schema tdb', 0));
SET LOCAL max_parallel_maintenance_workers = 0;

-- name: schemas
SELECT nspname FROM pg_namespace;

-- name: require_pgvector
DO $$
BEGIN
    IF NOT EXISTS (SELECT FROM pg_available_extensions WHERE name = 'vector') THEN
        RAISE EXCEPTION 'This backup needs pgvector, which the server lacks.'
            USING HINT = 'Install pgvector 0.8 or later on it.';
    END IF;
    CREATE EXTENSION IF NOT EXISTS vector;
EXCEPTION WHEN insufficient_privilege THEN
    RAISE EXCEPTION 'This backup needs pgvector, which this role may not enable.'
        USING HINT = format(
            'Have an administrator run CREATE EXTENSION vector in the database %s.',
            current_database()
        );
END
$$;

-- name: pgvector
-- Its schema, and the names of its types and operator classes.
SELECT
    extnamespace::regnamespace::text,
    array(
        SELECT coalesce(typname, opcname)
        FROM pg_depend
        LEFT JOIN pg_type ON (classid, objid) = (pg_type.tableoid, pg_type.oid)
        LEFT JOIN pg_opclass ON (classid, objid) = (pg_opclass.tableoid, pg_opclass.oid)
        WHERE refobjid = pg_extension.oid AND coalesce(typname, opcname) IS NOT NULL
    ) AS names
FROM pg_extension
WHERE extname = 'vector';

-- name: end
-- A backup's SQL changes settings for the whole session, which a pooler may lend to others.
ANALYZE;
SELECT set_config(name, reset_val, FALSE)
FROM pg_settings
WHERE
    source = 'session' AND lower(name) NOT IN (
        'jit', 'datestyle', 'intervalstyle', 'extra_float_digits', 'standard_conforming_strings',
        'client_connection_check_interval'
    );
