-- What `--suggest-aliases` writes.

-- name: suggest
SELECT * FROM tdb.suggest_aliases(%(dataset)s);
