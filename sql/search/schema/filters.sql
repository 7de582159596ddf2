-- A search's filters by kind, domain and year. NULL filters nothing.

-- Whether a source passes. Must inline.
CREATE OR REPLACE FUNCTION tdb_wiki.passes(
    kind text, domain text, year integer,
    kinds text[], domains text[], from_year integer, to_year integer
) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
AS $$
    SELECT (kinds IS NULL OR tdb_wiki.kind_facet(kind) = ANY(kinds))
    AND (domains IS NULL OR tdb_wiki.domain_facet(domain) ^@ ANY(domains))
    AND (from_year IS NULL OR year >= from_year)
    AND (to_year IS NULL OR year <= to_year)
$$;

-- The documents in which some source passes each filter, from the lists of their facets.
CREATE OR REPLACE FUNCTION tdb_wiki.passing_sentences(
    corpus integer, kinds text[], domains text[], from_year integer, to_year integer
) RETURNS integer[]
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    RETURN ARRAY(
        WITH ranges (filter_bit, low, high) AS (
            SELECT 1, facet, facet FROM unnest(kinds) AS facet
            UNION ALL
            SELECT 2, facet, rtrim(facet, '.') || '/' FROM unnest(domains) AS facet
            UNION ALL
            SELECT
                4, tdb_wiki.year_facet(greatest(from_year, 0)),
                tdb_wiki.year_facet(least(to_year, 9999))
            WHERE num_nonnulls(from_year, to_year) > 0
        )

        SELECT (posting >> 16)::integer
        FROM ranges
        CROSS JOIN LATERAL (
            SELECT unnest(postings) FROM tdb_wiki.posting_lists
            WHERE corpus_id = corpus AND NOT shared AND lexeme BETWEEN low AND high
        ) AS list (posting)
        GROUP BY 1
        HAVING bit_or(filter_bit) = (SELECT bit_or(filter_bit) FROM ranges)
    );
END
$$;
