-- The first step of a search: the cited sentences that resemble a claim.

-- Okapi BM25 with Lucene's constants, k1 = 1.2 and b = 0.75.
CREATE OR REPLACE FUNCTION tdb_wiki.idf(holders float8, documents float8) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ln(1 + (documents - holders + 0.5) / (holders + 0.5));

CREATE OR REPLACE FUNCTION tdb_wiki.bm25(idf float8, frequency float8, relative_length float8)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 2.2 * idf / (1 + (0.3 + 0.9 * relative_length) / frequency);

-- A claim's terms, with those that the corpus lacks.
CREATE OR REPLACE FUNCTION tdb_wiki.claim_terms(corpus integer, claim text)
RETURNS TABLE (lexeme text, first_position smallint, holders integer, idf float8)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT
        word.lexeme, word.positions[1], term.documents,
        tdb_wiki.idf(
            coalesce(term.documents, 0),
            (SELECT documents FROM tdb_wiki.index_totals WHERE corpus_id = corpus)
        )
    FROM unnest(tdb_wiki.name_lexemes(
        (SELECT search_config FROM tdb_wiki.corpora WHERE corpus_id = corpus)::regconfig, claim
    )) AS word
    LEFT JOIN LATERAL (
        SELECT documents FROM tdb_wiki.terms
        WHERE (corpus_id, shared, lexeme) = (corpus, FALSE, word.lexeme) OFFSET 0
    ) AS term ON TRUE
$$;

-- Only these of a document's lexemes. Deleting the others is quicker than unnesting them.
CREATE OR REPLACE FUNCTION tdb_wiki.restricted(lexemes tsvector, words text[]) RETURNS tsvector
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ts_delete(lexemes, tsvector_to_array(ts_delete(lexemes, words)));

-- The n sentences with the best BM25, of all or of those in `among`, and up to n/2 from the shared
-- lists. Fewer than n come back only if fewer hold a term.
--
-- Terms are read rarest first, until a budget of postings is spent, which leaves out those that
-- weigh least. The budget grows with the square root of the corpus.
CREATE OR REPLACE FUNCTION tdb_wiki.matching_sentences(
    corpus integer, claim text, n integer, among integer[] DEFAULT NULL
) RETURNS integer[]
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off
SET jit = off
AS $$
DECLARE
    document_cost constant integer := 50;  -- Reading one takes as long as this many postings.
    mean_length float8;
    budget bigint;
    words text[];
    idfs float8[];
    all_postings bigint;
BEGIN
    SELECT length::float8 / nullif(documents, 0), greatest(40 * n, 8 * sqrt(documents))
    INTO mean_length, budget
    FROM tdb_wiki.index_totals WHERE corpus_id = corpus;
    SELECT array_agg(lexeme), array_agg(idf), sum(holders) INTO words, idfs, all_postings
    FROM (SELECT * FROM tdb_wiki.claim_terms(corpus, claim) ORDER BY idf DESC, first_position) AS t;

    -- So few would never spend the budget, and every list would be read to its end.
    IF cardinality(among) < all_postings / document_cost THEN
        RETURN ARRAY(
            SELECT d.sentence_id
            FROM tdb_wiki.documents_of(corpus, among) AS d
            CROSS JOIN LATERAL unnest(tdb_wiki.restricted(d.lexemes, words)) AS term
            GROUP BY 1
            ORDER BY
                sum(tdb_wiki.bm25(
                    idfs[array_position(words, term.lexeme)], cardinality(term.positions),
                    d.length / mean_length
                )) DESC,
                1
            LIMIT n
        );
    END IF;

    RETURN ARRAY(
        SELECT DISTINCT best.sentence_id
        FROM (VALUES (FALSE, n), (TRUE, n / 2)) AS list (shared, size)
        CROSS JOIN LATERAL (
            SELECT (posting >> 16)::integer AS sentence_id
            FROM (
                SELECT * FROM (
                    SELECT term.idf, unnest(block.postings) AS posting
                    FROM unnest(words, idfs) AS term (lexeme, idf)
                    CROSS JOIN LATERAL (
                        SELECT postings FROM tdb_wiki.posting_lists
                        WHERE (corpus_id, shared, lexeme) = (corpus, list.shared, term.lexeme)
                        OFFSET 0
                    ) AS block
                ) AS postings
                WHERE among IS NULL OR (posting >> 16)::integer IN (SELECT unnest(among))
                LIMIT budget
            ) AS read
            GROUP BY 1
            ORDER BY
                sum(tdb_wiki.bm25(idf, (posting >> 10) & 63, (posting & 1023) / mean_length)) DESC,
                1
            LIMIT list.size
        ) AS best
    );
END
$$;

-- The best sentences by their words, and n more by their meaning. A NULL claim or vector leaves its
-- part out.
CREATE OR REPLACE FUNCTION tdb_wiki.candidate_sentences(
    corpus integer, claim text, vector real[], n integer DEFAULT 80, among integer[] DEFAULT NULL
) RETURNS integer[]
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    RETURN ARRAY(
        SELECT unnest(tdb_wiki.matching_sentences(corpus, claim, n, among))
        WHERE claim IS NOT NULL
        UNION
        SELECT sentence_id
        FROM tdb_wiki.nearest_contexts(tdb_wiki.current_embedding(corpus), vector, n, among)
        WHERE vector IS NOT NULL
    );
END
$$;
