-- What a load reads, and its steps beside the batches.

-- name: newer_export
-- The date of the corpus's export, if that is later than this one.
SELECT export_date
FROM tdb_wiki.corpora
WHERE name = %(name)s AND export_date > %(date)s;

-- name: note_export
-- From its first page on, an export keeps older ones from pruning.
UPDATE tdb_wiki.corpora
SET export_date = greatest(export_date, %(date)s)
WHERE corpus_id = %(corpus_id)s;

-- name: last_ids
-- Where the corpus's numbering stands. The lock waits for a killed load's last commit.
SELECT last_article_id, last_sentence_id
FROM tdb_wiki.corpora
WHERE corpus_id = %(corpus_id)s
FOR SHARE;

-- name: checkpoint
-- How far an unfinished load got in a file.
SELECT c.pages, c.finished
FROM tdb_wiki.checkpoints AS c
INNER JOIN tdb_wiki.corpora AS k USING (corpus_id)
WHERE k.name = %(name)s AND c.file_digest = %(file_digest)s;

-- name: stored
-- The articles and other pages that share a key with any of some pages.
SELECT article_id, title, page_id, digest, revised_at, revision_id, extraction_version
FROM tdb_wiki.articles
WHERE
    corpus_id = %(corpus_id)s
    AND (
        title = any(%(title)b::text[])
        OR page_id = any(%(page_id)b::bigint[])
        OR digest = any(%(digest)b::text[])
    )
UNION ALL
SELECT NULL, title, page_id, NULL, revised_at, revision_id, 0
FROM tdb_wiki.non_articles
WHERE
    corpus_id = %(corpus_id)s
    AND (title = any(%(title)b::text[]) OR page_id = any(%(page_id)b::bigint[]));

-- name: rejected_revisions
SELECT page_id, revision_id, title
FROM tdb_wiki.unread_revisions
WHERE corpus_id = %(corpus_id)s AND page_id = any(%(page_ids)b::bigint[]);

-- name: settle_moves
SELECT tdb_wiki.settle_moves(%(corpus_id)s);

-- name: note_absent_pages
-- A page keeps the date of the first export in a row that has lacked it.
WITH absent AS (
    SELECT page_id FROM tdb_wiki.absent_pages(%(corpus_id)s, %(file_digests)s, %(export_date)s)
),

others AS (
    DELETE FROM tdb_wiki.absences
    WHERE corpus_id = %(corpus_id)s AND page_id NOT IN (SELECT page_id FROM absent)
)

INSERT INTO tdb_wiki.absences (corpus_id, page_id, since)
SELECT %(corpus_id)s, page_id, %(export_date)s FROM absent
ON CONFLICT DO NOTHING;

-- name: absent_articles
-- The articles that a complete export lacks, and whether each is to go.
SELECT article_id, since < %(export_date)s OR %(force)s AS is_gone
FROM tdb_wiki.absences
INNER JOIN tdb_wiki.articles USING (corpus_id, page_id)
WHERE corpus_id = %(corpus_id)s
ORDER BY article_id;

-- name: delete_absent_pages
-- The redirects and rejected pages that are to go likewise.
WITH absent AS (
    DELETE FROM tdb_wiki.absences
    WHERE corpus_id = %(corpus_id)s AND (since < %(export_date)s OR %(force)s)
    RETURNING page_id
),

redirects AS (
    DELETE FROM tdb_wiki.non_articles
    WHERE corpus_id = %(corpus_id)s AND page_id IN (SELECT page_id FROM absent)
)

DELETE FROM tdb_wiki.rejected_pages
WHERE corpus_id = %(corpus_id)s AND page_id IN (SELECT page_id FROM absent);

-- name: queued
-- How many documents wait to enter or leave the index, and the steps that they take.
SELECT coalesce(sum(abs(documents)), 0) AS documents, tdb_wiki.index_steps() AS steps
FROM tdb_wiki.queued_totals
WHERE corpus_id = %(corpus_id)s;

-- name: index_step
SELECT tdb_wiki.index_step(%(corpus_id)s, %(step)s, %(shard)s, %(shards)s);

-- name: vacuum_queues
-- The queues have no index, so each shard would read their dead rows too.
VACUUM (SKIP_LOCKED)
tdb_wiki.queued_documents, tdb_wiki.queued_postings, tdb_wiki.queued_citations,
tdb_wiki.queued_reviews;

-- name: analyze_all
-- Joins between the views need statistics on every key, and on corpora, which is too small for
-- autovacuum.
ANALYZE (SKIP_LOCKED)
tdb_wiki.corpora,
tdb_wiki.articles (corpus_id, article_id, page_id, title, digest),
tdb_wiki.non_articles (corpus_id, page_id, title, target, name_key),
tdb_wiki.article_names (corpus_id, article_id, name_key),
tdb_wiki.categories (corpus_id, article_id),
tdb_wiki.infobox_fields (corpus_id, article_id, field),
tdb_wiki.sentences (corpus_id, article_id, sentence_id),
tdb_wiki.citations (corpus_id, article_id, sentence_id, reference_id),
tdb_wiki.sentence_sources (corpus_id, article_id, sentence_id, source_id),
tdb_wiki.sources (corpus_id, article_id, source_id, identifier_key),
tdb_wiki.identifiers (corpus_id, article_id, source_id),
tdb_wiki."references" (corpus_id, article_id, reference_id, source_id);

-- name: forget_checkpoints
-- A later load reads these files afresh, and so tries their rejected pages again.
WITH seen AS (
    DELETE FROM tdb_wiki.seen_pages
    WHERE corpus_id = %(corpus_id)s AND file_digest = any(%(file_digests)s::text[])
)

DELETE FROM tdb_wiki.checkpoints
WHERE corpus_id = %(corpus_id)s AND file_digest = any(%(file_digests)s::text[]);
