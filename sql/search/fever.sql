-- name: cited
-- These articles' cited sentences. As in the paper, a source needs an identifier to count.
SELECT a.title, s.text, array_agg(DISTINCT source.identifier) AS identifiers
FROM tdb_wiki.articles AS a
INNER JOIN tdb_wiki.sentences AS s USING (corpus_id, article_id)
INNER JOIN tdb_wiki.sentence_sources USING (corpus_id, article_id, sentence_id)
INNER JOIN tdb_wiki.sources AS source USING (corpus_id, article_id, source_id)
WHERE a.corpus_id = %(corpus_id)s AND a.title = any(%(titles)s) AND source.identifier IS NOT NULL
GROUP BY a.title, s.text
ORDER BY min(s.sentence_id);

-- name: primary
-- The primary identifier that each of these stands for, where the corpus knows just one.
SELECT i.identifier, min(s.identifier) AS primary_identifier
FROM tdb_wiki.identifiers AS i
INNER JOIN tdb_wiki.sources AS s
    ON i.corpus_id = s.corpus_id AND i.article_id = s.article_id AND i.source_id = s.source_id
WHERE i.corpus_id = %(corpus_id)s AND i.identifier = any(%(identifiers)s)
GROUP BY i.identifier
HAVING count(DISTINCT s.identifier) = 1;

-- name: forget
DELETE FROM tdb_wiki.fever_claims AS f
USING json_to_recordset(%(claims)s::json) AS given (label text, claim text)
WHERE f.corpus_id = %(corpus_id)s AND f.label = given.label AND f.claim = given.claim;

-- name: store
-- Only the claims that have a source.
WITH given AS (
    SELECT c.label, c.claim, c.sources
    FROM json_to_recordset(%(claims)s::json) AS c (label text, claim text, sources json)
    WHERE json_array_length(c.sources) > 0
),

stored AS (
    INSERT INTO tdb_wiki.fever_claims (corpus_id, label, claim)
    SELECT %(corpus_id)s AS corpus_id, label, claim FROM given
    RETURNING claim_id, label, claim
)

INSERT INTO tdb_wiki.fever_sources (claim_id, identifier, title, sentence)
SELECT stored.claim_id, s.identifier, s.title, s.sentence
FROM stored
INNER JOIN given ON stored.label = given.label AND stored.claim = given.claim
CROSS JOIN json_to_recordset(given.sources) AS s (identifier text, title text, sentence text);
