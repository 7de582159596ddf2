-- name: extension
SELECT n.nspname, string_to_array(e.extversion, '.')::integer[] AS version
FROM pg_extension AS e
INNER JOIN pg_namespace AS n ON e.extnamespace = n.oid
WHERE e.extname = 'vector';

-- name: available
SELECT 1 FROM pg_available_extensions
WHERE name = 'vector';

-- name: create_extension
CREATE EXTENSION IF NOT EXISTS vector SCHEMA public;

-- name: create
-- There is no foreign key. A vector outlives its sentence, so that the article's next revision
-- finds it by the digest of its text, and searches skip it meanwhile. No vacuum touches the index.
CREATE TABLE tdb_wiki.{vectors} (
    sentence_id integer PRIMARY KEY,
    digest bytea NOT NULL,
    vector {halfvec} NOT NULL
) WITH (vacuum_index_cleanup = off);

-- name: keep_vectors_inline
ALTER TABLE tdb_wiki.{vectors} ALTER COLUMN vector SET STORAGE PLAIN;

-- name: index_digests
CREATE INDEX ON tdb_wiki.{vectors} (digest);

-- name: count
-- Sentence ids only grow, so the sentences without a vector are those after the last one with.
WITH stored AS (
    SELECT count(*) AS vectors, coalesce(max(sentence_id), 0) AS last_id FROM tdb_wiki.{vectors}
)

SELECT stored.vectors, stored.last_id, corpus.sentences, corpus.missing
FROM stored
CROSS JOIN LATERAL (
    SELECT count(*) AS sentences, count(*) FILTER (WHERE s.sentence_id > stored.last_id) AS missing
    FROM tdb_wiki.sentences AS s
    WHERE s.corpus_id = %(corpus_id)s
) AS corpus;

-- name: next_contexts
-- Each with the vector that its text already has, if any.
WITH batch AS (
    SELECT c.sentence_id, c.context, substr(sha256(convert_to(c.context, 'UTF8')), 1, 16) AS digest
    FROM tdb_wiki.contexts AS c
    WHERE
        c.corpus_id = %(corpus_id)s
        AND c.variant = %(context)s
        AND c.sentence_id = any(array(
            SELECT s.sentence_id FROM tdb_wiki.sentences AS s
            WHERE s.corpus_id = %(corpus_id)s AND s.sentence_id > %(after)s
            ORDER BY s.sentence_id
            LIMIT %(n)s
        ))
)

SELECT
    batch.sentence_id, batch.digest, batch.context,
    (
        SELECT {pgvector}.halfvec_send(known.vector) FROM tdb_wiki.{vectors} AS known
        WHERE known.digest = batch.digest
        ORDER BY known.digest
        LIMIT 1
    ) AS vector
FROM batch
ORDER BY batch.sentence_id;

-- name: copy
COPY tdb_wiki.{vectors} (sentence_id, digest, vector) FROM STDIN BINARY;

-- name: index_is_valid
-- No row if there is none. A drop that was stopped halfway leaves it invalid.
SELECT indisvalid FROM pg_index
WHERE indexrelid = to_regclass('tdb_wiki.' || %(index)s);

-- name: drop_index_in_transaction
DROP INDEX tdb_wiki.{hnsw};

-- name: drop_index
-- A plain drop would stop every search while it waits for a dashboard or a backup.
DROP INDEX CONCURRENTLY tdb_wiki.{hnsw};

-- name: delete_unused
DELETE FROM tdb_wiki.{vectors} AS v
WHERE NOT EXISTS (
    SELECT 1 FROM tdb_wiki.sentences AS s
    WHERE s.corpus_id = %(corpus_id)s AND s.sentence_id = v.sentence_id
);

-- name: build_serially
SET LOCAL max_parallel_maintenance_workers = 0;

-- name: create_index
-- The vectors have length 1, so their inner product is their cosine, and is cheaper.
CREATE INDEX {hnsw} ON tdb_wiki.{vectors} USING hnsw (vector {pgvector}.halfvec_ip_ops)
WITH (m = 16, ef_construction = 100);

-- name: analyze
ANALYZE tdb_wiki.{vectors} (sentence_id, digest);
