-- Read a number, a sum of money or a percentage under either decimal mark.

-- The digits of a number, with an exponent only where there would be more than 60 of them. A float
-- loses the noise in its 16th and 17th digits, so that 0.1 + 0.2 is 0.3.
CREATE OR REPLACE FUNCTION tdb_truth.number_key(number numeric) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE
    WHEN
        scale(number) > 8 AND number::text ~ '\.\d*(?:0{7}|9{7})\d\d$'
        AND length(ltrim(replace(number::text, '.', ''), '-0')) IN (16, 17)
        THEN trim_scale(round(number, scale(number) - 2))::text
    WHEN number = 0 OR (abs(number) >= 1e-59 AND abs(number) < 1e60) THEN trim_scale(number)::text
    ELSE regexp_replace(ltrim(to_char(number, '9.' || repeat('9', 59) || 'EEEE')), '\.?0*e', 'E')
END;

-- A result that no short decimal gives exactly, such as a third, is cut to twelve digits.
CREATE OR REPLACE FUNCTION tdb_truth.rounded(number numeric) RETURNS numeric
LANGUAGE sql STABLE PARALLEL SAFE
RETURN trim_scale(CASE
    WHEN length(trim_scale(number)::text) > 16 THEN to_char(number, '9.99999999999EEEE')::numeric
    ELSE number
END);

-- Unsigned digits with a decimal point, perhaps in groups. NULL for anything else, such as the
-- codes 007 and 10E4.
CREATE OR REPLACE FUNCTION tdb_truth.unsigned_number(digits text) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN
        digits COLLATE "C" ~ '(?x) ^(?:
            (?: 0 | [1-9]\d*
              | [1-9]\d{0,2} (?: (?:,\d{3})+ | (?:''\d{3})+ | (?:\ \d{3})+ )  # 1,234,567
              | [1-9]\d? (?:,\d\d)+ ,\d{3}                                   # 12,34,567
            ) (?:\.\d+)?
            | \.\d+ | (?:[1-9]|\d*\.\d+) e[+-]?\d{1,3} | [1-9]\d+ e[+-]\d{1,3}
        )$'
        THEN translate(digits, ', ''', '')::numeric
END;

-- The likes of ½, 1½ and 1 1/2. A bare 1/2 may be a score, a date or odds.
CREATE OR REPLACE FUNCTION tdb_truth.fraction(digits text) RETURNS numeric
LANGUAGE sql STABLE STRICT PARALLEL SAFE AS $$
    SELECT tdb_truth.rounded(('0' || part[1])::numeric + part[2]::numeric / part[3]::numeric)
    FROM regexp_match(
        normalize(regexp_replace(digits, '[ -]?([¼-¾⅐-⅞])', ' \1'), nfkc) COLLATE "C",
        '^(\d*)[ -]([1-9]\d?)[/⁄]([2348]|16|32|64)$'
    ) AS part
    WHERE part[2]::integer < part[3]::integer
$$;

-- Text without the footnote marks at its end. A raised digit after a whole number is a power, and a
-- star after a small one is a rating or a score.
CREATE OR REPLACE FUNCTION tdb_truth.without_footnotes(cell text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN strpos('*†‡]¹²³⁴⁵⁶⁷⁸⁹', right(cell, 1)) = 0 OR cell ~ '^\d{1,3}\*+$' THEN cell
    ELSE regexp_replace(
        cell COLLATE "C", '(?: ?(?:[*†‡]|\[(?:\d\d?|[a-z])\])|(?<=[.,]\d+|[ )%€])[¹²³⁴-⁹]+)+$', ''
    )
END;

-- What folded text is worth with a decimal point and with a decimal comma, and its currency.
-- Only in an amount is (30) or 30- negative, or 3M a multiple: elsewhere these may be a year, a
-- grade or a name. A currency shows that it is one, and so do decimals, thousands and a percent.
CREATE OR REPLACE FUNCTION tdb_truth.read_number(
    folded text, is_amount boolean DEFAULT FALSE,
    OUT with_point numeric, OUT with_comma numeric, OUT currency text
)
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    words CONSTANT jsonb := '{"%": 0.01, "percent": 0.01, "‰": 0.001, "¢": 0.01, "°": 1,
        "dozen": 12, "hundred": 100, "thousand": 1e3, "万": 1e4, "lakh": 1e5, "million": 1e6,
        "mn": 1e6, "mln": 1e6, "mio": 1e6, "mio.": 1e6, "crore": 1e7, "億": 1e8, "亿": 1e8,
        "billion": 1e9, "bn": 1e9, "mrd": 1e9, "mrd.": 1e9, "trillion": 1e12}';
    letters CONSTANT jsonb := '{"k": 1e3, "m": 1e6, "b": 1e9}';
    in_money CONSTANT jsonb := '{"mm": 1e6, "t": 1e12, "tn": 1e12}';
    digits text COLLATE "C" := folded;
    affix text;
    factor numeric;
BEGIN
    IF length(digits) > 60 THEN
        RETURN;
    ELSIF digits ~ '[^0-9.,'' ()+e-]' THEN
        -- A hyphen between a word and a whole number is no minus: KR-100 is a code. And a word
        -- between two numbers ends the search early.
        IF digits ~ '^(?:[a-z]+-\d+|\d+-[a-z]+)$|\d.*[a-z]{2}.*\d' THEN
            RETURN;
        ELSIF digits ~ '[–٠-٩۰-۹]' THEN
            digits := translate(digits, '–٫٬٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹', '-.,01234567890123456789');
        ELSIF digits ~ '[x×*·] ?10[⁻⁰¹²³⁴-⁹^]' THEN  -- 3 × 10⁸ is 3e8.
            digits := regexp_replace(digits, ' ?[x×*·] ?10\^?', 'e');
            digits := translate(digits, '⁻⁰¹²³⁴⁵⁶⁷⁸⁹', '-0123456789');
        END IF;
        affix := tdb_truth.currency_spelling(digits);
        IF affix IS NOT NULL THEN
            currency := tdb_truth.currencies() ->> affix;
            digits := replace(replace(digits, ' ' || affix, affix), affix || ' ', affix);
            digits := overlay(digits PLACING '' FROM strpos(digits, affix) FOR length(affix));
            -- A spreadsheet's accounting format writes zero as a dash.
            digits := CASE WHEN digits = '-' AND affix ~ '[$€£]' THEN '0' ELSE digits END;
        END IF;
        affix := ltrim(rtrim(digits, ')'), '0123456789.,'' ()+-/¼½¾');
        factor := CASE
            WHEN currency IS NOT NULL THEN coalesce(
                words -> nullif(affix, '%'), letters -> affix, in_money -> affix
            )
            WHEN is_amount THEN coalesce(words -> affix, letters -> affix)
            ELSE words -> affix
        END;
        IF factor IS NOT NULL THEN
            digits := replace(replace(digits, ' ' || affix, ''), affix, '');
        END IF;
    END IF;
    IF right(digits, 1) = '-' AND digits ~ '\d[,.]-$' THEN  -- A price without cents.
        digits := left(digits, -1) || '0';
    ELSIF (digits LIKE '(%)' OR (digits LIKE '%-' AND folded LIKE '%-%')) AND (
        is_amount OR num_nonnulls(currency, factor) > 0 OR digits ~ '\d[.,'']\d|\d \d{3}\D$'
    ) THEN
        digits := '-' || ltrim(left(digits, -1), '(');
    END IF;
    factor := coalesce(factor, 1) * CASE left(digits, 1) WHEN '-' THEN -1 ELSE 1 END;
    digits := CASE WHEN left(digits, 1) IN ('+', '-') THEN substr(digits, 2) ELSE digits END;
    IF strpos(digits, '/') > 0 OR strpos('¼½¾⅓⅔⅛⅜⅝⅞', right(digits, 1)) > 0 THEN
        with_point := factor * tdb_truth.fraction(digits);
        with_comma := with_point;
    ELSIF greatest(ascii(digits), ascii(right(digits, 1))) <= ascii('9') THEN
        with_point := factor * tdb_truth.unsigned_number(digits);
        with_comma := factor * tdb_truth.unsigned_number(translate(digits, ',.', '.,'));
    END IF;
END
$$;
