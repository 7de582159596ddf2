-- The first step of a search: the cited sentences that resemble a claim.

-- The n sentences with the best BM25, of all or of those in `among`, and up to 64 from the shared
-- lists, best first. Fewer than n come back only if fewer hold a term.
--
-- Terms are read rarest first, while their lists fit a budget of postings, which leaves out those
-- that weigh least. The budget grows with the square root of the corpus, and is larger for a short
-- claim, which has no terms to spare.
CREATE OR REPLACE FUNCTION tdb_wiki.matching_sentences(
    corpus integer, words text[], idfs float8[], n integer, among integer[] DEFAULT NULL
) RETURNS integer[]
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off
SET enable_sort = off
SET jit = off
AS $$
DECLARE
    few constant integer := 2000;
    term_count constant integer := cardinality(words);
    mean_length float8;
    budget bigint;
BEGIN
    SELECT
        length::float8 / nullif(documents, 0),
        greatest(2000, 3 * n, CASE
            WHEN among IS NULL THEN 100 * sqrt(documents) / least(greatest(term_count, 4), 12)
        END)
    INTO mean_length, budget
    FROM tdb_wiki.index_totals WHERE corpus_id = corpus;

    -- So few would never spend the budget, and every list would be read to its end.
    IF cardinality(among) < few THEN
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
        SELECT best.sentence_id
        FROM (VALUES (FALSE, n), (TRUE, least(3 * n, 64))) AS list (shared, size)
        CROSS JOIN LATERAL (
            WITH terms AS (
                SELECT
                    lexeme, idf, sum(t.documents) OVER rarest_first AS spent,
                    lag(t.documents, 1, 0) OVER rarest_first AS previous
                FROM unnest(words, idfs) AS claim (lexeme, idf)
                CROSS JOIN LATERAL (
                    SELECT documents FROM tdb_wiki.terms
                    WHERE (corpus_id, shared, lexeme) = (corpus, list.shared, claim.lexeme) OFFSET 0
                ) AS t
                WINDOW rarest_first AS (ORDER BY t.documents, lexeme ROWS UNBOUNDED PRECEDING)
            ),

            postings AS (
                SELECT terms.idf, unnest(block.postings) AS posting
                FROM terms
                CROSS JOIN LATERAL (
                    SELECT postings FROM tdb_wiki.posting_lists
                    WHERE (corpus_id, shared, lexeme) = (corpus, list.shared, terms.lexeme) OFFSET 0
                ) AS block
                WHERE spent <= budget OR previous < list.size OR among IS NOT NULL
            )

            SELECT sentence_id, sum(bm25) AS bm25
            FROM (
                SELECT
                    (posting >> 16)::integer AS sentence_id,
                    tdb_wiki.bm25(idf, (posting >> 10) & 63, (posting & 1023) / mean_length) AS bm25
                FROM postings
                WHERE among IS NULL OR (posting >> 16)::integer IN (SELECT unnest(among))
                LIMIT greatest(budget, list.size * term_count)
            ) AS read
            GROUP BY 1
            ORDER BY 2 DESC, 1
            LIMIT list.size
        ) AS best
        GROUP BY 1
        ORDER BY max(best.bm25) DESC, 1
    );
END
$$;

-- How many candidates a search starts with. The many terms of a long claim single out its best
-- sentences, where many sentences fit a short one equally well.
CREATE OR REPLACE FUNCTION tdb_wiki.usual_depth(words text[], vector real[]) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN vector IS NULL THEN least(greatest(300 / cardinality(words), 24), 80) ELSE 80 END;

-- Sentences of the articles that a claim calls by an alias: of each, the 20 that match it best.
CREATE OR REPLACE FUNCTION tdb_wiki.aliased_sentences(
    corpus integer, words text[], idfs float8[], aliased integer[]
) RETURNS SETOF integer
LANGUAGE sql STABLE
AS $$
    SELECT best.sentence_id
    FROM (SELECT DISTINCT unnest(aliased)) AS named (article_id)
    CROSS JOIN LATERAL (
        SELECT d.sentence_id
        FROM tdb_wiki.documents_of(corpus, ARRAY(
            SELECT sentence_id FROM tdb_wiki.sentences_of(corpus, ARRAY[named.article_id])
        )) AS d
        ORDER BY (
            SELECT sum(idfs[array_position(words, term.lexeme)])
            FROM unnest(tdb_wiki.restricted(d.lexemes, words)) AS term
        ) DESC NULLS LAST, d.sentence_id
        LIMIT 20
    ) AS best
$$;

-- The best sentences by their words, n more by their meaning, and those that an alias adds. A
-- sentence that several of these find comes at its best place in any of them.
CREATE OR REPLACE FUNCTION tdb_wiki.candidate_sentences(
    corpus integer, words text[], idfs float8[], aliased integer[], by_words boolean,
    vector real[], n integer, among integer[] DEFAULT NULL
) RETURNS integer[]
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    matching integer[] := CASE
        WHEN by_words THEN tdb_wiki.matching_sentences(corpus, words, idfs, n, among) ELSE '{}'
    END;
BEGIN
    IF vector IS NULL AND aliased IS NULL THEN
        RETURN matching;
    END IF;
    RETURN ARRAY(
        SELECT id
        FROM (
            SELECT * FROM unnest(matching) WITH ORDINALITY
            UNION ALL
            SELECT sentence_id, ordinality
            FROM tdb_wiki.nearest_contexts(tdb_wiki.current_embedding(corpus), vector, n, among)
                WITH ORDINALITY
            UNION ALL
            SELECT * FROM tdb_wiki.aliased_sentences(corpus, words, idfs, aliased) WITH ORDINALITY
        ) AS found (id, place)
        GROUP BY id
        ORDER BY min(place), id
    );
END
$$;
