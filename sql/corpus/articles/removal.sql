-- How articles leave a corpus, with all of their rows.

-- ON DELETE CASCADE for the rows of articles, a statement at a time.
CREATE OR REPLACE FUNCTION tdb_wiki.delete_article_rows() RETURNS trigger
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_custom_plan
AS $$
DECLARE
    corpus integer;
    ids integer[];
BEGIN
    FOR corpus, ids IN SELECT corpus_id, array_agg(article_id) FROM deleted GROUP BY corpus_id LOOP
        DELETE FROM tdb_wiki.sentence_sources WHERE corpus_id = corpus AND article_id = any(ids);
        DELETE FROM tdb_wiki.sentences WHERE corpus_id = corpus AND article_id = any(ids);
        DELETE FROM tdb_wiki.citations WHERE corpus_id = corpus AND article_id = any(ids);
        DELETE FROM tdb_wiki.references WHERE corpus_id = corpus AND article_id = any(ids);
        DELETE FROM tdb_wiki.sources WHERE corpus_id = corpus AND article_id = any(ids);
        DELETE FROM tdb_wiki.identifiers WHERE corpus_id = corpus AND article_id = any(ids);
        DELETE FROM tdb_wiki.categories WHERE corpus_id = corpus AND article_id = any(ids);
        DELETE FROM tdb_wiki.aliases WHERE corpus_id = corpus AND article_id = any(ids);
        DELETE FROM tdb_wiki.infobox_fields WHERE corpus_id = corpus AND article_id = any(ids);
        DELETE FROM tdb_wiki.citation_needed WHERE corpus_id = corpus AND article_id = any(ids);
        DELETE FROM tdb_wiki.unresolved WHERE corpus_id = corpus AND article_id = any(ids);
    END LOOP;
    RETURN NULL;
END
$$;

CREATE OR REPLACE TRIGGER articles_cascade
AFTER DELETE ON tdb_wiki.articles REFERENCING OLD TABLE AS deleted
FOR EACH STATEMENT EXECUTE FUNCTION tdb_wiki.delete_article_rows();

-- Take articles out of a corpus, and queue their removal from the index.
CREATE OR REPLACE FUNCTION tdb_wiki.remove_articles(corpus integer, ids integer[]) RETURNS void
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_custom_plan
AS $$
BEGIN
    PERFORM tdb_wiki.unindex_articles(corpus, ids);
    DELETE FROM tdb_wiki.articles WHERE corpus_id = corpus AND article_id = any(ids);
END
$$;

-- The same, with the index brought up to date at once.
CREATE OR REPLACE FUNCTION tdb_wiki.delete_articles(corpus integer, ids integer[]) RETURNS void
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    PERFORM tdb_wiki.remove_articles(corpus, ids);
    PERFORM tdb_wiki.update_index(corpus);
END
$$;

-- ON DELETE CASCADE for the other bulky rows of a corpus.
CREATE OR REPLACE FUNCTION tdb_wiki.delete_non_articles() RETURNS trigger
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    DELETE FROM tdb_wiki.non_articles WHERE corpus_id = old.corpus_id;
    RETURN NULL;
END
$$;

CREATE OR REPLACE TRIGGER corpora_delete_non_articles
AFTER DELETE ON tdb_wiki.corpora
FOR EACH ROW EXECUTE FUNCTION tdb_wiki.delete_non_articles();
