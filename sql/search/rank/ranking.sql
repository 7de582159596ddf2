-- The third step of a search: score the sources, by the weights in weights.sql.
--
-- Each mode of search has two small networks. "source" gives each source its log-odds against the
-- others. "answer" gives the log-odds that a relevant source is among the first ten, from the
-- features and the score of the best one.

-- A network as an expression: a weighted sum of the features, plus the raising units that are
-- positive, minus the lowering units that are.
CREATE OR REPLACE FUNCTION tdb_wiki.log_odds_expression(of_mode text, of_network text) RETURNS text
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    RETURN (
        WITH units AS (
            SELECT part, unit, string_agg(
                concat_ws(' * ', weight, quote_ident(nullif(feature, 'constant'))), ' + '
                ORDER BY feature
            ) AS weighted_sum
            FROM tdb_wiki.ranking_weights,
                LATERAL (
                    VALUES ('direct', ARRAY[direct]), ('raising', raising), ('lowering', lowering)
                ) AS parts (part, weights),
                unnest(weights) WITH ORDINALITY AS u (weight, unit)
            WHERE (mode, network) = (of_mode, of_network) AND weight <> 0
            GROUP BY part, unit
        )

        SELECT string_agg(format(CASE part
            WHEN 'direct' THEN '+ (%s)'
            WHEN 'raising' THEN '+ greatest(0, %s)'
            WHEN 'lowering' THEN '- greatest(0, %s)'
        END, weighted_sum), E'\n' ORDER BY part, unit)
        FROM units
    );
END
$$;

-- Write tdb_wiki.lexical_scores or tdb_wiki.hybrid_scores. Arithmetic that is written out runs many
-- times faster than a join to the weights. weights.sql calls this when it is installed, so a change
-- here needs one there too.
CREATE OR REPLACE PROCEDURE tdb_wiki.write_scores(mode text)
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    EXECUTE format(
        $definition$
            CREATE OR REPLACE FUNCTION tdb_wiki.%I(
                corpus integer, words text[], idfs float8[], aliased integer[], vector real[],
                sentence_ids integer[]
            ) RETURNS TABLE (
                identifier_key bigint, articles integer, sentence_id integer, score float8,
                answered float8
            )
            LANGUAGE sql STABLE
            AS $body$
                WITH sources AS MATERIALIZED (
                    SELECT *, exp(%s) AS odds
                    FROM (
                        SELECT * FROM tdb_wiki.candidate_features(
                            corpus, words, idfs, aliased, vector, sentence_ids
                        )
                        OFFSET 0
                    ) AS features
                ),

                field AS MATERIALIZED (
                    SELECT sum(odds) AS odds, ln(max(odds)) AS top_score,
                        ln(sum(odds) / max(odds)) AS rivals
                    FROM sources
                )

                SELECT identifier_key, articles, sentence_id, sources.odds / field.odds, (
                    SELECT 1 / (1 + exp(-(%s)))
                    FROM (SELECT * FROM sources ORDER BY odds DESC LIMIT 1) AS best, field
                )
                FROM sources, field
            $body$
        $definition$,
        mode || '_scores',
        tdb_wiki.log_odds_expression(mode, 'source'), tdb_wiki.log_odds_expression(mode, 'answer')
    );
END
$$;

-- The sources that these sentences cite, best first, with scores that add up to 1. `answered` is
-- the probability that one of the first ten is relevant.
CREATE OR REPLACE FUNCTION tdb_wiki.scored_sources(
    corpus integer, words text[], idfs float8[], aliased integer[], vector real[],
    sentence_ids integer[]
) RETURNS TABLE (
    identifier_key bigint, articles integer, sentence_id integer, score float8, answered float8
)
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off
SET jit = off
AS $$
BEGIN
    IF vector IS NULL THEN
        RETURN QUERY
        SELECT * FROM tdb_wiki.lexical_scores(corpus, words, idfs, aliased, NULL, sentence_ids)
        ORDER BY 4 DESC, 1;
    ELSE
        RETURN QUERY
        SELECT * FROM tdb_wiki.hybrid_scores(corpus, words, idfs, aliased, vector, sentence_ids)
        ORDER BY 4 DESC, 1;
    END IF;
END
$$;
