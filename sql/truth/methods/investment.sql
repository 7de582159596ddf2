-- Investment (Pasternack and Roth 2010): a source spreads its reliability evenly over its facts.
-- Belief grows faster than what was invested, and goes back to each source by its share.

-- name: start
-- A fact starts with its share of its object's votes.
TRUNCATE credit;

WITH voted AS (
    SELECT camp_id, sum(objects * share) AS total FROM vote
    GROUP BY camp_id
)

INSERT INTO credit
SELECT camp_id, voted.total, invested.backing
FROM (
    SELECT member.camp_id, sum(trust.reliability / source.claims) AS backing
    FROM trust
    INNER JOIN source USING (source_id)
    INNER JOIN member USING (source_id)
    GROUP BY member.camp_id
) AS invested
INNER JOIN voted USING (camp_id);

CREATE OR REPLACE TEMP VIEW worth AS
WITH yield AS (
    SELECT member.source_id, sum(credit.total / nullif(credit.backing, 0)) AS rate
    FROM member
    INNER JOIN credit USING (camp_id)
    GROUP BY member.source_id
)

SELECT source_id, trust.reliability / source.claims * yield.rate AS total
FROM yield
INNER JOIN trust USING (source_id)
INNER JOIN source USING (source_id);

CREATE OR REPLACE TEMP VIEW backed AS
SELECT
    member.camp_id,
    sum(estimate.reliability / source.claims) AS backing,
    sum(estimate.reliability / source.claims) ^ %(growth)s AS strength
FROM estimate
INNER JOIN source USING (source_id)
INNER JOIN member USING (source_id)
GROUP BY member.camp_id;
