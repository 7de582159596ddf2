-- How articles enter and leave the search index. Their documents and names change at once. What
-- they share with other articles is only queued, so that several connections can do this together.

-- An article's sentences that cite a source with a key, each with what those sources add to it.
CREATE OR REPLACE FUNCTION tdb_wiki.citing_sentences(corpus integer, article integer)
RETURNS TABLE (
    sentence_id integer, section text, place text, text text,
    keys bigint[], identifiers text[], source_words text, year smallint, facets text[]
)
LANGUAGE sql STABLE PARALLEL SAFE
AS $$
    SELECT sentence_id, section, place, text, keys, identifiers, source_words, year, facets
    FROM (
        SELECT
            sentence_id, array_agg(identifier_key) AS keys, array_agg(identifier) AS identifiers,
            string_agg(concat_ws(' ', title, year), ' ') AS source_words, max(year) AS year,
            array_agg(tdb_wiki.kind_facet(kind))
            || array_agg(tdb_wiki.domain_facet(domain))
            || array_agg(tdb_wiki.year_facet(year)) AS facets
        FROM (
            SELECT * FROM tdb_wiki.cited_sources
            WHERE corpus_id = corpus AND article_id = article AND identifier_key IS NOT NULL
            ORDER BY sentence_id, source_id
        ) AS sorted
        GROUP BY sentence_id
    ) AS cited
    CROSS JOIN LATERAL (
        SELECT section, place, text FROM tdb_wiki.sentences
        WHERE (corpus_id, article_id, sentence_id) = (corpus, article, cited.sentence_id) OFFSET 0
    ) AS sentence
$$;

-- Add articles whose rows have just been written. The settings hold for what it calls too.
CREATE OR REPLACE FUNCTION tdb_wiki.index_articles(corpus integer, ids integer[]) RETURNS void
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_custom_plan
SET enable_seqscan = off
SET enable_memoize = off
SET work_mem = '64MB'
SET jit = off
AS $$
DECLARE
    config regconfig := (SELECT search_config FROM tdb_wiki.corpora WHERE corpus_id = corpus);
BEGIN
    WITH articles AS MATERIALIZED (
        SELECT batch.article_id, a.title, setweight(
            tdb_wiki.name_lexemes(config, tdb_wiki.unqualified(coalesce(a.title, ''))), 'A'
        ) AS lexemes
        FROM unnest(ids) AS batch (article_id)
        CROSS JOIN LATERAL (
            SELECT title FROM tdb_wiki.articles
            WHERE corpus_id = corpus AND article_id = batch.article_id OFFSET 0
        ) AS a
    ),

    named AS (
        INSERT INTO tdb_wiki.article_names (corpus_id, article_id, position, kind, name, name_key)
        SELECT corpus, a.article_id, n.position, n.kind, n.name, tdb_wiki.name_key(n.name)
        FROM articles AS a
        CROSS JOIN LATERAL (
            SELECT 0, 'title', a.title
            WHERE a.title IS NOT NULL
            UNION ALL
            SELECT position, 'alias', alias FROM tdb_wiki.aliases
            WHERE corpus_id = corpus AND article_id = a.article_id
            OFFSET 0
        ) AS n (position, kind, name)
    ),

    parsed AS MATERIALIZED (
        SELECT
            s.*, a.article_id, a.lexemes AS of_title,
            a.lexemes || s.of_sentence || s.of_sources AS lexemes
        FROM articles AS a
        CROSS JOIN LATERAL (
            SELECT
                sentence_id, keys, identifiers, year, facets, count(*) OVER () AS article_size,
                section IS NULL AS in_lead, place = 'prose' AS in_prose,
                setweight(tdb_wiki.lexemes(config, text), 'B') AS of_sentence,
                setweight(tdb_wiki.lexemes(config, source_words), 'C') AS of_sources
            FROM tdb_wiki.citing_sentences(corpus, a.article_id)
        ) AS s
    ),

    documents AS (
        INSERT INTO tdb_wiki.documents (
            corpus_id, sentence_id, article_id, article_size, in_lead, in_prose, year,
            length, title_length, sentence_length, source_length, title_terms_in_source,
            identifier_keys, lexemes
        )
        SELECT
            corpus, sentence_id, article_id, article_size, in_lead, in_prose, year,
            length(lexemes), length(of_title), length(of_sentence), length(of_sources),
            length(of_sources) - length(ts_delete(of_sources, tsvector_to_array(of_title))),
            CASE WHEN cardinality(keys) = 1 THEN keys ELSE ARRAY(SELECT DISTINCT unnest(keys)) END,
            lexemes || array_to_tsvector(array_remove(facets, NULL))
        FROM parsed
    ),

    totals AS (
        INSERT INTO tdb_wiki.queued_totals (corpus_id, documents, length)
        SELECT corpus, count(*), coalesce(sum(length(lexemes)), 0) FROM parsed
    ),

    citations AS (
        INSERT INTO tdb_wiki.queued_citations (
            corpus_id, documents, article_id, sentence_id, identifier_key, identifier
        )
        SELECT DISTINCT corpus, +1, article_id, sentence_id, unnest(keys), unnest(identifiers)
        FROM parsed
    )

    INSERT INTO tdb_wiki.queued_documents (corpus_id, article_id, sentence_ids)
    SELECT corpus, article_id, array_agg(sentence_id) FROM parsed GROUP BY article_id;
END
$$;

-- Take out articles whose rows are about to be deleted.
CREATE OR REPLACE FUNCTION tdb_wiki.unindex_articles(corpus integer, ids integer[]) RETURNS void
LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_custom_plan
SET enable_seqscan = off
SET enable_memoize = off
SET work_mem = '64MB'
SET jit = off
AS $$
DECLARE
    gone integer[] := ARRAY(SELECT sentence_id FROM tdb_wiki.sentences_of(corpus, ids));
    were_listed integer[];
    were_shared integer[];
BEGIN
    -- Documents that are still queued have no postings yet.
    WITH queued AS (
        DELETE FROM tdb_wiki.queued_documents WHERE corpus_id = corpus AND article_id = ANY(ids)
        RETURNING sentence_ids
    )
    SELECT ARRAY(SELECT unnest(gone) EXCEPT SELECT unnest(sentence_ids) FROM queued)
    INTO were_listed;

    WITH unlisted AS (
        DELETE FROM tdb_wiki.shared_documents WHERE corpus_id = corpus AND sentence_id = ANY(gone)
        RETURNING sentence_id
    )
    SELECT array_agg(sentence_id) INTO were_shared FROM unlisted;

    PERFORM tdb_wiki.queue_postings(corpus, FALSE, -1, were_listed);
    PERFORM tdb_wiki.queue_postings(corpus, TRUE, -1, were_shared);

    WITH removed AS (
        DELETE FROM tdb_wiki.documents WHERE corpus_id = corpus AND sentence_id = ANY(gone)
        RETURNING sentence_id, article_id, length, identifier_keys
    ),

    totals AS (
        INSERT INTO tdb_wiki.queued_totals (corpus_id, documents, length)
        SELECT corpus, -count(*), -coalesce(sum(length), 0) FROM removed
    )

    INSERT INTO tdb_wiki.queued_citations (
        corpus_id, documents, article_id, sentence_id, identifier_key
    )
    SELECT corpus, -1, article_id, sentence_id, unnest(identifier_keys) FROM removed;

    DELETE FROM tdb_wiki.article_names WHERE corpus_id = corpus AND article_id = ANY(ids);
END
$$;
