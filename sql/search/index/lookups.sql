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

-- A source as one sentence cites it, with the warnings of those citations.
CREATE OR REPLACE VIEW tdb_wiki.cited_sources AS
SELECT link.sentence_id, link.warnings AS citation_warnings, s.*
FROM tdb_wiki.sentence_sources AS link
INNER JOIN tdb_wiki.rated_sources AS s USING (corpus_id, article_id, source_id);

-- The sources that a sentence cites, without those that have no key.
CREATE OR REPLACE FUNCTION tdb_wiki.sources_of(corpus integer, sentence integer)
RETURNS SETOF tdb_wiki.cited_sources
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT * FROM tdb_wiki.cited_sources
    WHERE
        (corpus_id, sentence_id) = (corpus, sentence) AND identifier_key IS NOT NULL
        AND article_id = (
            SELECT article_id FROM tdb_wiki.sentences
            WHERE (corpus_id, sentence_id) = (corpus, sentence)
        )
$$;

-- Every name that leads to an article: its title, its aliases and the redirects to it.
CREATE OR REPLACE VIEW tdb_wiki.names AS
SELECT n.corpus_id, n.name_key, a.article_id, a.title, n.name, n.kind
FROM tdb_wiki.article_names AS n
INNER JOIN tdb_wiki.articles AS a ON n.corpus_id = a.corpus_id AND n.article_id = a.article_id
UNION ALL
SELECT r.corpus_id, r.name_key, a.article_id, a.title, r.title AS name, 'redirect' AS kind
FROM tdb_wiki.non_articles AS r
INNER JOIN tdb_wiki.articles AS a ON r.corpus_id = a.corpus_id AND r.target = a.title;
