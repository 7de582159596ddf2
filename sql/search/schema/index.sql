-- How articles enter the search index. No step reads more than they touch.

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
    added integer[];
    to_review integer[];
    newly_shared bigint[];
BEGIN
    WITH titles AS MATERIALIZED (
        -- "(band)" in "Tool (band)" is no part of the name that a claim would use.
        SELECT a.article_id, setweight(tdb_wiki.name_lexemes(
            config, regexp_replace(coalesce(a.title, ''), ' \(.*\)$', '')
        ), 'A') AS lexemes
        FROM unnest(ids) AS batch (article_id)
        CROSS JOIN LATERAL (
            SELECT * FROM tdb_wiki.articles
            WHERE corpus_id = corpus AND article_id = batch.article_id OFFSET 0
        ) AS a
    ),

    parsed AS MATERIALIZED (
        SELECT
            s.sentence_id, t.article_id, length(t.lexemes) AS title_length,
            s.section IS NULL AS in_lead, s.place = 'prose' AS in_prose,
            cited.keys, cited.identifiers, cited.facets,
            t.lexemes
            || setweight(tdb_wiki.lexemes(config, s.text), 'B')
            || setweight(tdb_wiki.lexemes(config, cited.words), 'C') AS lexemes
        FROM titles AS t
        CROSS JOIN LATERAL tdb_wiki.sentences_of(corpus, ARRAY[t.article_id]) AS s
        CROSS JOIN LATERAL (
            SELECT
                array_agg(identifier_key) AS keys, array_agg(identifier) AS identifiers,
                string_agg(concat_ws(' ', title, year), ' ') AS words,
                array_agg(tdb_wiki.kind_facet(kind))
                || array_agg(tdb_wiki.domain_facet(domain))
                || array_agg(tdb_wiki.year_facet(year)) AS facets
            FROM tdb_wiki.sources_of(corpus, s.sentence_id)
        ) AS cited
        WHERE cited.keys IS NOT NULL
    ),

    inserted AS (
        INSERT INTO tdb_wiki.documents (
            corpus_id, sentence_id, article_id, length, title_length, in_lead, in_prose,
            identifier_keys, lexemes
        )
        SELECT
            corpus, sentence_id, article_id, length(lexemes), title_length, in_lead, in_prose,
            CASE WHEN cardinality(keys) = 1 THEN keys ELSE ARRAY(SELECT DISTINCT unnest(keys)) END,
            lexemes || array_to_tsvector(array_remove(facets, NULL))
        FROM parsed
    ),

    counted AS (
        INSERT INTO tdb_wiki.index_totals AS old (corpus_id, documents, length)
        SELECT corpus, count(*), coalesce(sum(length(lexemes)), 0) FROM parsed
        ON CONFLICT (corpus_id) DO UPDATE
        SET documents = old.documents + excluded.documents, length = old.length + excluded.length
    ),

    cited AS (
        SELECT
            key, count(DISTINCT article_id) AS articles, min(identifier) AS identifier,
            array_agg(DISTINCT sentence_id) AS sentence_ids
        FROM (
            SELECT article_id, sentence_id, unnest(keys), unnest(identifiers) FROM parsed
        ) AS links (article_id, sentence_id, key, identifier)
        GROUP BY key
    ),

    popular AS (
        INSERT INTO tdb_wiki.popularity AS old (
            corpus_id, identifier_key, articles, sentences, identifier
        )
        SELECT corpus, key, articles, cardinality(sentence_ids), identifier FROM cited
        ON CONFLICT (corpus_id, identifier_key) DO UPDATE
        SET articles = old.articles + excluded.articles,
            sentences = old.sentences + excluded.sentences
        RETURNING identifier_key AS key, articles AS total
    ),

    shared AS (SELECT * FROM cited INNER JOIN popular USING (key) WHERE total > 1)

    SELECT
        ARRAY(SELECT sentence_id FROM parsed),
        ARRAY(SELECT unnest(sentence_ids) FROM shared),
        ARRAY(SELECT key FROM shared WHERE total - articles = 1)
    INTO added, to_review, newly_shared;

    PERFORM tdb_wiki.add_postings(corpus, FALSE, added);
    PERFORM tdb_wiki.review_shared(corpus, ARRAY(
        SELECT unnest(to_review) UNION SELECT * FROM tdb_wiki.citing(corpus, newly_shared)
    ));
END
$$;
