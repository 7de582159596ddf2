-- What `tdb find` reads and saves.

-- name: find
SELECT  -- noqa: AM04
    *
FROM tdb_wiki.find_sources(
    %(claim)s, %(k)s::integer, %(corpus)s, %(vector)b::real[], %(mode)s,
    %(kinds)s, %(domains)s, %(from_year)s::integer, %(to_year)s::integer,
    %(include_deprecated)s, %(include_weak)s, %(own_sentences)s::integer[]
);

-- name: corrected
SELECT tdb_wiki.corrected(%(corpus_id)s, c.claim)
FROM unnest(%(claims)s::text[]) WITH ORDINALITY AS c (claim, n)
ORDER BY c.n;

-- name: reading
-- The claim if a word of it was mended, and the articles that it calls by an alias.
SELECT
    nullif(claim, tdb_wiki.tidied(%(claim)s)) AS mended,
    array(
        SELECT title FROM tdb_wiki.articles
        WHERE corpus_id = %(corpus_id)s AND article_id = any(aliased)
        ORDER BY title
    ) AS titles
FROM tdb_wiki.corrected(%(corpus_id)s, %(claim)s) AS claim
CROSS JOIN tdb_wiki.search_terms(%(corpus_id)s, claim)
CROSS JOIN tdb_wiki.aliased_articles(%(corpus_id)s, claim, words) AS aliased;

-- name: has_vectors
SELECT 1
WHERE tdb_wiki.current_embedding(%(corpus_id)s) IS NOT NULL;

-- name: queued
SELECT sum(documents) FROM tdb_wiki.queued_totals
WHERE corpus_id = %(corpus_id)s AND documents > 0;

-- name: kinds
-- The commonest first, from the index's facets.
SELECT substr(lexeme, length(tdb_wiki.kind_facet('')) + 1)
FROM tdb_wiki.terms
WHERE corpus_id = %(corpus_id)s AND NOT shared AND starts_with(lexeme, tdb_wiki.kind_facet(''))
ORDER BY documents DESC, lexeme ASC;

-- name: citation_needed
-- A sentence often leaves its subject to the title, which may be typed as in an address. It may
-- have a citation already, and then comes with its id.
SELECT
    left(concat_ws('. ', a.title, n.text), %(longest)s) AS claim,
    array(
        SELECT s.sentence_id FROM tdb_wiki.sentences AS s
        WHERE
            (s.corpus_id, s.article_id, s.start_offset)
            = (n.corpus_id, n.article_id, n.start_offset)
    ) AS sentence_ids
FROM tdb_wiki.citation_needed AS n
INNER JOIN tdb_wiki.articles AS a ON n.corpus_id = a.corpus_id AND n.article_id = a.article_id
WHERE
    n.corpus_id = %(corpus_id)s
    AND (%(article)s::text IS NULL OR lower(a.title) = lower(trim(replace(%(article)s, '_', ' '))))
ORDER BY n.article_id, n.start_offset;

-- name: disputed
SELECT left(concat_ws(' ', c.object, replace(c.attribute, '_', ' '), side.value), %(longest)s)
FROM tdb.close_calls AS c
CROSS JOIN LATERAL unnest(ARRAY[c.value, c.runner_up]) WITH ORDINALITY AS side (value, n)
WHERE c.dataset = %(dataset)s AND side.value IS NOT NULL
ORDER BY c.priority DESC, c.object ASC, c.attribute ASC, side.n ASC;

-- name: forget
DELETE FROM tdb_wiki.saved_results
WHERE corpus_id = %(corpus_id)s AND name = %(name)s;

-- name: save
COPY tdb_wiki.saved_results (
    corpus_id, name, position, claim, rank, identifier, score, source_title, authors, publisher,
    date, year, kind, domain, url, archive_url, rating, article, article_url, section, sentence,
    articles, good_match, warnings, left_out
) FROM STDIN;

-- name: sentences
SELECT  -- noqa: AM04
    *
FROM tdb.find_sentences(%(claim)s, %(k)s::integer, %(corpus)s);
