-- The corpus of a search, or the error for a search that cannot be made.

CREATE OR REPLACE FUNCTION tdb_wiki.searched_corpus(corpus text, claim text, k integer)
RETURNS tdb_wiki.corpora
LANGUAGE plpgsql STABLE
SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    wiki tdb_wiki.corpora := (SELECT c FROM tdb_wiki.corpora AS c WHERE c.name = corpus);
    mistake text := CASE
        WHEN wiki.corpus_id IS NULL THEN
            format('There is no corpus called %L. tdb.corpora lists them.', corpus)
        WHEN length(claim) > 10000 THEN
            format('A claim may have 10,000 characters, and this has %s. Split it.', length(claim))
        WHEN k IS NULL OR k NOT BETWEEN 1 AND 10000 THEN 'k must be between 1 and 10,000.'
    END;
BEGIN
    IF mistake IS NOT NULL THEN
        RAISE invalid_parameter_value USING MESSAGE = mistake;
    END IF;
    RETURN wiki;
END
$$;
