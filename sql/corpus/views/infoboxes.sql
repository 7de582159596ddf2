-- The fields of infoboxes, each with the source that it cites.

CREATE OR REPLACE VIEW tdb.infobox_fields AS
SELECT
    k.name AS corpus,
    a.article_id,
    a.title,
    f.field,
    f.value,
    cited.identifier,
    cited.source_id,
    f.infobox,
    f.in_lead,
    f.position
FROM tdb_wiki.corpora AS k
INNER JOIN tdb_wiki.articles AS a ON k.corpus_id = a.corpus_id
INNER JOIN
    tdb_wiki.infobox_fields AS f
    ON a.corpus_id = f.corpus_id AND a.article_id = f.article_id
LEFT JOIN LATERAL (
    SELECT s.identifier, s.source_id
    FROM tdb_wiki.citations AS c
    INNER JOIN tdb_wiki."references" AS r USING (corpus_id, article_id, reference_id)
    INNER JOIN tdb_wiki.sources AS s USING (corpus_id, article_id, source_id)
    WHERE (c.corpus_id, c.article_id, c.citation_id) = (f.corpus_id, f.article_id, f.citation_id)
    ORDER BY s.identifier IS NULL, r.position
    LIMIT 1
) AS cited ON TRUE;

COMMENT ON VIEW tdb.infobox_fields IS 'One row per field of an infobox, cited or not.';
COMMENT ON COLUMN tdb.infobox_fields.corpus IS 'The corpus.';
COMMENT ON COLUMN tdb.infobox_fields.article_id IS 'The article''s id within its corpus.';
COMMENT ON COLUMN tdb.infobox_fields.title IS 'The article''s title.';
COMMENT ON COLUMN tdb.infobox_fields.field IS
'The field''s name in the wikitext, in lower case, such as population_total.';
COMMENT ON COLUMN tdb.infobox_fields.value IS
'What a reader sees. The items of a list are separated by semicolons.';
COMMENT ON COLUMN tdb.infobox_fields.identifier IS
'The primary identifier of the first source that it cites. May be NULL.';
COMMENT ON COLUMN tdb.infobox_fields.source_id IS
'That source, in tdb.sources. NULL if the field cites nothing.';
COMMENT ON COLUMN tdb.infobox_fields.infobox IS 'The template''s name, in lower case.';
COMMENT ON COLUMN tdb.infobox_fields.in_lead IS
'Whether the infobox stands in the lead. A later one is often about something else.';
COMMENT ON COLUMN tdb.infobox_fields.position IS 'The field''s place in the article, from 1.';
