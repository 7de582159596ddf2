-- What `tdb check` reads and saves.

-- name: language
SELECT language FROM tdb_wiki.corpora
WHERE corpus_id = %(corpus_id)s;

-- name: corrected
SELECT tdb_wiki.corrected(%(corpus_id)s, %(claim)s);

-- name: names
SELECT DISTINCT written FROM tdb_wiki.names_in(%(corpus_id)s, %(claim)s)
WHERE tdb_wiki.lexemes('english', written) <> '';

-- name: candidates
-- An article may call its subject by a name that is not its title.
SELECT  -- noqa: AM04
    found.*,
    array(
        SELECT alias
        FROM tdb_wiki.articles AS a
        INNER JOIN tdb_wiki.aliases USING (corpus_id, article_id)
        WHERE corpus_id = %(corpus_id)s AND a.title = found.article
    ) AS aliases
FROM tdb.find_sentences(%(claim)s, %(k)s::integer, %(corpus)s) AS found
ORDER BY found.rank;

-- name: forget
DELETE FROM tdb_wiki.saved_checks
WHERE corpus_id = %(corpus_id)s AND name = %(name)s;

-- name: save
COPY tdb_wiki.saved_checks (
    corpus_id, name, position, claim, verdict, probability, note, article, section, sentence,
    context, revision_url, revised_at, source_title, url, warnings, sources_from, sources,
    other_sentences, read_as, given
) FROM STDIN;
