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
END;

-- Lists of warnings as one, in which each stands once.
CREATE OR REPLACE FUNCTION tdb_wiki.merged_warnings(VARIADIC lists text[]) RETURNS text
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    IF num_nonnulls(VARIADIC lists) = 0 THEN
        RETURN NULL;
    END IF;
    RETURN (
        SELECT string_agg(DISTINCT warning, '; ' ORDER BY warning)
        FROM string_to_table(array_to_string(lists, '; '), '; ') AS warning
    );
END
$$;

-- `url` is the link to offer, which is the archived copy if the source's own link is dead. No
-- column gives a hijacked address. What one article says against a work holds wherever it is cited.
CREATE OR REPLACE FUNCTION tdb_wiki.shown_source(corpus integer, article integer, source integer)
RETURNS TABLE (
    identifier text, source_title text, authors text, publisher text, date text, year integer,
    kind text, domain text, url text, archive_url text, warnings text, rating text, excluded boolean
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        CASE WHEN link.usurped AND s.identifier ^@ 'URL:' THEN NULL ELSE s.identifier END,
        s.title, s.authors, s.publisher, s.date, s.year::integer, s.kind,
        CASE WHEN link.usurped THEN NULL ELSE s.domain END,
        CASE
            WHEN link.usurped THEN coalesce(link.archived, link.by_identifier)
            WHEN s.link_status = 'dead' THEN coalesce(link.archived, link.by_identifier, link.own)
            ELSE coalesce(link.own, link.by_identifier)
        END,
        link.archived,
        tdb_wiki.merged_warnings(
            s.warnings, marked.warnings,
            CASE WHEN s.link_status = 'dead' AND num_nulls(link.archived, link.by_identifier) = 2
                THEN 'dead link' END
        ),
        (s.rating).rating, coalesce((s.rating).excluded, FALSE)
    FROM (
        SELECT * FROM tdb_wiki.rated_sources
        WHERE (corpus_id, article_id, source_id) = (corpus, article, source) OFFSET 0
    ) AS s
    CROSS JOIN LATERAL (
        SELECT
            string_agg(other.warnings, '; ') AS warnings,
            bool_or(other.link_status = 'usurped') AS usurped,
            min(other.archive_url) FILTER (WHERE other.link_status = 'usurped') AS archive_url
        FROM tdb_wiki.sources AS other
        WHERE
            (other.corpus_id, other.identifier_key) = (corpus, s.identifier_key)
            AND other.warnings IS NOT NULL
    ) AS marked
    CROSS JOIN LATERAL (
        SELECT
            s.link_status = 'usurped' OR marked.usurped AS usurped,
            -- Another article's editors chose a copy from before the link was hijacked.
            CASE WHEN s.link_status = 'usurped' THEN coalesce(s.archive_url, marked.archive_url)
                ELSE coalesce(marked.archive_url, s.archive_url) END AS archived,
            coalesce(s.url, CASE WHEN scheme = 'URL' THEN value END) AS own,
            tdb_wiki.link(scheme, value) AS by_identifier
        FROM split_part(s.identifier, ':', 1) AS scheme,
            substr(s.identifier, length(scheme) + 2) AS value
        OFFSET 0
    ) AS link
$$;

-- Why the source that would have had this rank is left out, and whose ratings say so.
CREATE OR REPLACE FUNCTION tdb_wiki.exclusion(rank bigint, rated tdb_wiki.ratings) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT format(
        'result %s, from %s, which is rated "%s" in the ratings for %s%s',
        rank, rated.domain || rated.path, rated.rating,
        CASE WHEN rated.corpus_id IS NULL THEN 'all corpora' ELSE 'this corpus' END,
        ' (' || rated.origin || ')'
    )
$$;
