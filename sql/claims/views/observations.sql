-- What was loaded, whether or not it is a claim now.

CREATE OR REPLACE VIEW tdb.observations AS
SELECT
    objects.dataset,
    sources.name AS source,
    objects.name AS object,
    objects.attribute,
    spellings.raw_value,
    spellings.kind AS read_as,
    observations.status,
    observations.observed_at,
    files.load_id,
    files.name AS file,
    observations.line,
    objects.global_id AS object_id
FROM tdb_truth.live_objects AS objects
LEFT JOIN tdb_truth.observations USING (dataset, dataset_id, object_id)
LEFT JOIN tdb_truth.sources USING (dataset_id, source_id)
LEFT JOIN tdb_truth.spellings
    ON
        (objects.dataset, objects.dataset_id, spellings.spelling_id) = (
            spellings.dataset, spellings.dataset_id,
            coalesce(observations.written_spelling_id, observations.spelling_id)
        )
LEFT JOIN tdb_truth.files USING (file_id)
WHERE coalesce(observations.source_id, 0) > 0;

COMMENT ON VIEW tdb.observations IS
'Each value loaded, as it came, and what became of it. Most that repeat a claim are left out.';
COMMENT ON COLUMN tdb.observations.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.observations.source IS 'The source''s name.';
COMMENT ON COLUMN tdb.observations.object IS 'What the claims are about.';
COMMENT ON COLUMN tdb.observations.attribute IS
'The property of the object. NULL where the dataset has none.';
COMMENT ON COLUMN tdb.observations.raw_value IS 'The value as the source wrote it.';
COMMENT ON COLUMN tdb.observations.read_as IS
'text, number, date, time, names, boolean, set, or missing if it makes no claim.';
COMMENT ON COLUMN tdb.observations.status IS
'claim, members, repeated, contradicted, missing, skipped, outdated, replaced or withdrawn.';
COMMENT ON COLUMN tdb.observations.observed_at IS 'The row''s time, if the load had a time column.';
COMMENT ON COLUMN tdb.observations.load_id IS 'The load that read it.';
COMMENT ON COLUMN tdb.observations.file IS 'The file that holds it.';
COMMENT ON COLUMN tdb.observations.line IS 'Its line or row in that file.';
COMMENT ON COLUMN tdb.observations.object_id IS
'A key for the object and attribute, to join views on.';

CREATE OR REPLACE VIEW tdb.contradictions AS
SELECT
    objects.dataset,
    sources.name AS source,
    objects.name AS object,
    objects.attribute,
    spellings.raw_value,
    kept.raw_value AS kept_value,
    files.load_id,
    files.name AS file,
    inactive.line,
    objects.global_id AS object_id
FROM tdb_truth.live_objects AS objects
LEFT JOIN tdb_truth.observations AS inactive USING (dataset, dataset_id, object_id)
LEFT JOIN tdb_truth.sources USING (dataset_id, source_id)
LEFT JOIN tdb_truth.spellings USING (dataset, dataset_id, spelling_id)
LEFT JOIN tdb_truth.files USING (file_id)
LEFT JOIN tdb_truth.claims USING (dataset, dataset_id, object_id, source_id)
LEFT JOIN tdb_truth.spellings AS kept
    ON
        (objects.dataset, objects.dataset_id, claims.spelling_id)
        = (kept.dataset, kept.dataset_id, kept.spelling_id)
WHERE inactive.status = 'contradicted' AND inactive.source_id > 0;

COMMENT ON VIEW tdb.contradictions IS
'Values that lost to another from the same source for the same time.';
COMMENT ON COLUMN tdb.contradictions.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.contradictions.source IS 'The source''s name.';
COMMENT ON COLUMN tdb.contradictions.object IS 'What the claims are about.';
COMMENT ON COLUMN tdb.contradictions.attribute IS
'The property of the object. NULL where the dataset has none.';
COMMENT ON COLUMN tdb.contradictions.raw_value IS 'The value that was set aside.';
COMMENT ON COLUMN tdb.contradictions.kept_value IS 'What the source claims now; NULL if withdrawn.';
COMMENT ON COLUMN tdb.contradictions.load_id IS 'The load that read it.';
COMMENT ON COLUMN tdb.contradictions.file IS 'The file that holds it.';
COMMENT ON COLUMN tdb.contradictions.line IS 'Its line or row in that file.';
COMMENT ON COLUMN tdb.contradictions.object_id IS
'A key for the object and attribute, to join views on.';

CREATE OR REPLACE VIEW tdb.known_answers AS
SELECT
    objects.dataset,
    known.kind,
    objects.name AS object,
    objects.attribute,
    known.value,
    objects.global_id AS object_id,
    known.value_number,
    known.value_time,
    decided.decided_by,
    decided.decided_at,
    decided.reason
FROM (
    SELECT dataset_id, object_id, value, value_number, value_time, 'truth' AS kind
    FROM tdb_truth.gold
    UNION ALL
    SELECT dataset_id, object_id, value, value_number, value_time, 'pin' AS kind
    FROM tdb_truth.pins
) AS known
INNER JOIN tdb_truth.live_objects AS objects USING (dataset_id, object_id)
LEFT JOIN tdb_truth.pin_decisions AS decided
    ON (known.dataset_id, known.object_id, known.kind) = (decided.dataset_id, pinned_id, 'pin');

COMMENT ON VIEW tdb.known_answers IS 'The truth and the pins that were loaded.';
COMMENT ON COLUMN tdb.known_answers.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.known_answers.kind IS 'truth, which only scores methods, or pin, which wins.';
COMMENT ON COLUMN tdb.known_answers.object IS 'What the claims are about.';
COMMENT ON COLUMN tdb.known_answers.attribute IS
'The property of the object. NULL where the dataset has none.';
COMMENT ON COLUMN tdb.known_answers.value IS
'The answer as it was written. NULL where a pin says that there is none.';
COMMENT ON COLUMN tdb.known_answers.decided_by IS 'Who made the pin.';
COMMENT ON COLUMN tdb.known_answers.decided_at IS 'When.';
COMMENT ON COLUMN tdb.known_answers.reason IS 'Why, if the pin says.';
COMMENT ON COLUMN tdb.known_answers.object_id IS
'A key for the object and attribute, to join views on.';
COMMENT ON COLUMN tdb.known_answers.value_number IS 'The value as a number, if it surely is one.';
COMMENT ON COLUMN tdb.known_answers.value_time IS
'The value as a date or moment, if it surely is one.';
