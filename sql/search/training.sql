-- What the ranker is trained on.

-- name: features
-- Nothing says whether a work without an identifier is relevant, so those are left out.
SELECT cited.identifier, f.*  -- noqa: AM04
FROM tdb_wiki.search_terms(%(corpus_id)s, %(claim)s) AS t
CROSS JOIN tdb_wiki.usual_depth(t.words, %(vector)b::real[]) AS depth
CROSS JOIN
    tdb_wiki.candidate_sentences(
        %(corpus_id)s, t.words, t.idfs, NULL, TRUE, %(vector)b::real[], depth
    ) AS ids
CROSS JOIN
    tdb_wiki.candidate_features(%(corpus_id)s, t.words, t.idfs, NULL, %(vector)b::real[], ids) AS f
INNER JOIN tdb_wiki.popularity AS cited ON f.identifier_key = cited.identifier_key
WHERE cited.corpus_id = %(corpus_id)s AND cited.identifier IS NOT NULL;

-- name: sentences
-- A sample of cited prose, each sentence with a source's title and with a passage from elsewhere in
-- its article.
WITH sample AS (
    SELECT article_id, sentence_id, text
    FROM tdb_wiki.sentences
    WHERE
        corpus_id = %(corpus_id)s AND article_id = any(%(articles)s::integer[]) AND place = 'prose'
    ORDER BY hashtext(%(seed)s::text || text), sentence_id
    LIMIT %(n)s
)

SELECT
    a.title, sample.text,
    array(
        SELECT s.identifier FROM tdb_wiki.sources_of(a.corpus_id, sample.sentence_id) AS s
    ) AS identifiers,
    (
        SELECT max(s.title) FROM tdb_wiki.sources_of(a.corpus_id, sample.sentence_id) AS s
    ) AS headline,
    substr(a.text, abs(mod(hashtext(sample.text), length(a.text) * 2 / 3 + 1)), 250) AS passage
FROM sample
INNER JOIN tdb_wiki.articles AS a ON sample.article_id = a.article_id
WHERE a.corpus_id = %(corpus_id)s AND a.title IS NOT NULL
ORDER BY sample.sentence_id;

-- name: titles
SELECT title FROM tdb_wiki.articles
WHERE corpus_id = %(corpus_id)s;

-- name: identifiers
SELECT s.identifier
FROM tdb_wiki.articles AS a
INNER JOIN tdb_wiki.sources AS s USING (corpus_id, article_id)
WHERE corpus_id = %(corpus_id)s AND a.title = %(title)s AND s.identifier IS NOT NULL;
