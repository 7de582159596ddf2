-- The second step of a search: sentences vote for the sources that they cite.

-- Each source that these sentences cite, with the sentence that fits the claim best, and the
-- features that weights.sql names. A share is a part of the claim's terms, by their IDF. After
-- changing a feature, fit the weights again. Must inline.
CREATE OR REPLACE FUNCTION tdb_wiki.candidate_features(
    corpus integer, words text[], idfs float8[], vector real[], sentence_ids integer[]
) RETURNS TABLE (
    identifier_key bigint, articles integer, sentence_id integer,
    -- Of the claim, and so the same in every row: its size, and what its best sentences match.
    claim_size float8, best_bm25 float8, best_cosine float8, best_share float8,
    best_subject float8, best_title float8, best_share_with_title float8,
    best_weight_with_title float8, best_with_whole_title float8,
    -- Of the source in the whole corpus. A short address is a book, a paper or a site's main page.
    citing_articles float8, citing_sentences float8, is_web_page float8, is_paper float8,
    address_length float8,
    -- The votes of its sentences, and of all sentences of their article.
    word_gap float8, meaning_gap float8, word_votes float8, meaning_votes float8, votes float8,
    article_votes float8, lead_vote float8, voters float8,
    -- Where the claim's terms were found. The first two count as its subject.
    share float8, share_in_title float8, share_in_sentence float8, share_in_source float8,
    numbers_in_source float8, rarest_term float8, terms_in_article float8,
    subject_outside_title float8, subject_in_source float8, subject_in_article float8,
    -- How much of a document the claim holds.
    title_in_claim float8, sentence_in_claim float8,
    -- What kind of sentence cites it. A lead states its article's main facts.
    in_lead float8, in_prose float8, sentence_length float8, sources_of_sentence float8
)
LANGUAGE sql STABLE
AS $$
    WITH claim AS MATERIALIZED (
        SELECT
            (SELECT sum(idf) FROM unnest(idfs) AS idf) AS claim_idf,
            idfs[1] + coalesce(idfs[2], 0) AS subject_idf,
            tdb_wiki.idf(0, documents) AS highest_idf,
            length::float8 / nullif(documents, 0) AS mean_length
        FROM tdb_wiki.index_totals WHERE corpus_id = corpus
    ),

    similarities AS (
        SELECT * FROM tdb_wiki.context_similarities(
            tdb_wiki.current_embedding(corpus), vector, sentence_ids
        )
        WHERE vector IS NOT NULL
    ),

    -- Weight A marks the article's title, B the sentence, and C the titles of its sources.
    matches AS MATERIALIZED (
        SELECT
            d.sentence_id, d.article_id, d.identifier_keys, d.in_lead, d.in_prose, d.length,
            d.title_length, coalesce(held.term_bits, 0) AS term_bits, held.numbers_in_source,
            -- A sentence loaded since `tdb embed` gets about the cosine that its words predict.
            CASE WHEN vector IS NULL THEN 0 ELSE coalesce(
                near.similarity, 0.3 + 0.4 * held.anywhere / claim_idf, 0
            ) END AS cosine,
            coalesce(held.bm25, 0) AS bm25,
            coalesce(held.anywhere / claim_idf, 0) AS share,
            coalesce(held.in_title / claim_idf, 0) AS share_in_title,
            coalesce(held.in_sentence / claim_idf, 0) AS share_in_sentence,
            coalesce(held.in_source / claim_idf, 0) AS share_in_source,
            coalesce(held.rarest / highest_idf, 0) AS rarest_term,
            coalesce(held.subject_in_source / subject_idf, 0) AS subject_in_source,
            coalesce(held.subject_in_title / subject_idf, 0) AS subject_in_title,
            coalesce(held.subject_outside_title / subject_idf, 0) AS subject_outside_title,
            held.title_terms::float8 / greatest(d.title_length, 1) AS title_in_claim,
            held.terms::float8 / greatest(d.length, 1) AS sentence_in_claim
        FROM claim
        CROSS JOIN tdb_wiki.documents_of(corpus, sentence_ids) AS d
        CROSS JOIN LATERAL (
            SELECT
                sum(tdb_wiki.bm25(idf, frequency, d.length / mean_length)) AS bm25,
                sum(idf) AS anywhere,
                sum(idf) FILTER (WHERE in_title) AS in_title,
                sum(idf) FILTER (WHERE in_sentence) AS in_sentence,
                sum(idf) FILTER (WHERE in_source) AS in_source,
                sum(idf) FILTER (WHERE i <= 2 AND in_title) AS subject_in_title,
                sum(idf) FILTER (WHERE i <= 2 AND NOT in_title) AS subject_outside_title,
                sum(idf) FILTER (WHERE i <= 2 AND in_source) AS subject_in_source,
                count(*) FILTER (WHERE is_number AND in_source) AS numbers_in_source,
                max(idf) AS rarest,
                count(*) FILTER (WHERE in_title) AS title_terms,
                count(*) AS terms,
                bit_or(1::bigint << (i % 64)) AS term_bits
            FROM (
                SELECT
                    i, idfs[i] AS idf, cardinality(weights) AS frequency,
                    weights[1] = 'A' AS in_title, 'B' = ANY(weights) AS in_sentence,
                    'C' = ANY(weights) AS in_source, ascii(lexeme) <= ascii('9') AS is_number
                FROM (
                    SELECT array_position(words, lexeme) AS i, lexeme, weights
                    FROM unnest(tdb_wiki.restricted(d.lexemes, words))
                    OFFSET 0
                ) AS matched
                OFFSET 0
            ) AS term
        ) AS held
        LEFT JOIN similarities AS near ON d.sentence_id = near.sentence_id
    ),

    best AS (
        SELECT
            greatest(max(bm25), 1e-9) AS bm25,
            ln(1 + coalesce(claim_idf, 0) / highest_idf) AS claim_size,
            ln(1 + max(bm25) / highest_idf) AS best_bm25,
            max(cosine) AS best_cosine,
            max(share) AS best_share,
            max(title_in_claim * subject_in_title) AS best_subject,
            ln(1 + max(title_in_claim * share_in_title) * coalesce(claim_idf, 0) / highest_idf)
                AS best_title,
            -- A surname is only part of a title, and counts by what else its document holds.
            max(share * sign(share_in_title)) AS best_share_with_title,
            ln(1 + max(bm25 * sign(share_in_title)) / highest_idf) AS best_weight_with_title,
            max(bm25 * (title_in_claim = 1 AND title_length > 1)::integer)
            / greatest(max(bm25), 1e-9) AS best_with_whole_title
        FROM matches, claim
        GROUP BY claim_idf, highest_idf
    ),

    -- A gap is 0 for the best sentence, and negative for the others.
    gaps AS (
        SELECT m.*, word_gap, meaning_gap, word_gap + 2 * meaning_gap AS gap
        FROM matches AS m, best, LATERAL (
            VALUES (m.bm25 / best.bm25 - 1, m.cosine - best.best_cosine)
        ) AS g (word_gap, meaning_gap)
    ),

    ballots AS (
        SELECT
            *, unnest(identifier_keys) AS key,
            sum(exp(4 * gap)) OVER (PARTITION BY article_id) AS article_votes,
            bit_or(term_bits) OVER (PARTITION BY article_id) AS article_bits,
            max(subject_outside_title) OVER (PARTITION BY article_id) AS subject_in_article
        FROM gaps
        ORDER BY key, gap DESC, sentence_id
    ),

    voted AS (
        SELECT
            key, (array_agg(sentence_id))[1] AS sentence_id,
            max(word_gap) AS word_gap,
            max(meaning_gap) AS meaning_gap,
            ln(0.001 + sum(exp(8 * word_gap))) AS word_votes,
            ln(0.001 + sum(exp(16 * meaning_gap))) AS meaning_votes,
            ln(0.01 + sum(exp(3 * gap))) AS votes,
            ln(0.01 + max(article_votes)) AS article_votes,
            max(in_lead::integer * exp(4 * gap)) AS lead_vote,
            ln(count(*)) AS voters,
            max(share) AS share,
            max(share_in_title) AS share_in_title,
            max(share_in_sentence) AS share_in_sentence,
            max(share_in_source) AS share_in_source,
            max(subject_outside_title) AS subject_outside_title,
            max(numbers_in_source)::float8 AS numbers_in_source,
            max(rarest_term) AS rarest_term,
            max(subject_in_source) AS subject_in_source,
            max(bit_count(article_bits::bit(64)))::float8 / coalesce(cardinality(words), 1)
                AS terms_in_article,
            max(subject_in_article) AS subject_in_article,
            max(title_in_claim) AS title_in_claim,
            max(sentence_in_claim) AS sentence_in_claim,
            max(in_lead::integer)::float8 AS in_lead,
            max(in_prose::integer)::float8 AS in_prose,
            ln(1 + min(length)) AS sentence_length,
            ln(min(cardinality(identifier_keys))) AS sources_of_sentence
        FROM ballots
        GROUP BY key
    )

    SELECT
        key, cited.articles, sentence_id,
        claim_size, best_bm25, best_cosine, best_share,
        best_subject, best_title, best_share_with_title,
        best_weight_with_title, best_with_whole_title,
        ln(cited.articles), ln(cited.sentences), starts_with(address, 'URL:')::integer::float8,
        (NOT address ^@ ANY('{URL:,ISBN:,OCLC:}'))::integer::float8, ln(octet_length(address)),
        word_gap, meaning_gap, word_votes, meaning_votes, votes, article_votes, lead_vote, voters,
        share, share_in_title, share_in_sentence, share_in_source,
        numbers_in_source, rarest_term, terms_in_article,
        subject_outside_title, subject_in_source, subject_in_article,
        title_in_claim, sentence_in_claim,
        in_lead, in_prose, sentence_length, sources_of_sentence
    FROM voted
    CROSS JOIN best
    CROSS JOIN LATERAL (
        -- A work without an identifier counts as a page with an address of the usual length.
        SELECT articles, sentences, coalesce(identifier, rpad('URL:', 80)) AS address
        FROM tdb_wiki.popularity
        WHERE corpus_id = corpus AND identifier_key = voted.key OFFSET 0
    ) AS cited
$$;
