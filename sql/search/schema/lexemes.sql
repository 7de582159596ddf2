-- What a document's terms are.

-- People type "Beyonce", so Latin letters lose their marks. Most text needs no work. A tsvector
-- could not hold the longest table rows, which are cut.
CREATE OR REPLACE FUNCTION tdb_wiki.plain(words text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN
        octet_length(words) <= 10000
        AND (octet_length(words) = length(words) OR words !~ '[\u00c0-\u1eff\ufb00-\uffef]')
        THEN words
    ELSE
        regexp_replace(normalize(left(words, 10000), nfkd), '([A-Za-z])[\u0300-\u036f]+', '\1', 'g')
END;

-- The lexemes of a claim or of indexed text. The characters replaced would make the parser see a
-- negative number, a path or a tag.
CREATE OR REPLACE FUNCTION tdb_wiki.lexemes(config regconfig, words text) RETURNS tsvector
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN to_tsvector(
    config, replace(replace(replace(tdb_wiki.plain(words), '-', ' '), '/', ' '), '<', ' ')
);

-- As above, but a name that is all stop words, such as "The Who", keeps them.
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
