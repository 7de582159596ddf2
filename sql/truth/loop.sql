-- What every method's iteration shares: its state, the test for convergence, and the final ranking.
--
-- A method is a file in methods/, which may build on others. Its `start` runs once. Its `step` runs
-- until each graph has stopped: it reads `trust`, and fills `estimate`. Work too costly for every
-- step goes in `revise`, which runs before steps 1, 2, 4, 8 and so on. A method may replace the
-- views `movement`, `support` and `belief`. The last two are read only when a graph stops.

-- name: prepare
-- The reliabilities that a step starts from. Only graphs that still run have rows here.
CREATE TEMP TABLE trust (source_id integer, reliability float8);
CREATE TEMP TABLE estimate (LIKE trust);
CREATE TEMP TABLE history (iteration integer, LIKE trust);

-- The facts of the graphs that have stopped.
CREATE TEMP TABLE ranking (
    split_id integer,
    camp_id integer,
    objects integer,
    rank integer,
    confidence float8,
    pinned boolean,
    claimed boolean
);

CREATE TEMP VIEW running AS
SELECT graph FROM graph
WHERE running;

-- The summed reliability of each camp that has any.
CREATE TEMP VIEW camp_trust AS
SELECT member.camp_id, sum(trust.reliability * member.independence) AS total
FROM member
INNER JOIN trust USING (source_id)
GROUP BY member.camp_id;

-- Each fact's share of the reliability of all who speak on its object.
CREATE TEMP VIEW vote AS
SELECT
    candidate.*,
    coalesce(camp_trust.total / nullif(sum(camp_trust.total) OVER whole, 0), 0) AS share
FROM candidate
LEFT JOIN camp_trust USING (camp_id)
WINDOW whole AS (PARTITION BY candidate.split_id);

-- Facts are ranked by score, which is never negative, and shown with their confidence.
CREATE TEMP VIEW support AS SELECT camp_id, total AS score, total AS confidence FROM camp_trust;

CREATE TEMP VIEW belief AS
SELECT
    graph, split_id, camp_id, objects, pin, supporters,
    coalesce(support.score, 0) AS score,
    coalesce(support.confidence, 0) AS confidence
FROM candidate
LEFT JOIN support USING (camp_id);

-- The Euclidean distance, in which the last digits of a float do not count.
CREATE TEMP VIEW movement AS
SELECT
    source.graph,
    sqrt(coalesce(sum((estimate.reliability - trust.reliability) ^ 2) FILTER (
        WHERE abs(estimate.reliability - trust.reliability) > 1e-12 * trust.reliability
    ), 0)) AS distance
FROM source
INNER JOIN trust USING (source_id)
INNER JOIN estimate USING (source_id)
GROUP BY source.graph;

-- name: begin
TRUNCATE trust, history;

UPDATE graph SET running = TRUE, iterations = 0;

INSERT INTO trust
SELECT source.source_id, coalesce(source.prior, %(initial_trust)s)
FROM source
INNER JOIN graph USING (graph);

-- Statistics outlast TRUNCATE. Without them, joins hash the claims and not the sources.
INSERT INTO estimate SELECT * FROM trust;
ANALYZE trust (source_id), estimate (source_id);
TRUNCATE estimate;

-- name: judge
-- Stop each graph that has converged or run out of iterations.
WITH judged AS (
    UPDATE graph
    SET
        iterations = %(iteration)s,
        running = coalesce(movement.distance, 0) > %(epsilon)s AND NOT %(last)s
    FROM graph AS same
    LEFT JOIN movement USING (graph)
    WHERE graph.graph = same.graph AND graph.running
    RETURNING coalesce(movement.distance, 0) AS distance, graph.running
)

SELECT
    max(distance) AS distance,
    bool_or(NOT running) AS some_stopped,
    bool_or(running) AS some_running,
    max(distance) <= %(epsilon)s AS all_converged
FROM judged;

-- name: retire
-- Rank the facts of the graphs that have just stopped: a pin, then claimed facts, then the rest.
-- The logarithm of a float is within 750 of zero, so steps of 1500 keep the three apart.
WITH graded AS (
    SELECT
        belief.*,
        CASE
            WHEN belief.pin = 1 THEN 1500
            ELSE ln(belief.score + 1e-300) - 1500 * (belief.supporters = 0)::integer
        END AS level
    FROM belief
    INNER JOIN graph USING (graph)
    WHERE NOT graph.running AND graph.iterations = %(iteration)s
),

-- Scores that agree to twelve digits differ only by rounding, and tie.
ranked AS (
    SELECT
        split_id,
        camp_id,
        objects,
        1 + count(*) OVER (by_level RANGE BETWEEN UNBOUNDED PRECEDING AND 1e-12 PRECEDING) AS rank,
        first_value(confidence) OVER (by_level RANGE 1e-12 PRECEDING) AS confidence,
        pin = 1 AS pinned,
        supporters > 0 AS claimed
    FROM graded
    WINDOW by_level AS (PARTITION BY split_id ORDER BY level DESC)
)

-- An object's unclaimed facts share one camp. Where they come first, the object has no answer.
INSERT INTO ranking
SELECT DISTINCT * FROM ranked
WHERE claimed OR pinned OR rank > 1;

-- name: advance
INSERT INTO history SELECT %(iteration)s, source_id, reliability FROM estimate;

TRUNCATE trust;

INSERT INTO trust
SELECT estimate.*
FROM estimate
INNER JOIN source USING (source_id)
INNER JOIN running USING (graph);

TRUNCATE estimate;

-- name: conclude
CREATE TEMP VIEW result_source AS
WITH course AS (
    SELECT source_id, array_agg(reliability ORDER BY iteration) AS history
    FROM history
    GROUP BY source_id
)

SELECT source.*, course.history, course.history[cardinality(course.history)] AS reliability
FROM source
INNER JOIN course USING (source_id);

CREATE TEMP TABLE object AS SELECT split_id, unnest(objects) AS object_id FROM split;
ANALYZE object, ranking (split_id, camp_id);

-- `place` is the rank, with ties broken by the value's bytes.
CREATE TEMP VIEW result_fact AS
SELECT
    graph, object_id, key, value, sources, rank, confidence, pinned,
    row_number() OVER (PARTITION BY object_id ORDER BY rank, value COLLATE "C") AS place
FROM fact
INNER JOIN camp USING (camp_id)
INNER JOIN object USING (object_id)
INNER JOIN ranking USING (split_id, camp_id);
