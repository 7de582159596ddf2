-- Krippendorff's alpha: 1 less the disagreement between two claims on one object, as a share of
-- that between any two claims. Objects with a single claim take no part.

-- Computed on reading. The work is lateral, so that a filter on the dataset spares the others.
-- noqa: disable=RF03
CREATE OR REPLACE VIEW tdb.agreement AS
SELECT
    datasets.name AS dataset,
    measured.attribute,
    measured.alpha,
    measured.objects,
    measured.sources,
    measured.level
FROM tdb_truth.datasets
CROSS JOIN
    LATERAL ( -- noqa: ST05
        WITH attribute AS (
            SELECT
                attribute_id, name AS attribute,
                comparison = 'quantity' OR method IS NOT DISTINCT FROM 'quantity' AS is_quantity
            FROM tdb_truth.attributes
            LEFT JOIN tdb_truth.current_runs USING (dataset_id)
            LEFT JOIN tdb_truth.run_attributes USING (run_id, attribute_id)
            WHERE dataset_id = datasets.dataset_id
        ),

        -- `n` sources give the fact, and `m` speak on its object.
        fact AS (
            SELECT * FROM (
                SELECT
                    attribute_id, object_id, source_set_id, key,
                    CASE WHEN is_quantity THEN value_number END AS x,
                    cardinality(sources)::bigint AS n,
                    sum(cardinality(sources)) OVER (PARTITION BY object_id) AS m
                FROM tdb_truth.facts
                LEFT JOIN tdb_truth.objects USING (dataset, dataset_id, object_id)
                LEFT JOIN tdb_truth.source_sets USING (dataset, dataset_id, source_set_id)
                LEFT JOIN attribute USING (attribute_id)
                WHERE
                    (dataset, dataset_id) = (datasets.name, datasets.dataset_id)
                    AND until_revision IS NULL AND (value_number IS NOT NULL OR NOT is_quantity)
            ) AS counted
            WHERE m > 1
        ),

        -- A pair of numbers disagrees by its squared difference, and any other pair by 0 or 1.
        observed AS (
            SELECT attribute_id, count(*) AS objects, sum(disagreement) AS observed
            FROM (
                SELECT
                    attribute_id,
                    coalesce(m * sum(n * x * x) - sum(n * x) * sum(n * x), m * m - sum(n * n))
                    / (m - 1) AS disagreement
                FROM fact
                GROUP BY attribute_id, object_id, m
            ) AS by_object
            GROUP BY attribute_id
        ),

        expected AS (
            SELECT
                attribute_id,
                coalesce(
                    sum(n) * sum(n * x * x) - sum(n * x) * sum(n * x), sum(n) * sum(n) - sum(n * n)
                ) / (sum(n) - 1) AS expected
            FROM (
                SELECT attribute_id, x, sum(n) AS n FROM fact
                GROUP BY attribute_id, key, x
            ) AS by_value
            GROUP BY attribute_id
        ),

        speaking AS (
            SELECT attribute_id, count(DISTINCT source_id) AS sources
            FROM (SELECT DISTINCT attribute_id, source_set_id FROM fact) AS used
            LEFT JOIN tdb_truth.source_sets USING (source_set_id)
            CROSS JOIN unnest(sources) AS source_id
            WHERE (dataset, dataset_id) = (datasets.name, datasets.dataset_id)
            GROUP BY attribute_id
        )

        SELECT
            attribute, objects, sources,
            round(1 - observed / nullif(expected, 0), 15)::float8 AS alpha,
            CASE WHEN is_quantity THEN 'interval' ELSE 'nominal' END AS level
        FROM observed
        LEFT JOIN expected USING (attribute_id)
        LEFT JOIN speaking USING (attribute_id)
        LEFT JOIN attribute USING (attribute_id)
    ) AS measured;

COMMENT ON VIEW tdb.agreement IS
'How well the sources agree on each attribute that two of them share, by the current claims.';
COMMENT ON COLUMN tdb.agreement.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.agreement.attribute IS
'The property of the object. NULL where the dataset has none.';
COMMENT ON COLUMN tdb.agreement.alpha IS
'Krippendorff''s alpha: 1 if they always agree, 0 at chance. NULL if all give one value.';
COMMENT ON COLUMN tdb.agreement.objects IS 'How many objects have two claims or more.';
COMMENT ON COLUMN tdb.agreement.sources IS 'How many sources speak on those.';
COMMENT ON COLUMN tdb.agreement.level IS
'interval for a quantity, where a near miss counts for little, and otherwise nominal.';
