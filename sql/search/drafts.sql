-- What reading a document asks of the database.

-- name: language
SELECT language FROM tdb_wiki.corpora
WHERE corpus_id = %(corpus_id)s;

-- name: names
-- The names of articles in a text, in its order. One in lower case counts only if the text has no
-- capitals, or it starts the text. A name that several articles share is returned as written.
SELECT
    CASE WHEN meanings = 1 THEN title ELSE written END AS title,
    written
FROM tdb_wiki.names_in(%(corpus_id)s, %(text)s)
WHERE
    (written ~ '[[:upper:]]' OR %(text)s !~ '.[[:upper:]]' AND written ~ ' ')
    AND (written ~ ' ' OR tdb_wiki.lexemes('english', written) <> '')
ORDER BY strpos(%(text)s, split_part(written, ' ', 1)), title;

-- name: pronoun
-- The pronoun that an article's opening uses most, which tells a man or a woman from a thing.
SELECT
    CASE
        WHEN lower(found[1]) IN ('he', 'his') THEN 'he'
        WHEN lower(found[1]) IN ('she', 'her') THEN 'she'
        ELSE 'it'
    END AS pronoun
FROM tdb_wiki.articles,
    regexp_matches(left(text, 2000), '\m(he|his|she|her|it|its|they|their)\M', 'gi') AS found
WHERE corpus_id = %(corpus_id)s AND article_id = %(article_id)s
GROUP BY pronoun
ORDER BY count(*) DESC, pronoun ASC
LIMIT 1;

-- name: read_only
-- The user's query for texts must change nothing.
SET TRANSACTION READ ONLY;
