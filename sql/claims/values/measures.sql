-- Read a number with a unit, such as 1200 ft.

-- A measure's number under either decimal mark, and its unit. One in several parts, such as 5'11"
-- or 1 h 30 min, is given in its last unit.
CREATE OR REPLACE FUNCTION tdb_truth.written_measure(
    cell text, OUT with_point numeric, OUT with_comma numeric, OUT unit jsonb
)
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    plain text COLLATE "C" :=
        translate(tdb_truth.without_footnotes(cell), E'−’′\u00a0\u202f', '-''''  ');
    digits text COLLATE "C" :=
        regexp_substr(plain, '^[-+]?(?:[ -]?[\d.,/¼-¾⅐-⅞]|''\d{3}|[eE][-+]?\d)+');
    rest text := substr(plain, length(digits) + 1);
    number record;
    last record;
BEGIN
    -- 12-inch is a measure, and 12-C is a code.
    IF digits IS NULL OR length(plain) > 60 OR rest LIKE '-_' THEN
        RETURN;
    END IF;
    unit := coalesce(
        tdb_truth.find_unit(ltrim(rest, '-')),
        CASE WHEN rest LIKE ' %' THEN tdb_truth.own_unit(ltrim(rest)) END
    );
    IF unit IS NOT NULL THEN
        -- Before a unit 3/4 is a fraction, but a phone's 3/32 GB is none.
        number := tdb_truth.read_number(CASE
            WHEN strpos(digits, '/') > 0 AND digits ~ '^\d+/' AND unit ->> 'base' <> 'byte' THEN '0 '
            ELSE ''
        END || lower(digits));
        with_point := number.with_point;
        with_comma := number.with_comma;
    ELSIF plain ~ '^\d+ ?(?:[A-Za-z]+,?|''-?) ?\d' AND digits ~ '^\d+$' THEN
        -- The other part tells that m is minutes, st is stone, or a bare number is inches.
        plain := regexp_replace(plain, '(?<=h\w* ?\d+ ?)m(?![a-z])|m(?= ?[\d.]+ ?s$)', 'min');
        plain := regexp_replace(plain, 'st(?= ?\d+ ?lb)', 'stone');
        plain := regexp_replace(plain, '(?<=^\d'' ?(?:\d|1[01]))$', '"');
        rest := regexp_substr(plain, '[A-Za-z'']+');
        unit := tdb_truth.find_unit(rest);
        last := tdb_truth.written_measure(
            ltrim(substr(plain, strpos(plain, rest) + length(rest)), ', -')
        );
        IF unit -> 'base' = last.unit -> 'base' AND unit -> 'factor' > last.unit -> 'factor' THEN
            with_point := digits::numeric * (unit -> 'factor')::numeric
                / (last.unit -> 'factor')::numeric + coalesce(last.with_point, last.with_comma);
            with_comma := with_point;
        END IF;
        unit := last.unit;
    END IF;
    unit := CASE WHEN coalesce(with_point, with_comma) IS NOT NULL THEN unit END;
END
$$;

-- A number in one unit, given in another of its dimension.
CREATE OR REPLACE FUNCTION tdb_truth.converted(number numeric, unit jsonb, target jsonb)
RETURNS numeric LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
BEGIN
    number := number * (unit -> 'factor')::numeric;
    IF unit -> 'zero' <> target -> 'zero' THEN  -- Unrounded, 32 °F would be a trace above 0 °C.
        number := round(number + (unit -> 'zero')::numeric - (target -> 'zero')::numeric, 18);
    END IF;
    number := number / (target -> 'factor')::numeric;
    RETURN tdb_truth.rounded(number);
END
$$;

-- A number, an angle or a measure in the attribute's unit, with a decimal point and with a decimal
-- comma. A measure of another dimension has keys, and no numbers. Any other text has neither.
CREATE OR REPLACE FUNCTION tdb_truth.read_quantity(
    cell text, folded text, written_as text, unit text,
    OUT keys text[], OUT numbers numeric[], OUT currency text
)
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
DECLARE
    parsed record :=
        tdb_truth.read_number(tdb_truth.without_footnotes(folded), (unit = '1') IS TRUE);
    target jsonb;
    suffix text := '';
BEGIN
    IF coalesce(parsed.with_point, parsed.with_comma) IS NOT NULL THEN
        numbers := ARRAY[parsed.with_point, parsed.with_comma];
        currency := parsed.currency;
    ELSIF unit NOT IN ('1', '°') THEN
        target := coalesce(tdb_truth.find_unit(unit), tdb_truth.own_unit(unit));
        IF target ->> 'base' = 's' THEN
            cell := regexp_replace(cell, '^(\d+):0?(\d\d?):0?(\d[\d.]*)$', '\1 h \2 min \3 s');
        END IF;
        parsed := tdb_truth.written_measure(cell);
        IF parsed.unit -> 'base' <> target -> 'base' THEN
            suffix := ' ' || (parsed.unit ->> 'base');
            -- A lone letter of another dimension is more likely part of a code, as in 3M.
            target := CASE WHEN cell !~ '\d[A-Za-z]$' THEN '{"factor": 1, "zero": 0}' END;
        END IF;
        numbers := ARRAY[
            tdb_truth.converted(parsed.with_point, parsed.unit, target),
            tdb_truth.converted(parsed.with_comma, parsed.unit, target)
        ];
    ELSIF cell COLLATE "C" ~ '^[NSEW]|[NSEW"''′″’”]$' THEN
        numbers := array_fill(tdb_truth.read_angle(cell, (unit = '°') IS TRUE), '{2}');
    END IF;
    IF coalesce(numbers[1], numbers[2]) IS NOT NULL THEN
        -- A typed number has a decimal point, and an angle has no thousands.
        IF written_as = 'number' OR (unit = '°' AND numbers[2] = 1000 * numbers[1]) THEN
            numbers[2] := numbers[1];
        END IF;
        keys[1] := tdb_truth.number_key(numbers[1]) || suffix;
        keys[2] := tdb_truth.number_key(numbers[2]) || suffix;
    END IF;
    numbers := CASE WHEN keys IS NOT NULL AND suffix = '' THEN numbers END;
END
$$;

-- Each unit in which a text could be read as a number, as evidence of its attribute's. The unit 1
-- is that of amounts, and ° that of angles.
CREATE OR REPLACE FUNCTION tdb_truth.units_shown(raw text)
RETURNS TABLE (symbol text, base text, is_sure boolean)
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE ROWS 1 AS $$
DECLARE
    cell text COLLATE "C" := tdb_truth.without_footnotes(tdb_truth.trimmed(raw));
    unit jsonb := (tdb_truth.written_measure(cell)).unit;
BEGIN
    IF unit IS NOT NULL THEN
        symbol := unit ->> 'symbol';
        base := unit ->> 'base';
        -- 12C may be a seat, 12.5K a count, and 12 Monkeys a film.
        is_sure := cell !~ '^-?\d+(?:[A-Za-z]| [A-Z])$|\d[KMB]$| S$'
            AND (symbol !~ '^[A-Z][^/]+$' OR tdb_truth.find_unit(symbol) IS NOT NULL);
        RETURN NEXT;
    END IF;
    IF cell ~ '[NSEW]' AND tdb_truth.read_angle(cell, TRUE) IS NOT NULL THEN
        RETURN QUERY SELECT '°', '°', cell ~ '\.\d+ ?E$';
    ELSIF cell ~ '\d ?[kKMbB)-]$' THEN
        RETURN QUERY SELECT '1', '1', cell ~ '[.,]\d\d?[kMB]$'
        FROM tdb_truth.read_number(tdb_truth.fold(cell), is_amount => TRUE)
        WHERE coalesce(with_point, with_comma) IS NOT NULL;
    END IF;
END
$$;
