-- Corpora, their articles, and what a load could not use.

CREATE OR REPLACE VIEW tdb.corpora AS
SELECT
    k.name AS corpus,
    k.language,
    k.search_config,
    k.site,
    (
        SELECT count(*) FROM tdb_wiki.articles AS x
        WHERE x.corpus_id = k.corpus_id
    ) AS articles,
    (
        SELECT count(*) FROM tdb_wiki.sentences AS x
        WHERE x.corpus_id = k.corpus_id
    ) AS cited_sentences,
    (
        SELECT count(*) FROM tdb_wiki.citations AS x
        WHERE x.corpus_id = k.corpus_id
    ) AS citations,
    (
        SELECT count(*) FROM tdb_wiki.sources AS x
        WHERE x.corpus_id = k.corpus_id
    ) AS sources,
    (
        SELECT count(*) FROM tdb_wiki.rejected_pages AS x
        WHERE x.corpus_id = k.corpus_id
    ) AS rejected_pages,
    k.created_at
FROM tdb_wiki.corpora AS k;

COMMENT ON VIEW tdb.corpora IS 'One row per corpus.';
COMMENT ON COLUMN tdb.corpora.corpus IS 'The corpus.';
COMMENT ON COLUMN tdb.corpora.language IS 'The language code of its wiki.';
COMMENT ON COLUMN tdb.corpora.search_config IS 'The text-search configuration that stems it.';
COMMENT ON COLUMN tdb.corpora.site IS 'What precedes a title in the URL of an article.';
COMMENT ON COLUMN tdb.corpora.articles IS 'Articles loaded.';
COMMENT ON COLUMN tdb.corpora.cited_sentences IS 'Sentences that hold a citation.';
COMMENT ON COLUMN tdb.corpora.citations IS 'Citations.';
COMMENT ON COLUMN tdb.corpora.sources IS 'Sources, counted once for each article.';
COMMENT ON COLUMN tdb.corpora.rejected_pages IS 'Pages that could not be loaded.';
COMMENT ON COLUMN tdb.corpora.created_at IS 'When its first load began.';

CREATE OR REPLACE VIEW tdb.articles AS
SELECT
    k.name AS corpus,
    a.title,
    a.article_id,
    a.page_id,
    a.revision_id,
    a.revised_at,
    (
        SELECT count(*) FROM tdb_wiki.citations AS x
        WHERE x.corpus_id = a.corpus_id AND x.article_id = a.article_id
    ) AS citations,
    (
        SELECT count(*) FROM tdb_wiki.sources AS x
        WHERE x.corpus_id = a.corpus_id AND x.article_id = a.article_id
    ) AS sources,
    a.names AS named_refs,
    a.short_footnotes,
    a.text
FROM tdb_wiki.corpora AS k
INNER JOIN tdb_wiki.articles AS a ON k.corpus_id = a.corpus_id;

COMMENT ON VIEW tdb.articles IS 'One row per article, at its newest loaded revision.';
COMMENT ON COLUMN tdb.articles.corpus IS 'The corpus.';
COMMENT ON COLUMN tdb.articles.title IS 'The title. NULL for CSP loaded without meta.tsv.';
COMMENT ON COLUMN tdb.articles.article_id IS
'The id within the corpus. A newer revision gets a new one.';
COMMENT ON COLUMN tdb.articles.page_id IS 'The wiki''s own id of the page.';
COMMENT ON COLUMN tdb.articles.revision_id IS
'The wiki''s own id of the revision. NULL for WCCC and CSP.';
COMMENT ON COLUMN tdb.articles.revised_at IS 'When that revision was saved.';
COMMENT ON COLUMN tdb.articles.citations IS 'Its citations.';
COMMENT ON COLUMN tdb.articles.sources IS 'Its sources.';
COMMENT ON COLUMN tdb.articles.named_refs IS 'Uses of a reference by name, resolved or not.';
COMMENT ON COLUMN tdb.articles.short_footnotes IS 'Short footnotes such as sfn, resolved or not.';
COMMENT ON COLUMN tdb.articles.text IS 'The plain text, into which offsets count characters.';

CREATE OR REPLACE VIEW tdb.categories AS
SELECT
    k.name AS corpus,
    a.title,
    a.article_id,
    c.category
FROM tdb_wiki.corpora AS k
INNER JOIN tdb_wiki.articles AS a ON k.corpus_id = a.corpus_id
INNER JOIN tdb_wiki.categories AS c ON a.corpus_id = c.corpus_id AND a.article_id = c.article_id;

COMMENT ON VIEW tdb.categories IS
'One row per article and category that its wikitext names. Those that templates add are not known.';
COMMENT ON COLUMN tdb.categories.corpus IS 'The corpus.';
COMMENT ON COLUMN tdb.categories.title IS 'The article''s title.';
COMMENT ON COLUMN tdb.categories.article_id IS 'The article''s id within its corpus.';
COMMENT ON COLUMN tdb.categories.category IS 'The category, without its namespace.';

CREATE OR REPLACE VIEW tdb.redirects AS
SELECT
    k.name AS corpus,
    r.title,
    r.target,
    a.article_id,
    r.page_id,
    r.revision_id,
    r.revised_at
FROM tdb_wiki.corpora AS k
INNER JOIN tdb_wiki.non_articles AS r ON k.corpus_id = r.corpus_id
LEFT JOIN tdb_wiki.articles AS a ON r.corpus_id = a.corpus_id AND r.target = a.title
WHERE r.target IS NOT NULL;

COMMENT ON VIEW tdb.redirects IS 'One row per redirect among the articles.';
COMMENT ON COLUMN tdb.redirects.corpus IS 'The corpus.';
COMMENT ON COLUMN tdb.redirects.title IS 'The redirect''s own title.';
COMMENT ON COLUMN tdb.redirects.target IS 'The title that it leads to.';
COMMENT ON COLUMN tdb.redirects.article_id IS 'The article of that title, if it is loaded.';
COMMENT ON COLUMN tdb.redirects.page_id IS 'The wiki''s own id of the redirect.';
COMMENT ON COLUMN tdb.redirects.revision_id IS 'The wiki''s own id of its revision.';
COMMENT ON COLUMN tdb.redirects.revised_at IS 'When that revision was saved.';

CREATE OR REPLACE VIEW tdb.unresolved AS
SELECT
    k.name AS corpus,
    a.title,
    a.article_id,
    u.kind,
    u.name
FROM tdb_wiki.corpora AS k
INNER JOIN tdb_wiki.articles AS a ON k.corpus_id = a.corpus_id
INNER JOIN tdb_wiki.unresolved AS u ON a.corpus_id = u.corpus_id AND a.article_id = u.article_id;

COMMENT ON VIEW tdb.unresolved IS
'One row per use of a name or short footnote that is not defined.';
COMMENT ON COLUMN tdb.unresolved.corpus IS 'The corpus.';
COMMENT ON COLUMN tdb.unresolved.title IS 'The article''s title.';
COMMENT ON COLUMN tdb.unresolved.article_id IS 'The article''s id within its corpus.';
COMMENT ON COLUMN tdb.unresolved.kind IS 'name or short footnote.';
COMMENT ON COLUMN tdb.unresolved.name IS 'What the article points to.';

CREATE OR REPLACE VIEW tdb.rejected_pages AS
SELECT
    k.name AS corpus,
    r.title,
    r.page_id,
    r.revision_id,
    r.reason
FROM tdb_wiki.corpora AS k
INNER JOIN tdb_wiki.rejected_pages AS r ON k.corpus_id = r.corpus_id;

COMMENT ON VIEW tdb.rejected_pages IS 'One row per article whose latest attempt to load failed.';
COMMENT ON COLUMN tdb.rejected_pages.corpus IS 'The corpus.';
COMMENT ON COLUMN tdb.rejected_pages.title IS 'The page''s title, or # and its number.';
COMMENT ON COLUMN tdb.rejected_pages.page_id IS 'The wiki''s own id of the page.';
COMMENT ON COLUMN tdb.rejected_pages.revision_id IS 'The revision that was rejected.';
COMMENT ON COLUMN tdb.rejected_pages.reason IS 'Why.';
