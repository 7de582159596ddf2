-- The steps of a search in order, repeated until k sources pass the filters.

-- The arrays hold the sources, best first. `warnings` are those on each one's citation, and
-- `excluded` names those that ratings would leave out. Whether the claim has a good match is judged
-- before the filters apply.
CREATE OR REPLACE FUNCTION tdb_wiki.best_sources(
    corpus integer, words text[], idfs float8[], by_words boolean, vector real[], k integer,
    kinds text[], domains text[], from_year integer, to_year integer,
    include_deprecated boolean, include_weak boolean,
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
    filtered constant boolean := num_nonnulls(kinds, domains, from_year, to_year) > 0;
    first_depth constant integer := greatest(tdb_wiki.usual_depth(words, vector), 2 * k);
    depth bigint := first_depth;
    among integer[];
    candidates integer[];
    is_exhausted boolean;
    narrowest record;
BEGIN
    LOOP
        candidates := tdb_wiki.candidate_sentences(
            corpus, CASE WHEN by_words THEN words END, idfs, vector, depth::integer, among
        );
        is_exhausted := cardinality(candidates) < depth;
        IF filtered AND good_match IS NOT NULL THEN
            candidates := ARRAY(
                SELECT d.sentence_id FROM tdb_wiki.documents_of(corpus, candidates) AS d
                WHERE CASE
                    -- A document's own facets tell its kinds, with no look at its sources.
                    WHEN ts_delete(d.lexemes, kinds) = d.lexemes THEN FALSE
                    WHEN num_nonnulls(domains, from_year, to_year) = 0 THEN TRUE
                    ELSE EXISTS (
                        SELECT FROM tdb_wiki.sources_of(corpus, d.sentence_id)
                        WHERE tdb_wiki.passes(
                            kind, domain, year, kinds, domains, from_year, to_year
                        )
                    )
                END
            );
        END IF;

        WITH scored AS MATERIALIZED (
            SELECT * FROM tdb_wiki.scored_sources(corpus, words, idfs, vector, candidates)
        )

        SELECT
            coalesce(
                best_sources.good_match, (SELECT scored.good_match FROM scored LIMIT 1), FALSE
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
            LIMIT k
        ) AS best;

        EXIT WHEN cardinality(scores) = k OR is_exhausted OR NOT (good_match OR include_weak);
        IF filtered AND among IS NULL THEN
            -- Look deep enough for 4k sentences to pass, unless it is cheaper to search only the
            -- sentences that pass. Listing 40 of them costs as much as one more candidate.
            SELECT f.*, t.documents::float8 / greatest(f.documents, 1) AS rarity INTO narrowest
            FROM tdb_wiki.narrowest_filter(corpus, kinds, domains, from_year, to_year) AS f
            INNER JOIN tdb_wiki.index_totals AS t ON t.corpus_id = corpus;
            depth := greatest(4 * depth, 4 * k * narrowest.rarity);
            IF narrowest.documents <= 40 * depth THEN
                among := ARRAY(
                    SELECT * FROM tdb_wiki.sentences_with(corpus, narrowest.lows, narrowest.highs)
                );
                depth := first_depth;
            END IF;
        ELSE
            depth := 4 * depth;
        END IF;
    END LOOP;
END
$$;
