-- What a newer export means for the pages that it shows without text, or not at all.

-- The newest revision of each page that was met but rejected. Wikimedia's exports show some moved
-- pages as empty, and then this is the only record of the new title.
CREATE OR REPLACE VIEW tdb_wiki.unread_revisions AS
SELECT DISTINCT ON (corpus_id, page_id) corpus_id, page_id, revision_id, title
FROM tdb_wiki.rejected_pages
WHERE revision_id IS NOT NULL AND title <> '#' || page_id
ORDER BY corpus_id ASC, page_id ASC, revision_id DESC;

-- At the end of a load, an article whose newer revision was rejected keeps its text and takes that
-- revision's title. An article that has lost its title to another page and found no new one goes.
CREATE OR REPLACE FUNCTION tdb_wiki.settle_moves(corpus integer) RETURNS void
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_custom_plan
AS $$
DECLARE
    moved integer[];
    titles text[];
    untitled integer[];
BEGIN
    SELECT array_agg(article.article_id), array_agg(newer.title) INTO moved, titles
    FROM tdb_wiki.unread_revisions AS newer
    INNER JOIN tdb_wiki.articles AS article USING (corpus_id, page_id)
    WHERE
        corpus_id = corpus AND newer.revision_id > article.revision_id
        AND newer.title IS DISTINCT FROM article.title
        AND NOT EXISTS (
            SELECT FROM tdb_wiki.articles AS holder
            WHERE (holder.corpus_id, holder.title) = (corpus, newer.title)
                AND holder.revision_id >= newer.revision_id
            UNION ALL
            SELECT FROM tdb_wiki.non_articles AS holder
            WHERE (holder.corpus_id, holder.title) = (corpus, newer.title)
                AND holder.revision_id >= newer.revision_id
        );
    IF moved IS NOT NULL THEN
        -- The index holds the words of the title, so these articles leave it and enter it again.
        PERFORM tdb_wiki.unindex_articles(corpus, moved);
        PERFORM tdb_wiki.update_index(corpus);
        DELETE FROM tdb_wiki.non_articles WHERE corpus_id = corpus AND title = any(titles);
        UPDATE tdb_wiki.articles SET title = NULL WHERE corpus_id = corpus AND title = any(titles);
        UPDATE tdb_wiki.articles SET title = titles[array_position(moved, article_id)]
        WHERE corpus_id = corpus AND article_id = any(moved);
        PERFORM tdb_wiki.index_articles(corpus, moved);
    END IF;

    SELECT array_agg(article_id) INTO untitled FROM tdb_wiki.articles
    WHERE corpus_id = corpus AND title IS NULL AND digest IS NULL;
    IF untitled IS NOT NULL THEN
        PERFORM tdb_wiki.remove_articles(corpus, untitled);
    END IF;
END
$$;

-- The articles, redirects and rejected pages that an export's files lack. A page that was edited
-- after the export was taken may have been created after it too, and so does not count.
CREATE OR REPLACE FUNCTION tdb_wiki.absent_pages(corpus integer, files text[], taken_on date)
RETURNS TABLE (page_id bigint)
LANGUAGE sql STABLE
AS $$
    SELECT page_id
    FROM (
        SELECT corpus_id, page_id, revised_at FROM tdb_wiki.articles
        UNION ALL
        SELECT corpus_id, page_id, revised_at FROM tdb_wiki.non_articles WHERE target IS NOT NULL
        UNION ALL
        SELECT corpus_id, page_id, NULL FROM tdb_wiki.rejected_pages
    ) AS pages
    WHERE corpus_id = corpus AND (revised_at AT TIME ZONE 'UTC' >= taken_on) IS NOT TRUE
    EXCEPT
    SELECT unnest(page_ids) FROM tdb_wiki.seen_pages
    WHERE corpus_id = corpus AND file_digest = any(files)
$$;
