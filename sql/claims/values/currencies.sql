-- The currencies that a sum of money may name.

-- Each folded spelling with its currency. A sign that several currencies share stands for itself.
-- Only the commoner codes are here, since most runs of three letters beside a number are product
-- codes.
CREATE OR REPLACE FUNCTION tdb_truth.currencies() RETURNS jsonb
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (
    SELECT jsonb_object_agg(spelling, upper(split_part(spellings, ' ', 1) COLLATE "C"))
    FROM
        unnest(ARRAY[
            '$', '¥', 'kr kr.', 'usd us$', 'eur € euro euros', 'gbp £', 'jpy 円', 'cny 元 rmb',
            'inr ₹ rs.', 'chf fr.', 'cad c$ ca$', 'aud a$ au$', 'nzd nz$', 'hkd hk$', 'sgd s$',
            'mxn mx$', 'brl r$', 'sek', 'nok', 'dkk', 'pln zł', 'czk kč', 'huf', 'rub ₽ руб руб.',
            'uah ₴ грн', 'krw ₩ 원', 'ils ₪', 'thb ฿', 'vnd ₫', 'ngn ₦', 'zar', 'aed', 'idr',
            '₺', '₱'
        ]) AS spellings,
        string_to_table(spellings, ' ') AS spelling
);

-- The spelling of a currency at the start or the end of folded text, perhaps within its sign.
CREATE OR REPLACE FUNCTION tdb_truth.currency_pattern() RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (
    SELECT
        format(
            '^[(+-]?(?:%1$s)|(?:%1$s)\)?$',
            string_agg(regexp_replace(spelling, '[$.]', '\\\&', 'g'), '|')
        )
    FROM jsonb_object_keys(tdb_truth.currencies()) AS spelling
);

CREATE OR REPLACE FUNCTION tdb_truth.currency_spelling(folded text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN btrim(regexp_substr(folded COLLATE "C", tdb_truth.currency_pattern()), '()+-');

-- Whether all of these can be one currency, as $ and CAD can.
CREATE OR REPLACE FUNCTION tdb_truth.is_one_currency(currencies text[]) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (
    SELECT
        count(DISTINCT coalesce(sign, currency)) <= 1
        AND count(DISTINCT currency) FILTER (WHERE sign IS NOT NULL) <= 1
    FROM unnest(currencies) AS currency
    LEFT JOIN (
        VALUES ('$', '{USD,CAD,AUD,NZD,HKD,SGD,MXN}'), ('¥', '{JPY,CNY}'), ('KR', '{SEK,NOK,DKK}')
    ) AS shared (sign, codes) ON currency = any(codes::text[])
);
