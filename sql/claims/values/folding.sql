-- Take from a cell what never counts: case, spacing, Unicode form and adornments. The result is the
-- same on every server, whatever the database's locale.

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

-- The general case of tdb_truth.fold, which has a quicker way for plain ASCII.
CREATE OR REPLACE FUNCTION tdb_truth.fold_any(raw text) RETURNS text
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    -- NFKC would turn 10² into 102, so raised digits and fractions are left as they are.
    raised CONSTANT text := '²³¹\u2070-\u209f¼-¾\u2150-\u215f';
    folded text COLLATE "C" := translate(raw, E'‘’“”−‐‑\u200b\u2060\ufeff\u00ad', '''''""---');
BEGIN
    -- At either end of a number, a long dash has a meaning of its own.
    IF strpos(folded, '–') > 0 THEN
        folded := regexp_replace(folded, '(?<=\S\s*)–(?=\s*\S)', '-', 'g');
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

-- Text as the parsers take it.
CREATE OR REPLACE FUNCTION tdb_truth.plain_text(raw text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN strpos(E'."''`*]”’ \n', right(raw, 1)) > 0 THEN tdb_truth.unadorned(tdb_truth.fold(raw))
    ELSE tdb_truth.fold(raw)
END;
