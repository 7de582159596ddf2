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
    (
        SELECT count(*) FROM (
            SELECT r.reference_id, NULL AS location FROM tdb_wiki."references" AS r
            WHERE r.corpus_id = a.corpus_id AND r.article_id = a.article_id
            UNION
            SELECT c.reference_id, c.location FROM tdb_wiki.citations AS c
            WHERE c.corpus_id = a.corpus_id AND c.article_id = a.article_id
        ) AS located
    ) AS "references",
    (
        SELECT count(*) FROM tdb_wiki.citations AS c
        WHERE c.corpus_id = a.corpus_id AND c.article_id = a.article_id
    ) AS citations
FROM tdb_wiki.articles AS a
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
                c.sentence_id, c.citation_id, r.position,
                CASE WHEN s.kind = 'identifier' THEN s.wikitext ELSE s.identifier END AS identifier
            FROM tdb_wiki.citations AS c
            INNER JOIN tdb_wiki."references" AS r USING (corpus_id, article_id, reference_id)
            INNER JOIN tdb_wiki.sources AS s USING (corpus_id, article_id, source_id)
            WHERE c.corpus_id = a.corpus_id AND c.article_id = a.article_id
        ),

        cited AS (
            SELECT sentence_id, array_agg(identifier ORDER BY citation_id, position) AS identifiers
            FROM written
            WHERE identifier IS NOT NULL
            GROUP BY sentence_id
        )

        SELECT coalesce(json_agg(x.context || cited.identifiers ORDER BY x.sentence_id), '[]')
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
        SELECT ARRAY[s.name, s.wikitext] FROM tdb_wiki.sources AS s
        WHERE s.corpus_id = a.corpus_id AND s.article_id = a.article_id
        ORDER BY s.source_id
    )) AS sources,
    (
        SELECT coalesce(json_agg(json_build_array(t.name, t.places) ORDER BY t.reference_id), '[]')
        FROM (
            SELECT
                r.reference_id, r.name,
                json_object_agg(r.source_id, r.location ORDER BY r.position) AS places
            FROM tdb_wiki."references" AS r
            WHERE r.corpus_id = a.corpus_id AND r.article_id = a.article_id
            GROUP BY r.reference_id, r.name
        ) AS t
    ) AS "references",
    to_json(array(
        SELECT json_build_array(c.text_offset, c.reference_id, c.location)
        FROM tdb_wiki.citations AS c
        WHERE c.corpus_id = a.corpus_id AND c.article_id = a.article_id
        ORDER BY c.citation_id
    )) AS citations
FROM tdb_wiki.articles AS a
WHERE a.corpus_id = %(corpus_id)s
ORDER BY number;
