-- What was loaded, whether or not it is a claim now.

-- Each half has its own joins, since the planner has no statistics on the columns of a union.
CREATE OR REPLACE VIEW tdb.observations AS
SELECT
    datasets.name AS dataset,
    sources.name AS source,
    objects.name AS object,
    attributes.name AS attribute,
    spellings.raw_value,
    spellings.kind AS read_as,
    'claim' AS status,
    claims.observed_at,
    files.load_id,
    files.name AS file,
    claims.line
FROM tdb_truth.claims
INNER JOIN tdb_truth.datasets USING (dataset_id)
LEFT JOIN tdb_truth.sources USING (dataset_id, source_id)
INNER JOIN tdb_truth.objects USING (dataset_id, object_id)
LEFT JOIN tdb_truth.attributes USING (dataset_id, attribute_id)
LEFT JOIN tdb_truth.spellings USING (dataset_id, spelling_id)
LEFT JOIN tdb_truth.files USING (file_id)
WHERE objects.dataset = datasets.name
UNION ALL
SELECT
    datasets.name AS dataset,
    sources.name AS source,
    objects.name AS object,
    attributes.name AS attribute,
    spellings.raw_value,
    spellings.kind AS read_as,
    set_aside.reason AS status,
    set_aside.observed_at,
    files.load_id,
    files.name AS file,
    set_aside.line
FROM tdb_truth.set_aside
INNER JOIN tdb_truth.datasets USING (dataset_id)
LEFT JOIN tdb_truth.sources USING (dataset_id, source_id)
INNER JOIN tdb_truth.objects USING (dataset_id, object_id)
LEFT JOIN tdb_truth.attributes USING (dataset_id, attribute_id)
LEFT JOIN tdb_truth.spellings USING (dataset_id, spelling_id)
LEFT JOIN tdb_truth.files USING (file_id)
WHERE objects.dataset = datasets.name;

COMMENT ON VIEW tdb.observations IS
'Each value loaded, as it came, and what became of it. Most that repeat a claim are left out.';
COMMENT ON COLUMN tdb.observations.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.observations.source IS 'Who gave the value.';
COMMENT ON COLUMN tdb.observations.object IS 'What the value is about.';
COMMENT ON COLUMN tdb.observations.attribute IS
'Which property of the object; NULL if there is one.';
COMMENT ON COLUMN tdb.observations.raw_value IS 'The value as the source wrote it.';
COMMENT ON COLUMN tdb.observations.read_as IS
'text, number, date, time, names, or missing if it makes no claim.';
COMMENT ON COLUMN tdb.observations.status IS
'claim, repeated, contradicted, missing, unchanged, outdated, replaced or withdrawn.';
COMMENT ON COLUMN tdb.observations.observed_at IS 'The row''s time, if the load had a time column.';
COMMENT ON COLUMN tdb.observations.load_id IS 'The load that read it.';
COMMENT ON COLUMN tdb.observations.file IS 'The file that holds it.';
COMMENT ON COLUMN tdb.observations.line IS 'Its line or row in that file.';

CREATE OR REPLACE VIEW tdb.contradictions AS
SELECT
    datasets.name AS dataset,
    sources.name AS source,
    objects.name AS object,
    attributes.name AS attribute,
    spellings.raw_value,
    kept.raw_value AS kept_value,
    files.load_id,
    files.name AS file,
    set_aside.line
FROM tdb_truth.set_aside
INNER JOIN tdb_truth.datasets USING (dataset_id)
LEFT JOIN tdb_truth.sources USING (dataset_id, source_id)
INNER JOIN tdb_truth.objects USING (dataset_id, object_id)
LEFT JOIN tdb_truth.attributes USING (dataset_id, attribute_id)
LEFT JOIN tdb_truth.spellings USING (dataset_id, spelling_id)
LEFT JOIN tdb_truth.files USING (file_id)
LEFT JOIN tdb_truth.claims USING (dataset_id, object_id, source_id)
LEFT JOIN tdb_truth.spellings AS kept
    ON claims.dataset_id = kept.dataset_id AND claims.spelling_id = kept.spelling_id
WHERE set_aside.reason = 'contradicted' AND objects.dataset = datasets.name;

COMMENT ON VIEW tdb.contradictions IS
'Values that lost to another from the same source in the same load.';
COMMENT ON COLUMN tdb.contradictions.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.contradictions.source IS 'Who contradicted itself.';
COMMENT ON COLUMN tdb.contradictions.object IS 'What the value is about.';
COMMENT ON COLUMN tdb.contradictions.attribute IS
'Which property of the object; NULL if there is one.';
COMMENT ON COLUMN tdb.contradictions.raw_value IS 'The value that was set aside.';
COMMENT ON COLUMN tdb.contradictions.kept_value IS 'What the source claims now; NULL if withdrawn.';
COMMENT ON COLUMN tdb.contradictions.load_id IS 'The load that read it.';
COMMENT ON COLUMN tdb.contradictions.file IS 'The file that holds it.';
COMMENT ON COLUMN tdb.contradictions.line IS 'Its line or row in that file.';

CREATE OR REPLACE VIEW tdb.known_answers AS
SELECT
    datasets.name AS dataset,
    known.kind,
    objects.name AS object,
    attributes.name AS attribute,
    known.value
FROM (
    SELECT dataset_id, object_id, value, 'truth' AS kind FROM tdb_truth.gold
    UNION ALL
    SELECT dataset_id, object_id, value, 'pin' AS kind FROM tdb_truth.pins
) AS known
INNER JOIN tdb_truth.datasets USING (dataset_id)
INNER JOIN tdb_truth.objects USING (dataset_id, object_id)
LEFT JOIN tdb_truth.attributes USING (dataset_id, attribute_id)
WHERE objects.dataset = datasets.name;

COMMENT ON VIEW tdb.known_answers IS 'The truth and the pins that were loaded.';
COMMENT ON COLUMN tdb.known_answers.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.known_answers.kind IS 'truth, which only scores methods, or pin, which wins.';
COMMENT ON COLUMN tdb.known_answers.object IS 'What the value is about.';
COMMENT ON COLUMN tdb.known_answers.attribute IS
'Which property of the object; NULL if there is one.';
COMMENT ON COLUMN tdb.known_answers.value IS 'The answer as it was written.';
