-- The steps of a load, beside the COPY statements.

-- name: configure
-- LZ4 compresses the articles several times faster than the default, where the server has it.
SELECT set_config(name, 'lz4', FALSE)
FROM pg_catalog.pg_settings
WHERE name = 'default_toast_compression' AND 'lz4' = any(enumvals);

-- name: last_ids
-- Where the corpus's numbering stands.
SELECT last_article_id, last_sentence_id
FROM tdb_wiki.corpora
WHERE corpus_id = %(corpus_id)s;

-- name: advance
-- The numbering moves with the batch, so a resumed load gives the ids of an unbroken one.
UPDATE tdb_wiki.corpora
SET last_article_id = %(article_id)s, last_sentence_id = %(sentence_id)s
WHERE corpus_id = %(corpus_id)s;

-- name: held
-- The articles that share a key with any of some pages.
SELECT article_id, title, page_id, digest, revised_at, revision_id
FROM tdb_wiki.articles
WHERE
    corpus_id = %(corpus_id)s
    AND (
        title = any(%(title)s::text[])
        OR page_id = any(%(page_id)s::bigint[])
        OR digest = any(%(digest)s::text[])
    );

-- name: delete_articles
-- Remove outdated articles from the tables and the lexical index.
SELECT tdb_wiki.delete_articles(%(corpus_id)s, %(ids)s::integer[]);

-- name: index_articles
-- Add new articles to the lexical index.
SELECT tdb_wiki.index_articles(%(corpus_id)s, %(ids)s::integer[]);

-- name: update_index
SELECT tdb_wiki.update_index(%(corpus_id)s);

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

-- name: checkpoint
-- How far an unfinished load got in a file.
SELECT pages, finished
FROM tdb_wiki.checkpoints
WHERE corpus_id = %(corpus_id)s AND file_digest = %(file_digest)s;

-- name: save_checkpoint
-- Commits with the pages that it counts.
INSERT INTO tdb_wiki.checkpoints (corpus_id, file_digest, pages, finished)
VALUES (%(corpus_id)s, %(file_digest)s, %(pages)s, %(finished)s)
ON CONFLICT (corpus_id, file_digest) DO UPDATE
    SET pages = excluded.pages, finished = excluded.finished;

-- name: forget_checkpoints
-- A later load reads these files afresh, and so tries their rejected pages again.
DELETE FROM tdb_wiki.checkpoints
WHERE corpus_id = %(corpus_id)s AND file_digest = any(%(file_digests)s::text[]);

-- name: analyze
-- The keys are enough for the load's own plans, and far quicker to sample than text.
ANALYZE (SKIP_LOCKED)
tdb_wiki.articles (corpus_id, article_id, page_id, title, digest),
tdb_wiki.sentences (corpus_id, article_id, sentence_id),
tdb_wiki.sentence_sources (corpus_id, article_id),
tdb_wiki.sources (corpus_id, article_id);

-- name: vacuum
-- Marks the new pages as visible, which search needs for its index-only scans. Joins between
-- the views need statistics on every key, and on corpora, which is too small for autovacuum.
VACUUM (ANALYZE, SKIP_LOCKED)
tdb_wiki.corpora,
tdb_wiki.articles (corpus_id, article_id, page_id, title, digest),
tdb_wiki.sentences (corpus_id, article_id, sentence_id),
tdb_wiki.sentence_sources,
tdb_wiki.sources (corpus_id, article_id, source_id, identifier_key),
tdb_wiki.citations (corpus_id, article_id, sentence_id, reference_id),
tdb_wiki."references" (corpus_id, article_id, reference_id, source_id);
