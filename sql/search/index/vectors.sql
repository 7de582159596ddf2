-- The contexts nearest to a vector. These functions exist without pgvector: only the statements
-- that they build for an embedding's table name it.

-- The embedding that searches use: the one that `tdb embed` finished last.
CREATE OR REPLACE FUNCTION tdb_wiki.current_embedding(corpus integer) RETURNS integer
LANGUAGE plpgsql STABLE PARALLEL SAFE
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    RETURN (
        SELECT embedding_id FROM tdb_wiki.embeddings
        WHERE corpus_id = corpus AND finished_at IS NOT NULL
        ORDER BY finished_at DESC
        LIMIT 1
    );
END
$$;

-- A statement that selects the sentence_id and the distance from $1, which must be as long as
-- query, of each vector. The distance is minus the cosine.
CREATE OR REPLACE FUNCTION tdb_wiki.distances_statement(embedding integer, query real[])
RETURNS text
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    e tdb_wiki.embeddings;
BEGIN
    SELECT * INTO STRICT e FROM tdb_wiki.embeddings WHERE embedding_id = embedding;
    IF cardinality(query) <> cardinality(e.probe) THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format(
                'The vector has %s dimensions, and this corpus''s have %s.',
                cardinality(query), cardinality(e.probe)
            ),
            HINT = format('Encode the claim with %s.', e.model);
    END IF;
    RETURN format(
        $statement$
            SELECT
                v.sentence_id,
                v.vector OPERATOR(%1$s.<#>) %1$s.l2_normalize($1::%1$s.vector)::%1$s.halfvec
                    AS distance
            FROM tdb_wiki.%2$I AS v
        $statement$,
        (SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'vector'),
        'vectors_' || embedding
    );
END
$$;

-- The cosine between a vector and each of these sentences' contexts. Here and below, a subquery
-- keeps the planner from weighing each id, which takes longer than the search.
CREATE OR REPLACE FUNCTION tdb_wiki.context_similarities(
    embedding integer, query real[], sentence_ids integer[]
) RETURNS TABLE (sentence_id integer, similarity real)
LANGUAGE plpgsql STABLE STRICT
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    RETURN QUERY EXECUTE format(
        $statement$
            SELECT sentence_id, -distance::real FROM (%s) AS d
            WHERE sentence_id = ANY((SELECT $2)::integer[])
        $statement$,
        tdb_wiki.distances_statement(embedding, query)
    ) USING query, sentence_ids;
END
$$;

-- The n nearest contexts, best first, of all sentences or of those in `among`. Fewer come back
-- only if fewer exist.
CREATE OR REPLACE FUNCTION tdb_wiki.nearest_contexts(
    embedding integer, query real[], n integer, among integer[] DEFAULT NULL
) RETURNS TABLE (sentence_id integer, similarity real)
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
SET jit = off
SET enable_sort = on
AS $$
DECLARE
    corpus integer := (SELECT corpus_id FROM tdb_wiki.embeddings WHERE embedding_id = embedding);
    -- A vector outlives its sentence.
    walk constant text := $statement$
        SELECT array_agg(sentence_id), array_agg(-distance::real)
        FROM (
            SELECT * FROM (%s) AS d
            WHERE ($3 IS NULL OR sentence_id IN (SELECT unnest((SELECT $3)))) AND EXISTS (
                SELECT FROM tdb_wiki.sentences AS s
                WHERE s.corpus_id = $4 AND s.sentence_id = d.sentence_id
            )
            ORDER BY distance
            LIMIT $2
        ) AS nearest
    $statement$;
    -- A SET clause would undo these by itself, but only a superuser may write one for a setting
    -- of an extension that is not loaded.
    callers_ef_search constant text := current_setting('hnsw.ef_search', TRUE);
    callers_scan constant text := current_setting('hnsw.iterative_scan', TRUE);
    ids integer[];
    similarities real[];
BEGIN
    IF num_nulls(embedding, query, n) > 0 THEN
        RETURN;
    END IF;
    -- Comparing with this many vectors takes no longer than a walk that must skip the others.
    IF among IS NULL OR cardinality(among) > 20000 THEN
        -- The walk keeps ef_search candidates, and goes on while a filter leaves it short.
        PERFORM
            set_config('hnsw.ef_search', least(greatest(n, 300), 1000)::text, TRUE),
            set_config('hnsw.iterative_scan', 'relaxed_order', TRUE),
            set_config('enable_sort', 'off', TRUE);
        EXECUTE format(walk, tdb_wiki.distances_statement(embedding, query))
        INTO ids, similarities USING query, n, among, corpus;
        PERFORM
            set_config('hnsw.ef_search', callers_ef_search, TRUE),
            set_config('hnsw.iterative_scan', callers_scan, TRUE),
            set_config('enable_sort', 'on', TRUE);
    END IF;
    IF cardinality(ids) = n THEN
        RETURN QUERY SELECT * FROM unnest(ids, similarities) ORDER BY 2 DESC, 1;
    ELSE
        -- A walk gives up after hnsw.max_scan_tuples, and misses what no link leads to.
        RETURN QUERY
        SELECT * FROM tdb_wiki.context_similarities(embedding, query, coalesce(among, ARRAY(
            SELECT s.sentence_id FROM tdb_wiki.sentences AS s WHERE s.corpus_id = corpus
        )))
        ORDER BY 2 DESC, 1
        LIMIT n;
    END IF;
END
$$;

-- An embedding's table goes with it, once no reader or backup needs it.
CREATE OR REPLACE FUNCTION tdb_wiki.drop_vectors() RETURNS trigger
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    PERFORM tdb_meta.drop_later('corpus', coalesce(c.name, ''), vectors)
    FROM to_regclass('tdb_wiki.vectors_' || old.embedding_id) AS vectors
    LEFT JOIN tdb_wiki.corpora AS c ON c.corpus_id = old.corpus_id
    WHERE vectors IS NOT NULL;
    RETURN NULL;
END
$$;

CREATE OR REPLACE TRIGGER embeddings_drop_vectors
AFTER DELETE ON tdb_wiki.embeddings
FOR EACH ROW EXECUTE FUNCTION tdb_wiki.drop_vectors();

CREATE OR REPLACE VIEW tdb.embeddings AS
SELECT
    c.name AS corpus,
    e.model,
    e.context,
    cardinality(e.probe) AS dimensions,
    coalesce(e.finished_at = max(e.finished_at) OVER (PARTITION BY e.corpus_id), FALSE) AS in_use,
    coalesce(e.last_sentence_id = c.last_sentence_id, FALSE) AS complete,
    e.finished_at
FROM tdb_wiki.embeddings AS e
INNER JOIN tdb_wiki.corpora AS c ON e.corpus_id = c.corpus_id;

COMMENT ON VIEW tdb.embeddings IS 'The vectors of a corpus: a row for each model and context.';
COMMENT ON COLUMN tdb.embeddings.corpus IS 'The corpus.';
COMMENT ON COLUMN tdb.embeddings.model IS 'The model''s name on the Hugging Face Hub, or its path.';
COMMENT ON COLUMN tdb.embeddings.context IS
'The text encoded: sentence, title+sentence or sentence+sentence.';
COMMENT ON COLUMN tdb.embeddings.dimensions IS 'The length of each vector.';
COMMENT ON COLUMN tdb.embeddings.in_use IS
'Whether searches use these vectors. A claim''s vector must come from this model.';
COMMENT ON COLUMN tdb.embeddings.complete IS 'Whether every cited sentence has its vector.';
COMMENT ON COLUMN tdb.embeddings.finished_at IS 'When `tdb embed` last finished; NULL before then.';
