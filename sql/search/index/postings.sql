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

-- Queue the postings of some documents, which enter a list (+1) or leave it (-1). Grouping by hash
-- keeps each term's postings in the order of the ids.
CREATE OR REPLACE FUNCTION tdb_wiki.queue_postings(
    corpus integer, list boolean, change integer, ids integer[]
) RETURNS void
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
SET enable_sort = off
AS $$
BEGIN
    INSERT INTO tdb_wiki.queued_postings (corpus_id, shared, lexeme, documents, postings)
    SELECT
        corpus, list, (term).lexeme COLLATE "C", change * count(*),
        array_agg(tdb_wiki.posting(sentence_id, cardinality((term).positions), length))
    FROM (
        SELECT sentence_id, length, unnest(lexemes) AS term FROM tdb_wiki.documents_of(corpus, ids)
    ) AS terms
    GROUP BY 3;
END
$$;

-- Documents whose ids fall in one span are turned into postings together, and by one shard. A term
-- is queued once for each span, so a wide span means few rows.
CREATE OR REPLACE FUNCTION tdb_wiki.span_of(sentence_id integer) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN sentence_id / 65536;

-- Queue the postings of one shard of the new documents.
CREATE OR REPLACE FUNCTION tdb_wiki.list_documents(corpus integer, shard integer, shards integer)
RETURNS void
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    ids integer[];
BEGIN
    FOR ids IN
        WITH queued AS (
            DELETE FROM tdb_wiki.queued_documents
            WHERE corpus_id = corpus AND tdb_wiki.span_of(sentence_ids[1]) % shards = shard
            RETURNING tdb_wiki.span_of(sentence_ids[1]) AS span, sentence_ids
        )
        SELECT array_agg(id ORDER BY id) FROM queued, unnest(sentence_ids) AS id GROUP BY span
    LOOP
        PERFORM tdb_wiki.queue_postings(corpus, FALSE, +1, ids);
    END LOOP;
END
$$;

CREATE OR REPLACE AGGREGATE tdb_wiki.concatenated(anycompatiblearray) (  -- noqa: LT01
    sfunc = array_cat, stype = anycompatiblearray
);

-- Append the queued postings to the lists of one shard of the terms.
CREATE OR REPLACE FUNCTION tdb_wiki.add_postings(corpus integer, shard integer, shards integer)
RETURNS void
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    block_size constant integer := 200;  -- A larger block would be stored outside its row.
BEGIN
    WITH queued AS (
        DELETE FROM tdb_wiki.queued_postings
        WHERE corpus_id = corpus AND documents > 0 AND abs(hashtext(lexeme) % shards) = shard
        RETURNING shared, lexeme, documents, postings
    ),

    appended AS MATERIALIZED (
        SELECT
            new.shared, new.lexeme, old.ctid AS old_row, old.postings || new.postings AS postings,
            coalesce(old.documents, 0) + new.documents AS documents
        FROM (
            SELECT
                shared, lexeme, sum(documents) AS documents,
                tdb_wiki.concatenated(postings) AS postings
            FROM (SELECT * FROM queued ORDER BY lexeme, shared, postings[1]) AS sorted
            GROUP BY lexeme, shared
        ) AS new
        LEFT JOIN LATERAL (
            SELECT ctid, documents, postings FROM tdb_wiki.terms
            WHERE (corpus_id, shared, lexeme) = (corpus, new.shared, new.lexeme) OFFSET 0
        ) AS old ON TRUE
    ),

    full_blocks AS (
        INSERT INTO tdb_wiki.posting_blocks (
            corpus_id, shared, lexeme, last_sentence_id, first_sentence_id, postings
        )
        SELECT corpus, shared, lexeme, ends.last >> 16, ends.first >> 16, block.postings
        FROM appended
        CROSS JOIN LATERAL (
            SELECT appended.postings[upto - block_size + 1:upto]
            FROM generate_series(block_size, cardinality(appended.postings), block_size) AS upto
        ) AS block (postings)
        CROSS JOIN LATERAL (
            SELECT min(p), max(p) FROM (SELECT unnest(block.postings)) AS each (p)
        ) AS ends (first, last)
        WHERE cardinality(appended.postings) >= block_size
    ),

    waiting AS NOT MATERIALIZED (
        SELECT
            shared, lexeme, old_row, documents,
            postings[cardinality(postings) / block_size * block_size + 1:] AS postings
        FROM appended
    ),

    known_terms AS (
        UPDATE tdb_wiki.terms AS old SET documents = new.documents, postings = new.postings
        FROM waiting AS new
        WHERE old.ctid = new.old_row
    )

    INSERT INTO tdb_wiki.terms (corpus_id, shared, lexeme, documents, postings)
    SELECT corpus, shared, lexeme, documents, postings FROM waiting WHERE old_row IS NULL;
END
$$;

-- Take the postings that are queued to leave out of one list, in one shard of the terms.
CREATE OR REPLACE FUNCTION tdb_wiki.remove_postings(
    corpus integer, list boolean, shard integer, shards integer
) RETURNS void
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    ids integer[] := ARRAY(
        SELECT DISTINCT unnest(postings) >> 16 FROM tdb_wiki.queued_postings
        WHERE (corpus_id, shared) = (corpus, list) AND documents < 0
            AND abs(hashtext(lexeme) % shards) = shard
    );
BEGIN
    IF ids = '{}' THEN
        RETURN;
    END IF;

    WITH queued AS (
        DELETE FROM tdb_wiki.queued_postings
        WHERE (corpus_id, shared) = (corpus, list) AND documents < 0
            AND abs(hashtext(lexeme) % shards) = shard
        RETURNING lexeme, postings
    ),

    lost AS (
        SELECT
            lexeme, count(*) AS documents,
            (min(p) >> 16)::integer AS first, (max(p) >> 16)::integer AS last
        FROM (SELECT lexeme, unnest(postings) AS p FROM queued) AS each
        GROUP BY lexeme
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
