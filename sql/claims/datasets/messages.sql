-- What a load tells its user.

-- A note waits until the load has succeeded. After a failure it would not be true.
CREATE OR REPLACE FUNCTION tdb_truth.note(message text) RETURNS void
LANGUAGE sql AS $$
    INSERT INTO tdb_truth.staged_notes SELECT clock_timestamp(), message WHERE message IS NOT NULL;
$$;

CREATE OR REPLACE FUNCTION tdb_truth.with_commas(count bigint) RETURNS text
LANGUAGE sql STABLE
RETURN to_char(count, 'FM9,999,999,999,990');

-- A word as a shell would need it.
CREATE OR REPLACE FUNCTION tdb_truth.as_word(value text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN CASE
    WHEN value ~ '^[\w@%+=:,./-]+$' THEN value ELSE '''' || replace(value, '''', '''"''"''') || ''''
END;

CREATE OR REPLACE FUNCTION tdb_truth.attribute_name(id integer, attribute integer) RETURNS text
LANGUAGE sql STABLE
RETURN (
    SELECT name FROM tdb_truth.attributes
    WHERE (dataset_id, attribute_id) = (id, attribute)
);

-- The names of these attributes, or of all.
CREATE OR REPLACE FUNCTION tdb_truth.list_attributes(id integer, ids integer[] DEFAULT NULL)
RETURNS text
LANGUAGE sql STABLE
RETURN tdb_truth.abridged(array(
    SELECT coalesce(name, 'values') FROM tdb_truth.attributes
    WHERE dataset_id = id AND (ids IS NULL OR attribute_id = any(ids))
    ORDER BY attribute_id
));

-- The option that asks for this comparison of one attribute.
CREATE OR REPLACE FUNCTION tdb_truth.comparison_option(id integer, attribute integer, how text)
RETURNS text
LANGUAGE sql STABLE
RETURN '--as ' || tdb_truth.as_word(concat_ws('=', tdb_truth.attribute_name(id, attribute), how));

-- The command that sets a rule.
CREATE OR REPLACE FUNCTION tdb_truth.set_command(
    id integer, rule text, value text, attribute text, source text DEFAULT NULL
) RETURNS text
LANGUAGE sql STABLE
RETURN '`' || concat_ws(
    ' ', 'tdb set', tdb_truth.as_word(tdb_truth.dataset_name(id)), rule, tdb_truth.as_word(value),
    '--attribute ' || tdb_truth.as_word(nullif(attribute, '')),
    '--source ' || tdb_truth.as_word(nullif(source, ''))
) || '`';

CREATE OR REPLACE FUNCTION tdb_truth.place_of(id integer, line integer) RETURNS text
LANGUAGE sql STABLE
RETURN (
    SELECT name FROM tdb_truth.files
    WHERE file_id = id
) || ', line ' || line::text;
