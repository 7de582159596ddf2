-- Compare lists of people's names, in any order and form.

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
