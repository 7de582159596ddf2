-- A claim's terms, and what they weigh.

-- Okapi BM25 with Lucene's constants, k1 = 1.2 and b = 0.75. While the index is updated, a term's
-- holders can outnumber the total of documents, which is counted last.
CREATE OR REPLACE FUNCTION tdb_wiki.idf(holders float8, documents float8) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ln(1 + (documents - least(holders, documents) + 0.5) / (holders + 0.5));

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

-- The lexemes of the words that are not in lower case.
CREATE OR REPLACE FUNCTION tdb_wiki.capitalised_terms(config regconfig, claim text) RETURNS text[]
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    claim := regexp_replace(claim, '\m[[:lower:]]\w*', '', 'g');
    RETURN tsvector_to_array(tdb_wiki.lexemes(config, claim));
END
$$;

-- The terms as a search takes them. They start at the first word that is not in lower case, so that
-- the first two usually name the subject. A very long claim keeps its rarest known terms.
CREATE OR REPLACE FUNCTION tdb_wiki.search_terms(
    corpus integer, claim text, OUT words text[], OUT idfs float8[]
)
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan
SET enable_seqscan = off
SET jit = off
AS $$
DECLARE
    config regconfig := (SELECT search_config FROM tdb_wiki.corpora WHERE corpus_id = corpus);
    names text[] := tdb_wiki.capitalised_terms(config, claim);
BEGIN
    WITH terms AS (
        SELECT *, min(first_position) FILTER (WHERE lexeme = ANY(names)) OVER () AS subject
        FROM tdb_wiki.claim_terms(corpus, claim)
        ORDER BY holders NULLS LAST, first_position
        LIMIT 100
    )

    SELECT array_agg(lexeme), array_agg(idf) INTO words, idfs
    FROM (SELECT * FROM terms ORDER BY first_position < subject, first_position) AS ordered;
END
$$;

-- A query for one lexeme, whatever its characters. The suffix ":A" asks for that weight, and ":*"
-- for any lexeme that starts with it.
CREATE OR REPLACE FUNCTION tdb_wiki.term_query(lexeme text, suffix text DEFAULT '') RETURNS tsquery
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (array_to_tsvector(ARRAY[lexeme])::text || suffix)::tsquery;

-- Only these of a document's lexemes. Deleting the others is quicker than unnesting them.
CREATE OR REPLACE FUNCTION tdb_wiki.restricted(lexemes tsvector, words text[]) RETURNS tsvector
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ts_delete(lexemes, tsvector_to_array(ts_delete(lexemes, words)));
