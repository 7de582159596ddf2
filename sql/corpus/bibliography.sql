-- What a bibliography needs to know of a source, beyond the columns of a result.

-- name: as_written
-- A result shows no identifier for a link that was hijacked. A book or paper that its article cites
-- by hand takes the template of another article, if one has it.
SELECT k.language, coalesce(other.wikitext, s.wikitext) AS wikitext, s.url
FROM tdb_wiki.corpora AS k
INNER JOIN tdb_wiki.articles AS a USING (corpus_id)
INNER JOIN tdb_wiki.sources AS s USING (corpus_id, article_id)
LEFT JOIN LATERAL (
    SELECT o.wikitext FROM tdb_wiki.sources AS o
    WHERE
        s.kind IN ('text', 'link') AND s.identifier NOT LIKE 'URL:%%'
        AND (o.corpus_id, o.identifier_key) = (s.corpus_id, s.identifier_key)
        AND o.kind IN ('book', 'journal', 'citation') AND o.title NOT LIKE '%% (in %%'
    ORDER BY o.article_id, o.source_id
    LIMIT 1
) AS other ON TRUE
WHERE
    k.name = %(corpus)s AND a.title = %(article)s
    AND (s.identifier = %(identifier)s OR %(identifier)s::text IS NULL)
    AND (s.title, s.authors, s.date, s.kind)
    IS NOT DISTINCT FROM (%(source_title)s, %(authors)s, %(date)s, %(kind)s)
ORDER BY s.source_id
LIMIT 1;
