-- The answers that deserve a second look.

CREATE OR REPLACE VIEW tdb.close_calls AS
WITH stale AS NOT MATERIALIZED (
    SELECT run_id, object_id, count(*) AS claims FROM tdb_truth.run_weights
    WHERE weight = 0
    GROUP BY run_id, object_id
),

answer AS (
    SELECT
        answers.*,
        own.gap,
        stale.claims >= answers.supporters AND NOT answers.known AS is_by_staleness,
        10 * row_number() OVER (PARTITION BY dataset ORDER BY probability, answers.object_id)
        <= count(*) OVER (PARTITION BY dataset) AS is_in_last_tenth
    FROM tdb_truth.answers
    LEFT JOIN tdb_truth.run_objects AS own
        ON (answers.run_id, answers.local_id) = (own.run_id, own.object_id)
    LEFT JOIN stale ON (answers.run_id, answers.local_id) = (stale.run_id, stale.object_id)
    WHERE NOT answers.pinned AND coalesce(answers.rule, 'tie') = 'tie'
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
    supporters,
    CASE
        WHEN runner_up IS NULL THEN -probability
        WHEN is_by_staleness THEN greatest(1 - probability, 0.5)
        -- A gap of a hundred usual deviations is worth as much as a toss-up between two texts.
        WHEN estimate IS NOT NULL THEN log(greatest(gap, 1)) / 4
        ELSE 1 - probability
    END AS priority
FROM answer
WHERE
    is_by_staleness OR CASE
        -- Hardly any measurement is exactly right, so what matters is how far off it may be.
        WHEN estimate IS NOT NULL
            THEN gap >= 3 AND NOT known OR tied AND high - low > 0.01 * abs(estimate)
        WHEN runner_up IS NULL THEN probability < 0.6
        ELSE
            tied OR margin <= 0.2 * confidence OR probability < 0.6
            OR is_in_last_tenth AND probability < 1
    END
ORDER BY dataset ASC, priority DESC, object_id ASC;

COMMENT ON VIEW tdb.close_calls IS
'Ties, narrow wins, wide gaps and improbable answers, with those most worth a check first.';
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
COMMENT ON COLUMN tdb.close_calls.priority IS
'What a check is worth. Sort by it, the highest first. It is below 0 for an undisputed answer.';
