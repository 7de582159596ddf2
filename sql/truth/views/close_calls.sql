-- The answers that deserve a second look.

CREATE OR REPLACE VIEW tdb.close_calls AS
WITH placed AS (
    SELECT
        *,
        10 * row_number() OVER (PARTITION BY dataset ORDER BY probability, object_id)
        <= count(*) OVER (PARTITION BY dataset) AS is_in_last_tenth
    FROM tdb.truths
    -- Measurements that nearly agree are no close call, whichever of them is exactly right.
    WHERE NOT pinned AND (low < high AND high - low <= 0.01 * abs(estimate)) IS NOT TRUE
)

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
    run_id,
    object_id,
    probability,
    supporters
FROM placed
WHERE
    tied
    -- Where measurements scatter, hardly any is exactly right. Only the worst of those are listed.
    OR (estimate IS NULL AND runner_up IS NOT NULL AND margin <= 0.2 * confidence)
    OR (estimate IS NULL AND probability < 0.6)
    OR (is_in_last_tenth AND probability < CASE WHEN runner_up IS NULL THEN 0.9 ELSE 1 END)
ORDER BY dataset, probability, object_id;

COMMENT ON VIEW tdb.close_calls IS
'Ties, narrow wins and the least probable answers, with those most likely wrong first.';
COMMENT ON COLUMN tdb.close_calls.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.close_calls.object IS 'What the claims are about.';
COMMENT ON COLUMN tdb.close_calls.attribute IS
'The property of the object. NULL where the dataset has none.';
COMMENT ON COLUMN tdb.close_calls.value IS 'The winner.';
COMMENT ON COLUMN tdb.close_calls.runner_up IS 'The next value, if there is one.';
COMMENT ON COLUMN tdb.close_calls.confidence IS 'The winner''s confidence.';
COMMENT ON COLUMN tdb.close_calls.margin IS 'Its confidence less the runner-up''s.';
COMMENT ON COLUMN tdb.close_calls.relative_margin IS 'The margin as a share of the confidence.';
COMMENT ON COLUMN tdb.close_calls.tied IS 'Whether the two rank equal.';
COMMENT ON COLUMN tdb.close_calls.run_id IS 'The run.';
COMMENT ON COLUMN tdb.close_calls.object_id IS
'A key for the object and attribute, to join views on.';
COMMENT ON COLUMN tdb.close_calls.probability IS 'That the winner is right.';
COMMENT ON COLUMN tdb.close_calls.supporters IS 'How many sources claim the winner.';
