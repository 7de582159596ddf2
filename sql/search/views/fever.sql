-- FEVER-FRS, the test set of claims.

-- article_id is the evidence's article, and NULL where the file did not name one.
CREATE OR REPLACE VIEW tdb_wiki.fever_relevant AS
SELECT DISTINCT f.corpus_id, f.claim_id, f.label, f.claim, a.article_id, s.identifier
FROM tdb_wiki.fever_claims AS f
INNER JOIN tdb_wiki.fever_sources AS s ON f.claim_id = s.claim_id
LEFT JOIN tdb_wiki.articles AS a ON f.corpus_id = a.corpus_id AND s.title = a.title
WHERE s.title IS NULL OR a.article_id IS NOT NULL;

CREATE OR REPLACE VIEW tdb.fever_claims AS
SELECT c.name AS corpus, f.claim, f.label, s.identifier, s.title, s.sentence
FROM tdb_wiki.fever_claims AS f
INNER JOIN tdb_wiki.fever_sources AS s ON f.claim_id = s.claim_id
INNER JOIN tdb_wiki.corpora AS c ON f.corpus_id = c.corpus_id;

COMMENT ON VIEW tdb.fever_claims IS
'The FEVER-FRS test set: a row for each claim, evidence sentence and relevant source.';
COMMENT ON COLUMN tdb.fever_claims.corpus IS 'The corpus.';
COMMENT ON COLUMN tdb.fever_claims.claim IS 'The claim''s text.';
COMMENT ON COLUMN tdb.fever_claims.label IS 'SUPPORTS or REFUTES: what the evidence does.';
COMMENT ON COLUMN tdb.fever_claims.identifier IS 'The relevant source''s primary identifier.';
COMMENT ON COLUMN tdb.fever_claims.title IS 'The evidence''s article; NULL for a published file.';
COMMENT ON COLUMN tdb.fever_claims.sentence IS
'The cited sentence that matches the evidence; NULL for a published file.';
