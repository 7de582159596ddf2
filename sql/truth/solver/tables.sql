-- The tables on which a method works. They hold any number of independent graphs.
--
-- The caller provides, in a workspace:
--   input_source (graph, origin_id, prior)
--   input_source_set (set_id, sources, weights)     `sources` holds origin ids. NULL weights are 1
--   input_candidate (graph, pattern_id, fact_number, set_id, objects, label, known, is_pinned)
--
-- A pattern stands for all the objects whose sources divide alike, and a candidate for one fact of
-- each. `known` is true or false where a pin or a trusted source has decided, and otherwise NULL.

-- Every statement reads whole tables, whose sizes the planner can only guess. Hash joins in the
-- written order take linear time whatever it guesses.
CREATE OR REPLACE PROCEDURE tdb_truth.plan_for_whole_tables()
LANGUAGE plpgsql AS $$
BEGIN
    SET LOCAL enable_nestloop = off;
    SET LOCAL enable_mergejoin = off;
    SET LOCAL join_collapse_limit = 1;
    SET LOCAL default_statistics_target = 10;
    SET LOCAL jit = off;
END
$$;

CREATE OR REPLACE PROCEDURE tdb_truth.build_graphs()
LANGUAGE plpgsql AS $$
DECLARE
    set_count bigint := (SELECT max(set_id) + 1 FROM input_source_set);
BEGIN
    -- Sources are judged anew in each graph, so each graph numbers its source sets apart. An
    -- object is shared if a claim on it could lose: to another source, a pin or an earlier value.
    CREATE UNLOGGED TABLE candidate AS
    WITH sized AS MATERIALIZED (
        SELECT set_id, cardinality(sources) AS supporters FROM input_source_set
    )

    SELECT
        graph, pattern_id, fact_number, graph * set_count + set_id AS source_set_id, objects,
        (count(*) OVER whole)::integer AS facts,
        (sum(supporters) OVER whole)::integer AS claims,
        supporters, label, known, is_pinned,
        is_pinned OR sum(supporters) OVER whole > 1 OR count(*) OVER whole > 1 AS is_shared
    FROM input_candidate
    INNER JOIN sized USING (set_id)
    WINDOW whole AS (PARTITION BY pattern_id);
    ANALYZE candidate (graph, pattern_id, source_set_id, fact_number, is_shared);

    -- The facts that each source set claims, counted over all objects.
    CREATE UNLOGGED TABLE source_set AS
    SELECT
        graph,
        source_set_id,
        sum(objects)::integer AS facts,
        sum(objects * is_shared::integer)::integer AS shared_facts,
        sum(objects * (claims > supporters OR known IS FALSE)::integer)::integer AS contested_facts
    FROM candidate
    GROUP BY graph, source_set_id;
    ANALYZE source_set (graph, source_set_id);

    -- Where some sources have a prior, the others are taken to be average.
    CREATE UNLOGGED TABLE numbered_source AS
    SELECT
        source_id, graph, origin_id, coalesce(prior, avg(prior) OVER (PARTITION BY graph)) AS prior
    FROM (SELECT *, (row_number() OVER ())::integer AS source_id FROM input_source) AS given;
    ANALYZE numbered_source (source_id, graph, origin_id);

    CREATE UNLOGGED TABLE supporter AS
    SELECT source_set_id, source_id, coalesce(weight, 1) AS weight
    FROM (
        SELECT graph, source_set_id, unnest(sources) AS origin_id, unnest(weights) AS weight
        FROM source_set
        INNER JOIN input_source_set ON set_id = source_set_id - graph * set_count
    ) AS listed
    INNER JOIN numbered_source USING (graph, origin_id);
    ANALYZE supporter (source_set_id, source_id);

    CREATE UNLOGGED TABLE source AS
    SELECT
        numbered_source.*,
        coalesce(claims, 0) AS claims,
        coalesce(overlapping_claims, 0) AS overlapping_claims,
        coalesce(contested_claims, 0) AS contested_claims
    FROM numbered_source
    LEFT JOIN (
        SELECT
            source_id,
            sum(facts) AS claims,
            sum(shared_facts) AS overlapping_claims,
            sum(contested_facts) AS contested_claims
        FROM supporter
        INNER JOIN source_set USING (source_set_id)
        GROUP BY source_id
    ) AS counted USING (source_id);
    ANALYZE source (source_id, graph);

    CREATE UNLOGGED TABLE graph AS
    SELECT
        graph, sum(objects)::integer AS objects, max(facts) AS most_facts,
        TRUE AS running, 0 AS iterations, FALSE AS converged
    FROM candidate
    WHERE fact_number = 1
    GROUP BY graph;
    ANALYZE graph (graph);

    CALL tdb_truth.create_loop_tables();
END
$$;

-- The names of the tables and views that the workspace holds.
CREATE OR REPLACE FUNCTION tdb_truth.workspace_contents() RETURNS name[]
LANGUAGE sql STABLE
RETURN array(
    SELECT relname FROM pg_catalog.pg_class
    WHERE relnamespace = current_schema()::regnamespace AND relkind IN ('r', 'v')
);

-- Drop whatever has been made since `workspace_contents` gave this list.
CREATE OR REPLACE PROCEDURE tdb_truth.clear_workspace(kept name[])
LANGUAGE plpgsql AS $$
DECLARE
    command text;
BEGIN
    FOR command IN
        SELECT format(
            'DROP %s %s',
            CASE relkind WHEN 'v' THEN 'VIEW' ELSE 'TABLE' END,
            string_agg(oid::regclass::text, ', ')
        )
        FROM pg_catalog.pg_class
        WHERE
            relnamespace = current_schema()::regnamespace AND relkind IN ('r', 'v')
            AND relname <> ALL(kept)
        GROUP BY relkind
        ORDER BY relkind DESC
    LOOP
        EXECUTE command;
    END LOOP;
END
$$;
