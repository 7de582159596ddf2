-- PooledInvestment (Pasternack and Roth 2010): Investment, where what was invested in a fact, H,
-- becomes the belief H * H^g / sum(H^g) over the facts of its object.

-- name: start
-- The facts of an object start level.
UPDATE credit SET total = uniform.total
FROM
    (
        SELECT camp_id, sum(objects::float8 / facts) AS total FROM candidate
        GROUP BY camp_id
    ) AS uniform
WHERE credit.camp_id = uniform.camp_id;

CREATE TEMP VIEW pooled AS
SELECT
    candidate.*,
    backed.backing,
    backed.backing
    * (backed.strength / nullif(sum(backed.strength) OVER (PARTITION BY candidate.split_id), 0))
        AS amount
FROM candidate
LEFT JOIN backed USING (camp_id);

CREATE OR REPLACE TEMP VIEW believed AS
SELECT
    camp_id,
    pin,
    sum(objects)::integer AS facts,
    min(backing) AS backing,
    sum(objects * amount) / max(max(amount)) OVER (PARTITION BY graph) AS total
FROM pooled
GROUP BY graph, camp_id, pin;

CREATE OR REPLACE TEMP VIEW belief AS
WITH scored AS (
    SELECT *, coalesce(amount / max(amount) OVER (PARTITION BY graph), 0) AS score FROM pooled
)

SELECT graph, split_id, camp_id, objects, pin, supporters, score, score AS confidence FROM scored;
