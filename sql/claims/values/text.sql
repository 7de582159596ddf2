-- Compare values that are no number, date or set: words, codes and links.

-- Whether folded text is a phone number or a long code in one of its usual groupings, so that only
-- its digits count. Other groupings tell codes apart, as in 1234-56789 and 12345-6789.
CREATE OR REPLACE FUNCTION tdb_truth.is_grouped_code(folded text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN length(folded) > 9 AND folded COLLATE "C" ~ '(?x) ^''?(?:
      \(?\+\d+ (?: (?:[ ()/-]{1,3}\d+)* | (?:\.\d+){2,} )           # +44 20 7946 0000
    | (?: \(\d{2,5}\) | 0[1-9]\d* (?:\ |\ ?/) ) [\d -]{7,}          # (02) 9374 4000, 030/1234567
    | (?:1[ .-]?)? \(?\d{3} (?:\)\ ?|[ .-]) \d{3} [ .-] \d{4}       # 212.555.0199
    | 0[1-9]\d{0,2}-\d{2,4}-\d{4} | 0[1-9](?:\.\d\d){4}             # 03-1234-5678, 01.23.45.67.89
    | 97[89][\d -]{10,14} | \d (?:-\d{2,7}){2} -[\dx]               # an ISBN
    | \d (?:\ \d{5,6}){2} (?:\ \d)?                                 # a barcode
    | \d{3}-\d\d-\d{4} | \d{4} (?:[ -]\d{4}){2,4}                   # a US SSN, a card
    | [a-z]{2}\d\d (?:\ [a-z\d]{4}){2,} (?:\ [a-z\d]{1,3})?         # an IBAN
)$';

-- The general case of tdb_truth.text_key, from a trimmed cell and its plain text.
CREATE OR REPLACE FUNCTION tdb_truth.code_key(cell text, plain text) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    key text COLLATE "C" := replace(plain, ' & ', ' and ');
    host text;
BEGIN
    -- A link's host has no case, and a path has.
    IF strpos(cell, '/') > 0 AND key ~ '^(?:[a-z]+://[^/ ]+|[\w.-]+\.[a-z]{2,}|~?)/\S*$' THEN
        host := regexp_substr(cell, '^(?:[A-Za-z]+://)?[^/?#]*');
        RETURN tdb_truth.fold(host) || regexp_replace(substr(cell, length(host) + 1), '^/$', '');
    ELSIF tdb_truth.is_grouped_code(key) THEN
        RETURN translate(replace(key, '(0)', ''), ' ''()+./-', '');
    ELSIF key !~ '\d' THEN
        RETURN key;
    END IF;
    IF octet_length(key) > length(key) THEN
        key := translate(key, '×μ', 'xu');
        key := replace(replace(replace(key, '≤', '<='), '≥', '>='), '±', '+/-');
    END IF;
    -- In a code or a formula, such as FY 2024 or 6 x 330 ml, a space counts only between digits.
    IF strpos(key, ' ') > 0 AND key !~ '[a-z]{4}' THEN
        key := regexp_replace(key, '(?<!\d) | (?!\d)', '', 'g');
    END IF;
    -- The symbols that only their case tells from another, as with mM and mm, keep it.
    RETURN concat_ws(' ', key, ltrim(translate(regexp_substr(cell COLLATE "C", '(?x)
        ^[\d.,]+\ ?[GMST]$
        | \d\ ?(?: [mnpuµμ][MS] | m(?:[AJUVWΩ]|Hz|Pa|Wh) | [kKMGT](?:b|Bps) ) (?![A-Za-z])'
    ), 'µμ', 'uu'), '0123456789., '));
END
$$;

-- The key of a text. Most are plain words, which this inlined function reads without a call.
CREATE OR REPLACE FUNCTION tdb_truth.text_key(raw text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN raw COLLATE "C" ~ '[0-9０-９/&]'
        THEN tdb_truth.code_key(tdb_truth.trimmed(raw), tdb_truth.plain_text(raw))
    ELSE tdb_truth.plain_text(raw)
END;
