-- Accu (Dong, Berti-Equille and Srivastava 2009): the one-coin model, in which sources that share
-- more false values than chance allows are copiers, and their shared claims count for less.

-- name: start
-- Where it ends depends on where it starts, and each simple rule has data that misleads it. Half
-- the first belief follows plurality-a, which has just run with look-alikes discounted and trusts
-- wide coverage. A quarter each follows the plain and the discounted vote, which do not.
WITH voted AS (DELETE FROM posterior RETURNING *),

won AS (
    SELECT
        voted.*,
        (ranking.rank IS NOT DISTINCT FROM 1)::integer AS by_plurality,
        (voted.probability >= max(voted.probability) OVER whole * (1 - 1e-12))::integer
            AS by_discounted,
        (voted.supporters = max(voted.supporters) OVER whole)::integer AS by_plain
    FROM voted
    LEFT JOIN ranking USING (split_id, camp_id)
    WINDOW whole AS (PARTITION BY voted.split_id)
)

INSERT INTO posterior
SELECT
    graph, split_id, camp_id, objects, pin, supporters, voices,
    0.5::float8 * by_plurality / greatest(sum(by_plurality) OVER whole, 1)
    + 0.25::float8 * by_discounted / sum(by_discounted) OVER whole
    + 0.25::float8 * by_plain / sum(by_plain) OVER whole
FROM won
WINDOW whole AS (PARTITION BY split_id);

TRUNCATE ranking;

-- name: revise
TRUNCATE copying;

WITH mistaken AS (
    SELECT
        camp_id,
        sum(objects)::integer AS errors,
        sum(objects) FILTER (WHERE voices <= 200) AS compared -- as in `pair`
    FROM (SELECT *, max(probability) OVER (PARTITION BY split_id) AS best FROM chance) AS judged
    WHERE probability < best * (1 - 1e-12)
    GROUP BY camp_id
),

erring AS (
    SELECT
        source_id,
        alternatives.n,
        (sum(mistaken.errors) + 2 * 0.2)::float8 / (source.overlapping_claims + 2) AS error_rate
    FROM mistaken
    INNER JOIN member USING (camp_id)
    INNER JOIN source USING (source_id)
    INNER JOIN alternatives USING (graph)
    GROUP BY source_id, source.overlapping_claims, alternatives.n
),

shared AS (
    SELECT one.source_id, other.source_id AS other_id, sum(mistaken.compared)::float8 AS errors
    FROM mistaken
    INNER JOIN member AS one USING (camp_id)
    INNER JOIN member AS other USING (camp_id)
    WHERE one.source_id < other.source_id AND mistaken.compared > 0
    GROUP BY one.source_id, other.source_id
),

suspect AS (
    SELECT
        shared.*,
        one.error_rate > other.error_rate AS one_copies,
        pair.overlap * one.error_rate * other.error_rate / one.n AS by_chance,
        pair.overlap * sqrt(one.error_rate * other.error_rate) + 2 AS if_identical
    FROM shared
    INNER JOIN pair USING (source_id, other_id)
    INNER JOIN erring AS one USING (source_id)
    INNER JOIN erring AS other ON shared.other_id = other.source_id
)

-- The copy rate is how far the shared errors go from chance to all. Chance is given three
-- standard deviations of room.
INSERT INTO copying
SELECT
    CASE WHEN one_copies THEN source_id ELSE other_id END,
    CASE WHEN one_copies THEN other_id ELSE source_id END,
    (errors - by_chance) / if_identical
FROM suspect
WHERE errors >= 2 AND errors > by_chance + 3 * sqrt(by_chance);
ANALYZE copying;

CREATE TEMP TABLE revised AS
SELECT camp_id, source_id, coalesce(discount.independence, 1) AS independence
FROM member
LEFT JOIN discount USING (camp_id, source_id);

TRUNCATE member;
INSERT INTO member SELECT * FROM revised;
DROP TABLE revised;
