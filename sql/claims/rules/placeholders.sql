-- Texts that people and programs write where they have no value. Whether one is a value all the
-- same is inferred from its attribute's other values.

-- `machine` for what only programs write, `sign` for what is seldom a label, `word` for what often
-- is one, and `name` for what is also a person's name or an element's symbol.
CREATE OR REPLACE FUNCTION tdb_truth.placeholder_class(raw text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN length(raw) > 16 THEN NULL
    WHEN raw IN ('Null', 'Nan', 'Na', 'Nil') THEN 'name'
    WHEN raw IN ('NULL', 'null', 'NaN', 'nan', 'NaT', '\N') OR lower(raw COLLATE "C") IN (
        '<na>', '<null>', '(null)', '[null]', '(blank)', '(empty)'
    ) THEN 'machine'
    -- A spreadsheet's errors, and its mark for a number that is too wide to show.
    WHEN raw LIKE '#%' AND raw COLLATE "C" ~* '(?x) ^\# (?: n/?[av] | n/[bd] | Н/Д | \#{3,} | ¡?¿?
        (?: value|valeur|valore?|wert|ref|rif|bezug|div/0|name|nom|nombre|num|zahl|null ) [!?] )$'
        THEN 'machine'
    WHEN lower(raw COLLATE "C") IN (
        'n/a', 'na', 'n.a.', 'n.a', 'n\a', 'n/d', 'n.d.', 'k.a.', 'k. a.', 'n.v.t.', 's/o',
        '-', '--', '---', '–', '—', '?', '??', '???', '.', '..', '...', '…',
        'abstain', 'abstained', 'no answer'
    ) THEN 'sign'
    WHEN lower(raw COLLATE "C") IN (
        'unknown', 'none', 'nil', 'missing', 'undefined', 'unspecified', 'unavailable', 'tbd',
        'tba', 'not available', 'not applicable', 'not provided', 'not specified', 'not known',
        'no data'
    ) THEN 'word'
END;

-- The spellings that some rule could take for no value: placeholders, empty lists, and the texts
-- that are set as missing.
CREATE OR REPLACE FUNCTION tdb_truth.unsure_spellings(id integer) RETURNS integer[]
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN array(
        SELECT spelling_id
        FROM (
            -- Given a bare column, placeholder_class is inlined, and takes a tenth of the time.
            SELECT spelling_id, attribute_id, tdb_truth.trimmed(raw_value) AS cell
            FROM tdb_truth.spellings WHERE dataset_id = id AND spelling_id > 0 OFFSET 0
        ) AS written
        LEFT JOIN (
            SELECT attribute_id, array_agg(tdb_truth.fold(value)) AS missing
            FROM tdb_truth.set_rules(id) WHERE rule = 'missing' GROUP BY attribute_id
        ) AS named USING (attribute_id)
        WHERE
            (ascii(cell) NOT BETWEEN 48 AND 57 AND tdb_truth.placeholder_class(cell) IS NOT NULL)
            OR cell = '[]' OR (missing IS NOT NULL AND tdb_truth.fold(cell) = any(missing))
    );
END
$$;

-- What the other values of these attributes are like. Labels are at most 20 values, half of which
-- occur on two objects or more.
CREATE OR REPLACE FUNCTION tdb_truth.looks_of_others(
    id integer, attribute_ids integer[], unsure_ids integer[]
) RETURNS TABLE (
    attribute_id integer, are_numerals boolean, are_labels boolean, have_codes boolean,
    are_codes boolean, have_plus boolean
)
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH used AS (
        SELECT
            written_spelling_id AS spelling_id, min(written_object_id) AS one,
            max(written_object_id) AS other
        FROM tdb_truth.loaded_rows
        WHERE dataset_id = id AND stands AND source_id > 0 AND attribute_ids <> '{}'
        GROUP BY written_spelling_id
    ),
    texts AS (
        SELECT
            attribute_id, min(one) <> max(other) AS recurs,
            bool_or(raw_value COLLATE "C" ~ '^\s*\W?\d') AS is_numeral,
            bool_or(raw_value COLLATE "C" ~ '^\s*[A-Z]{2,3}\s*$') AS is_code,
            bool_or(raw_value = '+') AS is_plus
        FROM used INNER JOIN tdb_truth.spellings USING (spelling_id)
        WHERE dataset_id = id AND attribute_id = any(attribute_ids)
            AND spelling_id <> ALL(unsure_ids)
        GROUP BY attribute_id, tdb_truth.plain_text(raw_value)
    )
    SELECT
        attribute_id, avg(is_numeral::integer) >= 0.5,
        count(*) <= 20 AND avg(recurs::integer) >= 0.5, bool_or(is_code),
        avg(is_code::integer) >= 0.9, bool_or(is_plus)
    FROM texts GROUP BY attribute_id;
END
$$;

-- The rule `missing` or `literal` for each placeholder that stands and that no set rule covers. The
-- rule is NULL where the values do not tell.
CREATE OR REPLACE FUNCTION tdb_truth.inferred_placeholders(id integer, unsure_ids integer[])
RETURNS TABLE (attribute_id integer, rule text, value text, reason text)
LANGUAGE sql STABLE AS $$
    WITH suspects AS MATERIALIZED (
        SELECT
            spelling_id, attribute_id, cell, tdb_truth.placeholder_class(cell) AS class,
            compare.value IN ('number', 'quantity', 'date', 'time') AS is_among_numbers
        FROM tdb_truth.spellings
        CROSS JOIN tdb_truth.trimmed(raw_value) AS cell
        LEFT JOIN (
            SELECT * FROM tdb_truth.attribute_rules WHERE dataset_id = id AND rule = 'compare'
        ) AS compare USING (attribute_id)
        WHERE spellings.dataset_id = id AND spelling_id = any(unsure_ids)
            AND tdb_truth.placeholder_class(cell) IS NOT NULL
            AND compare.value IS DISTINCT FROM 'exact' AND NOT EXISTS (
                SELECT FROM tdb_truth.set_rules(id) AS given
                WHERE given.attribute_id = spellings.attribute_id AND CASE given.rule
                    WHEN 'missing' THEN tdb_truth.fold(given.value) IN ('', tdb_truth.fold(cell))
                    WHEN 'literal' THEN given.value = cell
                END
            )
    ),
    -- Sources that merely lack a value seldom agree on where.
    said AS MATERIALIZED (
        SELECT
            attribute_id, cell, class, is_among_numbers,
            count(*) FILTER (WHERE sources > 0) AS objects,
            count(*) FILTER (WHERE sources > 1) AS agreements
        FROM (
            SELECT
                attribute_id, cell, class, is_among_numbers,
                count(DISTINCT written_source_id) FILTER (WHERE source_id > 0) AS sources
            FROM tdb_truth.loaded_rows
            INNER JOIN suspects ON suspects.spelling_id = written_spelling_id
            WHERE dataset_id = id AND stands AND unsure_ids <> '{}'
            GROUP BY attribute_id, cell, class, is_among_numbers, written_object_id
        ) AS each_object
        GROUP BY attribute_id, cell, class, is_among_numbers
    )
    SELECT attribute_id, judged.rule, cell, judged.reason
    FROM said
    LEFT JOIN tdb_truth.looks_of_others(
        id,
        array(
            SELECT attribute_id FROM said WHERE class <> 'machine' AND is_among_numbers IS NOT TRUE
        ),
        unsure_ids
    ) USING (attribute_id)
    CROSS JOIN LATERAL (
        SELECT rule, reason FROM (
            VALUES
                (1, 'missing', 'Programs write it for no value.', class = 'machine'),
                (2, 'missing', 'It stands among numbers or dates.',
                    is_among_numbers OR are_numerals),
                (3, 'literal', 'It is also a name or an answer.',
                    class = 'name' OR cell ILIKE 'none'),
                (4, 'literal', 'It stands beside +.', cell = '-' AND have_plus),
                (5, 'literal', 'It may be a code, as other values are.',
                    (cell = 'NA' AND have_codes IS NOT FALSE)
                    OR (cell COLLATE "C" ~ '^[A-Z]{3}$' AND are_codes)),
                (6, 'literal', 'It is one of a few labels.', class = 'word' AND are_labels),
                (7, 'literal', 'It may be a name, since few objects have it.',
                    cell COLLATE "C" ~ '^[A-Z][a-z]+$' AND objects < 3),
                (8, NULL, NULL, are_labels AND agreements >= 2),
                (9, 'missing', 'People write it for no value.', TRUE)
        ) AS cases (place, rule, reason, holds)
        WHERE holds ORDER BY place LIMIT 1
    ) AS judged
$$;
