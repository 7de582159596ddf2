-- The claims that lost, for the owner of a source to mend.

-- Whether `coarse` could be `fine`, rounded. A measurement's last zeros may stand for any digits,
-- as long as two others remain. Those of a year or a code may not.
CREATE OR REPLACE FUNCTION tdb_truth.is_rounded(coarse numeric, fine numeric, is_measured boolean)
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coarse <> 0 AND 2 * abs(coarse - fine) <= CASE
    WHEN is_measured AND min_scale(coarse) = 0 AND abs(coarse) >= 100
        THEN 10::numeric ^ length(substring(trunc(abs(coarse))::text FROM '^\d\d+?(0*)$'))
    ELSE 10::numeric ^ -min_scale(coarse)
END;

-- Computed on reading. The work is lateral, so that a filter on the dataset spares the others.
-- noqa: disable=RF03
CREATE OR REPLACE VIEW tdb.corrections AS
SELECT
    datasets.name AS dataset,
    sources.name AS source,
    lost.object,
    lost.attribute,
    lost.value,
    lost.answer,
    lost.gap,
    lost.probability,
    lost.severity,
    lost.run_id,
    lost.object_id
FROM tdb_truth.datasets
CROSS JOIN
    LATERAL ( -- noqa: ST05
        WITH fact AS (
            SELECT
                run_id, object_id, object, attribute_id, attribute, value, value_number, value_time,
                rank, sources, method = 'quantity' AS is_measured,
                first_value(value) OVER by_place AS answer,
                first_value(value_number) OVER by_place AS answer_number,
                first_value(value_time) OVER by_place AS answer_time,
                first_value(probability) OVER by_place AS probability
            FROM tdb_truth.ranked_facts
            WHERE (dataset, dataset_id) = (datasets.name, datasets.dataset_id)
            WINDOW by_place AS (PARTITION BY local_id ORDER BY place)
        ),

        wrong AS (
            SELECT
                *,
                coalesce(
                    abs(value_number - answer_number),
                    trim_scale(round(abs(extract(EPOCH FROM value_time - answer_time)) / 86400, 6))
                ) AS gap
            FROM fact
            WHERE
                rank > 1
                AND tdb_truth.is_rounded(value_number, answer_number, is_measured) IS NOT TRUE
                AND tdb_truth.is_rounded(answer_number, value_number, is_measured) IS NOT TRUE
        )

        SELECT
            *,
            round(coalesce(gap / nullif(avg(gap) OVER whole, 0), 1), 15)::float8 AS severity
        FROM wrong
        WINDOW whole AS (PARTITION BY attribute_id)
    ) AS lost
CROSS JOIN unnest(lost.sources) AS voter (source_id)
LEFT JOIN tdb_truth.sources USING (dataset_id, source_id)
ORDER BY datasets.name ASC, lost.severity DESC, lost.probability DESC, lost.object_id ASC;

COMMENT ON VIEW tdb.corrections IS
'The claims that lost in the current run, the largest errors first. A tie or a difference of '
'rounding is no error.';
COMMENT ON COLUMN tdb.corrections.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.corrections.source IS 'The source''s name.';
COMMENT ON COLUMN tdb.corrections.object IS 'What the claims are about.';
COMMENT ON COLUMN tdb.corrections.attribute IS
'The property of the object. NULL where the dataset has none.';
COMMENT ON COLUMN tdb.corrections.value IS 'What the source says.';
COMMENT ON COLUMN tdb.corrections.answer IS 'The value that won.';
COMMENT ON COLUMN tdb.corrections.gap IS
'How far apart they are: in the attribute''s unit for numbers, in days for dates, and else NULL.';
COMMENT ON COLUMN tdb.corrections.probability IS 'That the answer is exactly right.';
COMMENT ON COLUMN tdb.corrections.severity IS
'The gap as a multiple of the attribute''s mean gap, or 1 where there is none. Sort by it.';
COMMENT ON COLUMN tdb.corrections.run_id IS 'The run.';
COMMENT ON COLUMN tdb.corrections.object_id IS
'A key for the object and attribute, to join views on.';
