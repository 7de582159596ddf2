-- What the terms of a document or of a claim are.

-- Text in one Unicode spelling, without the stress marks that Russian leads have. A tsvector could
-- not hold the longest table rows, which are cut.
CREATE OR REPLACE FUNCTION tdb_wiki.normalised(words text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN replace(normalize(left(words, 10000), nfkc), U&'\0301', '');

-- People type "Beyonce" and "Lodz", so Latin letters lose their marks. Other scripts keep theirs.
CREATE OR REPLACE FUNCTION tdb_wiki.unaccented(words text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN translate(
    normalize(regexp_replace(normalize(words, nfd), '([A-Za-z])[\u0300-\u036f]+', '\1', 'g'), nfc),
    'łŁøØđĐı', 'lLoOdDi'
);

-- Spell out the signs that tell C# and C++ from C, and write 4,200 as 4200.
CREATE OR REPLACE FUNCTION tdb_wiki.signs_spelt(words text) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    words := regexp_replace(words, '(?<![A-Za-z])([A-Za-z])[#♯]', '\1sharp ', 'g');
    words := regexp_replace(words, '([A-Ga-g])♭', '\1flat ', 'g');
    words := regexp_replace(words, '([A-Za-z])\+\+', '\1plusplus ', 'g');
    words := regexp_replace(words, '\m([A-Za-z])\+(?!\w)', '\1plus ', 'g');
    RETURN regexp_replace(words, '(\d),(?=\d{3}(?!\d))', '\1', 'g');
END
$$;

-- A pattern for a letter of the scripts that put no space around each word: Thai, Lao, Tibetan,
-- Burmese, Khmer, Japanese, Chinese and Korean.
CREATE OR REPLACE FUNCTION tdb_wiki.unspaced_letter() RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (
    '[\u0e01-\u0fbc\u1000-\u109f\u1780-\u17d3\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3'
    || '\U00020000-\U0003ffff]'
);

-- Text in those scripts as its overlapping pairs of letters, which needs no dictionary. A Chinese
-- character is often a word, so it also stands alone.
CREATE OR REPLACE FUNCTION tdb_wiki.letter_pairs(words text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (
    WITH characters AS (
        SELECT n, letter, letter ~ tdb_wiki.unspaced_letter() AS unspaced
        FROM string_to_table(words, NULL) WITH ORDINALITY AS c (letter, n)  -- noqa: AL05
    ),

    terms AS (
        SELECT
            n, letter, unspaced,
            CASE WHEN lead(unspaced) OVER w THEN letter || lead(letter) OVER w END AS pair,
            CASE
                WHEN letter ~ '[\u3400-\u9fff]' THEN letter
                WHEN (lag(unspaced) OVER w OR lead(unspaced) OVER w) IS NOT TRUE THEN letter
            END AS single
        FROM characters
        WINDOW w AS (ORDER BY n)
    )

    SELECT
        string_agg(
            CASE WHEN unspaced THEN concat_ws(' ', '', single, pair, '') ELSE letter END, ''
            ORDER BY n
        )
    FROM terms
);

-- The characters replaced would make the parser see a negative number, a path or a tag.
CREATE OR REPLACE FUNCTION tdb_wiki.stems(config regconfig, words text) RETURNS tsvector
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN to_tsvector(config, replace(replace(replace(words, '-', ' '), '/', ' '), '<', ' '));

-- The lexemes of any text. The stemmers of French and Spanish need the accents that people leave
-- out, so there a word has a stem for each way of typing it, if the two differ.
CREATE OR REPLACE FUNCTION tdb_wiki.any_lexemes(config regconfig, words text) RETURNS tsvector
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    as_written tsvector;
BEGIN
    words := tdb_wiki.normalised(words);
    IF words ~ '[#+♯♭]|\d,\d' THEN
        words := tdb_wiki.signs_spelt(words);
    END IF;
    IF words ~ tdb_wiki.unspaced_letter() THEN
        words := tdb_wiki.letter_pairs(tdb_wiki.simplified(words));
    END IF;
    IF words !~ '[\u00c0-\u024f\u1e00-\u1eff]' THEN
        RETURN tdb_wiki.stems(config, words);
    ELSIF config IN ('english'::regconfig, 'simple'::regconfig) THEN
        RETURN tdb_wiki.stems(config, tdb_wiki.unaccented(words));
    END IF;
    as_written := tdb_wiki.unaccented(tdb_wiki.stems(config, words)::text)::tsvector;
    RETURN as_written || ts_delete(
        tdb_wiki.stems(config, tdb_wiki.unaccented(words)), tsvector_to_array(as_written)
    );
END
$$;

-- The lexemes of a claim or of indexed text. Most English needs none of the work above.
CREATE OR REPLACE FUNCTION tdb_wiki.lexemes(config regconfig, words text) RETURNS tsvector
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN
        octet_length(words) > 10000
        OR words ~ '[^\t-"$-*,-~\u00a0-\u00a9\u2010-\u2022]|[0-9],[0-9]'
        THEN tdb_wiki.any_lexemes(config, words)
    ELSE tdb_wiki.stems(config, words)
END;

-- Words without marks or punctuation, and with one space between them. In a script without spaces,
-- each letter counts as a word.
CREATE OR REPLACE FUNCTION tdb_wiki.spaced(words text) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    IF words ~ '[^ -"$-*,-~]' THEN
        words := tdb_wiki.signs_spelt(tdb_wiki.unaccented(tdb_wiki.normalised(words)));
        IF words ~ tdb_wiki.unspaced_letter() THEN
            words := regexp_replace(
                tdb_wiki.simplified(words), tdb_wiki.unspaced_letter(), ' \& ', 'g'
            );
        END IF;
    END IF;
    RETURN trim(regexp_replace(
        words, '[\s!-/:-@[-`{-\u00bf\u2000-\u3004\u3008-\u303f\u30fb]+', ' ', 'g'
    ));
END
$$;

-- A title as a claim would have it: "Tool" for "Tool (band)".
CREATE OR REPLACE FUNCTION tdb_wiki.unqualified(title text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN regexp_replace(title, ' \(.*\)$', '');

-- What a title, a redirect or an alias is looked up by.
CREATE OR REPLACE FUNCTION tdb_wiki.name_key(name text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN left(lower(tdb_wiki.spaced(tdb_wiki.unqualified(name))), 300);

-- As `lexemes`, but a name that is all stop words, such as "The Who", keeps them.
CREATE OR REPLACE FUNCTION tdb_wiki.name_lexemes(config regconfig, words text) RETURNS tsvector
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce(nullif(tdb_wiki.lexemes(config, words), ''), tdb_wiki.lexemes('simple', words));

-- For the paper's baseline: each lexeme, as often as it occurs.
CREATE OR REPLACE FUNCTION tdb_wiki.bag_of_words(config regconfig, words text) RETURNS text[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN array(
    SELECT term.lexeme
    FROM unnest(tdb_wiki.lexemes(config, words)) AS term, generate_subscripts(term.positions, 1)
);

-- A facet is a term for a source's kind, domain or year, whose list serves a search's filter. Its
-- space sets it apart from every word. A filter is a range of facets, so a domain is written
-- backwards, as "ku.oc.cbb.", which makes it a prefix of its subdomains.
CREATE OR REPLACE FUNCTION tdb_wiki.kind_facet(kind text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 'kind ' || left(kind, 300);

CREATE OR REPLACE FUNCTION tdb_wiki.domain_facet(host text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 'domain ' || left(reverse('.' || host), 300);

CREATE OR REPLACE FUNCTION tdb_wiki.year_facet(year_of_source integer) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 'year ' || lpad(year_of_source::text, 4, '0');
