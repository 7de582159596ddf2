-- Sentences with the sources that they cite, and those that lack one.

CREATE OR REPLACE VIEW tdb.cited_sentences AS
SELECT
    k.name AS corpus,
    a.title,
    a.article_id,
    s.sentence_id,
    s.text AS sentence,
    s.section,
    s.place,
    l.source_id,
    o.identifier,
    o.title AS source_title
FROM tdb_wiki.corpora AS k
INNER JOIN tdb_wiki.articles AS a ON k.corpus_id = a.corpus_id
INNER JOIN tdb_wiki.sentences AS s ON a.corpus_id = s.corpus_id AND a.article_id = s.article_id
INNER JOIN tdb_wiki.sentence_sources AS l
    ON s.corpus_id = l.corpus_id AND s.article_id = l.article_id AND s.sentence_id = l.sentence_id
INNER JOIN tdb_wiki.sources AS o
    ON s.corpus_id = o.corpus_id AND s.article_id = o.article_id AND l.source_id = o.source_id;

COMMENT ON VIEW tdb.cited_sentences IS 'One row per sentence and source that it cites.';
COMMENT ON COLUMN tdb.cited_sentences.corpus IS 'The corpus.';
COMMENT ON COLUMN tdb.cited_sentences.title IS 'The article''s title.';
COMMENT ON COLUMN tdb.cited_sentences.article_id IS 'The article''s id within its corpus.';
COMMENT ON COLUMN tdb.cited_sentences.sentence_id IS 'The sentence''s id within the corpus.';
COMMENT ON COLUMN tdb.cited_sentences.sentence IS
'The sentence, or a table row, infobox field or caption.';
COMMENT ON COLUMN tdb.cited_sentences.section IS 'The nearest heading above. NULL in the lead.';
COMMENT ON COLUMN tdb.cited_sentences.place IS 'prose, list, heading, table, infobox or caption.';
COMMENT ON COLUMN tdb.cited_sentences.source_id IS 'The source.';
COMMENT ON COLUMN tdb.cited_sentences.identifier IS
'The source''s primary identifier. May be NULL.';
COMMENT ON COLUMN tdb.cited_sentences.source_title IS 'The source''s title.';

CREATE OR REPLACE VIEW tdb.citation_needed AS
SELECT
    k.name AS corpus,
    a.title,
    a.article_id,
    s.text AS sentence,
    s.section,
    s.start_offset AS text_offset
FROM tdb_wiki.corpora AS k
INNER JOIN tdb_wiki.articles AS a ON k.corpus_id = a.corpus_id
INNER JOIN
    tdb_wiki.citation_needed AS s
    ON a.corpus_id = s.corpus_id AND a.article_id = s.article_id;

COMMENT ON VIEW tdb.citation_needed IS 'One row per sentence that is tagged "citation needed".';
COMMENT ON COLUMN tdb.citation_needed.corpus IS 'The corpus.';
COMMENT ON COLUMN tdb.citation_needed.title IS 'The article''s title.';
COMMENT ON COLUMN tdb.citation_needed.article_id IS 'The article''s id within its corpus.';
COMMENT ON COLUMN tdb.citation_needed.sentence IS 'The sentence.';
COMMENT ON COLUMN tdb.citation_needed.section IS 'The nearest heading above. NULL in the lead.';
COMMENT ON COLUMN tdb.citation_needed.text_offset IS
'How many characters of articles.text precede it.';
