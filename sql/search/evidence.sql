-- What a verdict reads.

-- name: language
SELECT language FROM tdb_wiki.corpora
WHERE corpus_id = %(corpus_id)s;

-- name: corrected
SELECT tdb_wiki.corrected(%(corpus_id)s, %(claim)s);

-- name: names
SELECT DISTINCT written FROM tdb_wiki.names_in(%(corpus_id)s, %(claim)s)
WHERE tdb_wiki.lexemes('english', written) <> '';

-- name: articles
SELECT
    a.article_id, a.title, a.revision_id, likely.name AS named_as,
    array(
        SELECT known.alias FROM tdb_wiki.aliases AS known
        WHERE (known.corpus_id, known.article_id) = (a.corpus_id, a.article_id)
    ) AS aliases
FROM tdb_wiki.read_articles(%(corpus_id)s, %(claim)s) AS likely
INNER JOIN tdb_wiki.articles AS a
    ON a.corpus_id = %(corpus_id)s AND likely.article_id = a.article_id
ORDER BY likely.score DESC, a.article_id ASC;

-- name: lines
SELECT start_offset, sentence, place
FROM tdb_wiki.article_sentences(%(corpus_id)s, %(article_id)s);

-- name: sentences
SELECT
    article_id, start_offset, sentence, place, section, context, score, sources, sources_from,
    revision_url, revised_at
FROM tdb_wiki.found_sentences(%(corpus_id)s, %(claim)s, %(k)s, %(wanted)s)
ORDER BY rank;

-- name: values
-- Each spelling as a date (YYYY-MM or YYYY-MM-DD), as a number and as a unit, where it is one.
SELECT
    spelling,
    (tdb_truth.read_date(tdb_truth.fold(spelling))).keys[1] AS day,  -- noqa: PRS
    (tdb_truth.read_number(tdb_truth.fold(spelling))).with_point::float8 AS number,
    tdb_truth.find_unit(spelling) AS unit
FROM unnest(%(spellings)s::text[]) AS spelling;
