-- The truth that scores a dataset, or its pins: {answers} is either table.

-- name: create_tables
-- Unlike claims, the answers that lose to another row are counted but not kept.
CREATE TEMPORARY TABLE passed_over (LIKE incoming, reason text) ON COMMIT DROP;

-- name: avoid_loops
-- No statistics know of a dataset's first answers, so the planner takes them for one row.
SELECT set_config('enable_nestloop', 'off', TRUE)
FROM incoming
HAVING count(*) > 1000;

-- name: contradiction
SELECT files.name AS file, passed_over.line, objects.name AS object
FROM passed_over
INNER JOIN tdb_truth.files USING (file_id)
INNER JOIN {objects} AS objects USING (object_id)
WHERE passed_over.reason = 'contradicted'
ORDER BY passed_over.file_id, passed_over.line
LIMIT 1;

-- name: withdraw
DELETE FROM {answers} AS answers
WHERE
    answers.dataset_id = %(dataset_id)s
    AND NOT EXISTS (
        SELECT FROM incoming
        WHERE incoming.object_id = answers.object_id
    );

-- name: merge
WITH compared AS (
    SELECT
        incoming.object_id,
        incoming.spelling_id,
        CASE
            WHEN answers.object_id IS NULL THEN 'added'
            WHEN answers.spelling_id != incoming.spelling_id THEN 'changed'
            ELSE 'unchanged'
        END AS outcome
    FROM {incoming} AS incoming
    LEFT JOIN {answers} AS answers
        ON answers.dataset_id = %(dataset_id)s AND incoming.object_id = answers.object_id
),

written AS (
    INSERT INTO {answers} (dataset_id, object_id, spelling_id, key, value)
    SELECT %(dataset_id)s, compared.object_id, spelling_id, spellings.key, spellings.value
    FROM compared
    INNER JOIN {spellings} AS spellings USING (spelling_id)
    WHERE compared.outcome != 'unchanged' AND spellings.key IS NOT NULL
    ON CONFLICT (dataset_id, object_id) DO UPDATE
        SET spelling_id = excluded.spelling_id, key = excluded.key, value = excluded.value
)

SELECT outcome, count(*) FROM compared
GROUP BY outcome;

-- name: recall
TRUNCATE replayed;

INSERT INTO replayed (object_id, source_id, spelling_id, file_id, line)
SELECT object_id, %(source_id)s, abs(spelling_id), 0, 0 FROM {answers}
WHERE dataset_id = %(dataset_id)s;

-- name: match_facts
-- An answer has its own key, unless a tolerance lets the nearest fact agree with it.
WITH matched AS (
    SELECT
        answers.object_id,
        coalesce(
            (
                SELECT facts.key FROM {facts} AS facts
                WHERE
                    attributes.tolerance > 0
                    AND facts.object_id = answers.object_id
                    AND tdb_truth.agrees(
                        spellings.key,
                        facts.key,
                        attributes.tolerance,
                        attributes.tolerance_is_relative
                    )
                ORDER BY
                    abs(tdb_truth.as_number(facts.key) - tdb_truth.as_number(spellings.key)),
                    facts.key
                LIMIT 1
            ),
            spellings.key
        ) AS key
    FROM {answers} AS answers
    INNER JOIN {spellings} AS spellings USING (spelling_id)
    INNER JOIN tdb_truth.attributes
        ON
            answers.dataset_id = attributes.dataset_id
            AND spellings.attribute_id = attributes.attribute_id
    WHERE
        answers.dataset_id = %(dataset_id)s
        AND answers.object_id IN (SELECT changed.object_id FROM {touched_objects} AS changed)
)

UPDATE {answers} AS answers
SET key = matched.key
FROM matched
WHERE
    answers.dataset_id = %(dataset_id)s
    AND answers.object_id = matched.object_id
    AND answers.key != matched.key;

-- name: unclaimed
SELECT count(*) FROM incoming
WHERE NOT EXISTS (
    SELECT FROM {facts} AS facts
    WHERE facts.object_id = incoming.object_id
);
