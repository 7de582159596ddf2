-- The few articles whose sentences are read for a claim.

-- The articles whose names share most terms with the claim, as `likely_articles` gives its own.
-- That finds a part of a name only through cited sentences, which a short article may not have.
CREATE OR REPLACE FUNCTION tdb_wiki.articles_by_name(corpus integer, claim text, n integer)
RETURNS TABLE (article_id integer, score float8, name text, name_lexemes text[])
LANGUAGE sql STABLE
AS $$
    WITH terms AS (
        SELECT lexeme, idf FROM tdb_wiki.claim_terms(corpus, claim) ORDER BY idf DESC, lexeme LIMIT 12
    ),

    names AS (
        SELECT found.*, array_agg(lexeme) AS held, sum(idf) * count(*) / found.length AS score
        FROM terms CROSS JOIN LATERAL (
            SELECT article_id, name, length(to_tsvector('english', name_key))
            FROM tdb_wiki.article_names
            WHERE corpus_id = corpus
                AND to_tsvector('english', name_key) @@ plainto_tsquery('simple', lexeme)
            LIMIT 100
        ) AS found
        GROUP BY found.article_id, found.name, found.length
    ),

    best AS (
        SELECT *
        FROM (SELECT DISTINCT ON (article_id) * FROM names ORDER BY article_id, score DESC, name) AS a
        ORDER BY score DESC, article_id
        LIMIT n
    )

    SELECT article_id, score, CASE WHEN is_named THEN name END, CASE WHEN is_named THEN held END
    FROM best, tdb_wiki.names_by_part(
        corpus, (SELECT search_config FROM tdb_wiki.corpora WHERE corpus_id = corpus)::regconfig,
        claim, held, article_id, name
    ) AS is_named
$$;

-- At most four, best first.
CREATE OR REPLACE FUNCTION tdb_wiki.read_articles(corpus integer, claim text)
RETURNS TABLE (article_id integer, score float8, name text, name_lexemes text[])
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off
SET jit = off
AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH likely AS MATERIALIZED (
        SELECT * FROM tdb_wiki.likely_articles(corpus, claim, 4)
    )

    SELECT * FROM likely
    UNION ALL
    SELECT * FROM tdb_wiki.articles_by_name(corpus, claim, 2)
    WHERE NOT EXISTS (SELECT FROM likely WHERE name IS NOT NULL)
        AND article_id NOT IN (SELECT article_id FROM likely)
    ORDER BY score DESC, article_id
    LIMIT 4;
END
$$;
