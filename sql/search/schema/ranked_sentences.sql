-- Rank all the sentences of the few articles that a claim is about.

-- Whether text may hold a lexeme is told by this much of it, without stemming the text. A stem's
-- last letter need not be the word's: "marry" becomes "marri".
CREATE OR REPLACE FUNCTION tdb_wiki.stem_start(lexeme text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN left(regexp_replace(lexeme, '(?<=...)[ie]$', ''), 6);

CREATE OR REPLACE FUNCTION tdb_wiki.roughly_folded(words text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN replace(
    lower(CASE
        WHEN octet_length(words) = length(words) OR words !~ '[\u00c0-\u024f\u1e00-\u1eff]'
            THEN words
        ELSE tdb_wiki.unaccented(words)
    END),
    ',', ''
);

-- The best `n` sentences or so. A score is about the share of the claim's terms, by their weight,
-- that the sentence and the name of its article hold between them.
CREATE OR REPLACE FUNCTION tdb_wiki.ranked_sentences(corpus integer, claim text, n integer)
RETURNS TABLE (
    article_id integer, named_as text, start_offset integer, sentence text, place text,
    section text, paragraph_start integer, paragraph_end integer, lexemes text[], held text[],
    score float8
)
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    config regconfig := (SELECT search_config FROM tdb_wiki.corpora WHERE corpus_id = corpus);
    year constant text := '\m(1\d|20)\d\d';
    dated boolean := claim ~ year;
BEGIN
    RETURN QUERY
    WITH terms AS MATERIALIZED (
        SELECT lexeme, tdb_wiki.stem_start(lexeme) AS start, idf / sum(idf) OVER () AS weight
        FROM (SELECT * FROM tdb_wiki.claim_terms(corpus, claim) ORDER BY idf DESC LIMIT 40) AS t
    ),

    articles AS MATERIALIZED (
        SELECT
            a.article_id, a.name, a.score / max(a.score) OVER () AS likelihood,
            named.weight AS name_weight, other.lexemes, other.starts, other.weights
        FROM tdb_wiki.likely_articles(corpus, claim, 4) AS a
        CROSS JOIN LATERAL (
            SELECT coalesce(sum(weight), 0) AS weight FROM terms WHERE lexeme = any(a.name_lexemes)
        ) AS named
        CROSS JOIN LATERAL (
            SELECT array_agg(lexeme) AS lexemes, array_agg(start) AS starts,
                array_agg(weight) AS weights
            FROM terms WHERE (lexeme = any(a.name_lexemes)) IS NOT TRUE
        ) AS other
    ),

    sentences AS (
        SELECT
            a.*, s.*, tdb_wiki.roughly_folded(s.sentence) AS folded,
            a.name_weight + 0.3 * a.likelihood
            + CASE WHEN s.place = 'prose' THEN 0.08 WHEN s.place = 'infobox' THEN 0.08 ELSE 0 END
            + CASE WHEN s.section IS NULL THEN 0.08 ELSE 0 END
            + 0.1 / (1 + s.start_offset / 300.0)
            - 0.03 * ln(greatest(length(s.sentence), 150) / 150.0) AS prior
        FROM articles AS a
        CROSS JOIN LATERAL tdb_wiki.article_sentences(corpus, a.article_id) AS s
        OFFSET 0
    ),

    shortlist AS (
        SELECT *
        FROM sentences
        ORDER BY prior + (
            SELECT coalesce(sum(weight), 0) FROM unnest(starts, weights) AS term (start, weight)
            WHERE strpos(folded, start) > 0
        ) DESC, article_id, start_offset
        LIMIT n
    )

    SELECT
        s.article_id, s.name, s.start_offset, s.sentence, s.place, s.section, s.paragraph_start,
        s.paragraph_end, stemmed.lexemes, matched.lexemes,
        s.prior + coalesce(matched.weight, 0)
        + CASE WHEN dated AND s.sentence ~ year THEN 0.05 ELSE 0 END
    FROM shortlist AS s
    CROSS JOIN LATERAL (
        SELECT tsvector_to_array(tdb_wiki.lexemes(config, s.sentence)) AS lexemes OFFSET 0
    ) AS stemmed
    CROSS JOIN LATERAL (
        SELECT array_agg(lexeme) AS lexemes, sum(weight) AS weight
        FROM unnest(s.lexemes, s.weights) AS term (lexeme, weight)
        WHERE lexeme = any(stemmed.lexemes)
    ) AS matched;
END
$$;
