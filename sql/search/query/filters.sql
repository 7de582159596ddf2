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

-- A query on facets, which every document with a passing source matches.
CREATE OR REPLACE FUNCTION tdb_wiki.facet_query(
    corpus integer, kinds text[], domains text[], from_year integer, to_year integer
) RETURNS SETOF tsquery
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    WITH facets (filter, query) AS (
        SELECT 'kind', tdb_wiki.term_query(facet) FROM unnest(kinds) AS facet
        UNION ALL
        SELECT 'domain', tdb_wiki.term_query(facet, ':*') FROM unnest(domains) AS facet
        UNION ALL
        SELECT 'year', tdb_wiki.term_query(lexeme) FROM tdb_wiki.terms
        WHERE
            num_nonnulls(from_year, to_year) > 0 AND corpus_id = corpus AND NOT shared
            AND lexeme >= tdb_wiki.year_facet(greatest(from_year, 0))
            AND lexeme <= tdb_wiki.year_facet(least(to_year, 9999))
    )

    SELECT string_agg('(' || any_of || ')', ' & ')::tsquery
    FROM (SELECT string_agg(query::text, ' | ') FROM facets GROUP BY filter) AS filters (any_of)
$$;

-- The filter that the fewest documents pass, as ranges of facets, and about how many do.
CREATE OR REPLACE FUNCTION tdb_wiki.narrowest_filter(
    corpus integer, kinds text[], domains text[], from_year integer, to_year integer
) RETURNS TABLE (lows text[], highs text[], documents bigint)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    WITH ranges (filter, low, high) AS (
        SELECT 'kind', facet, facet FROM unnest(kinds) AS facet
        UNION
        SELECT 'domain', facet, rtrim(facet, '.') || '/' FROM unnest(domains) AS facet
        UNION
        SELECT
            'year', tdb_wiki.year_facet(greatest(from_year, 0)),
            tdb_wiki.year_facet(least(to_year, 9999))
        WHERE num_nonnulls(from_year, to_year) > 0
    )

    SELECT array_agg(low), array_agg(high), coalesce(sum(passing.documents), 0)::bigint
    FROM ranges
    CROSS JOIN LATERAL (
        SELECT sum(t.documents) AS documents FROM tdb_wiki.terms AS t
        WHERE corpus_id = corpus AND NOT shared AND lexeme BETWEEN low AND high
    ) AS passing
    GROUP BY filter
    ORDER BY 3, filter
    LIMIT 1
$$;

-- The documents that have a facet in one of these ranges.
CREATE OR REPLACE FUNCTION tdb_wiki.sentences_with(corpus integer, lows text[], highs text[])
RETURNS SETOF integer
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT DISTINCT (posting >> 16)::integer
    FROM unnest(lows, highs) AS ranges (low, high)
    CROSS JOIN LATERAL (
        SELECT unnest(postings) FROM tdb_wiki.posting_lists
        WHERE corpus_id = corpus AND NOT shared AND lexeme BETWEEN low AND high
    ) AS list (posting)
$$;
