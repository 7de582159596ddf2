-- The one-coin model: a source is right with its reliability, and otherwise picks one of n false
-- values at random. Real errors cluster on a few values, so n is at most 10.

-- name: start
CREATE TEMP VIEW alternatives AS
SELECT graph, least(greatest(most_facts - 1, 1), 10) AS n FROM graph;

-- name: step
TRUNCATE posterior;

-- A source that does worse than chance still counts a little for its fact, never against it.
WITH weight AS (
    SELECT source_id, greatest(ln(n * reliability / (1 - reliability)), 0.01) AS log_odds
    FROM estimate
    INNER JOIN source USING (source_id)
    INNER JOIN alternatives USING (graph)
),

evidence AS (
    SELECT member.camp_id, sum(member.independence * weight.log_odds) AS total
    FROM member
    INNER JOIN weight USING (source_id)
    GROUP BY member.camp_id
),

-- Odds are taken relative to the best, and floored, to stay within a float's range.
relative AS (
    SELECT
        candidate.*,
        exp(greatest(coalesce(evidence.total, 0) - max(evidence.total) OVER whole, -600)) AS odds,
        greatest(n + 1 - candidate.facts, 0)
        * exp(greatest(-max(evidence.total) OVER whole, -600)) AS odds_of_unlisted
    FROM candidate
    INNER JOIN alternatives USING (graph)
    LEFT JOIN evidence USING (camp_id)
    WINDOW whole AS (PARTITION BY candidate.split_id)
)

INSERT INTO posterior
SELECT
    graph, split_id, camp_id, objects, pin, supporters, voices,
    odds / (sum(odds) OVER (PARTITION BY split_id) + odds_of_unlisted)
FROM relative;
