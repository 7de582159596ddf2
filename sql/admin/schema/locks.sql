-- Writers lock a row of a private table. Any login could take an advisory lock, and so keep them
-- waiting.
CREATE TABLE IF NOT EXISTS tdb_meta.locks (
    kind text,
    name text,
    PRIMARY KEY (kind, name)
);

-- Wait for any other transaction that is changing this thing, and keep others out until this one
-- ends. Under REPEATABLE READ it fails if the snapshot has missed such a change.
CREATE OR REPLACE FUNCTION tdb_meta.lock(kind text, name text) RETURNS void
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    callers_timeout text := current_setting('lock_timeout');
BEGIN
    -- The first attempt is brief, so that a wait can be announced.
    SET LOCAL lock_timeout = '100ms';
    FOR attempt IN 1..2 LOOP
        BEGIN
            INSERT INTO tdb_meta.locks VALUES (kind, name)
            ON CONFLICT ON CONSTRAINT locks_pkey DO UPDATE SET name = excluded.name;
            EXIT;
        EXCEPTION WHEN lock_not_available THEN
            IF attempt = 2 THEN
                RAISE;
            END IF;
            RAISE NOTICE 'Waiting for another command that is changing % %.', kind, name;
            PERFORM set_config('lock_timeout', callers_timeout, TRUE);
        END;
    END LOOP;
    PERFORM set_config('lock_timeout', callers_timeout, TRUE);
END
$$;
