-- name: size
-- A context is a sentence that cites a source with an identifier.
SELECT
    (
        SELECT count(*) FROM tdb_wiki.articles
        WHERE corpus_id = %(corpus_id)s
    ) AS documents,
    (
        SELECT count(*) FROM tdb_wiki.citations
        WHERE corpus_id = %(corpus_id)s
    ) AS citations,
    (
        SELECT count(DISTINCT identifier_key) FROM tdb_wiki.sources
        WHERE corpus_id = %(corpus_id)s AND identifier IS NOT NULL
    ) AS sources,
    count(*) AS contexts,
    coalesce(avg(identifiers), 0)::float8 AS identifiers_per_context
FROM (
    SELECT count(DISTINCT identifier_key) AS identifiers
    FROM tdb_wiki.sentence_sources
    INNER JOIN tdb_wiki.sources USING (corpus_id, article_id, source_id)
    WHERE corpus_id = %(corpus_id)s AND identifier IS NOT NULL
    GROUP BY sentence_id
) AS contexts;

-- name: hash
SELECT encode(sha256(string_agg(digest, '' ORDER BY digest)), 'hex')
FROM (
    SELECT sha256(convert_to(concat(title, E'\n', text), 'UTF8')) AS digest
    FROM tdb_wiki.articles
    WHERE corpus_id = %(corpus_id)s
) AS articles;

-- name: count_sentences
SELECT count(*) FROM tdb_wiki.sentences
WHERE corpus_id = %(corpus_id)s;

-- name: sentences
SELECT sentence_id, text FROM tdb_wiki.sentences
WHERE corpus_id = %(corpus_id)s;
