-- name: forget
DELETE FROM tdb_wiki.ratings
WHERE corpus_id IS NOT DISTINCT FROM %(corpus_id)s;

-- name: copy
COPY tdb_wiki.ratings (corpus_id, domain, path, rating, excluded, publisher, origin) FROM STDIN;

-- name: corpora
SELECT format('%s (%s)', name, language) FROM tdb_wiki.corpora
ORDER BY name;
