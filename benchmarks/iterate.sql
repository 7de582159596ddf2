-- The graphs that iterate.py generates, and the plain SQL form of S&F that it measures against.

-- name: tenfold
-- Ten copies of Flight's claims. Each copy renames the sources, so that the copies share no work.
SELECT
    's' || mod(source_id + copy, 38) AS source,
    copy * 1000000 + object_id AS object,
    mod(fact_id, 1000) AS value
FROM public.claim, generate_series(0, 9) AS copy

-- name: plain_claims
DROP TABLE IF EXISTS claim;

CREATE TABLE claim AS
SELECT unnest(sources) AS source_id, object_id, fact_id
FROM (
    SELECT *, (row_number() OVER ())::integer AS fact_id FROM tdb_truth.facts WHERE dataset = %(dataset)s
) AS facts
INNER JOIN tdb_truth.source_sets USING (dataset, source_set_id);

-- name: plain_step
WITH confidence AS (
    SELECT object_id, fact_id, sum(reliability) AS confidence
    FROM claim
    INNER JOIN unnest(%(sources)s::integer[], %(reliabilities)s::float8[]) AS trust (source_id, reliability)
        USING (source_id)
    GROUP BY object_id, fact_id
),

ranked AS (
    SELECT *, rank() OVER (PARTITION BY object_id ORDER BY confidence DESC) AS rank FROM confidence
),

reward AS (
    SELECT fact_id, 1::float8 / count(*) OVER (PARTITION BY object_id) AS reward
    FROM ranked
    WHERE rank = 1
)

SELECT source_id, coalesce(sum(reward), 0) / %(objects)s
FROM claim
LEFT JOIN reward USING (fact_id)
GROUP BY source_id;
