-- The pairs of sources that share more false values than chance allows, by the Bayesian test of
-- Dong, Berti-Equille and Srivastava (2009). False means not ranked first in the current run.

-- Computed on reading. The work is lateral, so that a filter on the dataset spares the others.
-- noqa: disable=RF03
CREATE OR REPLACE VIEW tdb.copiers AS
SELECT
    datasets.name AS dataset,
    least(one.name, other.name) AS source,
    greatest(one.name, other.name) AS other_source,
    tested.probability,
    tested.shared_errors,
    tested.expected_errors,
    tested.overlap,
    tested.agreed::float8 / tested.overlap AS agreement,
    current_runs.run_id
FROM tdb_truth.datasets
INNER JOIN tdb_truth.current_runs USING (dataset_id)
CROSS JOIN
    LATERAL ( -- noqa: ST05
        WITH fact AS (
            SELECT object_id, place, rank, sources, claims
            FROM (
                SELECT
                    local_id AS object_id, place, rank, sources,
                    sum(supporters) OVER (PARTITION BY local_id) AS claims
                FROM tdb_truth.ranked_facts
                WHERE (dataset, dataset_id) = (datasets.name, datasets.dataset_id)
            ) AS counted
            WHERE claims > 1
        ),

        -- The sources whose ids hash below this are compared with all others.
        panel AS (
            SELECT tdb_truth.panel_share(sum(claims), sum(claims * claims)) * 65536 AS bound
            FROM fact
            WHERE place = 1
        ),

        audience AS (
            SELECT array_agg(source_id ORDER BY source_id) AS sources
            FROM (SELECT object_id, unnest(sources) AS source_id FROM fact) AS claim
            GROUP BY object_id
        ),

        -- Each distinct set of sources that met, or agreed, is paired up once.
        gathering AS (
            SELECT sources, count(*)::integer AS met, 0 AS agreed, 0 AS erred
            FROM audience
            GROUP BY sources
            UNION ALL
            SELECT sources, 0, count(*)::integer, (count(*) FILTER (WHERE rank > 1))::integer
            FROM fact
            GROUP BY sources
        ),

        -- A source paired with itself gives its own error rate, e.
        pair AS (
            SELECT
                sources[i] AS one_id,
                other_id,
                sum(met) AS overlap,
                sum(agreed) AS agreed,
                sum(erred) AS shared_errors,
                CASE
                    WHEN sources[i] = other_id THEN (sum(erred) + 1)::float8 / (sum(met) + 2)
                END AS e
            FROM (
                SELECT
                    *,
                    unnest(CASE
                        WHEN bound >= 65536 THEN sources[i:]
                        WHEN hashint4(sources[i]) & 65535 < bound THEN sources
                        ELSE sources[i:i]
                    END) AS other_id
                FROM (SELECT *, generate_subscripts(sources, 1) AS i FROM gathering) AS positioned,
                    panel
            ) AS paired
            WHERE sources[i] <= other_id OR hashint4(other_id) & 65535 >= bound
            GROUP BY one_id, other_id
            HAVING sum(erred) >= 2
        ),

        -- n is the number of false values to choose from.
        rated AS (
            SELECT
                *,
                max(e) OVER (PARTITION BY one_id) AS e1,
                max(e) OVER (PARTITION BY other_id) AS e2,
                (SELECT least(greatest(max(place) - 1, 1), 10) FROM fact) AS n,
                greatest(count(e) OVER (), 10) AS suspects
            FROM pair
        ),

        -- A copier takes 8 values in 10 from the other, who has the error rate e. Beforehand, a
        -- source is thought to copy about one other.
        weighed AS (
            SELECT
                one_id, other_id, overlap, agreed, shared_errors,
                overlap * e1 * e2 / n AS expected_errors,
                max(
                    (agreed - shared_errors)
                    * ln(0.2 + 0.8 * (1 - original.e) / ((1 - e1) * (1 - e2)))
                    + shared_errors * ln(0.2 + 0.8 * original.e / (e1 * e2 / n))
                    + (overlap - agreed) * ln(0.2::float8)
                    - ln(suspects::float8)
                ) AS log_odds
            FROM rated, unnest(ARRAY[e1, e2]) AS original (e)
            WHERE one_id <> other_id
            GROUP BY one_id, other_id, overlap, agreed, shared_errors, e1, e2, n
        )

        SELECT *, 1 / (1 + exp(-least(log_odds, 100))) AS probability
        FROM weighed
        WHERE log_odds > 0 AND shared_errors > expected_errors + 3 * sqrt(expected_errors)
    ) AS tested
LEFT JOIN tdb_truth.sources AS one
    ON datasets.dataset_id = one.dataset_id AND tested.one_id = one.source_id
LEFT JOIN tdb_truth.sources AS other
    ON datasets.dataset_id = other.dataset_id AND tested.other_id = other.source_id;

COMMENT ON VIEW tdb.copiers IS
'Pairs of sources of which one probably copies the other, judged by the current run. Where very '
'many sources meet, each is compared with a sample of the others.';
COMMENT ON COLUMN tdb.copiers.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.copiers.source IS 'The first of the two by name. Either may be the copy.';
COMMENT ON COLUMN tdb.copiers.other_source IS 'The second of the two.';
COMMENT ON COLUMN tdb.copiers.probability IS 'The chance that they are dependent. Above 0.5.';
COMMENT ON COLUMN tdb.copiers.shared_errors IS 'Objects on which both claim the same losing value.';
COMMENT ON COLUMN tdb.copiers.expected_errors IS 'How many independent sources would share.';
COMMENT ON COLUMN tdb.copiers.overlap IS 'Objects on which both make a claim.';
COMMENT ON COLUMN tdb.copiers.agreement IS 'The share of those on which they agree.';
COMMENT ON COLUMN tdb.copiers.run_id IS 'The run.';
