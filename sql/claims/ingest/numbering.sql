-- Give the staged texts their ids. Each function returns an array with the id of each code. What a
-- dataset has not met before is numbered on from what it has. In a first load a text keeps its code
-- as its id, so that the rows need not be written again.

CREATE OR REPLACE FUNCTION tdb_truth.refuse_long_name(name text) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    RAISE 'The name ''%''... is over 2,000 bytes long.', left(name, 40)
    USING HINT = 'Give sources and objects shorter names.';
END
$$;

-- An index entry holds 2,704 bytes.
CREATE OR REPLACE FUNCTION tdb_truth.short_name(name text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN octet_length(name) > 2000 THEN tdb_truth.refuse_long_name(name) ELSE name END;

-- A blank source has the id 0. A custom plan would be made anew for each check of the foreign key.
CREATE OR REPLACE FUNCTION tdb_truth.number_sources(id integer) RETURNS integer[]
LANGUAGE plpgsql SET plan_cache_mode = auto AS $$
DECLARE
    last_id integer := (SELECT max(source_id) FROM tdb_truth.sources WHERE dataset_id = id);
BEGIN
    INSERT INTO tdb_truth.sources (dataset_id, source_id, name)
    SELECT
        id, coalesce(last_id + row_number() OVER (ORDER BY min(code)), min(code)),
        tdb_truth.short_name(tidy)
    FROM tdb_truth.staged_sources, tdb_truth.as_name(name) AS tidy
    WHERE tidy IS NOT NULL
        AND NOT EXISTS (SELECT FROM tdb_truth.sources WHERE (dataset_id, name) = (id, tidy))
    GROUP BY tidy;
    CALL tdb_truth.refuse_sources_in_units();
    CALL tdb_truth.add_meant_sources(id);
    RETURN array(
        SELECT coalesce(source_id, 0) FROM tdb_truth.staged_sources AS staged
        LEFT JOIN tdb_truth.sources
            ON (dataset_id, sources.name) = (id, tdb_truth.as_name(staged.name))
        ORDER BY code
    );
END
$$;

-- An object's name, or NULL for the likes of \N, NULL and N/A, which stand where there is none.
CREATE OR REPLACE FUNCTION tdb_truth.object_name(cell text, parts text[], literal text[])
RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN parts IS NOT NULL THEN tdb_truth.joined_name(parts)
    WHEN
        octet_length(cell) <= 12 AND NOT cell = any(literal)
        AND (tdb_truth.placeholder_class(cell) = 'machine' OR cell IN ('N/A', 'n/a')) THEN NULL
    ELSE tdb_truth.as_name(cell)
END;

-- An object without a name or an attribute has the id 0.
CREATE OR REPLACE FUNCTION tdb_truth.number_objects(
    load tdb_truth.load_state, attribute_ids integer[]
) RETURNS integer[]
LANGUAGE plpgsql SET enable_sort = off AS $$
DECLARE
    id integer := load.dataset_id;
    literal text[] := array(
        SELECT value FROM tdb_truth.rules
        WHERE (dataset_id, rule, attribute) = (id, 'literal', '') AND NOT is_inferred
    );
    object_ids integer[];
BEGIN
    WITH named AS (
        SELECT
            code, attribute_ids[attribute_code] AS attribute_id,
            tdb_truth.object_name(name, parts, literal) AS name
        FROM tdb_truth.staged_objects OFFSET 0
    ),
    sought AS MATERIALIZED (
        SELECT named.*, object_id, object_id IS NULL AND name <> '' AND attribute_id > 0 AS is_new
        FROM named
        LEFT JOIN (SELECT * FROM tdb_truth.objects WHERE dataset_id = id) AS known
            USING (name, attribute_id)
    ),
    -- A name has several codes where it was written with other spaces, or sent twice.
    repeated AS MATERIALIZED (
        SELECT name, attribute_id, min(code) AS first_code FROM sought WHERE is_new
        GROUP BY name, attribute_id HAVING count(*) > 1
    ),
    unknown AS MATERIALIZED (
        SELECT code, attribute_id, name, first_code, coalesce(
            nullif(load.last_object, 0) + dense_rank() OVER (ORDER BY coalesce(first_code, code)),
            first_code, code
        ) AS new_id
        FROM sought LEFT JOIN repeated USING (name, attribute_id) WHERE is_new
    ),
    added AS (
        INSERT INTO tdb_truth.objects (dataset_id, dataset, object_id, attribute_id, name)
        SELECT id, load.dataset, new_id, attribute_id, tdb_truth.short_name(name) FROM unknown
        WHERE code = coalesce(first_code, code)
    )
    SELECT array_agg(object_id ORDER BY code) INTO object_ids FROM (
        SELECT code, new_id AS object_id FROM unknown
        UNION ALL
        SELECT code, coalesce(object_id, 0) FROM sought WHERE is_new IS NOT TRUE
    ) AS numbered;
    RETURN object_ids;
END
$$;

-- A new spelling is stored as what it looks like, which its traits keep when rules read it
-- otherwise. That is spared where a comparison is set under which its looks do not matter.
CREATE OR REPLACE FUNCTION tdb_truth.number_spellings(
    load tdb_truth.load_state, attribute_ids integer[]
) RETURNS integer[]
LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
    spelling_ids integer[];
BEGIN
    WITH columns AS MATERIALIZED (
        SELECT
            code AS attribute_code, attribute_ids[code] AS attribute_id,
            coalesce(symbol, '') AS column_unit, coalesce(comparison, 'mixed') AS comparison
        FROM tdb_truth.staged_attributes
        LEFT JOIN tdb_truth.column_unit(name) ON TRUE
        LEFT JOIN tdb_truth.fixed_comparisons(id) ON attribute_id = attribute_ids[code]
    ),
    sought AS MATERIALIZED (
        SELECT code, attribute_id, raw_value, written_as, column_unit, comparison, spelling_id
        FROM tdb_truth.staged_values
        INNER JOIN columns USING (attribute_code)
        LEFT JOIN (
            SELECT * FROM tdb_truth.spellings WHERE dataset_id = id AND spelling_id > 0
        ) AS known USING (attribute_id, raw_value, written_as, column_unit)
    ),
    unknown AS MATERIALIZED (
        SELECT
            attribute_id, raw_value, written_as, column_unit, comparison,
            coalesce(nullif(load.last_spelling, 0) + row_number() OVER (), min(code)) AS new_id
        FROM sought WHERE spelling_id IS NULL AND attribute_id > 0
        GROUP BY raw_value, written_as, attribute_id, column_unit, comparison
    ),
    added AS (
        INSERT INTO tdb_truth.spellings (
            dataset_id, dataset, spelling_id, attribute_id, raw_value, written_as, column_unit,
            is_ambiguous, kind, key, format, value, value_number, value_time, currency, traits
        )
        SELECT
            id, load.dataset, CASE row_number() OVER spelling WHEN 1 THEN new_id ELSE -new_id END,
            attribute_id, raw_value, written_as, column_unit, count(*) OVER spelling = 2,
            kind, key, format, value, value_number, value_time, currency,
            CASE comparison
                WHEN 'mixed' THEN tdb_truth.traits(raw_value, kind, key, value, currency)
            END
        FROM unknown, tdb_truth.readings(raw_value, written_as, comparison, NULL)
        WINDOW spelling AS (
            PARTITION BY new_id ORDER BY format IN ('dmy', 'comma')
            ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
        )
    )
    SELECT array_agg(coalesce(spelling_id, new_id, 0) ORDER BY code) INTO spelling_ids
    FROM sought LEFT JOIN unknown USING (raw_value, written_as, attribute_id, column_unit);
    RETURN spelling_ids;
END
$$;
