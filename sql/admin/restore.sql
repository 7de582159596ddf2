-- name: relations
-- Every table and view that is not PostgreSQL's or an extension's, and whether it is tdb's.
SELECT
    n.nspname AS schema_name,
    c.relname AS name,
    n.nspname IN ('tdb_truth', 'tdb_wiki') AND c.relkind = 'r' AS holds_data,
    n.nspname NOT IN ('tdb', 'tdb_meta', 'tdb_truth', 'tdb_wiki') AS is_foreign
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

-- name: any_row
SELECT
WHERE EXISTS (SELECT FROM {relation});

-- name: drop_schemas
DROP SCHEMA IF EXISTS tdb CASCADE;
DROP SCHEMA IF EXISTS tdb_meta CASCADE;
DROP SCHEMA IF EXISTS tdb_truth CASCADE;
DROP SCHEMA IF EXISTS tdb_wiki CASCADE;
