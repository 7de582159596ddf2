-- The second step of a search: sentences vote for the sources that they cite.

-- Each source that these sentences cite, with the sentence that fits the claim best and the
-- features that 40_weights.sql turns into a score. `coverage` is the same in every row, and decides
-- whether the claim has a good match. After changing a feature, fit the weights again.
CREATE OR REPLACE FUNCTION tdb_wiki.source_features(
    corpus integer, claim text, vector real[], sentence_ids integer[]
) RETURNS TABLE (
    identifier_key bigint, identifier text, articles integer, sentence_id integer,
    features float8[], coverage float8[]
)
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off
SET jit = off
AS $$
#variable_conflict use_column
DECLARE
    words text[];
    idfs float8[];
    claim_idf float8;
    subject_idf float8;  -- The first two terms usually name what a claim is about.
    highest_idf float8;
    mean_length float8;
BEGIN
    SELECT array_agg(lexeme ORDER BY first_position), array_agg(idf ORDER BY first_position)
    INTO words, idfs
    FROM tdb_wiki.claim_terms(corpus, claim);
    claim_idf := (SELECT sum(idf) FROM unnest(idfs) AS idf);
    subject_idf := idfs[1] + coalesce(idfs[2], 0);
    SELECT tdb_wiki.idf(0, documents), length::float8 / nullif(documents, 0)
    INTO highest_idf, mean_length
    FROM tdb_wiki.index_totals WHERE corpus_id = corpus;

    RETURN QUERY
    WITH similarities AS (
        SELECT * FROM tdb_wiki.context_similarities(
            tdb_wiki.current_embedding(corpus), vector, sentence_ids
        )
    ),

    -- Weight A marks the article's title, B the sentence, and C the titles of its sources.
    matches AS MATERIALIZED (
        SELECT
            d.sentence_id, d.article_id, d.identifier_keys, d.in_lead, d.in_prose, d.length,
            -- A sentence loaded since `tdb embed` gets about the cosine that its words predict.
            CASE WHEN vector IS NULL THEN 0 ELSE coalesce(
                near.similarity, 0.3 + 0.4 * shared.anywhere / claim_idf, 0
            ) END AS cosine,
            coalesce(shared.bm25, 0) AS bm25,
            coalesce(shared.anywhere / claim_idf, 0) AS anywhere,
            coalesce(shared.in_title / claim_idf, 0) AS in_title,
            coalesce(shared.in_sentence / claim_idf, 0) AS in_sentence,
            coalesce(shared.in_source / claim_idf, 0) AS in_source,
            coalesce(shared.subject_in_title / subject_idf, 0) AS subject_in_title,
            coalesce(shared.subject_elsewhere / subject_idf, 0) AS subject_elsewhere,
            shared.title_terms::float8 / greatest(d.title_length, 1) AS title_named,
            coalesce(shared.terms, 0) AS terms  -- A bit for each term of the claim.
        FROM tdb_wiki.documents_of(corpus, sentence_ids) AS d
        CROSS JOIN LATERAL (
            SELECT
                sum(tdb_wiki.bm25(idfs[i], cardinality(weights), d.length / mean_length)) AS bm25,
                sum(idfs[i]) AS anywhere,
                sum(idfs[i]) FILTER (WHERE weights[1] = 'A') AS in_title,
                sum(idfs[i]) FILTER (WHERE 'B' = ANY(weights)) AS in_sentence,
                sum(idfs[i]) FILTER (WHERE 'C' = ANY(weights)) AS in_source,
                sum(idfs[i]) FILTER (WHERE i <= 2 AND weights[1] = 'A') AS subject_in_title,
                sum(idfs[i]) FILTER (WHERE i <= 2 AND weights[1] <> 'A') AS subject_elsewhere,
                count(*) FILTER (WHERE weights[1] = 'A') AS title_terms,
                bit_or(1::bigint << (i % 64)) AS terms
            FROM (
                SELECT array_position(words, lexeme) AS i, weights
                FROM unnest(tdb_wiki.restricted(d.lexemes, words))
                OFFSET 0
            ) AS term
        ) AS shared
        LEFT JOIN similarities AS near ON d.sentence_id = near.sentence_id
    ),

    best AS (
        SELECT greatest(max(bm25), 1e-9) AS bm25, max(cosine) AS cosine, ARRAY[
            max(anywhere),
            ln(1 + greatest(max(bm25), 1e-9) / highest_idf),
            ln(1 + coalesce(claim_idf, 0) / highest_idf),
            max(title_named * subject_in_title),
            max(cosine),
            -- A surname is only part of a title, and counts by what else its document holds.
            max(anywhere * sign(in_title))
        ] AS coverage
        FROM matches
    ),

    -- A gap is 0 for the best sentence, and negative for the others.
    gaps AS (
        SELECT m.*, word_gap, meaning_gap, word_gap + 2 * meaning_gap AS gap
        FROM matches AS m, best, LATERAL (
            VALUES (m.bm25 / best.bm25 - 1, m.cosine - best.cosine)
        ) AS g (word_gap, meaning_gap)
    ),

    votes AS (
        SELECT
            *, unnest(identifier_keys) AS key,
            sum(exp(4 * gap)) OVER (PARTITION BY article_id) AS article_votes,
            bit_or(terms) OVER (PARTITION BY article_id) AS article_terms,
            max(subject_elsewhere) OVER (PARTITION BY article_id) AS article_subject
        FROM gaps
        ORDER BY key, gap DESC, sentence_id
    )

    SELECT v.key, cited.identifier, cited.articles, v.sentence_id, best.coverage[:5] || ARRAY[
        -- How often the source is cited, and whether it is a book or paper, or a site's main page.
        ln(cited.articles),
        ln(cited.sentences),
        starts_with(cited.identifier, 'URL:')::integer,
        ln(octet_length(cited.identifier))
    ] || v.features, best.coverage
    FROM (
        SELECT key, (array_agg(sentence_id))[1] AS sentence_id, ARRAY[
            -- The votes, by steep and by gentle scales.
            max(word_gap),
            max(meaning_gap),
            ln(0.001 + sum(exp(8 * word_gap))),
            ln(0.01 + sum(exp(3 * gap))),
            ln(0.001 + sum(exp(8 * gap))),
            ln(0.01 + max(article_votes)),
            -- Where the claim's terms were found.
            max(anywhere),
            max(in_title),
            max(in_sentence),
            max(in_source),
            max(subject_elsewhere),
            max(title_named),
            -- What kind of sentence cites it. A lead states its article's main facts.
            max(in_lead::integer),
            max(in_prose::integer),
            ln(1 + min(length)),
            ln(min(cardinality(identifier_keys))),
            -- The votes by meaning alone, and the articles that vote.
            ln(0.001 + sum(exp(16 * meaning_gap))),
            ln(count(DISTINCT article_id)),
            -- How much of the claim its sentences hold between them, and its article's.
            bit_count(bit_or(terms)::bit(64))::float8 / coalesce(cardinality(words), 1),
            max(bit_count(article_terms::bit(64)))::float8 / coalesce(cardinality(words), 1),
            max(article_subject),
            -- How much of a sentence the claim holds, and the best vote from a lead.
            max(bit_count(terms::bit(64))::float8 / greatest(length, 1)),
            max(in_lead::integer * exp(4 * gap))
        ] AS features
        FROM votes
        GROUP BY key
    ) AS v
    CROSS JOIN best
    CROSS JOIN LATERAL (
        SELECT * FROM tdb_wiki.popularity
        WHERE corpus_id = corpus AND identifier_key = v.key OFFSET 0
    ) AS cited;
END
$$;
