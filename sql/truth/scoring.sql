-- Score the current run against known answers.

-- name: count_gold
SELECT count(*) FROM tdb_truth.gold
WHERE dataset_id = %(dataset_id)s;

-- name: measured_attributes
-- The quantities, or else all numbers. Every method's error is taken over the same attributes.
WITH quantities AS (SELECT attribute_id FROM tdb_truth.quantity_attributes(%(dataset_id)s))

SELECT array(
    SELECT attribute_id FROM tdb_truth.attributes
    WHERE dataset_id = %(dataset_id)s AND (
        attribute_id IN (SELECT quantities.attribute_id FROM quantities)
        OR (comparison = 'number' AND NOT EXISTS (SELECT 1 FROM quantities))
    )
);

-- name: answers
-- As in the paper, each tied winner is a true or a false positive. A k-way tie with the answer
-- earns 1/k.
WITH objects AS (
    SELECT
        CASE WHEN %(by_attribute)s THEN attribute END AS attribute,
        count(*) FILTER (WHERE rank = 1 AND is_right) AS tp,
        count(*) FILTER (WHERE rank = 1 AND NOT is_right) AS fp,
        count(*) FILTER (WHERE rank > 1 AND NOT is_right) AS tn,
        max(abs(coalesce(estimate::numeric, value_number) - true_number))
        FILTER (WHERE place = 1 AND attribute_id = any(%(measured)s::integer[])) AS error,
        max(right_members) FILTER (WHERE place = 1) AS right_members,
        max(members_of_both) FILTER (WHERE place = 1) AS members_of_both,
        max(probability) FILTER (WHERE place = 1) AS probability,
        count(*) FILTER (WHERE place = 1 AND is_right) AS is_right
    FROM tdb_truth.graded_facts
    WHERE dataset = %(dataset)s
    GROUP BY object_id, attribute
),

-- The expected calibration error is the mean gap between accuracy and probability, in ten bins.
binned AS (
    SELECT
        *,
        avg(is_right - probability) OVER bin AS gap
    FROM objects
    WINDOW bin AS (PARTITION BY attribute, least(floor(10 * probability), 9))
)

SELECT
    attribute,
    100 * avg(tp::float8 / (tp + fp)) AS accuracy,
    100 * sum(tp)::float8 / sum(tp + fp) AS precision,
    100 * sum(tp + tn)::float8 / sum(tn + fp + 1) AS fact_accuracy,
    100 * sum(tp)::float8 / count(*) AS recall,
    100 * sum(tp)::float8 / sum(fp + 1) AS csi,
    count(*) AS objects,
    avg(error)::float8 AS mean_absolute_error,
    200 * sum(right_members)::float8 / nullif(sum(members_of_both), 0) AS f1,
    100 * avg(abs(gap)) AS calibration_error
FROM binned
GROUP BY attribute
ORDER BY attribute;

-- name: sources
WITH claims AS (
    SELECT
        unnest(sources) AS source_id,
        count(*) AS claims,
        count(*) FILTER (WHERE is_right) AS right_claims,
        sum(error) AS errors,
        count(error) AS numbers,
        sum(right_members) AS right_members,
        sum(members_of_both) AS members_of_both
    FROM (
        SELECT
            *,
            CASE
                WHEN attribute_id = any(%(measured)s::integer[])
                    THEN abs(value_number - true_number)
            END AS error
        FROM tdb_truth.graded_facts
        WHERE dataset = %(dataset)s
    ) AS facts
    GROUP BY sources
),

rated AS (
    SELECT source AS name, sum(reliability * claims) / nullif(sum(claims), 0) AS reliability
    FROM tdb.reliability
    WHERE dataset = %(dataset)s
    GROUP BY source
)

SELECT
    name AS source,
    100 * reliability AS reliability,
    100 * sum(right_claims)::float8 / sum(claims) AS accuracy,
    sum(claims)::bigint AS objects,
    (sum(errors) / nullif(sum(numbers), 0))::float8 AS mean_absolute_error,
    200 * sum(right_members)::float8 / nullif(sum(members_of_both), 0) AS f1
FROM claims
INNER JOIN tdb_truth.sources USING (source_id)
LEFT JOIN rated USING (name)
WHERE dataset_id = %(dataset_id)s
GROUP BY name, reliability
ORDER BY accuracy DESC, name ASC;
