-- name: create_database
ALTER ROLE tdb_owner PASSWORD {secret};

CREATE DATABASE tdb;

-- name: close_to_others
-- By default any role may enter any database, and fill it with temporary tables or large objects.
REVOKE ALL ON DATABASE tdb, postgres, template1 FROM public;

REVOKE EXECUTE ON FUNCTION lo_creat, lo_create, lo_from_bytea FROM public;
