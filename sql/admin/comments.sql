-- Give the columns that many views share their comments, where a view has none of its own.
CREATE OR REPLACE PROCEDURE tdb_meta.describe_columns(VARIADIC views regclass[])
LANGUAGE plpgsql AS $$
DECLARE
    statement text;
BEGIN
    FOR statement IN
        SELECT format('COMMENT ON COLUMN %s.%I IS %L', attrelid::regclass, attname, meaning)
        FROM (
            VALUES
                ('dataset', 'The dataset''s name.'),
                ('source', 'The source''s name.'),
                ('object', 'What the claims are about.'),
                ('attribute', 'The property of the object. NULL where the dataset has none.'),
                ('object_id', 'A key for the object and attribute, to join views on.'),
                ('value_number', 'The value as a number, if it surely is one.'),
                ('value_time', 'The value as a date or moment, if it surely is one.'),
                ('run_id', 'The run.'),
                ('load_id', 'The load that read it.'),
                ('file', 'The file that holds it.'),
                ('line', 'Its line or row in that file.')
        ) AS common (attname, meaning)
        INNER JOIN pg_attribute USING (attname)
        WHERE attrelid = any(views) AND col_description(attrelid, attnum) IS NULL
    LOOP
        EXECUTE statement;
    END LOOP;
END
$$;
