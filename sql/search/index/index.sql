-- Work off the queues of the search index. Afterwards it is as if only the present articles had
-- ever been in it.

-- The steps, in their order. A step starts once every shard of the one before has committed.
CREATE OR REPLACE FUNCTION tdb_wiki.index_steps() RETURNS text[]
LANGUAGE sql IMMUTABLE
RETURN ARRAY['apply', 'list', 'apply', 'total'];

-- One shard of a step. The shards touch different rows, so each may have a connection of its own.
-- The settings hold for what it calls too.
CREATE OR REPLACE FUNCTION tdb_wiki.index_step(
    corpus integer, step text, shard integer, shards integer
) RETURNS void
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_custom_plan
SET enable_seqscan = off
SET enable_memoize = off
SET work_mem = '64MB'
SET jit = off
AS $$
BEGIN
    CASE step
    WHEN 'apply' THEN
        PERFORM tdb_wiki.count_citations(corpus, shard, shards);
        -- A document may have come and gone since the last time, so additions go first.
        PERFORM tdb_wiki.add_postings(corpus, shard, shards);
        PERFORM tdb_wiki.remove_postings(corpus, FALSE, shard, shards);
        PERFORM tdb_wiki.remove_postings(corpus, TRUE, shard, shards);
    WHEN 'list' THEN
        PERFORM tdb_wiki.list_documents(corpus, shard, shards);
        PERFORM tdb_wiki.review_shared(corpus, shard, shards);
    WHEN 'total' THEN
        -- This comes last, since queued totals are what shows that the index is behind.
        WITH queued AS (
            DELETE FROM tdb_wiki.queued_totals WHERE corpus_id = corpus AND shard = 0 RETURNING *
        )
        INSERT INTO tdb_wiki.index_totals AS old (corpus_id, documents, length)
        SELECT corpus_id, sum(documents), sum(length) FROM queued GROUP BY corpus_id
        ON CONFLICT (corpus_id) DO UPDATE
        SET documents = old.documents + excluded.documents, length = old.length + excluded.length;
    END CASE;
END
$$;

-- All of the work on one connection.
CREATE OR REPLACE FUNCTION tdb_wiki.update_index(corpus integer) RETURNS void
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    PERFORM tdb_wiki.index_step(corpus, step, 0, 1) FROM unnest(tdb_wiki.index_steps()) AS step;
END
$$;

CREATE OR REPLACE FUNCTION tdb_wiki.clear_index(corpus integer) RETURNS void
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    DELETE FROM tdb_wiki.documents WHERE corpus_id = corpus;
    DELETE FROM tdb_wiki.shared_documents WHERE corpus_id = corpus;
    DELETE FROM tdb_wiki.article_names WHERE corpus_id = corpus;
    DELETE FROM tdb_wiki.terms WHERE corpus_id = corpus;
    DELETE FROM tdb_wiki.posting_blocks WHERE corpus_id = corpus;
    DELETE FROM tdb_wiki.popularity WHERE corpus_id = corpus;
    DELETE FROM tdb_wiki.index_totals WHERE corpus_id = corpus;
    DELETE FROM tdb_wiki.queued_totals WHERE corpus_id = corpus;
    DELETE FROM tdb_wiki.queued_documents WHERE corpus_id = corpus;
    DELETE FROM tdb_wiki.queued_postings WHERE corpus_id = corpus;
    DELETE FROM tdb_wiki.queued_citations WHERE corpus_id = corpus;
    DELETE FROM tdb_wiki.queued_reviews WHERE corpus_id = corpus;
END
$$;

-- For an upgrade that changes what the terms or names of a text are.
CREATE OR REPLACE FUNCTION tdb_wiki.rebuild_index(corpus integer) RETURNS void
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    ids integer[];
BEGIN
    PERFORM tdb_wiki.clear_index(corpus);
    UPDATE tdb_wiki.non_articles SET name_key = tdb_wiki.name_key(title)
    WHERE corpus_id = corpus AND name_key <> tdb_wiki.name_key(title);
    FOR ids IN
        SELECT array_agg(article_id ORDER BY article_id) FROM tdb_wiki.articles
        WHERE corpus_id = corpus
        GROUP BY article_id / 500
        ORDER BY article_id / 500
    LOOP
        PERFORM tdb_wiki.index_articles(corpus, ids);
        IF (SELECT sum(documents) FROM tdb_wiki.queued_totals WHERE corpus_id = corpus) > 1e6 THEN
            PERFORM tdb_wiki.update_index(corpus);
        END IF;
    END LOOP;
    PERFORM tdb_wiki.update_index(corpus);
END
$$;

-- ON DELETE CASCADE for a corpus's index.
CREATE OR REPLACE FUNCTION tdb_wiki.delete_index() RETURNS trigger
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    PERFORM tdb_wiki.clear_index(old.corpus_id);
    RETURN NULL;
END
$$;

CREATE OR REPLACE TRIGGER corpora_delete_index
AFTER DELETE ON tdb_wiki.corpora
FOR EACH ROW EXECUTE FUNCTION tdb_wiki.delete_index();
