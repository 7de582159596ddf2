-- name: prepare
-- The password is kept so that asking again does not lock out the tools that hold it. Only the
-- owner can read it, and backups leave it out.
CREATE TABLE IF NOT EXISTS tdb_meta.reader (password text PRIMARY KEY);

-- name: role
-- Roles belong to the whole server, and each database has a reader of its own.
SELECT concat('tdb_reader', '_' || nullif(current_database(), 'tdb'))::name;

-- name: has_login
SELECT FROM pg_tables
WHERE schemaname = 'tdb_meta' AND tablename = 'reader';

-- name: stored_password
SELECT password FROM tdb_meta.reader;

-- name: store_password
WITH forgotten AS (
    DELETE FROM tdb_meta.reader
    WHERE password <> %(password)s
)

INSERT INTO tdb_meta.reader (password)
SELECT %(password)s
EXCEPT
SELECT password FROM tdb_meta.reader;

-- name: session_user
SELECT session_user;

-- name: role_exists
SELECT FROM pg_roles
WHERE rolname = %(role)s;

-- name: create_role
CREATE ROLE {reader} LOGIN PASSWORD {secret};

-- name: set_password
ALTER ROLE {reader} LOGIN PASSWORD {secret};

-- name: grant
-- Views are granted one by one, because an owner called tdb makes its own tables in the schema tdb.
-- Release 0.1.0 granted whatever would be made there.
GRANT CONNECT ON DATABASE {name} TO {reader};
GRANT USAGE ON SCHEMA tdb TO {reader};
ALTER DEFAULT PRIVILEGES IN SCHEMA tdb REVOKE SELECT ON TABLES FROM {reader};

-- name: public_views
SELECT schemaname, viewname
FROM pg_views
WHERE schemaname = 'tdb' AND 'tdb.' || viewname = any(%(views)s::text[]);

-- name: wide_views
-- Those made before the login, or restored without their grants. They rest on tdb.typed_truths
-- alone, and so show nothing that the login cannot read there.
SELECT nspname, relname
FROM pg_class
INNER JOIN pg_namespace ON relnamespace = pg_namespace.oid
INNER JOIN pg_rewrite ON pg_class.oid = ev_class
INNER JOIN pg_depend ON (pg_rewrite.tableoid, pg_rewrite.oid) = (classid, objid)
WHERE relkind = 'v' AND pg_has_role(relowner, 'USAGE') AND refobjid <> ev_class
GROUP BY nspname, relname, ev_class
HAVING
    bool_and(refobjid = to_regclass('tdb.typed_truths'))
    AND pg_get_viewdef(ev_class) ~ 'jsonb_object_agg.* AS typed';

-- name: grant_view
GRANT SELECT ON {relation} TO {reader};

-- name: limit
SELECT tdb_meta.limit_reader(%(role)s);

-- name: open_routines
-- A routine that has no list of grants is open to every role. `pg_restore --no-acl` leaves it so.
SELECT
    oid::regprocedure::text,
    pg_has_role(proowner, 'USAGE') AND NOT current_setting('transaction_read_only')::boolean
        AS may_close
FROM pg_proc
WHERE
    proacl IS NULL
    AND (pronamespace, proname) IN (
        SELECT to_regnamespace(split_part(name, '.', 1)), split_part(name, '.', 2)::name
        FROM unnest(%(names)s::text[]) AS name
    )
ORDER BY proname;

-- name: close_routine
REVOKE ALL ON ROUTINE {routine} FROM public;
