-- Text as a match or a suggestion compares it. These functions take text that is already folded.

CREATE OR REPLACE FUNCTION tdb_truth.unaccented(folded text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN octet_length(folded) = length(folded) THEN folded
    ELSE
        regexp_replace(
            translate(normalize(folded, nfd), 'øłđħı', 'oldhi'), '[\u0300-\u036f]', '', 'g'
        )
END;

-- A pattern for spaces and punctuation. It spares % and the signs that tell C, C++ and C# apart. It
-- has U+FFFD, which a wrong encoding leaves in place of a curly apostrophe.
CREATE OR REPLACE FUNCTION tdb_truth.punctuation() RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN '[ -"$&-*,-/:-@\[-`{-~¡«·»¿\u2010-\u2027\u3001\u3002\u30fb\ufffd]+';

-- Without accents, spaces and punctuation, and NULL if nothing else is left. A catalogue's
-- "godfather, the" gets its article back in front.
CREATE OR REPLACE FUNCTION tdb_truth.bare_letters(folded text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN nullif(regexp_replace(
    tdb_truth.unaccented(CASE
        WHEN folded LIKE any('{"%, the","%, a","%, an"}')
            THEN regexp_replace(folded, '(.*), (.*)', '\2\1')
        ELSE folded
    END) COLLATE "C",
    tdb_truth.punctuation(), '', 'g'
), '');

-- The words, without accents, apostrophes and the smallest words.
CREATE OR REPLACE FUNCTION tdb_truth.words_of(folded text) RETURNS SETOF text
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
SELECT word
FROM regexp_split_to_table(
    translate(tdb_truth.unaccented(folded), '''.', '') COLLATE "C", tdb_truth.punctuation()
) AS word
WHERE word NOT IN ('', 'the', 'of', 'and')
$$;
