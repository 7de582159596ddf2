-- Read a corpus back, an article at a time, for WCCC and CSP.

-- name: plan
-- A nested loop would rest on the planner's guess of one article's size.
SET LOCAL enable_nestloop = off;

-- name: size
-- Articles keep the numbers of the files that they came from, if those tell them all apart.
SELECT count(*) AS articles, count(DISTINCT number) = count(*) AS numbered
FROM tdb_wiki.articles
WHERE corpus_id = %(corpus_id)s;

-- name: meta
-- The lines of meta.tsv. In WCCC a citation with a location of its own has a reference of its own.
SELECT
    CASE WHEN %(numbered)s THEN a.number ELSE a.article_id END AS number,
    a.title,
    a.page_id,
    length(a.text) AS length,
    (
        SELECT count(*) FROM tdb_wiki.sources AS s
        WHERE s.corpus_id = a.corpus_id AND s.article_id = a.article_id
    ) AS sources,
    c.located + (
        SELECT count(*) FROM tdb_wiki."references" AS r
        WHERE r.corpus_id = a.corpus_id AND r.article_id = a.article_id AND r.position = 1
    ) AS "references",
    c.citations
FROM tdb_wiki.articles AS a
CROSS JOIN LATERAL (
    SELECT
        count(*) AS citations,
        count(DISTINCT (reference_id, location)) FILTER (WHERE location IS NOT NULL) AS located
    FROM tdb_wiki.citations
    WHERE corpus_id = a.corpus_id AND article_id = a.article_id
) AS c
WHERE a.corpus_id = %(corpus_id)s
ORDER BY number;

-- name: csp
-- Each sentence that cites an identifier, as its context and those identifiers. The ones that
-- came from CSP go back as they were written.
SELECT
    CASE WHEN %(numbered)s THEN a.number ELSE a.article_id END AS number,
    (
        WITH written AS (
            SELECT
                source_id,
                CASE WHEN kind = 'identifier' THEN wikitext ELSE identifier END AS identifier
            FROM tdb_wiki.sources
            WHERE corpus_id = a.corpus_id AND article_id = a.article_id
        ),

        cited AS (
            SELECT c.sentence_id, array_agg(identifier ORDER BY c.citation_id, r.position) AS ids
            FROM tdb_wiki.citations AS c
            INNER JOIN tdb_wiki."references" AS r USING (corpus_id, article_id, reference_id)
            INNER JOIN written USING (source_id)
            WHERE corpus_id = a.corpus_id AND article_id = a.article_id AND identifier IS NOT NULL
            GROUP BY c.sentence_id
        )

        SELECT coalesce(json_agg(x.context || cited.ids ORDER BY sentence_id), '[]')
        FROM tdb_wiki.contexts AS x
        INNER JOIN cited USING (sentence_id)
        WHERE x.corpus_id = a.corpus_id AND x.article_id = a.article_id AND x.variant = %(variant)s
    ) AS lines
FROM tdb_wiki.articles AS a
WHERE a.corpus_id = %(corpus_id)s
ORDER BY number;

-- name: wccc
-- Each level is a list in the order of its ids, which count from 0.
SELECT
    CASE WHEN %(numbered)s THEN a.number ELSE a.article_id END AS number,
    a.title,
    a.text,
    to_json(array(
        SELECT ARRAY[name, wikitext] FROM tdb_wiki.sources
        WHERE corpus_id = a.corpus_id AND article_id = a.article_id
        ORDER BY source_id
    )) AS sources,
    to_json(array(
        SELECT json_build_array(min(name), json_object_agg(source_id, location ORDER BY position))
        FROM tdb_wiki."references"
        WHERE corpus_id = a.corpus_id AND article_id = a.article_id
        GROUP BY reference_id
        ORDER BY reference_id
    )) AS "references",
    to_json(array(
        SELECT json_build_array(text_offset, reference_id, location) FROM tdb_wiki.citations
        WHERE corpus_id = a.corpus_id AND article_id = a.article_id
        ORDER BY citation_id
    )) AS citations
FROM tdb_wiki.articles AS a
WHERE a.corpus_id = %(corpus_id)s
ORDER BY number;
