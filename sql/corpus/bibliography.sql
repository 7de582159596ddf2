-- What a bibliography needs to know of a source, beyond the columns of a result.

-- name: as_written
-- A result shows no identifier for a link that was hijacked.
SELECT k.language, s.wikitext, s.url
FROM tdb_wiki.corpora AS k
INNER JOIN tdb_wiki.articles AS a USING (corpus_id)
INNER JOIN tdb_wiki.sources AS s USING (corpus_id, article_id)
WHERE
    k.name = %(corpus)s AND a.title = %(article)s
    AND (s.identifier = %(identifier)s OR %(identifier)s::text IS NULL)
    AND (s.title, s.authors, s.date, s.kind)
    IS NOT DISTINCT FROM (%(source_title)s, %(authors)s, %(date)s, %(kind)s)
ORDER BY s.source_id
LIMIT 1;
