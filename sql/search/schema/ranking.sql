-- The third step of a search: score the sources.

-- The sources that these sentences cite, with scores that add up to 1.
CREATE OR REPLACE FUNCTION tdb_wiki.scored_sources(
    corpus integer, claim text, vector real[], sentence_ids integer[]
) RETURNS TABLE (
    identifier_key bigint, identifier text, articles integer, sentence_id integer, score float8,
    good_match boolean
)
LANGUAGE sql STABLE
AS $$
    SELECT identifier_key, identifier, articles, sentence_id, odds / sum(odds) OVER (), covered > 0
    FROM (
        SELECT
            *,
            exp(CASE
                WHEN vector IS NULL THEN (SELECT * FROM tdb_wiki.lexical_score(features))
                ELSE (SELECT * FROM tdb_wiki.hybrid_score(features))
            END) AS odds,
            CASE
                WHEN vector IS NULL THEN (SELECT * FROM tdb_wiki.lexical_coverage(coverage))
                ELSE (SELECT * FROM tdb_wiki.hybrid_coverage(coverage))
            END AS covered
        FROM tdb_wiki.source_features(corpus, claim, vector, sentence_ids)
        OFFSET 0
    ) AS scored
$$;
