-- The steps of a search in order, repeated until k sources pass the filters.

-- The arrays hold the sources, best first. `warnings` are those on each one's citation, and
-- `excluded` names those that ratings would leave out. Whether the claim has a good match is judged
-- before the filters apply.
CREATE OR REPLACE FUNCTION tdb_wiki.best_sources(
    corpus integer, words text[], idfs float8[], aliased integer[], by_words boolean,
    vector real[], k integer, kinds text[], domains text[], from_year integer, to_year integer,
    include_deprecated boolean, include_weak boolean, own_sentences integer[],
    OUT good_match boolean, OUT article_ids integer[], OUT sentence_ids integer[],
    OUT source_ids integer[], OUT scores float8[], OUT articles integer[], OUT warnings text[],
    OUT excluded text
)
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off
SET jit = off
AS $$
DECLARE
    -- Results are weak if the chance that one is relevant is below this. A higher bar would hide
    -- reference works, which are right for many claims that resemble none of their sentences.
    least_chance constant float8 := 0.07;
    filtered constant boolean := num_nonnulls(kinds, domains, from_year, to_year) > 0;
    wanted bigint := greatest(tdb_wiki.usual_depth(words, vector), 2 * k);  -- Sentences to score.
    depth bigint := wanted;  -- Sentences to look at, which under a filter are more.
    own_keys bigint[] := '{}';
    facets tsquery;
    narrowest record;
    among integer[];
    candidates integer[];
    is_exhausted boolean;
BEGIN
    IF own_sentences IS NOT NULL THEN
        own_keys := ARRAY(
            SELECT unnest(identifier_keys) FROM tdb_wiki.documents_of(corpus, own_sentences)
        );
    END IF;
    LOOP
        candidates := tdb_wiki.candidate_sentences(
            corpus, words, idfs, aliased, by_words, vector, depth::integer, among
        );
        is_exhausted := cardinality(candidates) < depth;
        IF own_keys <> '{}' OR facets IS NOT NULL THEN
            candidates := ARRAY(
                SELECT sentence_id FROM tdb_wiki.documents_of(corpus, candidates)
                WHERE
                    NOT identifier_keys <@ own_keys AND (lexemes @@ facets) IS NOT FALSE
                    AND (sentence_id = ANY(own_sentences)) IS NOT TRUE
                LIMIT CASE WHEN NOT is_exhausted THEN 2 * wanted END
            );
        END IF;

        WITH scored AS MATERIALIZED (
            SELECT * FROM tdb_wiki.scored_sources(corpus, words, idfs, aliased, vector, candidates)
        )

        SELECT
            coalesce(
                best_sources.good_match, (SELECT answered >= least_chance FROM scored LIMIT 1), FALSE
            ),
            array_agg(best.article_id), array_agg(best.sentence_id), array_agg(best.source_id),
            array_agg(best.score), array_agg(best.articles), array_agg(best.citation_warnings),
            string_agg(tdb_wiki.exclusion(best.rank, best.rating), '; ')
                FILTER (WHERE (best.rating).excluded)
        INTO good_match, article_ids, sentence_ids, source_ids, scores, articles, warnings, excluded
        FROM (
            SELECT *, row_number() OVER () AS rank
            FROM scored
            CROSS JOIN LATERAL (
                SELECT s.article_id, s.source_id, s.citation_warnings, s.rating
                FROM (SELECT * FROM tdb_wiki.sources_of(corpus, scored.sentence_id) OFFSET 0) AS s
                WHERE
                    s.identifier_key = scored.identifier_key
                    AND tdb_wiki.passes(kind, domain, year, kinds, domains, from_year, to_year)
                    AND (include_deprecated OR (s.rating).excluded IS NOT TRUE)
                LIMIT 1
            ) AS passing
            WHERE scored.identifier_key <> ALL(own_keys)
            LIMIT k
        ) AS best;

        EXIT WHEN cardinality(scores) = k OR is_exhausted OR NOT (good_match OR include_weak);
        IF filtered AND facets IS NULL THEN
            SELECT * INTO facets
            FROM tdb_wiki.facet_query(corpus, kinds, domains, from_year, to_year);
            SELECT f.*, t.documents::float8 / greatest(f.documents, 1) AS rarity INTO narrowest
            FROM tdb_wiki.narrowest_filter(corpus, kinds, domains, from_year, to_year) AS f
            INNER JOIN tdb_wiki.index_totals AS t ON t.corpus_id = corpus;
            wanted := 2 * wanted;
        ELSE
            wanted := 4 * wanted;
        END IF;

        depth := wanted;
        IF filtered AND among IS NULL THEN
            -- Look so deep that enough sentences should pass, unless it is cheaper to list all that
            -- do and search only those. Listing ten costs as much as looking at one more.
            IF narrowest.documents > 10 * 4 * wanted * narrowest.rarity THEN
                depth := 4 * wanted * narrowest.rarity;
            ELSE
                among := ARRAY(
                    SELECT * FROM tdb_wiki.sentences_with(corpus, narrowest.lows, narrowest.highs)
                );
            END IF;
        END IF;
    END LOOP;
END
$$;
