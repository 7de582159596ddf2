-- Find the attribute of each column that a load brings. Weight (g) and Weight (kg) are one.

-- The unit in a column's name, if the column holds amounts of it. Price (kg) and Sales (day) do
-- not. Columns with the same `measure` hold the same thing.
CREATE OR REPLACE FUNCTION tdb_truth.column_unit(name text)
RETURNS TABLE (symbol text, measure text, is_base boolean)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1 AS $$
    SELECT symbol, tdb_truth.attribute_key(stem) || ' in ' || base, symbol = base
    FROM tdb_truth.unit_in_name(name)
    WHERE symbol ~ '[/°]' OR tdb_truth.fold(stem) COLLATE "C" ~ '(?x) (?:
        weight | mass | length | height | width | depth | thickness | diameter | size | distance
        | altitude | elevation | area | volume | capacity | duration | time | speed | temperature
        | pressure | power | energy | gewicht | länge | höhe | breite | poids | peso
    ) [\ _]* $'
$$;

-- The measures that a source gives one object in two units, whose columns therefore stay apart. A
-- first load has its rows among the observations already, still in codes.
CREATE OR REPLACE FUNCTION tdb_truth.measures_given_twice(load tdb_truth.load_state)
RETURNS text[]
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF NOT EXISTS (
        SELECT FROM tdb_truth.staged_attributes, tdb_truth.column_unit(name)
        GROUP BY measure HAVING min(symbol) <> max(symbol)
    ) THEN
        RETURN '{}';
    END IF;
    RETURN array(
        WITH measured AS MATERIALIZED (
            SELECT code AS attribute_code, symbol, measure
            FROM tdb_truth.staged_attributes, tdb_truth.column_unit(name)
        )
        SELECT DISTINCT measure
        FROM (
            SELECT source_id, object_id FROM tdb_truth.staged_rows
            UNION ALL
            SELECT source_id, object_id FROM tdb_truth.observations
            WHERE dataset_id = load.dataset_id AND load.is_first
        ) AS coded
        INNER JOIN tdb_truth.staged_objects ON code = object_id
        INNER JOIN measured USING (attribute_code)
        GROUP BY source_id, name, parts, measure HAVING min(symbol) <> max(symbol)
    );
END
$$;

-- The attribute of each code in `staged_attributes`, or 0. Only claims bring new attributes.
CREATE OR REPLACE FUNCTION tdb_truth.number_attributes(load tdb_truth.load_state)
RETURNS integer[]
LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
    apart text[] := tdb_truth.measures_given_twice(load) || array(
        SELECT measure FROM tdb_truth.attributes, tdb_truth.column_unit(name)
        WHERE dataset_id = id GROUP BY measure HAVING count(*) > 1
    );
    attribute_ids integer[];
    flaw text;
BEGIN
    FOR flaw IN SELECT name FROM tdb_truth.staged_attributes WHERE length(name) > 500 LOOP
        RAISE 'The attribute ''%''... is over 500 characters long.', left(flaw, 40)
        USING HINT = 'Check that the right column is taken for it.';
    END LOOP;

    WITH named AS MATERIALIZED (
        SELECT code, attribute_id, name, key, CASE
            WHEN measure <> ALL(apart) THEN coalesce(measure, key) ELSE key
        END AS meaning
        FROM (
            SELECT code, NULL AS attribute_id, tdb_truth.as_name(name) AS name
            FROM tdb_truth.staged_attributes
            UNION ALL
            SELECT NULL, attribute_id, name FROM tdb_truth.attributes WHERE dataset_id = id
        ) AS either
        CROSS JOIN tdb_truth.attribute_key(name) AS key
        LEFT JOIN tdb_truth.column_unit(name) ON TRUE
    ),
    known AS MATERIALIZED (
        SELECT code, name, meaning, coalesce(
            min(attribute_id) OVER (PARTITION BY coalesce(name, '')),
            min(attribute_id) OVER (PARTITION BY key), min(attribute_id) OVER (PARTITION BY meaning)
        ) AS attribute_id
        FROM named
    ),
    unknown AS MATERIALIZED (
        SELECT
            meaning, (array_agg(name ORDER BY code))[1] AS name,
            load.last_attribute + row_number() OVER (ORDER BY min(code)) AS new_id
        FROM known WHERE attribute_id IS NULL AND load.kind = 'claims' GROUP BY meaning
    ),
    added AS (
        INSERT INTO tdb_truth.attributes (dataset_id, attribute_id, name, comparison, inferred)
        SELECT id, new_id, name, 'mixed', TRUE FROM unknown
    ),
    -- Rules that were set beforehand take the name as the claims spell it.
    awaited AS (
        UPDATE tdb_truth.rules SET attribute = unknown.name FROM unknown
        WHERE dataset_id = id AND attribute <> unknown.name
            AND tdb_truth.attribute_key(attribute) = tdb_truth.attribute_key(unknown.name)
    )
    SELECT array_agg(coalesce(attribute_id, new_id, 0) ORDER BY code) INTO attribute_ids
    FROM known LEFT JOIN unknown USING (meaning) WHERE code IS NOT NULL;

    -- Columns that earlier loads have joined cannot be parted again.
    FOR flaw IN
        SELECT format('%s in two units, %s and %s', name, min(given), max(given))
        FROM (
            SELECT attribute_ids[code] AS attribute_id, symbol AS given
            FROM tdb_truth.staged_attributes, tdb_truth.column_unit(name) WHERE apart <> '{}'
            UNION
            SELECT attribute_id, column_unit FROM tdb_truth.spellings
            WHERE dataset_id = id AND column_unit <> '' AND apart <> '{}'
        ) AS either
        INNER JOIN tdb_truth.attributes USING (attribute_id), tdb_truth.column_unit(name)
        WHERE dataset_id = id AND measure = any(apart)
            AND attribute_id IN (SELECT unnest(attribute_ids))
        GROUP BY name HAVING min(given) <> max(given)
    LOOP
        RAISE 'The dataset takes %, so a source cannot give an object both.', flaw
        USING HINT = 'Leave one out with --rename OLD=, or give it another name.';
    END LOOP;
    RETURN coalesce(attribute_ids, '{}');
END
$$;

-- Refuse a table that names no attribute where the dataset has only named ones.
CREATE OR REPLACE PROCEDURE tdb_truth.refuse_unnamed_attribute(
    load tdb_truth.load_state, table_name text
) LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
    named text := tdb_truth.abridged(array(
        SELECT name FROM tdb_truth.attributes WHERE dataset_id = id
        UNION SELECT name FROM tdb_truth.staged_attributes WHERE name <> '' ORDER BY 1
    ));
BEGIN
    IF table_name IS NOT NULL AND named <> '' AND tdb_truth.find_attribute(id, '') IS NULL THEN
        RAISE '% names no attribute, and dataset ''%'' has these: %.',
            table_name, load.dataset, named
        USING HINT = 'Give --attribute COLUMN or --wide.';
    END IF;
END
$$;
