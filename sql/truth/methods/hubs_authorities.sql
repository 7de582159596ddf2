-- Hubs and Authorities (Kleinberg 1999): Sums, scaled to a Euclidean length of 1.

-- name: start
CREATE OR REPLACE TEMP VIEW support AS
SELECT
    camp_id,
    score,
    score / nullif(sqrt(sum(facts * score ^ 2) OVER (PARTITION BY graph)), 0) AS confidence
FROM scaled;

-- name: step
UPDATE estimate SET reliability = estimate.reliability / norm.length
FROM (
    SELECT source_id, sqrt(sum(own.reliability ^ 2) OVER (PARTITION BY source.graph)) AS length
    FROM estimate AS own
    INNER JOIN source USING (source_id)
) AS norm
WHERE estimate.source_id = norm.source_id AND norm.length > 0;
