-- Read a number, a sum of money or a percentage under either decimal mark.

-- The digits of a number, with an exponent only where there would be more than 60 of them.
CREATE OR REPLACE FUNCTION tdb_truth.number_key(number numeric) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE
    WHEN number = 0 OR (abs(number) >= 1e-59 AND abs(number) < 1e60) THEN trim_scale(number)::text
    ELSE regexp_replace(ltrim(to_char(number, '9.' || repeat('9', 59) || 'EEEE')), '\.?0*e', 'E')
END;

-- Unsigned digits with a decimal point, perhaps in groups. NULL for anything else, such as the
-- code 007.
CREATE OR REPLACE FUNCTION tdb_truth.unsigned_number(digits text) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN
        digits COLLATE "C" ~ '(?x) ^(?:
            (?: 0 | [1-9]\d*
              | [1-9]\d{0,2} (?: (?:,\d{3})+ | (?:''\d{3})+ | (?:\ \d{3})+ )  # 1,234,567
              | [1-9]\d? (?:,\d\d)+ ,\d{3}                                   # 12,34,567
            ) (?:\.\d+)?
            | \.\d+
        ) (?:e[+-]?\d{1,3})? $'
        THEN translate(digits, ', ''', '')::numeric
END;

-- Text without the footnote marks at its end. A raised digit after a whole number is a power.
CREATE OR REPLACE FUNCTION tdb_truth.without_footnotes(cell text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN strpos('*†‡]¹²³⁴⁵⁶⁷⁸⁹', right(cell, 1)) = 0 THEN cell
    ELSE regexp_replace(
        cell COLLATE "C", '(?: ?(?:[*†‡]|\[(?:\d\d?|[a-z])\])|(?<=[.,]\d+|[ )%€])[¹²³⁴-⁹]+)+$', ''
    )
END;

-- What folded text is worth with a decimal point and with a decimal comma, and its currency.
CREATE OR REPLACE FUNCTION tdb_truth.read_number(
    folded text, is_abbreviated boolean DEFAULT FALSE,
    OUT with_point numeric, OUT with_comma numeric, OUT currency text
)
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    multiples CONSTANT jsonb := '{"%": 0.01, "thousand": 1e3, "k": 1e3, "万": 1e4, "lakh": 1e5,
        "million": 1e6, "mn": 1e6, "m": 1e6, "mln": 1e6, "mio": 1e6, "mio.": 1e6, "crore": 1e7,
        "億": 1e8, "亿": 1e8, "billion": 1e9, "bn": 1e9, "b": 1e9, "mrd": 1e9, "mrd.": 1e9,
        "trillion": 1e12, "°": 1}';
    digits text COLLATE "C" := folded;
    affix text;
    factor numeric := 1;
BEGIN
    IF length(digits) > 60 THEN
        RETURN;
    END IF;
    IF digits ~ '[^0-9.,'' ()+e-]' THEN
        -- A hyphen between a word and a whole number is no minus: KR-100 is a code.
        IF digits ~ '^(?:[a-z]+-\d+|\d+-[a-z]+)$' THEN
            RETURN;
        END IF;
        IF digits ~ '[–٠-٩۰-۹]' THEN
            digits := translate(digits, '–٫٬٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹', '-.,01234567890123456789');
        END IF;
        affix := tdb_truth.currency_spelling(digits);
        IF affix IS NOT NULL THEN
            currency := tdb_truth.currencies() ->> affix;
            digits := replace(replace(digits, ' ' || affix, affix), affix || ' ', affix);
            digits := overlay(digits PLACING '' FROM strpos(digits, affix) FOR length(affix));
            -- A spreadsheet's accounting format writes zero as a dash.
            digits := CASE digits WHEN '-' THEN '0' ELSE digits END;
        END IF;
        affix := ltrim(rtrim(digits, ')'), '0123456789.,'' ()+-');
        -- One letter is a multiple only in money or where the caller knows: 3M may be a name.
        IF multiples ? affix AND (
            octet_length(affix) > 1 OR is_abbreviated OR (affix = '%') = (currency IS NULL)
        ) THEN
            factor := multiples -> affix;
            digits := replace(replace(digits, ' ' || affix, ''), affix, '');
        END IF;
    END IF;
    IF digits LIKE '(%)' THEN
        digits := '-' || substr(left(digits, -1), 2);
    ELSIF right(digits, 2) IN (',-', '.-') THEN  -- A price without cents.
        digits := left(digits, -1) || '0';
    ELSIF folded LIKE '%-%' AND digits LIKE '%-' THEN  -- With a longer dash, it is an open range.
        digits := '-' || left(digits, -1);
    END IF;
    IF left(digits, 1) IN ('+', '-') THEN
        factor := factor * (left(digits, 1) || '1')::numeric;
        digits := substr(digits, 2);
    END IF;
    IF ascii(right(digits, 1)) NOT BETWEEN ascii('0') AND ascii('9') OR ascii(digits) > ascii('9')
    THEN
        RETURN;
    END IF;
    with_point := factor * tdb_truth.unsigned_number(digits);
    with_comma := factor * tdb_truth.unsigned_number(translate(digits, ',.', '.,'));
END
$$;
