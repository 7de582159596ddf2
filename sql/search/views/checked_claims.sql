-- The verdicts that `tdb check --save` keeps.

CREATE OR REPLACE VIEW tdb.checked_claims AS
SELECT
    c.name AS corpus, s.name, s.saved_at, s.position, s.claim, s.verdict, s.probability, s.note,
    s.article, s.section, s.sentence, s.context, s.revision_url, s.revised_at,
    s.source_title, s.url, s.warnings, s.sources_from, s.sources::text AS sources,
    s.other_sentences::text AS other_sentences, s.read_as, s.given, s.claim_id, s.reason
FROM tdb_wiki.saved_checks AS s
INNER JOIN tdb_wiki.corpora AS c ON s.corpus_id = c.corpus_id;

COMMENT ON VIEW tdb.checked_claims IS
'One row per saved check and claim. A verdict is Wikipedia''s word, and not the truth.';
COMMENT ON COLUMN tdb.checked_claims.corpus IS 'The corpus.';
COMMENT ON COLUMN tdb.checked_claims.name IS 'The name given to --save.';
COMMENT ON COLUMN tdb.checked_claims.saved_at IS 'When the check ran.';
COMMENT ON COLUMN tdb.checked_claims.position IS 'The claim''s place in the check, from 1.';
COMMENT ON COLUMN tdb.checked_claims.claim IS 'The claim.';
COMMENT ON COLUMN tdb.checked_claims.verdict IS
'agrees, may disagree or not settled. NULL if no model judged it.';
COMMENT ON COLUMN tdb.checked_claims.probability IS
'That the verdict is right. NULL if not settled.';
COMMENT ON COLUMN tdb.checked_claims.note IS
'A number or date that differs, or why the sentence does not count.';
COMMENT ON COLUMN tdb.checked_claims.article IS 'The article quoted.';
COMMENT ON COLUMN tdb.checked_claims.section IS 'The nearest heading above. NULL in the lead.';
COMMENT ON COLUMN tdb.checked_claims.sentence IS 'The sentence that decides, or else the closest.';
COMMENT ON COLUMN tdb.checked_claims.context IS 'The sentences that its "he" or "it" refers to.';
COMMENT ON COLUMN tdb.checked_claims.revision_url IS 'The permanent link to the revision quoted.';
COMMENT ON COLUMN tdb.checked_claims.revised_at IS 'When that revision was made.';
COMMENT ON COLUMN tdb.checked_claims.source_title IS 'The first source''s title.';
COMMENT ON COLUMN tdb.checked_claims.url IS 'Its link.';
COMMENT ON COLUMN tdb.checked_claims.warnings IS 'What Wikipedia warns of in it.';
COMMENT ON COLUMN tdb.checked_claims.sources_from IS 'sentence, paragraph or body.';
COMMENT ON COLUMN tdb.checked_claims.sources IS 'All the sources, as JSON.';
COMMENT ON COLUMN tdb.checked_claims.other_sentences IS 'The next two sentences, as JSON.';
COMMENT ON COLUMN tdb.checked_claims.read_as IS 'The statement judged: tidied and spelt right.';
COMMENT ON COLUMN tdb.checked_claims.given IS 'The text that held the claim, such as a paragraph.';
COMMENT ON COLUMN tdb.checked_claims.claim_id IS 'The id that your query or file gave that text.';
COMMENT ON COLUMN tdb.checked_claims.reason IS
'Why it is not settled: no article, nothing relevant, sentences conflict or judge unsure.';
