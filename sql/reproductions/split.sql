-- The two sides of a split, and the test queries.

-- name: articles
-- An article from CSP may have no title.
SELECT article_id, coalesce(title, digest)
FROM tdb_wiki.articles
WHERE corpus_id = %(corpus_id)s
ORDER BY article_id;

-- name: keep_training
SELECT tdb_wiki.delete_articles(%(corpus_id)s, array_agg(article_id))
FROM tdb_wiki.articles
WHERE corpus_id = %(corpus_id)s AND article_id <> all(%(training)s::integer[]);

-- name: wikipedia
-- Rows of tables and lists are searched, but they are not sentences, and so not queries.
WITH answerable AS MATERIALIZED (
    SELECT link.sentence_id, array_agg(DISTINCT known.identifier) AS relevant
    FROM tdb_wiki.sentence_sources AS link
    INNER JOIN tdb_wiki.sources AS cited USING (corpus_id, article_id, source_id)
    INNER JOIN tdb_wiki.sources AS known
        ON cited.corpus_id = known.corpus_id AND cited.identifier_key = known.identifier_key
    WHERE
        link.corpus_id = %(corpus_id)s
        AND cited.identifier IS NOT NULL
        AND link.article_id = any(%(test)s::integer[])
        AND known.article_id = any(%(training)s::integer[])
    GROUP BY link.sentence_id
)

SELECT coalesce(a.title, a.digest) AS article, c.context, answerable.relevant
FROM answerable
INNER JOIN tdb_wiki.sentences AS s ON answerable.sentence_id = s.sentence_id
INNER JOIN tdb_wiki.articles AS a ON s.corpus_id = a.corpus_id AND s.article_id = a.article_id
INNER JOIN tdb_wiki.contexts AS c ON s.corpus_id = c.corpus_id AND s.sentence_id = c.sentence_id
WHERE s.corpus_id = %(corpus_id)s AND s.place = 'prose' AND c.variant = %(context)s
ORDER BY s.sentence_id;

-- name: fever
-- A published FEVER-FRS file names no article: there, a claim stands for itself.
SELECT
    lower(f.label) AS kind, coalesce(min(a.title COLLATE "C"), f.claim) AS article, f.claim,
    array_agg(DISTINCT f.identifier) AS relevant
FROM tdb_wiki.fever_relevant AS f
INNER JOIN tdb_wiki.sources AS known
    ON f.corpus_id = known.corpus_id AND f.identifier = known.identifier
LEFT JOIN tdb_wiki.articles AS a ON f.corpus_id = a.corpus_id AND f.article_id = a.article_id
WHERE
    f.corpus_id = %(corpus_id)s
    AND known.article_id = any(%(training)s::integer[])
    AND coalesce(f.article_id = any(%(training)s::integer[]), TRUE)
GROUP BY f.claim_id, f.label, f.claim
ORDER BY f.claim_id;
