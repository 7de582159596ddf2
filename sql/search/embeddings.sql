-- name: current
-- The embedding that searches use, and whether sentences were loaded after it.
SELECT
    e.embedding_id, e.corpus_id, e.model, e.context, e.probe, e.query_prefix, e.passage_prefix,
    e.last_sentence_id < c.last_sentence_id AS behind
FROM tdb_wiki.embeddings AS e
INNER JOIN tdb_wiki.corpora AS c ON e.corpus_id = c.corpus_id
WHERE e.embedding_id = tdb_wiki.current_embedding(%(corpus_id)s);

-- name: last_used
-- The current embedding's settings or, before any has finished, those of the newest.
SELECT c.language, e.model, e.context
FROM tdb_wiki.corpora AS c
LEFT JOIN tdb_wiki.embeddings AS e ON c.corpus_id = e.corpus_id
WHERE c.corpus_id = %(corpus_id)s
ORDER BY e.finished_at DESC NULLS LAST, e.embedding_id DESC
LIMIT 1;

-- name: register
INSERT INTO tdb_wiki.embeddings (corpus_id, model, context, probe, query_prefix, passage_prefix)
VALUES (%(corpus_id)s, %(model)s, %(context)s, %(probe)s, %(query)s, %(passage)s)
RETURNING embedding_id, corpus_id, model, context, probe, query_prefix, passage_prefix;

-- name: find
SELECT embedding_id, corpus_id, model, context, probe, query_prefix, passage_prefix
FROM tdb_wiki.embeddings
WHERE corpus_id = %(corpus_id)s AND model = %(model)s AND context = %(context)s;

-- name: finish
-- Makes it the current one.
UPDATE tdb_wiki.embeddings AS e
SET finished_at = clock_timestamp(), last_sentence_id = c.last_sentence_id
FROM tdb_wiki.corpora AS c
WHERE e.embedding_id = %(id)s AND e.corpus_id = c.corpus_id;

-- name: forget
-- A trigger drops its table.
DELETE FROM tdb_wiki.embeddings
WHERE embedding_id = %(id)s;
