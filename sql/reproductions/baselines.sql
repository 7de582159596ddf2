-- The paper's two methods. Its sparse index serves only evaluation, so it is temporary.

-- name: create_bags
CREATE TEMPORARY TABLE bags (sentence_id integer, terms text[]);

-- name: copy_bags
COPY pg_temp.bags FROM STDIN;

-- name: fill_bags
INSERT INTO pg_temp.bags
SELECT c.sentence_id, tdb_wiki.bag_of_words(k.search_config::regconfig, c.context) AS terms
FROM tdb_wiki.contexts AS c
INNER JOIN tdb_wiki.corpora AS k ON c.corpus_id = k.corpus_id
WHERE c.corpus_id = %(corpus_id)s AND c.variant = %(context)s;

-- name: create_index
CREATE TEMPORARY TABLE pseudo_postings (term text COLLATE "C", keys bigint[], scores float8[]);
CREATE INDEX ON pg_temp.pseudo_postings USING hash (term);
ANALYZE pg_temp.bags;

-- name: fill_index
-- As in the paper, a source needs an identifier to count.
WITH contexts AS MATERIALIZED (
    SELECT cited.identifier_key AS key, b.terms
    FROM pg_temp.bags AS b
    INNER JOIN tdb_wiki.documents AS d ON b.sentence_id = d.sentence_id
    CROSS JOIN unnest(d.identifier_keys) AS link (key)
    INNER JOIN tdb_wiki.popularity AS cited
        ON d.corpus_id = cited.corpus_id AND link.key = cited.identifier_key
    WHERE d.corpus_id = %(corpus_id)s AND cited.identifier IS NOT NULL
),

lengths AS (
    SELECT
        key, count(*) OVER () AS documents,
        sum(cardinality(terms))::float8 / avg(sum(cardinality(terms))) OVER () AS relative_length
    FROM contexts
    GROUP BY key
),

frequencies AS (
    SELECT
        unnest(terms) COLLATE "C" AS term, key, count(*) AS frequency
    FROM contexts
    GROUP BY term, key
),

weighted AS (
    SELECT
        f.term, tdb_wiki.idf(count(*), min(l.documents)) AS idf, array_agg(f.key) AS keys,
        array_agg(tdb_wiki.bm25(1, f.frequency, l.relative_length)) AS weights
    FROM frequencies AS f
    INNER JOIN lengths AS l ON f.key = l.key
    GROUP BY f.term
)

INSERT INTO pg_temp.pseudo_postings
SELECT weighted.term, weighted.keys, array(SELECT weighted.idf * unnest(weighted.weights)) AS scores
FROM weighted;

-- name: bm25
WITH query AS (
    SELECT
        unnest(%(terms)s::text[] || tdb_wiki.bag_of_words(search_config::regconfig, %(text)s))
            AS term
    FROM tdb_wiki.corpora
    WHERE corpus_id = %(corpus_id)s
),

best AS (
    SELECT postings.key, sum(postings.score) AS score
    FROM query
    CROSS JOIN
        LATERAL (
            SELECT unnest(p.keys) AS key, unnest(p.scores) AS score
            FROM pg_temp.pseudo_postings AS p
            WHERE p.term = query.term
        ) AS postings
    GROUP BY postings.key
    ORDER BY score DESC, postings.key ASC
    LIMIT %(k)s
)

SELECT (
    SELECT p.identifier FROM tdb_wiki.popularity AS p
    WHERE p.corpus_id = %(corpus_id)s AND p.identifier_key = best.key
) AS identifier
FROM best
ORDER BY best.score DESC, best.key ASC;

-- name: nearest
SELECT s.identifier
FROM tdb_wiki.embeddings AS e
CROSS JOIN
    tdb_wiki.nearest_contexts(e.embedding_id, %(vector)s::real[], %(n)s) AS near
CROSS JOIN LATERAL tdb_wiki.sources_of(e.corpus_id, near.sentence_id) AS s
WHERE e.embedding_id = %(embedding_id)s AND s.identifier IS NOT NULL
GROUP BY s.identifier
ORDER BY max(near.similarity) DESC, min(s.source_id) ASC, s.identifier ASC
LIMIT %(k)s;
