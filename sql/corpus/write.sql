-- The statements of one batch of a load, beside those of copy.sql.

-- name: configure
-- LZ4 compresses the articles several times faster than the default, where the server has it.
SELECT set_config(name, 'lz4', FALSE)
FROM pg_catalog.pg_settings
WHERE name = 'default_toast_compression' AND 'lz4' = any(enumvals);

-- name: delete_articles
-- Remove articles, and queue their removal from the lexical index.
SELECT tdb_wiki.remove_articles(%(corpus_id)s, %(ids)s::integer[]);

-- name: take_titles
-- Other pages have taken the titles of these articles. The end of the load settles their fate.
UPDATE tdb_wiki.articles SET title = NULL
WHERE corpus_id = %(corpus_id)s AND article_id = any(%(ids)s::integer[]);

-- name: delete_non_articles
DELETE FROM tdb_wiki.non_articles
WHERE corpus_id = %(corpus_id)s AND title = any(%(titles)s::text[]);

-- name: add_non_articles
-- Only a redirect is a name.
INSERT INTO
    tdb_wiki.non_articles (
        corpus_id, title, page_id, revision_id, revised_at, target, name_key
    )
SELECT
    %(corpus_id)s, page.*,
    CASE WHEN page.target IS NOT NULL THEN tdb_wiki.name_key(page.title) END
FROM
    unnest(
        %(title)b::text[], %(page_id)b::bigint[], %(revision_id)b::bigint[],
        %(revised_at)b::timestamptz[], %(target)b::text[]
    ) AS page (title, page_id, revision_id, revised_at, target);

-- name: sample_less
-- A small sample of the keys is enough for the load's own plans.
SET LOCAL default_statistics_target = 10;

-- name: analyze
ANALYZE (SKIP_LOCKED)
tdb_wiki.articles (corpus_id, article_id, page_id, title, digest),
tdb_wiki.non_articles (corpus_id, page_id, title),
tdb_wiki.sentences (corpus_id, article_id, sentence_id),
tdb_wiki.sentence_sources (corpus_id, article_id),
tdb_wiki.sources (corpus_id, article_id);

-- name: index_articles
-- Queue new articles for the lexical index.
SELECT tdb_wiki.index_articles(%(corpus_id)s, %(ids)s::integer[]);

-- name: advance
-- The numbering moves with the batch, so a resumed load gives the ids of an unbroken one.
UPDATE tdb_wiki.corpora
SET last_article_id = %(article_id)s, last_sentence_id = %(sentence_id)s
WHERE corpus_id = %(corpus_id)s;

-- name: reject
-- Record why a page is not in the corpus.
INSERT INTO tdb_wiki.rejected_pages (corpus_id, title, page_id, revision_id, reason)
VALUES (%(corpus_id)s, %(title)s, %(page_id)s, %(revision_id)s, %(reason)s)
ON CONFLICT (corpus_id, title) DO UPDATE
    SET page_id = excluded.page_id, revision_id = excluded.revision_id, reason = excluded.reason;

-- name: forget_rejected
-- These pages have loaded since.
DELETE FROM tdb_wiki.rejected_pages
WHERE corpus_id = %(corpus_id)s AND title = any(%(titles)s::text[]);

-- name: forget_absences
-- An earlier export lacked these pages by mistake.
DELETE FROM tdb_wiki.absences
WHERE corpus_id = %(corpus_id)s AND page_id = any(%(page_ids)b::bigint[]);

-- name: save_checkpoint
-- Commits with the pages that it counts.
WITH seen AS (
    INSERT INTO tdb_wiki.seen_pages (corpus_id, file_digest, pages, page_ids)
    VALUES (%(corpus_id)s, %(file_digest)s, %(pages)s, %(page_ids)b::bigint[])
    ON CONFLICT DO NOTHING
)

INSERT INTO tdb_wiki.checkpoints (corpus_id, file_digest, pages, finished)
VALUES (%(corpus_id)s, %(file_digest)s, %(pages)s, %(finished)s)
ON CONFLICT (corpus_id, file_digest) DO UPDATE
    SET pages = excluded.pages, finished = excluded.finished;
