-- Keeps the shared lists to the documents whose source several articles cite.

-- The documents that cite any of these sources. An article's sentences have consecutive ids.
CREATE OR REPLACE FUNCTION tdb_wiki.citing(corpus integer, keys bigint[]) RETURNS SETOF integer
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT s.sentence_id
    FROM (
        SELECT source.article_id, array_agg(cited.key) AS keys
        FROM unnest(keys) AS cited (key)
        CROSS JOIN LATERAL (
            SELECT article_id FROM tdb_wiki.sources
            WHERE corpus_id = corpus AND identifier_key = cited.key OFFSET 0
        ) AS source
        GROUP BY source.article_id
    ) AS article
    CROSS JOIN LATERAL (
        SELECT min(sentence_id), max(sentence_id)
        FROM tdb_wiki.sentences_of(corpus, ARRAY[article.article_id])
    ) AS span (first, last)
    CROSS JOIN LATERAL (
        SELECT sentence_id FROM tdb_wiki.documents
        WHERE
            corpus_id = corpus AND sentence_id BETWEEN span.first AND span.last
            AND identifier_keys && article.keys
        OFFSET 0
    ) AS s
$$;

-- Move these documents into or out of the shared lists, as their sources' popularity now requires.
CREATE OR REPLACE FUNCTION tdb_wiki.review_shared(corpus integer, ids integer[]) RETURNS void
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    entering integer[];
    leaving integer[];
BEGIN
    SELECT
        array_agg(sentence_id) FILTER (WHERE NOT shared), array_agg(sentence_id) FILTER (WHERE shared)
    INTO entering, leaving
    FROM tdb_wiki.documents_of(corpus, ids)
    WHERE shared <> EXISTS (
        SELECT FROM unnest(identifier_keys) AS cited (key)
        WHERE 1 < (
            SELECT articles FROM tdb_wiki.popularity
            WHERE corpus_id = corpus AND identifier_key = cited.key
        )
    );
    UPDATE tdb_wiki.documents SET shared = NOT shared
    WHERE corpus_id = corpus AND sentence_id = ANY(entering || leaving);
    PERFORM tdb_wiki.add_postings(corpus, TRUE, entering);
    PERFORM tdb_wiki.remove_postings(corpus, TRUE, leaving);
END
$$;
