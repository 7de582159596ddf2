-- TruthFinder (Yin, Han and Yu 2008), without implication between facts: a fact is false only if
-- all its sources err, and a source is as reliable as its facts are on average.

-- name: start
-- Confidence soon rounds to 1, so facts are ranked by the score behind it.
CREATE OR REPLACE TEMP VIEW support AS
WITH weight AS MATERIALIZED (
    SELECT source_id, -ln(greatest(1 - reliability, 1e-15)) AS score FROM trust
)

SELECT
    member.camp_id,
    sum(weight.score) AS score,
    1 / (1 + exp(-least(%(dampening)s * sum(weight.score), 100))) AS confidence
FROM member
INNER JOIN weight USING (source_id)
GROUP BY member.camp_id;

-- name: step
WITH averaged AS (
    SELECT
        member.source_id,
        sum(camp.facts * CASE camp.pin WHEN 1 THEN 1 WHEN -1 THEN 0 ELSE support.confidence END)
        / sum(camp.facts) AS reliability
    FROM camp
    INNER JOIN support USING (camp_id)
    INNER JOIN member USING (camp_id)
    GROUP BY member.source_id
)

INSERT INTO estimate
SELECT source_id, coalesce(averaged.reliability, 0)
FROM trust
LEFT JOIN averaged USING (source_id);
