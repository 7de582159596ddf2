-- What was published before. A run keeps only the answers that it replaced.

-- A new spelling of the same fact is no change, nor is a new key for the same spelling.
CREATE OR REPLACE VIEW tdb.changes AS
SELECT
    answer.dataset,
    answer.object,
    answer.attribute,
    former.value AS old_value,
    answer.value AS new_value,
    answer.previous_run_id AS old_run_id,
    answer.run_id AS new_run_id,
    answer.object_id
FROM tdb_truth.object_answers AS answer
LEFT JOIN tdb_truth.former_answers AS former
    ON
        (answer.dataset_id, answer.local_id) = (former.dataset_id, former.object_id)
        AND answer.previous_run_id < former.run_id
WHERE tdb_truth.is_found(former.run_id) AND former.key IS DISTINCT FROM answer.key;

CREATE OR REPLACE VIEW tdb.truth_history AS
WITH stood AS NOT MATERIALIZED (
    SELECT
        dataset, object, attribute, object_id, dataset_id, local_id, first_run_id,
        value, value_number, value_time, NULL::integer AS until_run_id
    FROM tdb_truth.answers
    UNION ALL
    SELECT
        dataset, name, attribute, global_id, dataset_id, object_id, first_run_id,
        value, value_number, value_time, former.run_id
    FROM tdb_truth.live_objects
    LEFT JOIN tdb_truth.current_runs USING (dataset_id)
    LEFT JOIN tdb_truth.former_answers AS former USING (dataset_id, object_id)
    WHERE tdb_truth.is_found(former.value)
)

SELECT
    stood.dataset,
    stood.object,
    stood.attribute,
    stood.value,
    stood.value_number,
    stood.value_time,
    stood.object_id,
    opening.run_id AS since_run_id,
    stood.until_run_id,
    opening.finished_at AS since,
    closing.finished_at AS until
FROM stood
LEFT JOIN LATERAL (
    SELECT max(former.run_id) AS run_id
    FROM tdb_truth.former_answers AS former
    WHERE
        (former.dataset_id, former.object_id) = (stood.dataset_id, stood.local_id)
        AND former.run_id < coalesce(stood.until_run_id, 2147483647)
) AS last_change ON TRUE
LEFT JOIN tdb_truth.runs AS opening
    ON coalesce(last_change.run_id, stood.first_run_id) = opening.run_id
LEFT JOIN tdb_truth.runs AS closing ON stood.until_run_id = closing.run_id;

COMMENT ON VIEW tdb.changes IS
'The answers that differ between the previous run and the current one. A run with nothing new '
'leaves them as they were.';
COMMENT ON COLUMN tdb.changes.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.changes.object IS 'What the claims are about.';
COMMENT ON COLUMN tdb.changes.attribute IS
'The property of the object. NULL where the dataset has none.';
COMMENT ON COLUMN tdb.changes.old_value IS 'The previous answer. NULL for a new object.';
COMMENT ON COLUMN tdb.changes.new_value IS
'The current answer. NULL where every claim was withdrawn.';
COMMENT ON COLUMN tdb.changes.old_run_id IS 'The previous run.';
COMMENT ON COLUMN tdb.changes.new_run_id IS 'The current run.';
COMMENT ON COLUMN tdb.changes.object_id IS 'A key for the object and attribute, to join views on.';

COMMENT ON VIEW tdb.truth_history IS
'Every answer ever published, with the runs for which it stood.';
COMMENT ON COLUMN tdb.truth_history.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.truth_history.object IS 'What the claims are about.';
COMMENT ON COLUMN tdb.truth_history.attribute IS
'The property of the object. NULL where the dataset has none.';
COMMENT ON COLUMN tdb.truth_history.value IS 'The answer.';
COMMENT ON COLUMN tdb.truth_history.value_number IS 'The value as a number, if it surely is one.';
COMMENT ON COLUMN tdb.truth_history.value_time IS
'The value as a date or moment, if it surely is one.';
COMMENT ON COLUMN tdb.truth_history.object_id IS
'A key for the object and attribute, to join views on.';
COMMENT ON COLUMN tdb.truth_history.since_run_id IS 'The run that published it.';
COMMENT ON COLUMN tdb.truth_history.until_run_id IS
'The run that replaced or withdrew it. NULL for a current answer.';
COMMENT ON COLUMN tdb.truth_history.since IS 'When it was published.';
COMMENT ON COLUMN tdb.truth_history.until IS 'When it was replaced or withdrawn.';
