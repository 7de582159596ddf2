-- The tables of a dropped dataset or corpus stay until no snapshot can need them, since dropping a
-- table takes its rows from older snapshots too.
CREATE TABLE IF NOT EXISTS tdb_meta.dropped_tables (
    relation text PRIMARY KEY,
    kind text NOT NULL,
    name text NOT NULL
);

-- Call this in the transaction that deletes the dataset or corpus, for each table that is its own.
CREATE OR REPLACE FUNCTION tdb_meta.drop_later(kind text, name text, relation regclass)
RETURNS void
LANGUAGE sql
SET search_path = pg_catalog, pg_temp
AS $$
    INSERT INTO tdb_meta.dropped_tables VALUES (relation::text, kind, name) ON CONFLICT DO NOTHING;
$$;
