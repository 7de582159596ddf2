-- The paper's three levels. Join them on corpus, article_id, and the id that they share.

CREATE OR REPLACE VIEW tdb.citations AS
SELECT
    k.name AS corpus,
    a.title,
    a.article_id,
    c.citation_id,
    c.reference_id,
    c.text_offset,
    c.location,
    c.sentence_id,
    s.text AS sentence,
    s.section,
    s.place,
    c.warnings
FROM tdb_wiki.corpora AS k
INNER JOIN tdb_wiki.articles AS a ON k.corpus_id = a.corpus_id
INNER JOIN tdb_wiki.citations AS c ON a.corpus_id = c.corpus_id AND a.article_id = c.article_id
INNER JOIN tdb_wiki.sentences AS s ON c.corpus_id = s.corpus_id AND c.sentence_id = s.sentence_id;

COMMENT ON VIEW tdb.citations IS 'One row per footnote mark in an article''s text.';
COMMENT ON COLUMN tdb.citations.corpus IS 'The corpus.';
COMMENT ON COLUMN tdb.citations.title IS 'The article''s title.';
COMMENT ON COLUMN tdb.citations.article_id IS 'The article''s id within its corpus.';
COMMENT ON COLUMN tdb.citations.citation_id IS 'The id within the article.';
COMMENT ON COLUMN tdb.citations.reference_id IS 'The reference that it points to.';
COMMENT ON COLUMN tdb.citations.text_offset IS 'How many characters of articles.text precede it.';
COMMENT ON COLUMN tdb.citations.location IS 'Its own pages, from rp or r.';
COMMENT ON COLUMN tdb.citations.sentence_id IS 'Its sentence''s id within the corpus.';
COMMENT ON COLUMN tdb.citations.sentence IS 'The sentence that holds or precedes it.';
COMMENT ON COLUMN tdb.citations.section IS 'The nearest heading above. NULL in the lead.';
COMMENT ON COLUMN tdb.citations.place IS 'prose, list, heading, table, infobox or caption.';
COMMENT ON COLUMN tdb.citations.warnings IS
'Editors'' tags on this use, such as failed verification, separated by semicolons.';

CREATE OR REPLACE VIEW tdb."references" AS
SELECT
    k.name AS corpus,
    a.title,
    a.article_id,
    r.reference_id,
    r.name,
    r.source_id,
    r.location
FROM tdb_wiki.corpora AS k
INNER JOIN tdb_wiki.articles AS a ON k.corpus_id = a.corpus_id
INNER JOIN tdb_wiki."references" AS r ON a.corpus_id = r.corpus_id AND a.article_id = r.article_id;

COMMENT ON VIEW tdb."references" IS 'One row per footnote and source that it points to.';
COMMENT ON COLUMN tdb."references".corpus IS 'The corpus.';
COMMENT ON COLUMN tdb."references".title IS 'The article''s title.';
COMMENT ON COLUMN tdb."references".article_id IS 'The article''s id within its corpus.';
COMMENT ON COLUMN tdb."references".reference_id IS 'The id within the article.';
COMMENT ON COLUMN tdb."references".name IS 'The name by which the article reuses it.';
COMMENT ON COLUMN tdb."references".source_id IS 'The source.';
COMMENT ON COLUMN tdb."references".location IS 'Where in the source, such as p. 4.';

CREATE OR REPLACE VIEW tdb.sources AS
SELECT
    k.name AS corpus,
    a.title,
    a.article_id,
    s.source_id,
    s.identifier,
    s.kind,
    s.title AS source_title,
    s.authors,
    s.date,
    s.year,
    s.publisher,
    s.domain,
    s.url,
    s.archive_url,
    s.quote,
    s.wikitext,
    s.warnings,
    (s.rating).rating,
    s.site,
    s.link_status
FROM tdb_wiki.corpora AS k
INNER JOIN tdb_wiki.articles AS a ON k.corpus_id = a.corpus_id
INNER JOIN tdb_wiki.rated_sources AS s ON a.corpus_id = s.corpus_id AND a.article_id = s.article_id;

COMMENT ON VIEW tdb.sources IS 'One row per bibliographic entry of an article.';
COMMENT ON COLUMN tdb.sources.corpus IS 'The corpus.';
COMMENT ON COLUMN tdb.sources.title IS 'The article''s title.';
COMMENT ON COLUMN tdb.sources.article_id IS 'The article''s id within its corpus.';
COMMENT ON COLUMN tdb.sources.source_id IS 'The id within the article.';
COMMENT ON COLUMN tdb.sources.identifier IS
'The primary identifier, which other articles share. May be NULL.';
COMMENT ON COLUMN tdb.sources.kind IS
'web, book, journal, news and so on; else link, text or identifier.';
COMMENT ON COLUMN tdb.sources.source_title IS 'The title of the work.';
COMMENT ON COLUMN tdb.sources.authors IS 'Its authors, separated by semicolons.';
COMMENT ON COLUMN tdb.sources.date IS 'Its date, as written.';
COMMENT ON COLUMN tdb.sources.year IS 'The year in that date.';
COMMENT ON COLUMN tdb.sources.publisher IS 'Its publisher, journal or site.';
COMMENT ON COLUMN tdb.sources.domain IS 'The host of its URL.';
COMMENT ON COLUMN tdb.sources.url IS 'Its URL, as written.';
COMMENT ON COLUMN tdb.sources.archive_url IS 'The URL of an archived copy.';
COMMENT ON COLUMN tdb.sources.quote IS 'The passage that the article quotes from it.';
COMMENT ON COLUMN tdb.sources.wikitext IS 'The entry as the article writes it.';
COMMENT ON COLUMN tdb.sources.warnings IS
'What the article says against it, such as retracted or usurped, separated by semicolons.';
COMMENT ON COLUMN tdb.sources.rating IS
'The loaded rating that fits its URL most closely, or with no URL its publisher. May be NULL.';
COMMENT ON COLUMN tdb.sources.site IS
'The registered domain of its URL, by the Public Suffix List: bbc.co.uk for news.bbc.co.uk.';
COMMENT ON COLUMN tdb.sources.link_status IS
'dead, or usurped if the URL now leads to something else. Otherwise NULL.';

CREATE OR REPLACE VIEW tdb.identifiers AS
SELECT
    k.name AS corpus,
    a.title,
    a.article_id,
    i.source_id,
    i.identifier,
    split_part(i.identifier, ':', 1) AS scheme,
    i.rank
FROM tdb_wiki.corpora AS k
INNER JOIN tdb_wiki.articles AS a ON k.corpus_id = a.corpus_id
INNER JOIN tdb_wiki.identifiers AS i ON a.corpus_id = i.corpus_id AND a.article_id = i.article_id;

COMMENT ON VIEW tdb.identifiers IS 'One row per identifier of a source.';
COMMENT ON COLUMN tdb.identifiers.corpus IS 'The corpus.';
COMMENT ON COLUMN tdb.identifiers.title IS 'The article''s title.';
COMMENT ON COLUMN tdb.identifiers.article_id IS 'The article''s id within its corpus.';
COMMENT ON COLUMN tdb.identifiers.source_id IS 'The source.';
COMMENT ON COLUMN tdb.identifiers.identifier IS 'Normalised, such as DOI:10.1234/ab.56.';
COMMENT ON COLUMN tdb.identifiers.scheme IS 'DOI, ISBN, ARXIV, PMID, URL and so on.';
COMMENT ON COLUMN tdb.identifiers.rank IS '1 for the primary one.';
