-- Ratings of publishers.

-- The rating that fits a source most closely, if any does. A domain's rating covers its subdomains.
-- Searches call this for each candidate, so it must inline.
CREATE OR REPLACE FUNCTION tdb_wiki.rating(corpus integer, host text, url text)
RETURNS TABLE (rating text, excluded boolean)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT r.rating, r.excluded
    FROM tdb_wiki.ratings AS r
    WHERE
        split_part(r.domain, '.', -2) = split_part(host, '.', -2)
        AND right('.' || host, length(r.domain) + 1) = '.' || r.domain
        AND (r.corpus_id IS NULL OR r.corpus_id = corpus)
        AND (
            r.path = ''
            OR strpos(translate(lower(url), '?#', '//') || '/', r.domain || r.path || '/') > 0
        )
    ORDER BY r.corpus_id NULLS LAST, length(r.domain) DESC, length(r.path) DESC
    LIMIT 1
$$;

CREATE OR REPLACE VIEW tdb.ratings AS
SELECT c.name AS corpus, r.domain, nullif(r.path, '') AS path, r.publisher, r.rating, r.excluded
FROM tdb_wiki.ratings AS r
LEFT JOIN tdb_wiki.corpora AS c ON r.corpus_id = c.corpus_id;

COMMENT ON VIEW tdb.ratings IS 'The loaded ratings of publishers: a row for each address.';
COMMENT ON COLUMN tdb.ratings.corpus IS 'The corpus that the rating applies to; NULL for all.';
COMMENT ON COLUMN tdb.ratings.domain IS 'The rated domain, which includes its subdomains.';
COMMENT ON COLUMN tdb.ratings.path IS 'The rated part of the site; NULL for all of it.';
COMMENT ON COLUMN tdb.ratings.publisher IS 'The publisher''s name, where the file gave one.';
COMMENT ON COLUMN tdb.ratings.rating IS 'As the file wrote it. Several are joined by semicolons.';
COMMENT ON COLUMN tdb.ratings.excluded IS 'Whether searches leave its sources out unless asked.';
