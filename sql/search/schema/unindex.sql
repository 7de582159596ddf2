-- How articles and corpora leave the search index.

-- Take out articles whose rows are about to be deleted. The index is left as if they had never
-- been in it.
CREATE OR REPLACE FUNCTION tdb_wiki.unindex_articles(corpus integer, ids integer[]) RETURNS void
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_custom_plan
SET enable_seqscan = off
SET enable_memoize = off
SET work_mem = '64MB'
SET jit = off
AS $$
DECLARE
    gone integer[] := ARRAY(SELECT sentence_id FROM tdb_wiki.sentences_of(corpus, ids));
    no_longer_shared bigint[];
BEGIN
    PERFORM tdb_wiki.remove_postings(corpus, FALSE, gone);
    PERFORM tdb_wiki.remove_postings(corpus, TRUE, ARRAY(
        SELECT sentence_id FROM tdb_wiki.documents_of(corpus, gone) WHERE shared
    ));

    WITH removed AS (
        DELETE FROM tdb_wiki.documents WHERE corpus_id = corpus AND sentence_id = ANY(gone)
        RETURNING sentence_id, article_id, length, identifier_keys
    ),

    counted AS (
        UPDATE tdb_wiki.index_totals
        SET documents = documents - (SELECT count(*) FROM removed),
            length = length - (SELECT coalesce(sum(removed.length), 0) FROM removed)
        WHERE corpus_id = corpus
    ),

    cited AS MATERIALIZED (
        SELECT
            lost.key, old.ctid AS old_row, old.articles - lost.articles AS articles,
            old.sentences - lost.sentences AS sentences
        FROM (
            SELECT key, count(DISTINCT article_id) AS articles, count(*) AS sentences
            FROM removed, unnest(identifier_keys) AS key
            GROUP BY key
        ) AS lost
        CROSS JOIN LATERAL (
            SELECT ctid, articles, sentences FROM tdb_wiki.popularity
            WHERE corpus_id = corpus AND identifier_key = lost.key OFFSET 0
        ) AS old
    ),

    uncited AS (
        DELETE FROM tdb_wiki.popularity AS old USING cited AS new
        WHERE old.ctid = new.old_row AND new.articles = 0
    ),

    less_cited AS (
        UPDATE tdb_wiki.popularity AS old SET articles = new.articles, sentences = new.sentences
        FROM cited AS new
        WHERE old.ctid = new.old_row AND new.articles > 0
    )

    SELECT array_agg(key) INTO no_longer_shared FROM cited WHERE articles = 1;

    PERFORM tdb_wiki.review_shared(
        corpus, ARRAY(SELECT * FROM tdb_wiki.citing(corpus, no_longer_shared))
    );
END
$$;

-- ON DELETE CASCADE for a corpus's index.
CREATE OR REPLACE FUNCTION tdb_wiki.delete_index() RETURNS trigger
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    DELETE FROM tdb_wiki.documents WHERE corpus_id = old.corpus_id;
    DELETE FROM tdb_wiki.terms WHERE corpus_id = old.corpus_id;
    DELETE FROM tdb_wiki.posting_blocks WHERE corpus_id = old.corpus_id;
    DELETE FROM tdb_wiki.popularity WHERE corpus_id = old.corpus_id;
    RETURN NULL;
END
$$;

CREATE OR REPLACE TRIGGER corpora_delete_index
AFTER DELETE ON tdb_wiki.corpora
FOR EACH ROW EXECUTE FUNCTION tdb_wiki.delete_index();
