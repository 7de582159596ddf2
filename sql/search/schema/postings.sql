-- The posting lists: for each term, the documents that hold it.
--
-- A term has two lists. One has every document. The other, `shared`, has those that cite a source
-- which several articles cite: a tenth of them, and the likeliest to serve another claim too. So a
-- search can afford to read it for common terms.

-- A posting is a sentence_id, the term's frequency in it (6 bits) and its length (10 bits).
CREATE OR REPLACE FUNCTION tdb_wiki.posting(sentence_id integer, frequency integer, length integer)
RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (sentence_id::bigint << 16) + (least(frequency, 63) << 10) + least(length, 1023);

-- A term's list is its blocks, and the postings that wait in its own row.
CREATE OR REPLACE VIEW tdb_wiki.posting_lists AS
SELECT corpus_id, shared, lexeme, postings FROM tdb_wiki.posting_blocks
UNION ALL
SELECT corpus_id, shared, lexeme, postings FROM tdb_wiki.terms;

CREATE OR REPLACE FUNCTION tdb_wiki.add_postings(corpus integer, list boolean, ids integer[])
RETURNS void
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    block_size constant integer := 64;
BEGIN
    WITH inverted AS (
        SELECT
            (term).lexeme COLLATE "C" AS lexeme,
            array_agg(tdb_wiki.posting(sentence_id, cardinality((term).positions), length))
                AS postings
        FROM (
            SELECT sentence_id, length, unnest(lexemes) AS term
            FROM tdb_wiki.documents_of(corpus, ids)
        ) AS terms
        GROUP BY 1
    ),

    appended AS MATERIALIZED (
        SELECT
            new.lexeme, old.ctid AS old_row, old.postings || new.postings AS postings,
            coalesce(old.documents, 0) + cardinality(new.postings) AS documents
        FROM (SELECT * FROM inverted ORDER BY lexeme) AS new
        LEFT JOIN LATERAL (
            SELECT ctid, documents, postings FROM tdb_wiki.terms
            WHERE (corpus_id, shared, lexeme) = (corpus, list, new.lexeme) OFFSET 0
        ) AS old ON TRUE
    ),

    blocks AS (
        INSERT INTO tdb_wiki.posting_blocks (
            corpus_id, shared, lexeme, last_sentence_id, first_sentence_id, postings
        )
        SELECT corpus, list, lexeme, ends.last >> 16, ends.first >> 16, postings
        FROM appended
        CROSS JOIN LATERAL (SELECT min(p), max(p) FROM unnest(postings) AS p) AS ends (first, last)
        WHERE cardinality(postings) >= block_size
    ),

    waiting AS NOT MATERIALIZED (
        SELECT
            lexeme, old_row, documents,
            CASE WHEN cardinality(postings) < block_size THEN postings ELSE '{}' END AS postings
        FROM appended
    ),

    known_terms AS (
        UPDATE tdb_wiki.terms AS old SET documents = new.documents, postings = new.postings
        FROM waiting AS new
        WHERE old.ctid = new.old_row
    )

    INSERT INTO tdb_wiki.terms (corpus_id, shared, lexeme, documents, postings)
    SELECT corpus, list, lexeme, documents, postings FROM waiting WHERE old_row IS NULL;
END
$$;

CREATE OR REPLACE FUNCTION tdb_wiki.remove_postings(corpus integer, list boolean, ids integer[])
RETURNS void
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    WITH lost AS (
        SELECT
            unnest(tsvector_to_array(lexemes)) COLLATE "C" AS lexeme, count(*) AS documents,
            min(sentence_id) AS first, max(sentence_id) AS last
        FROM tdb_wiki.documents_of(corpus, ids)
        GROUP BY 1
    ),

    blocks AS MATERIALIZED (
        SELECT old.ctid AS old_row, cardinality(old.postings) AS old_size, ARRAY(
            SELECT p FROM unnest(old.postings) AS p WHERE (p >> 16)::integer <> ALL(ids)
        ) AS postings
        FROM lost
        CROSS JOIN LATERAL (
            SELECT ctid, postings FROM tdb_wiki.posting_blocks
            WHERE
                (corpus_id, shared, lexeme) = (corpus, list, lost.lexeme)
                AND last_sentence_id >= lost.first AND first_sentence_id <= lost.last
            OFFSET 0
        ) AS old
    ),

    emptied_blocks AS (
        DELETE FROM tdb_wiki.posting_blocks AS old USING blocks AS new
        WHERE old.ctid = new.old_row AND new.postings = '{}'
    ),

    -- A block's key must name sentences that it holds, as one that left may start another block.
    thinned_blocks AS (
        UPDATE tdb_wiki.posting_blocks AS old
        SET postings = new.postings, (first_sentence_id, last_sentence_id) = (
            SELECT min(p) >> 16, max(p) >> 16 FROM unnest(new.postings) AS p
        )
        FROM blocks AS new
        WHERE old.ctid = new.old_row AND cardinality(new.postings) BETWEEN 1 AND new.old_size - 1
    ),

    terms AS MATERIALIZED (
        SELECT old.ctid AS old_row, old.documents - lost.documents AS documents
        FROM lost
        CROSS JOIN LATERAL (
            SELECT ctid, documents FROM tdb_wiki.terms
            WHERE (corpus_id, shared, lexeme) = (corpus, list, lost.lexeme) OFFSET 0
        ) AS old
    ),

    emptied_terms AS (
        DELETE FROM tdb_wiki.terms AS old USING terms AS new
        WHERE old.ctid = new.old_row AND new.documents = 0
    )

    UPDATE tdb_wiki.terms AS old
    SET documents = new.documents, postings = ARRAY(
        SELECT p FROM unnest(old.postings) AS p WHERE (p >> 16)::integer <> ALL(ids)
    )
    FROM terms AS new
    WHERE old.ctid = new.old_row AND new.documents > 0;
END
$$;
