-- Every pin and unpin that was ever made.

CREATE OR REPLACE VIEW tdb.decisions AS
SELECT
    objects.dataset, objects.name AS object, objects.attribute, action, value, decided_by,
    decided_at, reason, recorded_by, recorded_at, decision_id, objects.global_id AS object_id
FROM tdb_truth.decisions
INNER JOIN tdb_truth.live_objects AS objects USING (dataset_id, object_id);

COMMENT ON VIEW tdb.decisions IS 'Every pin and unpin that was ever made.';
COMMENT ON COLUMN tdb.decisions.action IS 'pin or unpin.';
COMMENT ON COLUMN tdb.decisions.value IS 'The value pinned. NULL for no answer, and for an unpin.';
COMMENT ON COLUMN tdb.decisions.decided_by IS 'Who decided, as the pin says, or else recorded_by.';
COMMENT ON COLUMN tdb.decisions.decided_at IS 'When, as the pin says, or else recorded_at.';
COMMENT ON COLUMN tdb.decisions.reason IS 'Why, if the pin says.';
COMMENT ON COLUMN tdb.decisions.recorded_by IS 'The role that called or loaded.';
COMMENT ON COLUMN tdb.decisions.recorded_at IS 'When it did.';
COMMENT ON COLUMN tdb.decisions.decision_id IS 'It rises with each decision.';
CALL tdb_meta.describe_columns('tdb.decisions');
