-- A source as a result shows it.

-- Text as a URL's path, where browsers would not take it as it is.
CREATE OR REPLACE FUNCTION tdb_wiki.url_path(path text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN replace(replace(replace(replace(path, '%', '%25'), '?', '%3F'), '#', '%23'), ' ', '_');

-- Where to look up a source that has no link of its own.
CREATE OR REPLACE FUNCTION tdb_wiki.link(scheme text, value text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE scheme
    WHEN 'DOI' THEN 'https://doi.org/' || tdb_wiki.url_path(value)
    WHEN 'ISBN' THEN 'https://en.wikipedia.org/wiki/Special:BookSources/' || value
    WHEN 'ARXIV' THEN 'https://arxiv.org/abs/' || value
    WHEN 'PMID' THEN 'https://pubmed.ncbi.nlm.nih.gov/' || value
    WHEN 'PMC' THEN 'https://pmc.ncbi.nlm.nih.gov/articles/PMC' || value
    WHEN 'JSTOR' THEN 'https://www.jstor.org/stable/' || value
    WHEN 'OCLC' THEN 'https://search.worldcat.org/oclc/' || value
    WHEN 'BIBCODE' THEN 'https://ui.adsabs.harvard.edu/abs/' || tdb_wiki.url_path(value)
    WHEN 'HDL' THEN 'https://hdl.handle.net/' || tdb_wiki.url_path(value)
    WHEN 'S2CID' THEN 'https://api.semanticscholar.org/CorpusID:' || value
    WHEN 'SSRN' THEN 'https://papers.ssrn.com/sol3/papers.cfm?abstract_id=' || value
    WHEN 'LCCN' THEN 'https://lccn.loc.gov/' || value
    ELSE value
END;

CREATE OR REPLACE FUNCTION tdb_wiki.shown_source(corpus integer, article integer, source integer)
RETURNS TABLE (
    identifier text, source_title text, authors text, publisher text, date text, year integer,
    kind text, domain text, url text, archive_url text, warnings text, rating text, excluded boolean
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        s.identifier, s.title, s.authors, s.publisher, s.date, s.year::integer, s.kind, s.domain,
        coalesce(s.url, tdb_wiki.link(
            split_part(s.identifier, ':', 1), substring(s.identifier FROM ':(.*)')
        )),
        s.archive_url, NULL::text, (s.rating).rating, coalesce((s.rating).excluded, FALSE)
    FROM tdb_wiki.rated_sources AS s
    WHERE (s.corpus_id, s.article_id, s.source_id) = (corpus, article, source)
$$;
