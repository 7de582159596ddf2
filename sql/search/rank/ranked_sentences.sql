-- Rank all the sentences of the few articles that a claim is about.

-- Stemming a whole article is slow. So a sentence is stemmed only if, roughly folded, it holds the
-- start of a stem. A stem's last letter need not be the word's: "marry" becomes "marri".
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

-- What a sentence scores whatever the claim. The main facts come early, in short sentences.
CREATE OR REPLACE FUNCTION tdb_wiki.prominence(
    place text, section text, start_offset integer, sentence text
) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (
    CASE WHEN place IN ('prose', 'infobox') THEN 0.08::float8 ELSE 0 END
    + CASE WHEN section IS NULL THEN 0.08::float8 ELSE 0 END
    + 0.1::float8 / (1 + start_offset / 300::float8)
    - 0.03::float8 * ln(greatest(length(sentence) / 150::float8, 1))
);

-- The n likeliest sentences, with their scores. A score is mainly the share of the claim's terms,
-- by weight, that the sentence and its article's name hold between them. `held` are the sentence's.
-- `wanted` lists sentences, each as [article_id, start_offset], that are taken whatever they score.
CREATE OR REPLACE FUNCTION tdb_wiki.ranked_sentences(
    corpus integer, claim text, n integer, wanted jsonb
) RETURNS TABLE (
    article_id integer, named_as text, start_offset integer, sentence text, place text,
    section text, paragraph_start integer, paragraph_end integer, lexemes text[], held text[],
    is_wanted boolean, score float8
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
    year constant text := '\m(?:1\d|20)\d\d';
    dated boolean := claim ~ year;
BEGIN
    RETURN QUERY
    WITH terms AS MATERIALIZED (
        SELECT lexeme, tdb_wiki.stem_start(lexeme) AS start, idf / sum(idf) OVER () AS weight
        FROM (
            SELECT lexeme, sqrt(idf) AS idf FROM tdb_wiki.claim_terms(corpus, claim)
            ORDER BY 2 DESC, 1 LIMIT 40
        ) AS rarest
    ),

    articles AS MATERIALIZED (
        SELECT
            a.article_id, a.name, t.*,
            t.name_weight + 0.3 * a.score / max(a.score) OVER () AS article_score
        FROM tdb_wiki.read_articles(corpus, claim) AS a
        CROSS JOIN LATERAL (
            SELECT
                coalesce(sum(weight) FILTER (WHERE in_name), 0) AS name_weight,
                array_agg(lexeme) FILTER (WHERE NOT in_name) AS terms,
                array_agg(start) FILTER (WHERE NOT in_name) AS starts,
                array_agg(weight) FILTER (WHERE NOT in_name) AS weights
            FROM terms, coalesce(lexeme = any(a.name_lexemes), FALSE) AS in_name
        ) AS t
    ),

    sentences AS (
        SELECT
            a.*, s.*, tdb_wiki.roughly_folded(s.sentence) AS folded,
            a.article_score + tdb_wiki.prominence(s.place, s.section, s.start_offset, s.sentence)
            AS prior,
            (a.article_id, s.start_offset) IN (
                SELECT (pair -> 0)::integer, (pair -> 1)::integer
                FROM jsonb_array_elements(wanted) AS pair
            ) AS is_wanted
        FROM articles AS a
        CROSS JOIN LATERAL tdb_wiki.article_sentences(corpus, a.article_id) AS s
        OFFSET 0
    ),

    shortlist AS (
        SELECT *
        FROM sentences
        ORDER BY is_wanted DESC, prior + (
            SELECT coalesce(sum(weights[i]), 0) FROM generate_subscripts(starts, 1) AS i
            WHERE strpos(folded, starts[i]) > 0
        ) DESC, article_id, start_offset
        LIMIT n
    ),

    scored AS (
        SELECT
            s.*, stemmed.lexemes, matched.held,
            s.prior + coalesce(matched.weight, 0)
            + CASE WHEN dated AND s.sentence ~ year THEN 0.05 ELSE 0 END AS score
        FROM shortlist AS s
        CROSS JOIN LATERAL (
            SELECT tsvector_to_array(tdb_wiki.lexemes(config, s.sentence)) AS lexemes OFFSET 0
        ) AS stemmed
        CROSS JOIN LATERAL (
            SELECT array_agg(term) AS held, sum(weight) AS weight
            FROM unnest(s.terms, s.weights) AS t (term, weight)
            WHERE term = any(stemmed.lexemes)
        ) AS matched
    )

    -- A false claim's rarest term leads away from the sentence that refutes it. So sentences that
    -- hold the same terms as a better one make room for those that hold others.
    SELECT
        article_id, name, start_offset, sentence, place, section, paragraph_start, paragraph_end,
        lexemes, held, is_wanted,
        score - 0.05 * ln(row_number() OVER (
            PARTITION BY article_id, held ORDER BY score DESC, start_offset
        ))
    FROM scored;
END
$$;
