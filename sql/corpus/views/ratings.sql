-- Ratings of publishers.

-- Each source with the row of tdb_wiki.ratings that fits it most closely, if any does. A domain's
-- rating covers its subdomains. A source without a link is rated by the name of its publisher:
-- "Daily Mail (MailOnline)" fits either name, with or without "The". This is a view, since a
-- function would read the ratings with the rights of whoever reads tdb.sources.
CREATE OR REPLACE VIEW tdb_wiki.rated_sources AS
SELECT
    s.*,
    CASE
        WHEN s.domain IS NOT NULL
            THEN (
                SELECT r  -- noqa: RF03
                FROM tdb_wiki.ratings AS r
                WHERE
                    split_part(r.domain, '.', -2) = split_part(s.domain, '.', -2)
                    AND right('.' || s.domain, length(r.domain) + 1) = '.' || r.domain
                    AND (r.corpus_id IS NULL OR r.corpus_id = s.corpus_id)
                    AND (r.path = '' OR strpos(
                        translate(lower(s.url), '?#', '//') || '/', r.domain || r.path || '/'
                    ) > 0)
                ORDER BY r.corpus_id NULLS LAST, length(r.domain) DESC, length(r.path) DESC
                LIMIT 1
            )
        WHEN s.publisher IS NOT NULL THEN (
            SELECT r  -- noqa: RF03
            FROM tdb_wiki.ratings AS r
            WHERE
                r.names @> ARRAY[regexp_replace(lower(s.publisher), '^(the |www\.)', '')]
                AND (r.corpus_id IS NULL OR r.corpus_id = s.corpus_id)
            ORDER BY r.corpus_id NULLS LAST, length(r.path), length(r.domain), r.domain
            LIMIT 1
        )
    END AS rating
FROM tdb_wiki.sources AS s;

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
