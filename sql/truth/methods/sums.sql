-- Sums (Pasternack and Roth 2010): a source is worth the sum of the beliefs in its facts, and a
-- fact the sum of its sources' reliabilities. Each is scaled so that the largest is 1.
--
-- Its variants keep this step and replace some of the views.

-- name: start
-- The belief in all the facts of each camp, and the `backing` that it came from. Belief starts at a
-- half, or less given priors.
CREATE TEMP TABLE credit AS
SELECT camp_id, camp.facts * 0.5 * camp_trust.total / camp.supporters AS total, 0::float8 AS backing
FROM camp_trust
INNER JOIN camp USING (camp_id);
ANALYZE credit (camp_id);

CREATE TEMP VIEW income AS
SELECT member.source_id, sum(credit.total) AS total
FROM member
INNER JOIN credit USING (camp_id)
GROUP BY member.source_id;

CREATE TEMP VIEW worth AS SELECT source_id, total FROM income;

-- `strength` is the belief that a fact gets for its backing, before scaling.
CREATE TEMP VIEW backed AS
SELECT member.camp_id, sum(estimate.reliability) AS backing, sum(estimate.reliability) AS strength
FROM member
INNER JOIN estimate USING (source_id)
GROUP BY member.camp_id;

CREATE TEMP VIEW scaled AS
SELECT
    camp_id, camp.graph, camp.pin, camp.facts, backed.backing,
    backed.strength / greatest(max(backed.strength) OVER (PARTITION BY camp.graph), 1e-300) AS score
FROM camp
INNER JOIN backed USING (camp_id);

CREATE OR REPLACE TEMP VIEW support AS SELECT camp_id, score, score AS confidence FROM scaled;

CREATE TEMP VIEW believed AS
SELECT camp_id, pin, facts, backing, facts * score AS total FROM scaled;

-- name: step
-- Some reliabilities shrink without end, and PostgreSQL makes an underflow an error.
INSERT INTO estimate
SELECT
    source_id,
    CASE
        WHEN worth.total > 0 THEN greatest(worth.total / max(worth.total) OVER per_graph, 1e-100)
        ELSE 0
    END
FROM trust
INNER JOIN source USING (source_id)
LEFT JOIN worth USING (source_id)
WINDOW per_graph AS (PARTITION BY source.graph);

TRUNCATE credit;

INSERT INTO credit
SELECT camp_id, CASE pin WHEN 1 THEN facts WHEN -1 THEN 0 ELSE total END, backing FROM believed;
