-- The answers that deserve a second look.

CREATE OR REPLACE VIEW tdb.close_calls AS
SELECT
    dataset,
    object,
    attribute,
    value,
    runner_up,
    confidence,
    margin,
    CASE WHEN tied THEN 0 ELSE coalesce(margin / nullif(confidence, 0), 0) END AS relative_margin,
    tied,
    run_id
FROM tdb.truths
WHERE runner_up IS NOT NULL AND (tied OR margin <= 0.2 * confidence);

COMMENT ON VIEW tdb.close_calls IS
'Ties, and answers whose runner-up has at least 80% of the winner''s confidence.';
COMMENT ON COLUMN tdb.close_calls.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.close_calls.object IS 'The thing that the claims are about.';
COMMENT ON COLUMN tdb.close_calls.attribute IS
'The property of the object. NULL where the dataset has none.';
COMMENT ON COLUMN tdb.close_calls.value IS 'The winner.';
COMMENT ON COLUMN tdb.close_calls.runner_up IS 'The next value.';
COMMENT ON COLUMN tdb.close_calls.confidence IS 'The winner''s confidence.';
COMMENT ON COLUMN tdb.close_calls.margin IS 'Its confidence less the runner-up''s.';
COMMENT ON COLUMN tdb.close_calls.relative_margin IS 'The margin as a share of the confidence.';
COMMENT ON COLUMN tdb.close_calls.tied IS 'Whether the two rank equal.';
COMMENT ON COLUMN tdb.close_calls.run_id IS 'The run.';
