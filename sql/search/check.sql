-- What `tdb check` saves.

-- name: forget
DELETE FROM tdb_wiki.saved_checks
WHERE corpus_id = %(corpus_id)s AND name = %(name)s;

-- name: save
COPY tdb_wiki.saved_checks (
    corpus_id, name, position, claim, verdict, probability, note, article, section, sentence,
    context, revision_url, revised_at, source_title, url, warnings, sources_from, sources,
    other_sentences, read_as, given, claim_id, reason
) FROM STDIN;
