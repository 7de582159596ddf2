-- The labels that each source gives in place of the current run's answers.

-- Computed on reading. The work is lateral, so that a filter on the dataset spares the others.
-- noqa: disable=RF03
CREATE OR REPLACE VIEW tdb.confusions AS
SELECT
    datasets.name AS dataset,
    sources.name AS source,
    confused.attribute,
    confused.truth,
    confused.said,
    confused.share,
    confused.claims,
    current_runs.run_id
FROM tdb_truth.datasets
INNER JOIN tdb_truth.current_runs USING (dataset_id)
CROSS JOIN
    LATERAL ( -- noqa: ST05
        WITH fact AS (
            SELECT
                attribute_id, attribute, key, value, place, sources,
                first_value(key) OVER (PARTITION BY local_id ORDER BY place) AS answer
            FROM tdb_truth.ranked_facts
            WHERE (dataset, dataset_id) = (datasets.name, datasets.dataset_id)
        ),

        -- Answers are labels if the 20 commonest recur, and cover 90% of the attribute's objects.
        answer AS (
            SELECT
                attribute_id, key AS answer, count(*) AS objects,
                count(*) > 1 AND row_number() OVER by_objects <= 20 AS is_label
            FROM fact
            WHERE place = 1
            GROUP BY attribute_id, key
            WINDOW by_objects AS (PARTITION BY attribute_id ORDER BY count(*) DESC, key ASC)
        ),

        label AS (
            SELECT attribute_id, answer
            FROM (
                SELECT
                    *,
                    sum(objects * is_label::integer) OVER whole / sum(objects) OVER whole AS covered
                FROM answer
                WINDOW whole AS (PARTITION BY attribute_id)
            ) AS judged
            WHERE is_label AND covered >= 0.9
        ),

        -- Each value has one spelling here, so that the rows can be pivoted into a matrix.
        spelled AS (
            SELECT attribute_id, key, mode() WITHIN GROUP (ORDER BY value) AS value
            FROM fact INNER JOIN label USING (attribute_id, answer)
            GROUP BY attribute_id, key
        ),

        cell AS (
            SELECT
                source_id, attribute_id, attribute, answer, key, count(*) AS claims,
                count(*) / sum(count(*)) OVER (PARTITION BY source_id, attribute_id, answer)
                    AS share
            FROM fact
            INNER JOIN label USING (attribute_id, answer)
            CROSS JOIN unnest(fact.sources) AS source_id
            GROUP BY source_id, attribute_id, attribute, answer, key
        )

        SELECT source_id, attribute, truth.value AS truth, said.value AS said, claims, share::float8
        FROM cell
        LEFT JOIN spelled AS said USING (attribute_id, key)
        LEFT JOIN spelled AS truth
            ON cell.attribute_id = truth.attribute_id AND cell.answer = truth.key
        WHERE cell.key <> cell.answer
    ) AS confused
LEFT JOIN tdb_truth.sources USING (dataset_id, source_id);

COMMENT ON VIEW tdb.confusions IS
'For attributes that hold a few recurring labels, what each source says in place of the answer.';
COMMENT ON COLUMN tdb.confusions.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.confusions.source IS 'The source''s name.';
COMMENT ON COLUMN tdb.confusions.attribute IS
'The property of the object. NULL where the dataset has none.';
COMMENT ON COLUMN tdb.confusions.truth IS 'A label that the current run gives as an answer.';
COMMENT ON COLUMN tdb.confusions.said IS 'Another value, which the source gave on such objects.';
COMMENT ON COLUMN tdb.confusions.share IS 'The share of its claims on such objects that say so.';
COMMENT ON COLUMN tdb.confusions.claims IS 'How many of them do.';
COMMENT ON COLUMN tdb.confusions.run_id IS 'The run.';
