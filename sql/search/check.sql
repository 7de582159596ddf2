-- What `tdb check` saves.

-- name: saved
SELECT
    saved_at, claim, verdict, probability, note, article, section, sentence, context, revision_url,
    revised_at, source_title, url, warnings, sources_from, sources, other_sentences, read_as, given,
    claim_id, reason, basis
FROM tdb_wiki.saved_checks
WHERE corpus_id = %(corpus_id)s AND name = %(name)s
ORDER BY position;

-- name: forget
-- One row, or without a position all of them.
DELETE FROM tdb_wiki.saved_checks
WHERE
    corpus_id = %(corpus_id)s AND name = %(name)s
    AND position BETWEEN coalesce(%(position)s, 1) AND coalesce(%(position)s, 2147483647);

-- name: save
-- A verdict that is reused keeps the time at which it was reached.
INSERT INTO tdb_wiki.saved_checks (
    corpus_id, name, position, saved_at, claim, verdict, probability, note, article, section,
    sentence, context, revision_url, revised_at, source_title, url, warnings, sources_from, sources,
    other_sentences, read_as, given, claim_id, reason, basis
) VALUES (
    %(corpus_id)s, %(name)s, %(position)s, coalesce(%(saved_at)s, now()), %(claim)s, %(verdict)s,
    %(probability)s, %(note)s, %(article)s, %(section)s, %(sentence)s, %(context)s,
    %(revision_url)s, %(revised_at)s, %(source_title)s, %(url)s, %(warnings)s, %(sources_from)s,
    %(sources)s, %(other_sentences)s, %(read_as)s, %(given)s, %(claim_id)s, %(reason)s, %(basis)s
);
