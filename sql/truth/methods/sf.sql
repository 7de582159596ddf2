-- Sources and Facts (Elsaesser, Everaere and Konieczny 2023): each object ranks its facts by
-- confidence, and a scoring rule turns the ranks into rewards for the sources.

-- name: start
-- The points for each place, with the best score as 1. No vector means Borda's.
CREATE TEMP TABLE scoring_rule AS
SELECT
    graph.graph,
    places.place,
    round(CASE
        WHEN %(scores)s::numeric[] IS NOT NULL
            THEN coalesce((%(scores)s::numeric[])[places.place], 0) / (%(scores)s::numeric[])[1]
        WHEN graph.most_facts = 1 THEN 1
        ELSE (graph.most_facts - places.place)::numeric / (graph.most_facts - 1)
    END, 30) AS points -- so that no reliability is too small for a float
FROM graph, generate_series(1, graph.most_facts) AS places (place);
ANALYZE scoring_rule (graph, place);

-- Each fact, and the one that it must stay clearly behind for its split's rewards to stand: the one
-- just before it, or the last that gets points, since order does not matter below that. A fact that
-- ties for points is said to be behind itself, which cannot hold. Every split starts so.
CREATE TEMP TABLE standing AS
SELECT split_id, camps[1] AS camp_id, camps[1] AS ahead_id
FROM split
WHERE voices > 1 OR %(normalisation)s <> 'overlap';
ANALYZE standing (split_id);

-- The points given and taken back. They are numeric, so that their sums are exact.
CREATE TEMP TABLE ledger (split_id integer, camp_id integer, points numeric);

CREATE TEMP TABLE tally AS
SELECT
    source.source_id,
    0::numeric AS earned,
    CASE %(normalisation)s
        WHEN 'A' THEN graph.objects
        WHEN 'C' THEN greatest(source.claims, 1)
        WHEN 'overlap' THEN nullif(source.overlapping_claims, 0)
    END AS attainable
FROM source
INNER JOIN graph USING (graph);

UPDATE trust SET reliability = NULL
FROM tally
WHERE trust.source_id = tally.source_id AND tally.attainable IS NULL;

-- name: step
-- The sum of each camp's reliabilities, as an array, which is read much faster than a table.
WITH confidence AS (
    SELECT array(
        SELECT CASE camp.pin WHEN 1 THEN 1e300 ELSE coalesce(camp_trust.total, 0) END
        FROM camp LEFT JOIN camp_trust USING (camp_id)
        ORDER BY camp_id
    ) AS sums
),

-- Only the splits in which a fact has caught up are ranked and rewarded again.
challenged AS (
    SELECT split_id FROM standing
    WHERE
        (SELECT sums FROM confidence)[camp_id]
        >= (SELECT sums FROM confidence)[ahead_id] * (1 - 2e-12)
),

overturned AS (
    DELETE FROM standing
    WHERE split_id IN (SELECT split_id FROM challenged) RETURNING split_id
),

-- Confidences that agree to twelve digits differ only by rounding, and tie.
ranked AS (
    SELECT
        graph, split_id, camp_id, objects,
        1 + count(*) OVER ahead AS rank,
        row_number() OVER ahead AS place,
        last_value(camp_id) OVER ahead AS previous_id,
        nth_value(camp_id, cardinality(%(scores)s::numeric[])) OVER ahead AS last_paid_id
    FROM candidate
    WHERE split_id IN (SELECT split_id FROM overturned) AND graph IN (SELECT graph FROM running)
    WINDOW ahead AS (
        PARTITION BY split_id ORDER BY ln((SELECT sums FROM confidence)[camp_id] + 1e-300) DESC
        RANGE BETWEEN UNBOUNDED PRECEDING AND 1e-12 PRECEDING
    )
),

settled AS (
    INSERT INTO standing
    SELECT
        split_id, camp_id,
        coalesce(last_paid_id, CASE WHEN place > rank THEN camp_id END, previous_id)
    FROM ranked
),

-- Tied facts share the average of their places' points. What a fact had before is taken back.
reward AS (
    INSERT INTO ledger
    SELECT split_id, camp_id, objects * avg(points) OVER (PARTITION BY split_id, rank)
    FROM ranked INNER JOIN scoring_rule USING (graph, place)
    WHERE last_paid_id IS NULL
    UNION ALL
    SELECT split_id, camp_id, -sum(points) FROM ledger
    WHERE split_id IN (SELECT split_id FROM ranked)
    GROUP BY split_id, camp_id
    RETURNING camp_id, points
),

gained AS (
    SELECT source_id, sum(points) AS points
    FROM (
        SELECT camp_id, sum(points) AS points FROM reward
        GROUP BY camp_id
    ) AS camps INNER JOIN member USING (camp_id)
    WHERE points <> 0
    GROUP BY source_id
),

reliability AS (
    UPDATE tally SET earned = earned + coalesce(gained.points, 0)
    FROM trust LEFT JOIN gained USING (source_id)
    WHERE tally.source_id = trust.source_id
    RETURNING tally.source_id, earned / attainable
)

INSERT INTO estimate SELECT * FROM reliability;
