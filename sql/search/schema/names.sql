-- The articles that a claim is about.

-- The n likeliest articles, best first. `name` is what the claim calls the article, if it names it,
-- and `name_lexemes` are the claim's terms that the name accounts for.
CREATE OR REPLACE FUNCTION tdb_wiki.likely_articles(corpus integer, claim text, n integer)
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
    WITH terms AS MATERIALIZED (SELECT * FROM tdb_wiki.claim_terms(corpus, claim)),

    held AS (
        SELECT
            d.article_id, sum(idf) AS anywhere,
            coalesce(sum(idf) FILTER (WHERE weights[1] = 'A'), 0)
            * count(*) FILTER (WHERE weights[1] = 'A') / greatest(min(d.title_length), 1) AS named,
            array_agg(lexeme) FILTER (WHERE weights[1] = 'A') AS in_title
        FROM tdb_wiki.documents_of(corpus, tdb_wiki.matching_sentences(corpus, claim, 80)) AS d
        CROSS JOIN LATERAL unnest(d.lexemes)
        INNER JOIN terms USING (lexeme)
        GROUP BY d.article_id, d.sentence_id
    )

    SELECT
        held.article_id, max(anywhere) + max(named) + ln(count(*)),
        CASE WHEN max(named) > 0 THEN min(a.title) END, max(in_title)
    FROM held
    INNER JOIN tdb_wiki.articles AS a ON (a.corpus_id, a.article_id) = (corpus, held.article_id)
    GROUP BY 1
    ORDER BY 2 DESC, 1
    LIMIT n;
END
$$;
