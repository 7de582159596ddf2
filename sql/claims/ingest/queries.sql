-- Load the rows of a query. The query runs with its caller's rights, into a table that the owner's
-- code makes and then reads. The routines in tdb_meta are those that any role may have to call.

-- The names of a query's columns, in order. It is planned, and not run.
CREATE OR REPLACE FUNCTION tdb_meta.query_columns(query text) RETURNS text[]
LANGUAGE plpgsql AS $$
DECLARE
    empty_row json;
BEGIN
    EXECUTE format(
        E'SELECT to_json(padded) FROM (SELECT given.* FROM (SELECT) AS one_row LEFT JOIN ('
        '    SELECT * FROM (\n%s\n) AS whole LIMIT 0'
        ') AS given ON TRUE) AS padded',
        query
    ) INTO empty_row;
    RETURN array(SELECT json_object_keys(empty_row));
EXCEPTION WHEN syntax_error THEN
    -- The error's position would point into the text around the query.
    RAISE syntax_error USING MESSAGE = sqlerrm, HINT = 'Give one SELECT, or TABLE and a name.';
END
$$;

-- The expressions that give a column's cell as text, and the type that it had.
CREATE OR REPLACE FUNCTION tdb_meta.cell_of(query text, name text) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
    cell text := 'given.' || quote_ident(name);
    type_id regtype;
BEGIN
    IF name IS NULL THEN
        RETURN 'NULL::text, NULL::text';
    END IF;
    -- Unlike a bare column, this expression has the base type of a domain.
    EXECUTE format(
        E'SELECT pg_typeof(coalesce(%s, NULL)) FROM (SELECT) AS one_row LEFT JOIN ('
        '    SELECT * FROM (\n%s\n) AS whole LIMIT 0'
        ') AS given ON TRUE',
        cell, query
    ) INTO type_id;
    RETURN format(CASE
        WHEN type_id = 'money'::regtype THEN '%s::numeric::text, ''number'''
        WHEN type_id IN ('json'::regtype, 'jsonb'::regtype) THEN
            '%1$s::jsonb #>> ''{}'', CASE jsonb_typeof(%1$s::jsonb) WHEN ''string'' THEN ''text'' '
            'WHEN ''object'' THEN ''text'' ELSE jsonb_typeof(%1$s::jsonb) END'
        WHEN typcategory = 'A' THEN 'to_json(%s)::text, ''array'''
        WHEN typcategory = 'N' THEN 'nullif(%s::text, ''NaN''), ''number'''
        WHEN typcategory = 'B' THEN '%s::text, ''boolean'''
        WHEN typcategory IN ('D', 'T') THEN '%s::text, ''date'''
        ELSE '%s::text, ''text'''
    END, cell) FROM pg_type WHERE oid = type_id;
END
$$;

-- 5 and USD are 5 USD, and with kg as well 5 USD/kg. Any other value stays as it is.
CREATE OR REPLACE FUNCTION tdb_meta.with_units(cell text, VARIADIC units text[]) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce(
    substring(cell FROM '^\s*[$¥]?([-+−]?[\d.,'' ]*\d(?:[eE][-+]?\d+)?)\s*$') || ' ' || (
        SELECT string_agg(btrim(unit), '/') FROM unnest(units) AS unit
        WHERE btrim(unit) COLLATE "C" !~* '^(?:n\W?a\W?|null|none|[-?.\d]*)$'
    ),
    cell
);

-- A query of pins with one more column, which takes the place of a source: the JSON array of these
-- columns, any of which may be missing.
CREATE OR REPLACE FUNCTION tdb_meta.with_decision(query text, names text[]) RETURNS text
LANGUAGE sql STABLE
RETURN format(
    E'SELECT *, json_build_array(%s)::text AS tdb_decision FROM (\n%s\n) AS pins',
    array_to_string(array(SELECT quote_ident(unnest(names))), ', ', 'NULL'), query
);

-- Run the query into the table `queried`, one row for each value. The arguments name its columns.
-- The name of a value's own column is its attribute if `is_wide`, and its source if
-- `has_source_columns`.
CREATE OR REPLACE PROCEDURE tdb_meta.run_query(
    target text, query text, source text, object text[], attribute text, value_columns text[],
    is_wide boolean, has_source_columns boolean, time_column text, unit_columns text[]
) LANGUAGE plpgsql SET datestyle = 'ISO' SET extra_float_digits = 1
SET intervalstyle = 'iso_8601' AS $$
DECLARE
    parts text := string_agg(format('coalesce(given.%I::text, '''')', part), ', ')
        FROM unnest(object) AS part;
    units text := string_agg(format('given.%I::text', unit), ', ')
        FROM unnest(unit_columns) AS unit;
    cells text[] := array(
        SELECT format('%s, %s, %s',
            CASE
                WHEN has_source_columns THEN quote_literal(name)
                WHEN source IS NULL THEN ''''''
                ELSE format('coalesce(given.%I::text, '''')', source)
            END,
            CASE
                WHEN is_wide THEN quote_literal(name)
                WHEN attribute IS NULL THEN ''''''
                ELSE format('coalesce(given.%I::text, '''')', attribute)
            END,
            tdb_meta.cell_of(query, name)
        )
        FROM unnest(value_columns) AS name
    );
BEGIN
    -- A key of several columns stays an array's text until the keys are distinct.
    EXECUTE format(
        E'INSERT INTO %s '
        'SELECT given.tdb_line, %s, cell.source, cell.attribute, %s, cell.written_as, %s '
        'FROM (SELECT row_number() OVER () AS tdb_line, * FROM (\n%s\n) AS whole) AS given, '
        '    LATERAL (VALUES (%s)) AS cell (source, attribute, raw_value, written_as)',
        target,
        CASE WHEN cardinality(object) > 1 THEN format('ARRAY[%s]::text', parts) ELSE parts END,
        coalesce('tdb_meta.with_units(cell.raw_value, ' || units || ')', 'cell.raw_value'),
        tdb_meta.cell_of(query, time_column), query, array_to_string(cells, '), (')
    );
END
$$;

-- The query's rows wait in a schema of their own, which is gone before the commit. A temporary
-- table would let a caller plant one for the owner's code to read.
CREATE OR REPLACE FUNCTION tdb_truth.query_schema() RETURNS text
LANGUAGE sql VOLATILE
RETURN 'tdb_query_' || pg_current_xact_id();

-- Make the table that `run_query` fills, and give its name.
CREATE OR REPLACE FUNCTION tdb_truth.create_queried() RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    EXECUTE format(
        'CREATE SCHEMA %1$I; CREATE UNLOGGED TABLE %1$I.queried ('
        '    line integer, object text COLLATE "C", source text COLLATE "C", '
        '    attribute text COLLATE "C", raw_value text COLLATE "C", written_as text COLLATE "C", '
        '    raw_time text COLLATE "C", time_as text COLLATE "C"'
        ')',
        tdb_truth.query_schema()
    );
    RETURN tdb_truth.query_schema() || '.queried';
END
$$;

-- Whether a cell holds more than white space. Its first character mostly tells.
CREATE OR REPLACE FUNCTION tdb_truth.is_filled(cell text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce(ascii(cell) BETWEEN 33 AND 126 OR tdb_truth.trimmed(cell) <> '', FALSE);

CREATE OR REPLACE FUNCTION tdb_truth.refuse_long_value(line integer) RETURNS text
LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'Row % of the query has a value of more than 100,000 characters.', line
    USING HINT = 'Shorten it, as left() or md5() would.';
END
$$;

-- The distinct cells of some columns of `queried`, with the first line and the number of rows of
-- each. Empty values make no claim, so their rows count only for sources. A query that only returns
-- rows can run in parallel.
CREATE OR REPLACE FUNCTION tdb_truth.distinct_cells(attribute text, cell text, written_as text)
RETURNS TABLE (attribute_name text, name text, type text, first_line integer, size bigint)
LANGUAGE plpgsql AS $$
BEGIN
    RETURN QUERY EXECUTE format(
        'SELECT %s, %s, %s, min(line), count(*) FROM %I.queried WHERE %s GROUP BY 1, 2, 3',
        attribute, cell, written_as, tdb_truth.query_schema(),
        CASE cell WHEN 'source' THEN 'TRUE' ELSE 'tdb_truth.is_filled(raw_value)' END
    );
END
$$;

-- The rows of the staging table whose type is given. Such a table has no statistics, and the
-- planner might hash all of the query's rows in its place. It takes this function for one row.
CREATE OR REPLACE FUNCTION tdb_truth.codebook(entry anyelement) RETURNS SETOF anyelement
LANGUAGE plpgsql STABLE ROWS 1 AS $$
BEGIN
    RETURN QUERY EXECUTE format('TABLE %s', pg_typeof(entry));
END
$$;

-- Code the rows of `queried` into this staging table, as the readers code those of a file.
CREATE OR REPLACE PROCEDURE tdb_truth.stage_query(
    load integer, staging_table regclass, has_times boolean, is_composite boolean
) LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp SET work_mem = '64MB' SET jit = off SET enable_nestloop = off
SET enable_mergejoin = off SET join_collapse_limit = 1 SET default_statistics_target = 10
SET client_min_messages = warning AS $$
DECLARE
    queried regclass := tdb_truth.query_schema() || '.queried';
    filled bigint;
    total bigint;
BEGIN
    EXECUTE format('ANALYZE %s', queried);
    WITH cells AS (SELECT * FROM tdb_truth.distinct_cells('NULL::text', 'source', 'NULL::text')),
    sources AS (
        INSERT INTO tdb_truth.staged_sources (code, name)
        SELECT row_number() OVER (ORDER BY first_line, name), name FROM cells
    )
    SELECT coalesce(sum(size), 0) INTO total FROM cells;

    WITH cells AS MATERIALIZED (
        SELECT * FROM tdb_truth.distinct_cells('attribute', 'object', 'NULL::text')
    ),
    attributes AS (
        INSERT INTO tdb_truth.staged_attributes (code, name)
        SELECT row_number() OVER (ORDER BY min(first_line), attribute_name), attribute_name
        FROM cells GROUP BY attribute_name
        RETURNING code, name AS attribute_name
    )
    INSERT INTO tdb_truth.staged_objects (code, attribute_code, name, parts)
    SELECT
        row_number() OVER (ORDER BY first_line), code, name,
        CASE WHEN is_composite THEN name::text[] END
    FROM cells INNER JOIN attributes USING (attribute_name);

    INSERT INTO tdb_truth.staged_values (code, attribute_code, raw_value, written_as)
    SELECT row_number() OVER (), code, CASE
        WHEN length(cells.name) <= 100000 THEN cells.name
        ELSE tdb_truth.refuse_long_value(first_line)
    END, type
    FROM tdb_truth.distinct_cells('attribute', 'raw_value', 'written_as') AS cells
    INNER JOIN tdb_truth.staged_attributes ON staged_attributes.name = attribute_name;

    INSERT INTO tdb_truth.staged_times (code, raw_value, written_as)
    SELECT row_number() OVER (), name, type
    FROM tdb_truth.distinct_cells('NULL::text', 'raw_time', 'time_as')
    WHERE has_times AND name IS NOT NULL;

    EXECUTE format($query$
        INSERT INTO %1$s (object_id, source_id, spelling_id, file_id, line %3$s)
        SELECT object.code, source.code, value.code, $1, line %4$s
        FROM %2$s AS given
        INNER JOIN (
            tdb_truth.codebook(NULL::tdb_truth.staged_values) AS value
            INNER JOIN tdb_truth.codebook(NULL::tdb_truth.staged_attributes) AS attribute
                ON attribute.code = attribute_code
        ) ON (attribute.name, value.raw_value, value.written_as)
            = (given.attribute, given.raw_value, given.written_as)
        INNER JOIN tdb_truth.codebook(NULL::tdb_truth.staged_objects) AS object
            ON (object.attribute_code, object.name) = (value.attribute_code, given.object)
        INNER JOIN tdb_truth.codebook(NULL::tdb_truth.staged_sources) AS source
            ON source.name = given.source
        %5$s
    $query$,
        staging_table, queried, CASE WHEN has_times THEN ', time_code' END,
        CASE WHEN has_times THEN ', moment.code' END,
        CASE WHEN has_times THEN
            'LEFT JOIN tdb_truth.codebook(NULL::tdb_truth.staged_times) AS moment '
            'ON (moment.raw_value, moment.written_as) = (raw_time, time_as)' END
    ) USING (SELECT file_id FROM tdb_truth.files WHERE load_id = load);
    GET DIAGNOSTICS filled = ROW_COUNT;
    CALL tdb_truth.tally(load, jsonb_build_object('empty', total - filled));
    EXECUTE format('DROP SCHEMA %I CASCADE', tdb_truth.query_schema());
END
$$;
