-- Rows by their keys.
--
-- In these files OFFSET 0 keeps a lookup by key as it is written, since a load's rows are too new
-- for the planner's statistics.

CREATE OR REPLACE FUNCTION tdb_wiki.documents_of(corpus integer, ids integer[])
RETURNS SETOF tdb_wiki.documents
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT d.*
    FROM unnest(ids) AS wanted (id)
    CROSS JOIN LATERAL (
        SELECT * FROM tdb_wiki.documents
        WHERE corpus_id = corpus AND sentence_id = wanted.id OFFSET 0
    ) AS d
$$;

CREATE OR REPLACE FUNCTION tdb_wiki.sentences_of(corpus integer, ids integer[])
RETURNS SETOF tdb_wiki.sentences
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT s.*
    FROM unnest(ids) AS article (id)
    CROSS JOIN LATERAL (
        SELECT * FROM tdb_wiki.sentences
        WHERE corpus_id = corpus AND article_id = article.id OFFSET 0
    ) AS s
$$;

-- The sources that a sentence cites, without those that have no identifier.
CREATE OR REPLACE FUNCTION tdb_wiki.sources_of(corpus integer, sentence integer)
RETURNS SETOF tdb_wiki.sources
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT s.*
    FROM tdb_wiki.sentence_sources AS link
    CROSS JOIN LATERAL (
        SELECT * FROM tdb_wiki.sources
        WHERE (corpus_id, article_id, source_id) = (corpus, link.article_id, link.source_id)
        OFFSET 0
    ) AS s
    WHERE (link.corpus_id, link.sentence_id) = (corpus, sentence) AND link.identifier_key IS NOT NULL
$$;
