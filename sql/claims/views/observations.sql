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
COMMENT ON COLUMN tdb.observations.raw_value IS 'The value as the source wrote it.';
COMMENT ON COLUMN tdb.observations.read_as IS
'text, number, date, time, names, boolean, set, or missing if it makes no claim.';
COMMENT ON COLUMN tdb.observations.status IS
'claim, members, repeated, contradicted, missing, skipped, outdated, replaced or withdrawn.';
COMMENT ON COLUMN tdb.observations.observed_at IS 'The row''s time, if the load had a time column.';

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
COMMENT ON COLUMN tdb.contradictions.raw_value IS 'The value that was set aside.';
COMMENT ON COLUMN tdb.contradictions.kept_value IS 'What the source claims now; NULL if withdrawn.';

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
    ON
        (objects.dataset, known.dataset_id, known.object_id, known.kind)
        = (decided.dataset, decided.dataset_id, pinned_id, 'pin');

COMMENT ON VIEW tdb.known_answers IS 'The truth and the pins that were loaded.';
COMMENT ON COLUMN tdb.known_answers.kind IS 'truth, which only scores methods, or pin, which wins.';
COMMENT ON COLUMN tdb.known_answers.value IS
'The answer as it was written. NULL where a pin says that there is none.';
COMMENT ON COLUMN tdb.known_answers.decided_by IS 'Who made the pin.';
COMMENT ON COLUMN tdb.known_answers.decided_at IS 'When.';
COMMENT ON COLUMN tdb.known_answers.reason IS 'Why, if the pin says.';
CALL tdb_meta.describe_columns('tdb.observations', 'tdb.contradictions', 'tdb.known_answers');
