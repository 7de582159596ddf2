-- Find, create and drop corpora.

-- name: names
-- Every corpus.
SELECT name, corpus_id
FROM tdb_wiki.corpora
ORDER BY name;

-- name: describe
-- The wiki that a corpus holds.
SELECT corpus_id, language, site
FROM tdb_wiki.corpora
WHERE name = %(name)s;

-- name: check_name
SELECT tdb_meta.check_name('corpus', %(name)s);

-- name: create
-- A new corpus. An older server may lack the language's stemmer.
INSERT INTO tdb_wiki.corpora (name, language, site, search_config)
SELECT %(name)s, %(language)s, %(site)s, coalesce(min(cfgname::text), 'simple') AS search_config
FROM pg_catalog.pg_ts_config
WHERE cfgname = %(config)s
RETURNING corpus_id, language, site;

-- name: drop_embeddings
-- These go first, so that their tables are listed for dropping under the corpus's name.
DELETE FROM tdb_wiki.embeddings
WHERE corpus_id = %(corpus_id)s;

-- name: drop
-- Everything else cascades.
DELETE FROM tdb_wiki.corpora
WHERE corpus_id = %(corpus_id)s;
