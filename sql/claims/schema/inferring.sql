-- Choose how each attribute's values are compared, from what its spellings look like. These run in
-- a load's workspace, after the spellings were read as `mixed`.

-- Each spelling that starts with a number and was read as text so far, with its unit if it has one.
CREATE OR REPLACE FUNCTION tdb_truth.find_measures(attribute_ids integer[]) RETURNS TABLE (
    attribute_id integer, spelling_id integer, value text, symbol text, base text, is_sure boolean
)
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT attribute_id, spelling_id, value, symbol, base, is_sure
    FROM spellings
    LEFT JOIN LATERAL tdb_truth.units_shown(value) ON base NOT IN ('1', '°')
    WHERE attribute_id = any(attribute_ids) AND kind = 'text' AND value ~ '^[-+.−]?[0-9½]';
END
$$;

-- Give a unit to the attributes that have none, if most of their text that starts with a number is
-- a measure. It is the unit in the attribute's name, or else the one in which the bare numbers
-- agree most with the measures of their objects, or else the most claimed one. Returns the
-- attributes that got one.
CREATE OR REPLACE FUNCTION tdb_truth.infer_units(attribute_ids integer[]) RETURNS integer[]
LANGUAGE plpgsql AS $$
DECLARE
    measured integer[] := array(
        SELECT attribute_id FROM attributes
        WHERE
            attribute_id = any(attribute_ids)
            AND unit IS NULL
            AND comparison IN ('number', 'quantity', 'mixed')
    );
    counted integer[] := '{}';
BEGIN
    IF measured != '{}' THEN
        counted := tdb_truth.infer_abbreviations(measured);
        measured := array(SELECT unnest(measured) EXCEPT SELECT unnest(counted));
        measured := array(
            SELECT attribute_id
            FROM tdb_truth.find_measures(measured) INNER JOIN attributes USING (attribute_id)
            GROUP BY attribute_id
            HAVING
                count(symbol) >= 0.75 * count(*)
                AND bool_or(symbol IS NOT NULL AND (is_sure OR NOT inferred))
        );
    END IF;
    IF measured != '{}' THEN
        WITH said AS MATERIALIZED (
            SELECT object_id, attribute_id, value, symbol, base
            FROM all_claims INNER JOIN tdb_truth.find_measures(measured) USING (spelling_id)
            WHERE symbol IS NOT NULL
        ),
        used AS (
            SELECT attribute_id, symbol, base, count(*) AS claim_count FROM said GROUP BY 1, 2, 3
        ),
        bare AS (
            SELECT DISTINCT ON (object_id) object_id, attribute_id, value_number, said.value, base
            FROM all_claims
            INNER JOIN spellings USING (spelling_id)
            INNER JOIN said USING (object_id, attribute_id)
            WHERE value_number != 0
            ORDER BY object_id, value_number, said.value
            LIMIT 1000 * cardinality(measured)
        ),
        agreeing AS (
            SELECT attribute_id, symbol, count(*) AS agreements
            FROM bare INNER JOIN used USING (attribute_id, base)
            CROSS JOIN tdb_truth.read_measure(value, symbol)
            WHERE abs(coalesce(with_point, with_comma) / value_number - 1) < 0.05
            GROUP BY 1, 2
        )
        UPDATE attributes SET unit = coalesce(
            (SELECT symbol FROM tdb_truth.unit_in_name(name) WHERE base = best.base), best.symbol
        )
        FROM (
            SELECT DISTINCT ON (attribute_id) attribute_id, symbol, base
            FROM used LEFT JOIN agreeing USING (attribute_id, symbol)
            ORDER BY attribute_id, agreements DESC NULLS LAST, claim_count DESC, symbol COLLATE "C"
        ) AS best
        WHERE attributes.attribute_id = best.attribute_id;
    END IF;
    RETURN measured || counted;
END
$$;

-- Set the comparison, and the unit, of attributes that the user said nothing about.
CREATE OR REPLACE PROCEDURE tdb_truth.infer_comparisons(attribute_ids integer[])
LANGUAGE plpgsql AS $$
DECLARE
    could_be_days integer[];
BEGIN
    PERFORM tdb_truth.infer_units(attribute_ids);

    WITH looks AS (
        SELECT
            attribute_id,
            CASE
                WHEN kind = 'text' AND unit IS NOT NULL AND key ~ '^[-+.]?[0-9]' THEN 'number'
                ELSE kind
            END AS kind,
            tdb_truth.read_boolean(key) AS answer,
            kind = 'text' AND key COLLATE "C" ~ '^v?\d+(?:\.\d+){2,3}$' AS is_version
        FROM spellings INNER JOIN attributes USING (attribute_id)
        WHERE attribute_id = any(attribute_ids) AND key IS NOT NULL AND first_reading_id IS NULL
    ),
    shares AS (
        SELECT
            attribute_id,
            avg((kind = 'number')::integer) AS numbers,
            avg((kind = 'date')::integer) AS dates,
            avg((kind = 'set')::integer) AS sets,
            avg(is_version::integer) AS versions,
            avg((answer IS NOT NULL)::integer) AS booleans,
            bool_or(kind = 'number' AND answer IS NULL) AS has_other_numbers,
            min(answer) FILTER (WHERE kind != 'number') AS least_word,
            max(answer) FILTER (WHERE kind != 'number') AS greatest_word
        FROM looks
        GROUP BY attribute_id
    )
    UPDATE attributes
    SET comparison = CASE
        -- A source may give one member alone, or a delimited cell, beside others' arrays.
        WHEN sets >= 0.1 THEN 'set'
        -- Beside other labels, both answers must occur as words: M and F are not booleans.
        WHEN booleans = 1 AND least_word IS NOT NULL THEN 'boolean'
        WHEN booleans >= 0.5 AND least_word != greatest_word AND NOT has_other_numbers
            THEN 'boolean'
        WHEN numbers + dates + sets = 0 THEN 'text'
        -- Beside the likes of 3.2.1, 1.10 is no number.
        WHEN versions >= 0.1 AND versions > dates THEN 'text'
        WHEN numbers >= 0.5 AND dates = 0 THEN 'number'
        WHEN dates >= 0.5 AND numbers = 0 THEN 'date'
        ELSE 'mixed'
    END
    FROM shares
    WHERE attributes.attribute_id = shares.attribute_id;

    -- Numbers among dates are a spreadsheet's day numbers if they all could be, and one is the very
    -- date that another source gives its object.
    could_be_days := array(
        SELECT attribute_id FROM spellings INNER JOIN attributes USING (attribute_id)
        WHERE attribute_id = any(attribute_ids) AND comparison = 'mixed' AND kind = 'number'
        GROUP BY attribute_id
        HAVING every(tdb_truth.spreadsheet_moment(key) IS NOT NULL)
    );
    IF could_be_days != '{}' THEN
        UPDATE attributes SET comparison = 'date'
        WHERE attribute_id IN (
            SELECT attribute_id
            FROM all_claims
            INNER JOIN spellings USING (spelling_id)
            WHERE attribute_id = any(could_be_days) AND kind IN ('number', 'date')
            GROUP BY
                attribute_id, object_id,
                coalesce(tdb_truth.moment_key(tdb_truth.spreadsheet_moment(key)), key)
            HAVING min(kind) != max(kind)
        );
    END IF;
END
$$;

-- Point out the attributes whose texts look like lists. They are not made sets unasked, since the
-- order of a route or a ranking matters. In a list, unlike in an address or in "Knuth, Donald", the
-- same member may come first in one cell and last in another.
CREATE OR REPLACE PROCEDURE tdb_truth.note_lists(attribute_ids integer[])
LANGUAGE plpgsql AS $$
DECLARE
    options text;
BEGIN
    WITH delimited AS (
        SELECT attribute_id, value, row_number() OVER (PARTITION BY attribute_id) AS place
        FROM spellings INNER JOIN attributes USING (attribute_id)
        WHERE
            attribute_id = any(attribute_ids) AND comparison IN ('text', 'mixed') AND kind = 'text'
            AND length(value) < 200 AND value COLLATE "C" ~ '[,;|\n]'
    ),
    ends AS (
        SELECT attribute_id, count(DISTINCT is_first) = 2 AS is_at_both
        FROM delimited, tdb_truth.written_members(value, 'text') AS members, LATERAL (
            VALUES (members[1], TRUE), (members[cardinality(members)], FALSE)
        ) AS outer_members (member, is_first)
        WHERE place <= 200 AND cardinality(members) > 1
        GROUP BY attribute_id, tdb_truth.member_key(member)
    )
    SELECT string_agg(tdb_truth.comparison_option(attribute_id, 'set'), ' ' ORDER BY attribute_id)
    INTO options
    FROM (
        SELECT attribute_id FROM ends GROUP BY attribute_id
        HAVING count(*) FILTER (WHERE is_at_both) >= greatest(2, 0.05 * count(*))
    ) AS lists;
    IF options IS NOT NULL THEN
        CALL tdb_truth.note(format(
            'Some cells look like lists. If their order does not matter, give %s.', options
        ));
    END IF;
END
$$;
