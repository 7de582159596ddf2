-- The second step of a search: sentences vote for the sources that they cite.

-- Each source that these sentences cite, with the sentence that fits the claim best, and the
-- features that weights.sql names. A share is a part of the claim's terms, by their IDF. After
-- changing a feature, fit the weights again. Must inline.
CREATE OR REPLACE FUNCTION tdb_wiki.candidate_features(
    corpus integer, words text[], idfs float8[], aliased integer[], vector real[],
    sentence_ids integer[]
) RETURNS TABLE (
    identifier_key bigint, articles integer, sentence_id integer,
    -- Of the claim, and so the same in every row. Its first two terms count as its subject.
    claim_size float8, claim_terms float8, claim_unknown float8, claim_subject_rarity float8,
    -- What its best sentences match, which is also the same in every row.
    best_bm25 float8, best_cosine float8, best_share float8, best_terms float8,
    best_subject float8, best_share_with_title float8, best_weight_with_title float8,
    best_with_whole_title float8,
    -- Of the source in the whole corpus. A short address is a book, a paper or a site's main page.
    citing_articles float8, citing_sentences float8, is_shared float8, is_web_page float8,
    address_length float8,
    -- The votes of its sentences, and of all sentences of their article.
    meaning_gap float8, word_votes float8, meaning_votes float8, votes float8,
    article_votes float8, lead_vote float8, voting_articles float8,
    -- Where the claim's terms were found.
    share float8, share_in_title float8, share_in_sentence float8, share_in_source float8,
    rarest_term float8, pairs float8, terms_in_document float8, terms_in_source float8,
    terms_in_article float8, subject_outside_title float8, subject_in_source float8,
    subject_in_article float8,
    -- How much of each part of a document the claim holds.
    title_in_claim float8, sentence_in_claim float8, source_in_claim float8,
    -- A source that is named after its article seldom serves another subject, and none can report
    -- on a later year than its own.
    title_in_source float8, is_too_old float8,
    -- What kind of sentence cites it. A lead states its article's main facts.
    in_lead float8, in_prose float8, document_length float8, sources_of_sentence float8,
    article_size float8
)
LANGUAGE sql STABLE
AS $$
    WITH totals AS MATERIALIZED (
        SELECT
            tdb_wiki.idf(0, documents) AS highest_idf,
            length::float8 / nullif(documents, 0) AS mean_length
        FROM tdb_wiki.index_totals WHERE corpus_id = corpus
    ),

    claim AS MATERIALIZED (
        SELECT
            coalesce(sum(idf), 0) AS claim_idf, greatest(count(*), 1)::float8 AS claim_terms,
            sum(idf) FILTER (WHERE i <= 2) AS subject_idf,
            sum(idf) FILTER (WHERE idf >= (SELECT highest_idf FROM totals)) AS unknown_idf,
            max(word::integer) FILTER (WHERE word ~ '^(?:1[5-9]|20)[0-9][0-9]$') AS latest_year
        FROM unnest(words, idfs) WITH ORDINALITY AS term (word, idf, i)
    ),

    -- Weight A marks the article's title, B the sentence, and C the titles of its sources.
    terms AS MATERIALIZED (
        SELECT
            tdb_wiki.term_query(word) AS anywhere, alias_of, idf, idf / claim_idf AS share,
            CASE WHEN i <= 2 THEN idf / subject_idf ELSE 0 END AS subject,
            1::bigint << (i::integer % 64) AS bit,
            tdb_wiki.term_query(word, ':A') AS title,
            tdb_wiki.term_query(word, ':B') AS sentence,
            tdb_wiki.term_query(word, ':C') AS source,
            tdb_wiki.term_query(word) <-> tdb_wiki.term_query(coalesce(words[i + 1], word)) AS pair
        FROM claim, unnest(words, idfs, aliased) WITH ORDINALITY AS term (word, idf, alias_of, i)
    ),

    similarities AS (
        SELECT * FROM tdb_wiki.context_similarities(
            tdb_wiki.current_embedding(corpus), vector, sentence_ids
        )
        WHERE vector IS NOT NULL
    ),

    matches AS MATERIALIZED (
        SELECT
            d.sentence_id, d.article_id, d.identifier_keys, d.in_lead, d.in_prose, d.length,
            d.article_size, d.year, d.title_length,
            -- A sentence loaded since `tdb embed` gets about the cosine that its words predict.
            CASE WHEN vector IS NULL THEN 0 ELSE coalesce(
                near.similarity, 0.3 + 0.4 * held.share, 0
            ) END AS cosine,
            coalesce(held.bits, 0) AS bits, held.terms, held.pairs,
            coalesce(held.bm25, 0) AS bm25,
            coalesce(held.share, 0) AS share,
            coalesce(held.share_in_title, 0) AS share_in_title,
            coalesce(held.share_in_sentence, 0) AS share_in_sentence,
            coalesce(held.share_in_source, 0) AS share_in_source,
            coalesce(held.rarest_idf, 0) AS rarest_idf,
            coalesce(held.subject_in_title, 0) AS subject_in_title,
            coalesce(held.subject_outside_title, 0) AS subject_outside_title,
            coalesce(held.subject_in_source, 0) AS subject_in_source,
            CASE WHEN d.article_id = ANY(aliased) THEN 1
                ELSE held.title_terms::float8 / greatest(d.title_length, 1) END AS title_in_claim,
            held.sentence_terms::float8 / (d.sentence_length + 1) AS sentence_in_claim,
            held.source_terms::float8 / (d.source_length + 1) AS source_in_claim,
            d.title_terms_in_source::float8 / greatest(d.title_length, 1) AS title_in_source
        FROM tdb_wiki.documents_of(corpus, sentence_ids) AS d
        CROSS JOIN LATERAL (
            SELECT
                -- A term counts once for each part of the document that holds it.
                sum(tdb_wiki.bm25(
                    idf, in_title::integer + in_sentence::integer + in_source::integer,
                    d.length / (SELECT mean_length FROM totals)
                )) AS bm25,
                bit_or(bit) AS bits, count(*) AS terms, count(*) FILTER (WHERE in_pair) AS pairs,
                max(idf) AS rarest_idf, sum(share) AS share,
                count(*) FILTER (WHERE in_title) AS title_terms,
                count(*) FILTER (WHERE in_sentence) AS sentence_terms,
                count(*) FILTER (WHERE in_source) AS source_terms,
                sum(share) FILTER (WHERE in_title) AS share_in_title,
                sum(share) FILTER (WHERE in_sentence) AS share_in_sentence,
                sum(share) FILTER (WHERE in_source) AS share_in_source,
                sum(subject) FILTER (WHERE in_title) AS subject_in_title,
                sum(subject) FILTER (WHERE NOT in_title) AS subject_outside_title,
                sum(subject) FILTER (WHERE in_source) AS subject_in_source
            FROM (
                SELECT
                    idf, share, subject, bit,
                    (alias_of = d.article_id) IS TRUE OR d.lexemes @@ title AS in_title,
                    d.lexemes @@ sentence AS in_sentence, d.lexemes @@ source AS in_source,
                    d.lexemes @@ pair AS in_pair
                FROM terms
                WHERE d.lexemes @@ anywhere OR alias_of = d.article_id
                OFFSET 0
            ) AS term
        ) AS held
        LEFT JOIN similarities AS near ON d.sentence_id = near.sentence_id
    ),

    best AS MATERIALIZED (
        SELECT
            greatest(max(bm25), 1e-9) AS bm25, max(cosine) AS cosine, max(share) AS share,
            max(terms) AS terms, max(title_in_claim * subject_in_title) AS subject,
            -- A surname is only part of a title, and counts by what else its document holds.
            max(share * sign(share_in_title)) AS share_with_title,
            max(bm25 * sign(share_in_title)) AS bm25_with_title,
            max(bm25 * (title_in_claim = 1 AND title_length > 1)::integer) AS bm25_with_whole_title
        FROM matches
    ),

    of_claim AS MATERIALIZED (
        SELECT
            ln(1 + claim_idf / highest_idf) AS claim_size, ln(claim_terms) AS claim_terms,
            coalesce(unknown_idf / claim_idf, 0) AS claim_unknown,
            coalesce(subject_idf / least(claim_terms, 2) / highest_idf, 0) AS claim_subject_rarity,
            ln(1 + bm25 / highest_idf) AS best_bm25, cosine AS best_cosine, share AS best_share,
            ln(1 + terms::float8) AS best_terms, subject AS best_subject,
            share_with_title AS best_share_with_title,
            ln(1 + bm25_with_title / highest_idf) AS best_weight_with_title,
            bm25_with_whole_title / bm25 AS best_with_whole_title
        FROM totals, claim, best
    ),

    -- A gap is 0 for the best sentence, and negative for the others.
    gaps AS NOT MATERIALIZED (
        SELECT m.*, word_gap, meaning_gap, word_gap + 2 * meaning_gap AS gap
        FROM matches AS m, LATERAL (
            VALUES (m.bm25 / (SELECT bm25 FROM best) - 1, m.cosine - (SELECT cosine FROM best))
        ) AS g (word_gap, meaning_gap)
    ),

    of_articles AS (
        SELECT
            article_id, sum(exp(4 * gap)) AS article_votes, bit_or(bits) AS article_bits,
            max(subject_outside_title) AS subject_in_article
        FROM gaps
        GROUP BY article_id
    ),

    ballots AS (
        SELECT *, unnest(identifier_keys) AS key FROM gaps INNER JOIN of_articles USING (article_id)
    ),

    voted AS (
        SELECT
            key, (min(ARRAY[-gap, sentence_id]))[2]::integer AS sentence_id,
            max(meaning_gap) AS meaning_gap,
            ln(0.001 + sum(exp(8 * word_gap))) AS word_votes,
            ln(0.001 + sum(exp(16 * meaning_gap))) AS meaning_votes,
            ln(0.01 + sum(exp(3 * gap))) AS votes,
            ln(0.01 + max(article_votes)) AS article_votes,
            coalesce(max(exp(4 * gap)) FILTER (WHERE in_lead), 0) AS lead_vote,
            -- Counting bits is quicker than count(DISTINCT), and close enough.
            ln(bit_count(bit_or(1::bigint << (article_id % 64))::bit(64))) AS voting_articles,
            max(share) AS share,
            max(share_in_title) AS share_in_title,
            max(share_in_sentence) AS share_in_sentence,
            max(share_in_source) AS share_in_source,
            max(rarest_idf) AS rarest_idf,
            max(pairs) AS pairs,
            max(terms) AS terms_in_document,
            bit_count(bit_or(bits)::bit(64)) AS terms_in_source,
            max(bit_count(article_bits::bit(64))) AS terms_in_article,
            max(subject_outside_title) AS subject_outside_title,
            max(subject_in_source) AS subject_in_source,
            max(subject_in_article) AS subject_in_article,
            max(title_in_claim) AS title_in_claim,
            max(sentence_in_claim) AS sentence_in_claim,
            max(source_in_claim) AS source_in_claim,
            sum(title_in_source) / count(*) AS title_in_source,
            min(year) AS year,
            bool_or(in_lead) AS in_lead,
            bool_or(in_prose) AS in_prose,
            ln(1 + min(length)) AS document_length,
            ln(min(cardinality(identifier_keys))) AS sources_of_sentence,
            ln(max(article_size)) AS article_size
        FROM ballots
        GROUP BY key
    )

    SELECT
        key, cited.articles, sentence_id, of_claim.*,
        ln(cited.articles), ln(cited.sentences), (cited.articles > 1)::integer,
        starts_with(address, 'URL:')::integer, ln(octet_length(address)),
        meaning_gap, word_votes, meaning_votes, votes, article_votes, lead_vote, voting_articles,
        share, share_in_title, share_in_sentence, share_in_source,
        rarest_idf / highest_idf, pairs / claim.claim_terms, terms_in_document / claim.claim_terms,
        terms_in_source / claim.claim_terms, terms_in_article / claim.claim_terms,
        subject_outside_title, subject_in_source, subject_in_article,
        title_in_claim, sentence_in_claim, source_in_claim,
        title_in_source, ((year < latest_year) IS TRUE)::integer,
        in_lead::integer, in_prose::integer, document_length, sources_of_sentence, article_size
    FROM totals, claim, of_claim, voted
    CROSS JOIN LATERAL (
        -- A work without an identifier counts as a page with an address of the usual length.
        SELECT articles, sentences, coalesce(identifier, rpad('URL:', 80)) AS address
        FROM tdb_wiki.popularity
        WHERE corpus_id = corpus AND identifier_key = voted.key OFFSET 0
    ) AS cited
$$;
