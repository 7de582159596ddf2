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

-- What folded text is worth with a decimal point and with a decimal comma, and its currency.
CREATE OR REPLACE FUNCTION tdb_truth.read_number(
    folded text, OUT with_point numeric, OUT with_comma numeric, OUT currency text
)
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    -- Only the commonest codes: most runs of three letters beside a number are product codes.
    currencies CONSTANT text := '(?:us\$|[$€£¥₹]|usd|eur|gbp|jpy|inr|chf|cad|aud|cny)';
    signs CONSTANT jsonb := '{"us$": "usd", "$": "usd", "€": "eur", "£": "gbp", "¥": "jpy",
        "₹": "inr"}';
    multiples CONSTANT jsonb := '{"%": 0.01, "thousand": 1e3, "k": 1e3, "million": 1e6, "mn": 1e6,
        "m": 1e6, "billion": 1e9, "bn": 1e9, "b": 1e9, "trillion": 1e12}';
    digits text COLLATE "C" := folded;
    suffix text;
    factor numeric := 1;
BEGIN
    IF length(digits) > 60 THEN
        RETURN;
    END IF;
    IF digits ~ '[^0-9.,'' ()+e-]' THEN
        IF digits ~ ('^[(+-]?' || currencies || '|' || currencies || '\)?$') THEN
            currency := regexp_substr(digits, currencies);
            digits := regexp_replace(digits, ' ?' || currencies || ' ?', '');
            currency := upper(coalesce(signs ->> currency, currency) COLLATE "C");
        END IF;
        suffix := ltrim(rtrim(digits, ')'), '0123456789.,'' ()+-');
        -- One letter is a multiple only in a sum of money: $3M is one, and 3M is a name.
        IF multiples ? suffix AND (length(suffix) > 1 OR (suffix = '%') = (currency IS NULL)) THEN
            factor := multiples -> suffix;
            digits := replace(replace(digits, ' ' || suffix, ''), suffix, '');
        END IF;
    END IF;
    IF digits LIKE '(%)' THEN
        digits := '-' || substr(left(digits, -1), 2);
    ELSIF digits LIKE '%-' THEN
        digits := '-' || left(digits, -1);
    END IF;
    IF left(digits, 1) IN ('+', '-') THEN
        factor := factor * (left(digits, 1) || '1')::numeric;
        digits := substr(digits, 2);
    END IF;
    with_point := factor * tdb_truth.unsigned_number(digits);
    with_comma := factor * tdb_truth.unsigned_number(translate(digits, ',.', '.,'));
END
$$;
