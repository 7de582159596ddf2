-- Refuse a name that a new dataset or corpus may not have.
CREATE OR REPLACE FUNCTION tdb_meta.check_name(kind text, name text) RETURNS void
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    IF (length(name) <= 200 AND name ~ '\S') IS NOT TRUE THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('Give the %s a name of 1 to 200 characters of plain text.', kind);
    END IF;
END
$$;
