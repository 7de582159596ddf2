-- What a load tells its user.

-- A note waits until the load has succeeded. After a failure it would not be true.
CREATE OR REPLACE PROCEDURE tdb_truth.note(message text)
LANGUAGE plpgsql AS $$
BEGIN
    UPDATE this_load SET notes = notes || message;
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.dataset_name() RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN name FROM this_dataset;
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.with_commas(count bigint) RETURNS text
LANGUAGE sql STABLE
RETURN to_char(count, 'FM9,999,999,999,990');

-- An option and its value, as a shell would need them.
CREATE OR REPLACE FUNCTION tdb_truth.as_option(option text, value text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN option || CASE WHEN right(option, 1) = '=' THEN '' ELSE ' ' END || CASE
    WHEN value ~ '^[\w@%+=:,./-]+$' THEN value ELSE '''' || replace(value, '''', '''"''"''') || ''''
END;

CREATE OR REPLACE FUNCTION tdb_truth.list_attributes(ids integer[] DEFAULT NULL) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN tdb_truth.abridged(array(
        SELECT coalesce(name, 'values') FROM attributes
        WHERE ids IS NULL OR attribute_id = any(ids) ORDER BY attribute_id
    ));
END
$$;

-- The option that asks for this comparison of one attribute.
CREATE OR REPLACE FUNCTION tdb_truth.comparison_option(id integer, how text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN tdb_truth.as_option(
        '--as', concat_ws('=', (SELECT name FROM attributes WHERE attribute_id = id), how)
    );
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.place_of(id integer, line integer) RETURNS text
LANGUAGE sql STABLE
RETURN (
    SELECT name FROM tdb_truth.files
    WHERE file_id = id
) || ', line ' || line::text;
