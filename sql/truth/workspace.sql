-- The temporary tables in which a method works, on any number of independent graphs at once.
--
-- The caller provides two tables or views:
--   input_source (graph, origin_id, prior)              prior may be NULL
--   input_fact (graph, object_id, key, value, sources, pin)
-- `sources` holds origin ids, sorted. An object_id belongs to one graph. `pin` is 1 for a pinned
-- fact, -1 for its rivals, and otherwise 0.
--
-- Real claims repeat themselves, and two groupings let a method do each sum once:
--   camp   a set of sources that together claim some fact
--   split  the camps into which an object's sources divide; its objects all rank alike

-- name: open
SET transaction_isolation = 'repeatable read';

-- Every statement reads whole tables, whose sizes the planner can only guess. Hash joins in the
-- written order take linear time whatever it guesses.
SELECT
    set_config('temp_buffers', '1GB', FALSE) AS temp_buffers,
    set_config('work_mem', '256MB', TRUE) AS work_mem,
    set_config('enable_nestloop', 'off', TRUE) AS nested_loops,
    set_config('enable_mergejoin', 'off', TRUE) AS merge_joins,
    set_config('join_collapse_limit', '1', TRUE) AS join_order,
    set_config('default_statistics_target', '10', TRUE) AS statistics,
    set_config('search_path', 'pg_temp', TRUE) AS search_path;

-- name: close
DISCARD TEMP;

-- name: find_labels
-- The commonest of the values that recur from object to object, and their share of all claims.
WITH counted AS (
    SELECT key, count(*) AS objects, sum(cardinality(sources)) AS claims
    FROM input_fact
    GROUP BY key
),

label AS (
    SELECT key, claims FROM counted
    WHERE objects >= 5
    ORDER BY claims DESC, key ASC LIMIT 20
)

SELECT
    coalesce(array_agg(key), '{}') AS labels,
    coalesce(sum(claims) / (SELECT sum(counted.claims) FROM counted), 0)::float8 AS share
FROM label;

-- name: group_facts
-- `labels` lists the values that a method tells apart. To it, all others are label 0.
CREATE TEMP VIEW labelled_fact AS
SELECT
    input_fact.*,
    coalesce(array_position(%(labels)s::text[], input_fact.key), 0) AS label
FROM input_fact;

-- A pin counts as one more voice for its fact.
CREATE TEMP TABLE camp AS
SELECT
    (row_number() OVER ())::integer AS camp_id,
    graph,
    pin,
    label,
    count(*)::integer AS facts,
    cardinality(sources) AS supporters,
    cardinality(sources) + greatest(pin, 0) AS voices,
    sources
FROM labelled_fact
GROUP BY graph, sources, pin, label;
ANALYZE camp (camp_id, graph);

CREATE TEMP TABLE fact AS
SELECT claimed.object_id, camp.camp_id, camp.voices, claimed.key, claimed.value
FROM labelled_fact AS claimed
INNER JOIN camp USING (graph, sources, pin, label);
ANALYZE fact (object_id, camp_id);

CREATE TEMP TABLE split AS
WITH object AS (
    SELECT object_id, array_agg(camp_id) AS camps, sum(voices)::integer AS voices
    FROM (
        SELECT object_id, camp_id, voices FROM fact
        ORDER BY object_id, camp_id
    ) AS in_order
    GROUP BY object_id
)

SELECT (row_number() OVER ())::integer AS split_id, voices, camps, array_agg(object_id) AS objects
FROM object
GROUP BY camps, voices;

-- One row for each fact of a split. `objects`, `facts` and `voices` are the whole split's.
CREATE TEMP TABLE candidate AS
SELECT side.*, camp.graph, camp.pin, camp.label, camp.supporters
FROM (
    SELECT
        split_id,
        unnest(camps) AS camp_id,
        cardinality(objects) AS objects,
        cardinality(camps) AS facts,
        voices
    FROM split
) AS side
INNER JOIN camp USING (camp_id);
ANALYZE candidate (split_id, camp_id, graph, voices);

-- name: index_sources
CREATE TEMP TABLE numbered AS
SELECT
    source_id,
    graph,
    origin_id,
    -- Where some sources have a prior, the others are taken to be average.
    coalesce(own_prior, avg(own_prior) OVER (PARTITION BY graph)) AS prior
FROM (
    SELECT *, prior AS own_prior, (row_number() OVER ())::integer AS source_id FROM input_source
) AS given;
ANALYZE numbered (source_id, graph, origin_id);

-- A method that looks for copying lowers `independence`.
CREATE TEMP TABLE member AS
SELECT listed.camp_id, numbered.source_id, 1::float8 AS independence
FROM (SELECT camp_id, graph, unnest(sources) AS origin_id FROM camp) AS listed
INNER JOIN numbered USING (graph, origin_id);
ANALYZE member (camp_id, source_id);

CREATE TEMP TABLE source AS
WITH unopposed AS (
    SELECT camp_id, sum(objects) AS facts, sum(objects * (voices = 1)::integer) AS lone
    FROM candidate
    WHERE voices = supporters + greatest(pin, 0)
    GROUP BY camp_id
),

counted AS (
    SELECT
        graph,
        origin_id,
        sum(facts) AS claims,
        sum(facts - lone) AS overlapping,
        sum(facts - unopposed) AS contested
    FROM (
        SELECT
            camp.graph,
            unnest(camp.sources) AS origin_id,
            camp.facts,
            coalesce(unopposed.lone, 0)::integer AS lone,
            coalesce(unopposed.facts, 0)::integer AS unopposed
        FROM camp
        LEFT JOIN unopposed USING (camp_id)
    ) AS listed
    GROUP BY graph, origin_id
)

SELECT
    numbered.*,
    coalesce(counted.claims, 0) AS claims,
    coalesce(counted.overlapping, 0) AS overlapping_claims,
    coalesce(counted.contested, 0) AS contested_claims
FROM numbered
LEFT JOIN counted USING (graph, origin_id);
ANALYZE source (source_id, graph);

CREATE TEMP TABLE graph AS
SELECT
    graph,
    round(sum(objects::float8 / facts))::integer AS objects,
    max(facts) AS most_facts,
    TRUE AS running,
    0 AS iterations
FROM candidate
GROUP BY graph;
ANALYZE graph (graph);
