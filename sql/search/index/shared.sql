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

-- Count the queued citations of one shard of the works. Documents are queued for review if they are
-- new and cite a shared work, or if a work that they cite has become shared or has ceased to be.
CREATE OR REPLACE FUNCTION tdb_wiki.count_citations(corpus integer, shard integer, shards integer)
RETURNS void
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
SET enable_nestloop = off
AS $$
DECLARE
    new_documents integer[];
    changed bigint[];
    uncited bigint[];
BEGIN
    WITH queued AS (
        DELETE FROM tdb_wiki.queued_citations
        WHERE corpus_id = corpus AND abs(identifier_key % shards) = shard
        RETURNING *
    ),

    -- An article enters or leaves with all of its documents.
    changes AS (
        SELECT
            identifier_key, min(identifier) AS identifier,
            sum(sign(sentences)) AS articles, sum(sentences) AS sentences
        FROM (
            SELECT identifier_key, min(identifier) AS identifier, sum(documents) AS sentences
            FROM queued
            GROUP BY identifier_key, article_id
        ) AS by_article
        GROUP BY identifier_key
    ),

    counted AS (
        INSERT INTO tdb_wiki.popularity AS old (
            corpus_id, identifier_key, articles, sentences, identifier
        )
        SELECT corpus, identifier_key, articles, sentences, identifier FROM changes
        ORDER BY identifier_key
        ON CONFLICT (corpus_id, identifier_key) DO UPDATE
        SET articles = old.articles + excluded.articles,
            sentences = old.sentences + excluded.sentences
        RETURNING identifier_key, articles AS total
    )

    SELECT
        ARRAY(
            SELECT sentence_id FROM queued INNER JOIN counted USING (identifier_key) WHERE total > 1
        ),
        ARRAY(
            SELECT identifier_key FROM changes INNER JOIN counted USING (identifier_key)
            WHERE least(total, total - articles) = 1 AND articles <> 0
        ),
        ARRAY(SELECT identifier_key FROM counted WHERE total = 0)
    INTO new_documents, changed, uncited;

    DELETE FROM tdb_wiki.popularity WHERE corpus_id = corpus AND identifier_key = ANY(uncited);
    INSERT INTO tdb_wiki.queued_reviews (corpus_id, sentence_id)
    SELECT corpus, unnest(new_documents)
    UNION ALL
    SELECT corpus, sentence_id FROM tdb_wiki.citing(corpus, changed) AS sentence_id;
END
$$;

-- Move one shard of the documents under review into or out of the shared lists, as their sources'
-- popularity now requires.
CREATE OR REPLACE FUNCTION tdb_wiki.review_shared(corpus integer, shard integer, shards integer)
RETURNS void
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    ids integer[];
    entering integer[];
    leaving integer[];
BEGIN
    FOR ids IN
        WITH queued AS (
            DELETE FROM tdb_wiki.queued_reviews
            WHERE corpus_id = corpus AND tdb_wiki.span_of(sentence_id) % shards = shard
            RETURNING sentence_id
        )
        SELECT array_agg(DISTINCT sentence_id) FROM queued GROUP BY tdb_wiki.span_of(sentence_id)
    LOOP
        SELECT
            array_agg(d.sentence_id) FILTER (WHERE listed IS NULL),
            array_agg(d.sentence_id) FILTER (WHERE listed)
        INTO entering, leaving
        FROM tdb_wiki.documents_of(corpus, ids) AS d
        LEFT JOIN LATERAL (
            SELECT TRUE FROM tdb_wiki.shared_documents
            WHERE (corpus_id, sentence_id) = (corpus, d.sentence_id) OFFSET 0
        ) AS now (listed) ON TRUE
        WHERE (listed IS NOT NULL) <> EXISTS (
            SELECT FROM unnest(d.identifier_keys) AS cited (key)
            WHERE 1 < (
                SELECT articles FROM tdb_wiki.popularity
                WHERE corpus_id = corpus AND identifier_key = cited.key
            )
        );
        INSERT INTO tdb_wiki.shared_documents SELECT corpus, unnest(entering);
        DELETE FROM tdb_wiki.shared_documents
        WHERE corpus_id = corpus AND sentence_id = ANY(leaving);
        PERFORM tdb_wiki.queue_postings(corpus, TRUE, +1, entering);
        PERFORM tdb_wiki.queue_postings(corpus, TRUE, -1, leaving);
    END LOOP;
END
$$;
