-- The synthetic graphs of the S&F paper (section VI-B).
--
-- First each source is drawn, into `drawn_source`: its probability of choosing a true fact (0.1 to
-- 0.9), on how many objects it speaks (1 to all), and how often it is right. Then `claims` spreads
-- those claims over the objects.

-- name: prepare
-- A number in [0, 1). Unlike random(), it depends on no plan, row order or server version.
CREATE FUNCTION pg_temp.uniform(draw text, graph integer, a integer, b integer) RETURNS float8
LANGUAGE sql STABLE
RETURN (
    hashtextextended(concat_ws(' ', draw, graph, a, b), %(seed)s) & 9007199254740991
) / 9007199254740992::float8;

-- name: free_sources
-- One graph, of any size.
CREATE TEMPORARY TABLE drawn_source AS
WITH drawn AS (
    SELECT
        source,
        (1 + floor(9 * pg_temp.uniform('probability', 0, source, 0))) / 10 AS probability,
        1 + floor(%(objects)s * pg_temp.uniform('claims', 0, source, 0))::integer AS claims
    FROM generate_series(1, %(sources)s) AS source
)

SELECT
    0 AS graph,
    drawn.*,
    (
        SELECT count(*) FROM generate_series(1, drawn.claims) AS claim
        WHERE pg_temp.uniform('correct', 0, drawn.source, claim) < drawn.probability
    ) AS correct
FROM drawn;

-- name: sources_by_reliability
-- So many graphs for each point, a point being an average reliability in percent, give or take 2.
--
-- Drawing freely and discarding the misses would never reach the high points. So each kind of
-- source has its chance multiplied by exp(tilt * correct), with the tilt that makes the point the
-- mean. That favours all graphs with the same total of correct claims alike: given that total, a
-- graph is distributed exactly as under free drawing.
CREATE TEMPORARY TABLE kind AS
SELECT
    row_number() OVER (ORDER BY tenths, claims, correct) AS kind_id,
    tenths / 10::float8 AS probability,
    claims,
    correct,
    (factorial(claims) / factorial(correct) / factorial(claims - correct))::float8
    * (tenths / 10::float8) ^ correct * (1 - tenths / 10::float8) ^ (claims - correct) AS chance
FROM generate_series(1, 9) AS tenths,
    generate_series(1, %(objects)s) AS claims,
    generate_series(0, claims) AS correct;
ANALYZE kind;

CREATE TEMPORARY TABLE attempt AS
WITH tilt AS (
    SELECT
        step / 100::float8 AS tilt,
        100 * sum(correct * chance * exp(step / 100::float8 * correct))
        / sum(%(objects)s * chance * exp(step / 100::float8 * correct)) AS mean
    FROM generate_series(-100, 100) AS step, kind
    GROUP BY step
),

aim AS (
    SELECT DISTINCT ON (point) point, tilt
    FROM unnest(%(points)s::integer[]) AS point, tilt
    ORDER BY point, abs(mean - point)
),

cumulative AS (
    SELECT point, array_agg(edge ORDER BY edge) AS edges, max(edge) AS total
    FROM (
        SELECT
            point,
            sum(chance * exp(tilt * correct)) OVER (PARTITION BY point ORDER BY kind_id) AS edge
        FROM aim, kind
    ) AS running
    GROUP BY point
)

-- About one attempt in five lands on its point, so these leave a wide margin.
SELECT
    point,
    attempt,
    place,
    1 + width_bucket(total * pg_temp.uniform('kind', point, attempt, place), edges) AS kind_id
FROM cumulative,
    generate_series(1, 7 * %(graphs)s + 200) AS attempt,
    generate_series(1, %(sources)s) AS place;
ANALYZE attempt;

CREATE TEMPORARY TABLE drawn_source AS
WITH hit AS (
    SELECT point, attempt, row_number() OVER (PARTITION BY point ORDER BY attempt) AS number
    FROM attempt
    INNER JOIN kind USING (kind_id)
    GROUP BY point, attempt
    HAVING abs(round(100.0 * sum(correct) / (%(sources)s * %(objects)s)) - point) <= 2
)

-- As in the paper's Table IV, a graph's sources are numbered by rising probability.
SELECT
    (100 * number + point)::integer AS graph,
    (row_number() OVER (PARTITION BY point, number ORDER BY probability, place))::integer AS source,
    probability,
    claims,
    correct,
    point
FROM hit
INNER JOIN attempt USING (point, attempt)
INNER JOIN kind USING (kind_id)
WHERE number <= %(graphs)s;

-- name: claims
ANALYZE drawn_source;

CREATE TEMPORARY TABLE drawn_object AS
SELECT
    graph, object, floor(%(facts)s * pg_temp.uniform('truth', graph, object, 0))::integer AS truth
FROM (SELECT DISTINCT graph FROM drawn_source) AS graphs, generate_series(1, %(objects)s) AS object;
ANALYZE drawn_object;

-- Each source visits the objects in an order of its own. It is right on the first few, picks any
-- false fact on the next few, and says nothing on the rest.
CREATE TEMPORARY TABLE drawn_claim AS
WITH visit AS (
    SELECT
        graph, source, object, truth, claims, correct,
        row_number() OVER (
            PARTITION BY graph, source ORDER BY pg_temp.uniform('visit', graph, source, object)
        ) AS turn
    FROM drawn_source
    INNER JOIN drawn_object USING (graph)
)

SELECT
    graph,
    source,
    object,
    CASE
        WHEN turn <= correct THEN truth
        ELSE mod(
            truth + 1
            + floor((%(facts)s - 1) * pg_temp.uniform('error', graph, source, object))::integer,
            %(facts)s
        )
    END AS fact
FROM visit
WHERE turn <= claims;
ANALYZE drawn_claim;

-- name: export_claims
COPY (
    SELECT 's' || source AS source, 'o' || object AS object, 'f' || (fact + 1) AS value
    FROM drawn_claim
) TO STDOUT (FORMAT csv, HEADER);

-- name: export_truth
COPY (
    SELECT 'o' || object AS object, 'f' || (truth + 1) AS value FROM drawn_object
) TO STDOUT (FORMAT csv, HEADER);

-- name: true_reliabilities
SELECT 's' || number AS source, probability, claims, correct, correct::float8 / claims AS accuracy
FROM (SELECT *, source AS number FROM drawn_source) AS numbered
ORDER BY number;

-- name: is_taken
SELECT exists(
    SELECT FROM tdb_truth.datasets
    WHERE name = %(dataset)s
);
