-- Compare text and people's names, the same on every server whatever the database's locale.

-- A database with the locale C knows only ASCII letters, and a Turkish one lowers I to ı, so this
-- names the first Unicode collation that the server has.
DO $$
BEGIN
    EXECUTE format(
        'CREATE OR REPLACE FUNCTION tdb_truth.lower_case(raw text) RETURNS text
         LANGUAGE sql IMMUTABLE PARALLEL SAFE AS %L',
        format('SELECT pg_catalog.lower(raw COLLATE pg_catalog.%I)', (
            SELECT name
            FROM unnest('{pg_c_utf8,und-x-icu,C.utf8,default}'::text[])
                WITH ORDINALITY AS liked (name, place)
            WHERE to_regcollation(format('pg_catalog.%I', name)) IS NOT NULL
            ORDER BY place
            LIMIT 1
        ))
    );
END
$$;

-- Without any of Unicode's white space at its ends. The first and last characters mostly tell.
CREATE OR REPLACE FUNCTION tdb_truth.trimmed(raw text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN ascii(raw) BETWEEN 33 AND 126 AND ascii(right(raw, 1)) BETWEEN 33 AND 126 THEN raw
    ELSE btrim(
        raw,
        E' \t\n\x0b\f\r\x1c\x1d\x1e\x1f\u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005'
        || E'\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000'
    )
END;

-- PostgreSQL 15 has no casefold(), so the letters that fold unlike their lower case are named.
CREATE OR REPLACE FUNCTION tdb_truth.fold_case(raw text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN normalize(
    replace(
        replace(tdb_truth.lower_case(replace(normalize(raw, nfkc), 'İ', E'i\u0307')), 'ß', 'ss'),
        'ς', 'σ'
    ),
    nfkc
);

CREATE OR REPLACE FUNCTION tdb_truth.fold_any(raw text) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    -- NFKC would turn 10² into 102, so raised digits and fractions are left as they are.
    raised CONSTANT text := '²³¹\u2070-\u209f¼-¾\u2150-\u215f';
    folded text COLLATE "C" := translate(raw, E'‘’“”−‐‑\u200b\u2060\ufeff\u00ad', '''''""---');
BEGIN
    -- At either end of a number, a long dash has a meaning of its own.
    IF strpos(folded, '–') > 0 THEN
        folded := regexp_replace(folded, '(?<=.)–(?=\s*\S)', '-', 'g');
    END IF;
    IF folded ~ ('[' || raised || ']') THEN
        SELECT string_agg(tdb_truth.fold_case(run[1]) || run[2], '' ORDER BY place) INTO folded
        FROM regexp_matches(folded, format('([^%1$s]*)([%1$s]*)', raised), 'g')
            WITH ORDINALITY AS runs (run, place);
    ELSE
        folded := tdb_truth.fold_case(folded);
    END IF;
    RETURN btrim(regexp_replace(folded, '[\s\u001c-\u001f\u0085\u1680\u2028\u2029]+', ' ', 'g'));
END
$$;

-- Text without its differences of case, spacing and Unicode form.
CREATE OR REPLACE FUNCTION tdb_truth.fold(raw text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN raw COLLATE "C" ~ '^[!-~]+(?: [!-~]+)*$' THEN lower(raw COLLATE "C")
    ELSE tdb_truth.fold_any(raw)
END COLLATE "default";

-- Folded text without a closing full stop, and without the quotes or the Markdown that enclose it.
CREATE OR REPLACE FUNCTION tdb_truth.unadorned(folded text) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    bare text COLLATE "C" := regexp_replace(folded COLLATE "C", '(?<=[^.])\.$', '');
BEGIN
    IF bare ~ '^(?:"[^"]+"|''[^'']+''|`[^`]+`|\*[^*]+\*|\*\*[^*]+\*\*|\[\[[^][]+\]\])$' THEN
        bare := regexp_replace(btrim(bare, left(bare, 1) || right(bare, 1)), '(?<=[^.])\.$', '');
    END IF;
    RETURN bare;
END
$$;

-- Text as it is compared and parsed.
CREATE OR REPLACE FUNCTION tdb_truth.plain_text(raw text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN strpos(E'."''`*]”’ \n', right(raw, 1)) > 0 THEN tdb_truth.unadorned(tdb_truth.fold(raw))
    ELSE tdb_truth.fold(raw)
END;

-- The digits of a long code, such as a phone number or an ISBN, which people group in many ways.
-- NULL for any other text, such as dates with slashes.
CREATE OR REPLACE FUNCTION tdb_truth.code_digits(raw text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN
        ascii(raw) <= ascii('9')
        AND raw COLLATE "C" ~ '^\s*''?[(+]{0,2}\d+(?:[ \u00a0()/–-]{1,3}\d+){0,5}\s*$'
        AND raw COLLATE "C" ~ '(?:\d\D*){9}' AND raw NOT LIKE '%/%/%'
        THEN regexp_replace(raw COLLATE "C", '\D', '', 'g') COLLATE "default"
END;

-- Folded text without the HTML entities that names scraped from the web hold. An accented letter
-- becomes the bare one, and any other named entity a space.
CREATE OR REPLACE FUNCTION tdb_truth.without_entities(folded text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
    SELECT tdb_truth.fold(string_agg(
        CASE
            WHEN code BETWEEN 1 AND 55295 THEN chr(code)
            WHEN piece[1] ~ '^&[a-z](?:acute|grave|circ|tilde|uml|ring|cedil|caron);$'
                THEN substr(piece[1], 2, 1)
            WHEN piece[1] IN ('&apos;', '&rsquo;', '&lsquo;') THEN ''''
            WHEN piece[1] = '&oslash;' THEN 'ø'
            WHEN piece[1] = '&aelig;' THEN 'æ'
            WHEN piece[1] = '&szlig;' THEN 'ß'
            WHEN piece[1] ~ '^&.+;$' THEN ' '
            ELSE piece[1]
        END,
        '' ORDER BY place
    ))
    FROM regexp_matches(folded, '&#?[a-z0-9]{1,12};|&|[^&]+', 'g')
        WITH ORDINALITY AS pieces (piece, place)
    CROSS JOIN LATERAL (
        SELECT CASE
            WHEN piece[1] ~ '^&#[0-9]{1,7};$' THEN btrim(piece[1], '&#;')::integer
            WHEN piece[1] ~ '^&#x[0-9a-f]{1,6};$'
                THEN ('x' || lpad(btrim(piece[1], '&#x;'), 8, '0'))::bit(32)::integer
        END AS code
    ) AS numbered
$$;

-- The sorted words of the names in folded text, without initials, accents, asides and titles.
-- NULL if none is left.
CREATE OR REPLACE FUNCTION tdb_truth.name_words(folded text) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    asides CONSTANT text :=
        '\([^()]*\)|\[[^\[\]]*\]|\met\.? al\M|\mph\.? ?d\M|''|[\u0300-\u036f]';
    not_names CONSTANT text[] := '{and,by,with,author,authors,editor,editors,eds,dr,prof,professor,
        mr,mrs,ms,miss,sir,jr,sr,ii,iii,iv,md,esq}';
    bare text COLLATE "C" := folded;
BEGIN
    IF bare LIKE '%&%;%' THEN
        bare := tdb_truth.without_entities(bare);
    END IF;
    bare := regexp_replace(normalize(bare, nfd), asides, '', 'g');
    RETURN (
        SELECT string_agg(DISTINCT word, ' ' ORDER BY word)
        FROM regexp_split_to_table(bare, '[ -/:-@\[-`{-~\u2010-\u2027、。・]+') AS word
        -- A lone letter is an initial only in a script that has capitals.
        WHERE word !~ '^[a-z\u00df-\u0586]?$' AND word != ALL(not_names)
    );
END
$$;
