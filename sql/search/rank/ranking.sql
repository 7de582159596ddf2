-- The third step of a search: score the sources, by the weights in weights.sql.

-- Whether a claim is long enough for the test "answered", which is fitted on such claims alone.
CREATE OR REPLACE FUNCTION tdb_wiki.tests_answer(claim_size float8) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN claim_size > 1.45;

-- Write tdb_wiki.lexical_scores or tdb_wiki.hybrid_scores. Arithmetic that is written out runs many
-- times faster than a join to the weights. weights.sql calls this when it is installed, so a change
-- here needs one there too.
--
-- A source's log-odds are a weighted sum of its features, plus the raising units that are positive,
-- minus the lowering units that are.
--
-- A claim has a good match if one document holds four fifths of it, if it has the whole title of
-- its best document, or if a sentence is close in meaning. Those hold for a small corpus, and for a
-- claim in another language. Two fitted tests let more through: that its subject is known, and that
-- a long claim gets an answer.
CREATE OR REPLACE PROCEDURE tdb_wiki.write_scores(mode text)
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
AS $$
#variable_conflict use_variable
DECLARE
    log_odds text;
    subject_known text;
    answered text;
BEGIN
    WITH weights (part, unit, feature, weight) AS (
        SELECT p.part, u.unit, w.feature, u.weight
        FROM tdb_wiki.ranking_weights AS w,
            LATERAL (
                VALUES ('direct', ARRAY[w.direct]), ('raising', w.raising), ('lowering', w.lowering)
            ) AS p (part, weights),
            unnest(p.weights) WITH ORDINALITY AS u (weight, unit)
        WHERE w.mode = mode
        UNION ALL
        SELECT w.test, 1, w.feature, w.weight FROM tdb_wiki.match_weights AS w WHERE w.mode = mode
    ),

    units AS (
        SELECT part, unit, string_agg(
            concat_ws(' * ', weight, quote_ident(nullif(feature, 'constant'))), ' + '
            ORDER BY feature
        ) AS weighted_sum
        FROM weights
        WHERE weight <> 0
        GROUP BY part, unit
    )

    SELECT
        string_agg(CASE part
            WHEN 'direct' THEN format('+ (%s)', weighted_sum)
            WHEN 'raising' THEN format('+ greatest(0, %s)', weighted_sum)
            WHEN 'lowering' THEN format('- greatest(0, %s)', weighted_sum)
        END, E'\n' ORDER BY part, unit),
        min(weighted_sum) FILTER (WHERE part = 'subject known'),
        min(weighted_sum) FILTER (WHERE part = 'answered')
    INTO log_odds, subject_known, answered
    FROM units;

    EXECUTE format($definition$
        CREATE OR REPLACE FUNCTION tdb_wiki.%I(
            corpus integer, words text[], idfs float8[], vector real[], sentence_ids integer[]
        ) RETURNS TABLE (
            identifier_key bigint, articles integer, sentence_id integer, odds float8,
            good_match boolean
        )
        LANGUAGE sql STABLE
        AS $body$
            SELECT
                identifier_key, articles, sentence_id, exp(%s),
                best_share > 0.8 OR best_with_whole_title = 1 OR best_cosine > 0.65
                OR %s > 0 OR (tdb_wiki.tests_answer(claim_size) AND %s > 0)
            FROM tdb_wiki.candidate_features(corpus, words, idfs, vector, sentence_ids)
            OFFSET 0
        $body$
    $definition$, mode || '_scores', log_odds, subject_known, answered);
END
$$;

-- The sources that these sentences cite, best first, with scores that add up to 1.
CREATE OR REPLACE FUNCTION tdb_wiki.scored_sources(
    corpus integer, words text[], idfs float8[], vector real[], sentence_ids integer[]
) RETURNS TABLE (
    identifier_key bigint, articles integer, sentence_id integer, score float8, good_match boolean
)
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off
SET jit = off
AS $$
#variable_conflict use_column
BEGIN
    IF vector IS NULL THEN
        RETURN QUERY
        SELECT identifier_key, articles, sentence_id, odds / sum(odds) OVER (), good_match
        FROM tdb_wiki.lexical_scores(corpus, words, idfs, NULL, sentence_ids)
        ORDER BY 4 DESC, 1;
    ELSE
        RETURN QUERY
        SELECT identifier_key, articles, sentence_id, odds / sum(odds) OVER (), good_match
        FROM tdb_wiki.hybrid_scores(corpus, words, idfs, vector, sentence_ids)
        ORDER BY 4 DESC, 1;
    END IF;
END
$$;
