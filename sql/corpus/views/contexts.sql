-- The paper's three variants of a cited sentence. Filter on variant: only that one is computed.

CREATE OR REPLACE VIEW tdb_wiki.contexts AS
SELECT s.corpus_id, s.sentence_id, s.article_id, 'sentence' AS variant, s.text AS context
FROM tdb_wiki.sentences AS s
UNION ALL
SELECT
    s.corpus_id, s.sentence_id, s.article_id, 'title+sentence' AS variant,
    CASE
        -- A CSP file may hold this variant already.
        WHEN a.title IS NULL OR starts_with(s.text, a.title || '. ') THEN s.text
        ELSE a.title || '. ' || s.text
    END AS context
FROM tdb_wiki.sentences AS s
INNER JOIN tdb_wiki.articles AS a ON s.corpus_id = a.corpus_id AND s.article_id = a.article_id
UNION ALL
SELECT
    s.corpus_id, s.sentence_id, s.article_id, 'sentence+sentence' AS variant,
    s.previous_text || s.text AS context
FROM tdb_wiki.sentences AS s;
