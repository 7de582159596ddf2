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
    ELSIF plain ~ '^\d+ ?(?:[A-Za-z]+,?|''-?) ?\d' THEN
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

-- A measure under either decimal mark, in the unit `wanted`. One of another dimension is given in
-- that dimension's base unit, which `other_unit` then names.
CREATE OR REPLACE FUNCTION tdb_truth.read_measure(
    cell text, wanted text, OUT with_point numeric, OUT with_comma numeric, OUT other_unit text
)
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    target jsonb := coalesce(tdb_truth.find_unit(wanted), tdb_truth.own_unit(wanted));
    given record;
    factor numeric;
    shift numeric;
BEGIN
    IF target ->> 'base' = 's' THEN
        cell := regexp_replace(cell, '^(\d+):0?(\d\d?):0?(\d[\d.]*)$', '\1 h \2 min \3 s');
    END IF;
    given := tdb_truth.written_measure(cell);
    IF given.unit -> 'base' IS DISTINCT FROM target -> 'base' THEN
        -- A lone letter of another dimension is more likely part of a code, as in 3M.
        IF cell ~ '\d[A-Za-z]$' THEN
            RETURN;
        END IF;
        other_unit := given.unit ->> 'base';
        target := '{"factor": 1, "zero": 0}';
    END IF;
    factor := given.unit -> 'factor';
    shift := (given.unit -> 'zero')::numeric - (target -> 'zero')::numeric;
    with_point := given.with_point * factor + shift;
    with_comma := given.with_comma * factor + shift;
    IF shift <> 0 THEN  -- Or 32 °F would be a trace above 0 °C.
        with_point := round(with_point, 18);
        with_comma := round(with_comma, 18);
    END IF;
    with_point := with_point / (target -> 'factor')::numeric;
    with_comma := with_comma / (target -> 'factor')::numeric;
    with_point := tdb_truth.rounded(with_point);
    with_comma := tdb_truth.rounded(with_comma);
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
    suffix text := '';
BEGIN
    IF coalesce(parsed.with_point, parsed.with_comma) IS NOT NULL THEN
        numbers := ARRAY[parsed.with_point, parsed.with_comma];
        currency := parsed.currency;
    ELSIF unit NOT IN ('1', '°') THEN
        parsed := tdb_truth.read_measure(cell, unit);
        numbers := ARRAY[parsed.with_point, parsed.with_comma];
        suffix := coalesce(' ' || parsed.other_unit, '');
    ELSIF cell COLLATE "C" ~ '^[NSEW]|[NSEW"''′″’”]$' THEN
        numbers := array_fill(tdb_truth.read_angle(cell, (unit = '°') IS TRUE), '{2}');
    ELSE
        RETURN;
    END IF;
    -- A typed number, to which a column added its unit or currency, has a decimal point.
    IF written_as = 'number' THEN
        numbers[2] := numbers[1];
    END IF;
    IF coalesce(numbers[1], numbers[2]) IS NOT NULL THEN
        keys := ARRAY[
            tdb_truth.number_key(numbers[1]) || suffix, tdb_truth.number_key(numbers[2]) || suffix
        ];
    END IF;
    numbers := CASE WHEN keys IS NOT NULL AND suffix = '' THEN numbers END;
END
$$;

-- Each unit that a spelling may be in, as evidence of its attribute's. The unit 1 is that of
-- amounts, and ° that of angles. 12C, 350K and 12 Monkeys are not sure: they may be names.
CREATE OR REPLACE FUNCTION tdb_truth.units_shown(raw text)
RETURNS TABLE (symbol text, base text, is_sure boolean)
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE ROWS 1 AS $$
DECLARE
    cell text COLLATE "C" := tdb_truth.without_footnotes(tdb_truth.trimmed(raw));
    unit jsonb := (tdb_truth.written_measure(cell)).unit;
    may_be_angle boolean := tdb_truth.read_angle(cell, TRUE) IS NOT NULL;
    amount record := tdb_truth.read_number(tdb_truth.fold(cell), TRUE);
    is_amount boolean := coalesce(amount.with_point, amount.with_comma) IS NOT NULL;
BEGIN
    -- In 5 million or 5 USD, the word is no unit.
    IF unit IS NOT NULL AND (tdb_truth.find_unit(unit ->> 'symbol') IS NOT NULL OR NOT is_amount)
    THEN
        symbol := unit ->> 'symbol';
        base := unit ->> 'base';
        is_sure := NOT may_be_angle AND cell !~ '^-?\d+(?:[A-Za-z]| [A-Z])$|\d[KMB]$'
            AND (symbol !~ '^[A-Z][^/]+$' OR tdb_truth.find_unit(symbol) IS NOT NULL);
        RETURN NEXT;
    END IF;
    IF may_be_angle THEN
        RETURN QUERY SELECT '°', '°', tdb_truth.read_angle(cell, FALSE) IS NOT NULL;
    ELSIF is_amount THEN
        symbol := '1';
        base := '1';
        -- Money, a sum that is large or has both thousands and decimals, (1,200), and 1.5k.
        is_sure := amount.currency IS NOT NULL OR cell ~ '(?x)
            \d\d,\d{3}$ | \d[,.]\d{3}[,.]\d | ^\d{3,}000$ | [,.]\d+[)-]$ | [.,]\d\d?[kMB]$';
        IF is_sure OR cell ~* '\d ?[kmb)-]$' THEN
            RETURN NEXT;
        END IF;
    END IF;
END
$$;
