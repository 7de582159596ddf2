-- Who cites this? The sentences that cite a source, found by any of its identifiers.

-- A text that is nothing but an identifier, in the spelling of tdb.identifiers, or else NULL.
-- Python's loaders/identifiers.py also reads rarer spellings, such as the link of an archived copy.
CREATE OR REPLACE FUNCTION tdb_wiki.as_identifier(written text) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    parts text[];
    isbn text;
BEGIN
    written := trim(written);
    IF written !~ '[:\d]' THEN
        RETURN NULL;
    END IF;
    parts := regexp_match(written, '^(?:doi:? ?|https?://(?:dx\.)?doi\.org/)?(10\.\d+/\S+)$', 'i');
    IF parts IS NOT NULL THEN
        RETURN 'DOI:' || lower(parts[1]);
    END IF;
    isbn := substring(translate(upper(written), '- ', '') FROM '^ISBN:?(\d{9}(?:[\dX]|\d{4}))$');
    IF length(isbn) = 10 THEN
        isbn := '978' || left(isbn, 9);
        isbn := isbn || (
            SELECT sum(substr(isbn, n, 1)::integer * CASE n % 2 WHEN 1 THEN 9 ELSE 7 END) % 10
            FROM generate_series(1, 12) AS n
        );
    END IF;
    IF isbn IS NOT NULL THEN
        RETURN 'ISBN:' || isbn;
    END IF;
    parts := regexp_match(written, '^https?://(?:www\.)?([^/\s]+)(\S*)$', 'i');
    IF parts IS NOT NULL THEN
        RETURN 'URL:http://' || lower(parts[1]) || rtrim(parts[2], '/');
    END IF;
    parts := regexp_match(
        written, '^(arxiv|pmid|pmc|jstor|oclc|url|bibcode|hdl|s2cid|ssrn|lccn): ?(\S+)$', 'i'
    );
    RETURN upper(parts[1]) || ':' || parts[2];
END
$$;

-- The first k sentences that cite it, as tdb_wiki.find_sources gives its results. `articles` counts
-- all the articles that do.
CREATE OR REPLACE FUNCTION tdb_wiki.who_cites(wiki tdb_wiki.corpora, wanted text, k integer)
RETURNS TABLE (
    rank integer, identifier text, score float8,
    source_title text, authors text, publisher text, date text, year integer, kind text,
    domain text, url text, archive_url text, rating text,
    article text, article_url text, section text, sentence text, articles integer,
    good_match boolean, warnings text, left_out text
)
LANGUAGE sql STABLE
SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off
SET jit = off
AS $$
    -- A primary identifier is indexed by its hash, as the column identifier_key computes it.
    WITH citers AS MATERIALIZED (
        SELECT article_id FROM tdb_wiki.sources
        WHERE corpus_id = wiki.corpus_id
            AND identifier_key = ('x' || left(md5(wanted), 16))::bit(64)::bigint
        UNION
        SELECT article_id FROM tdb_wiki.identifiers
        WHERE corpus_id = wiki.corpus_id AND identifier = wanted AND rank > 1
    ),

    cited AS (
        SELECT first.article_id, link.*
        FROM (SELECT article_id FROM citers ORDER BY article_id LIMIT k) AS first
        CROSS JOIN LATERAL (
            SELECT sentence_id, min(source_id) AS source_id, string_agg(warnings, '; ') AS warnings
            FROM tdb_wiki.sentence_sources
            WHERE corpus_id = wiki.corpus_id AND article_id = first.article_id
                AND source_id = any(ARRAY(
                    SELECT source_id FROM tdb_wiki.identifiers
                    WHERE corpus_id = wiki.corpus_id AND article_id = first.article_id
                        AND identifier || '' = wanted  -- Not by the index of all citers.
                ))
            GROUP BY sentence_id
        ) AS link
        ORDER BY link.sentence_id
        LIMIT k
    )

    SELECT
        row_number() OVER (ORDER BY c.sentence_id)::integer, s.identifier, 1::float8,
        s.source_title, s.authors, s.publisher, s.date, s.year, s.kind,
        s.domain, s.url, s.archive_url, s.rating,
        a.title, wiki.site || tdb_wiki.url_path(a.title), citing.section, citing.text,
        (SELECT count(*)::integer FROM citers),
        TRUE, tdb_wiki.merged_warnings(s.warnings, c.warnings), NULL
    FROM cited AS c
    CROSS JOIN LATERAL tdb_wiki.shown_source(wiki.corpus_id, c.article_id, c.source_id) AS s
    CROSS JOIN LATERAL (
        SELECT section, text FROM tdb_wiki.sentences
        WHERE corpus_id = wiki.corpus_id AND sentence_id = c.sentence_id OFFSET 0
    ) AS citing
    CROSS JOIN LATERAL (
        SELECT title FROM tdb_wiki.articles
        WHERE corpus_id = wiki.corpus_id AND article_id = c.article_id OFFSET 0
    ) AS a
    ORDER BY c.sentence_id
$$;
