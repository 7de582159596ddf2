-- What the methods of expectation and maximisation share: each fact has a probability, and a
-- source's reliability is the share of its claims that are expected to be true.

-- name: start
CREATE TEMP TABLE posterior AS
SELECT graph, split_id, camp_id, objects, pin, supporters, voices, share AS probability FROM vote;
ANALYZE posterior (graph, split_id, camp_id);

CREATE TEMP VIEW chance AS
SELECT
    graph, split_id, camp_id, objects, pin, supporters, voices,
    CASE pin WHEN 1 THEN 1 WHEN -1 THEN 0 ELSE probability END AS probability
FROM posterior;

CREATE OR REPLACE TEMP VIEW belief AS
SELECT
    graph, split_id, camp_id, objects, pin, supporters,
    probability AS score, probability AS confidence
FROM chance;

-- Reliabilities only approach their limit, so the distance is a mean over claims: a Euclidean one
-- would ask for more iterations the more sources there are.
CREATE OR REPLACE TEMP VIEW movement AS
SELECT
    source.graph,
    sqrt(
        sum(source.claims * (estimate.reliability - trust.reliability) ^ 2)
        / greatest(sum(source.claims), 1)
    ) AS distance
FROM source
INNER JOIN trust USING (source_id)
INNER JOIN estimate USING (source_id)
GROUP BY source.graph;

-- name: step
-- A claim that nobody could have contradicted says nothing about its source.
WITH per_camp AS (
    SELECT camp_id, sum(objects * probability) AS hits FROM chance
    WHERE voices > 1
    GROUP BY camp_id
),

per_source AS (
    SELECT member.source_id, sum(per_camp.hits) AS hits
    FROM per_camp
    INNER JOIN member USING (camp_id)
    GROUP BY member.source_id
),

-- Each source also gets two imagined claims that are as good as the average, or ten at its prior.
smoothed AS (
    SELECT
        source_id,
        source.overlapping_claims AS claims,
        coalesce(per_source.hits, 0) AS hits,
        CASE WHEN source.prior IS NULL THEN 2 ELSE 10 END AS imagined,
        coalesce(
            source.prior,
            (coalesce(sum(per_source.hits) OVER everyone, 0) + 2 * 0.8)
            / (sum(source.overlapping_claims) OVER everyone + 2)
        ) AS expected
    FROM trust
    INNER JOIN source USING (source_id)
    LEFT JOIN per_source USING (source_id)
    WINDOW everyone AS (PARTITION BY source.graph)
)

INSERT INTO estimate
SELECT
    source_id,
    least(greatest((hits + imagined * expected) / (claims + imagined), 1e-6), 1 - 1e-6)
FROM smoothed;
