-- Read a number with a unit, such as 1200 ft.

-- The units by their spellings. As a constant of a plan, this spares a query for each measure.
CREATE OR REPLACE FUNCTION tdb_truth.units_by_spelling(in_any_case boolean) RETURNS jsonb
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
SELECT jsonb_object_agg(spelling, to_jsonb(units) - 'exactly' - 'in_any_case')
FROM tdb_truth.units, unnest(CASE WHEN $1 THEN units.in_any_case ELSE exactly END) AS spelling
$$;

-- The symbol, base, factor and zero of the unit that a spelling names. Its case counts only where
-- it tells units apart, as in mW and MW, or where it is one letter: 5G and 3M are not grams and
-- metres.
CREATE OR REPLACE FUNCTION tdb_truth.find_unit(spelling text) RETURNS jsonb
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce(
    tdb_truth.units_by_spelling(FALSE) -> spelling,
    tdb_truth.units_by_spelling(TRUE) -> lower(spelling COLLATE "C")
);

-- The unit in brackets at the end of a column's name, as in Weight (kg), and the rest of the name.
CREATE OR REPLACE FUNCTION tdb_truth.unit_in_name(name text)
RETURNS TABLE (stem text, symbol text, base text)
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE ROWS 1 AS $$
DECLARE
    part text[] := regexp_match(normalize(name, nfkc), '^(.*)[(\[](?:in )?([^][()]+)[)\]]\s*$');
    spelling text := part[2];
    unit jsonb := tdb_truth.find_unit(spelling);
BEGIN
    IF unit IS NOT NULL THEN
        RETURN QUERY SELECT part[1], unit ->> 'symbol', unit ->> 'base';
    END IF;
END
$$;

-- A cell in plain characters, with decimals for a fraction of an inch, such as 1 1/2". A measure in
-- two parts, such as 5 ft 11 in, 5'11" or 1 h 30 min, is given in the smaller unit.
CREATE OR REPLACE FUNCTION tdb_truth.plain_measure(cell text) RETURNS text
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    plain text COLLATE "C" := rtrim(tdb_truth.without_footnotes(cell), '.');
    parts text[];
    large jsonb;
    small jsonb;
BEGIN
    IF length(plain) > 60 THEN
        RETURN NULL;
    ELSIF octet_length(plain) > length(plain) THEN
        plain := normalize(translate(plain, 'º’′”″', '°''''""'), nfkc);
    END IF;
    -- Inches may be marked by two apostrophes, and after feet not at all.
    IF strpos(plain, '''') > 0 THEN
        plain := regexp_replace(plain, '(?<=\d)''''$|(?<=^\d'' ?(?:\d|1[01]))$', '"');
    END IF;
    -- A hyphen before the unit is no minus. 12-inch is a measure, and 12-C is a code.
    IF strpos(plain, '-') > 1 AND plain ~ '^[\d.,]+-[A-Za-z]' THEN
        RETURN CASE WHEN plain NOT LIKE '%-_' THEN regexp_replace(plain, '-', ' ') END;
    END IF;
    -- Other pairs, such as a phone's 4/64 GB or trousers of 32/32 in, are no fractions.
    IF strpos(plain, '/') > 0
        AND plain ~* '^(?:\d+[ -])?\d?[13579]/(?:2|4|8|16|32|64) ?(?:"|in|inch|inches)$'
    THEN
        parts := regexp_match(plain, '^(?:(\d+)[ -])?(\d+)/(\d+)(.*)');
        plain := round(coalesce(parts[1], '0')::numeric + parts[2]::numeric / parts[3]::numeric, 6)
            || parts[4];
    END IF;
    IF plain ~ '^[\d.,]+ ?["'']$' THEN
        RETURN rtrim(plain, ' "''') || CASE right(plain, 1) WHEN '"' THEN ' in' ELSE ' ft' END;
    ELSIF plain !~ '^\d+(?: ?[A-Za-z]+,? ?\d+(?:\.\d+)? ?[A-Za-z]+|'' ?\d+(?:\.\d+)?")$' THEN
        RETURN plain;
    END IF;
    parts := regexp_match(
        replace(replace(plain, '''', 'ft'), '"', 'in'), '(\d+) ?([A-Za-z]+),? ?([\d.]+) ?(.+)'
    );
    large := tdb_truth.find_unit(parts[2]);
    small := tdb_truth.find_unit(parts[4]);
    IF large -> 'base' = small -> 'base' AND large -> 'factor' > small -> 'factor' THEN
        RETURN trim_scale(
            parts[1]::numeric * (large -> 'factor')::numeric / (small -> 'factor')::numeric
            + parts[3]::numeric
        ) || ' ' || (small ->> 'symbol');
    END IF;
    RETURN plain;
END
$$;

-- What follows the number in a plain measure.
CREATE OR REPLACE FUNCTION tdb_truth.unit_spelling(cell text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ltrim(cell, '0123456789.,'' +-−');

-- Twelve significant digits hide the error of a conversion that no decimal gives exactly.
CREATE OR REPLACE FUNCTION tdb_truth.rounded(number numeric) RETURNS numeric
LANGUAGE sql STABLE PARALLEL SAFE
RETURN trim_scale(to_char(round(number, 18), '9.99999999999EEEE')::numeric);

-- A measure under either decimal mark, in the unit `wanted`. One of another dimension is given in
-- that dimension's base unit, which `other_unit` then names.
CREATE OR REPLACE FUNCTION tdb_truth.read_measure(
    cell text, wanted text, OUT with_point numeric, OUT with_comma numeric, OUT other_unit text
)
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    plain text := tdb_truth.plain_measure(cell);
    spelling text := tdb_truth.unit_spelling(plain);
    given jsonb := tdb_truth.find_unit(spelling);
    target jsonb := tdb_truth.find_unit(wanted);
    number record;
    factor numeric;
    shift numeric;
BEGIN
    IF given IS NULL THEN
        RETURN;
    ELSIF given -> 'base' <> target -> 'base' THEN
        -- A lone letter of another dimension is more likely part of a code.
        IF length(spelling) = 1 AND plain NOT LIKE '% _' THEN
            RETURN;
        END IF;
        other_unit := given ->> 'base';
        target := '{"factor": 1, "zero": 0}';
    END IF;
    number := tdb_truth.read_number(btrim(replace(left(plain, -length(spelling)), '−', '-')));
    factor := given -> 'factor';
    shift := (given -> 'zero')::numeric - (target -> 'zero')::numeric;
    with_point := (number.with_point * factor + shift) / (target -> 'factor')::numeric;
    with_comma := (number.with_comma * factor + shift) / (target -> 'factor')::numeric;
    with_point := tdb_truth.rounded(with_point);
    with_comma := tdb_truth.rounded(with_comma);
END
$$;
