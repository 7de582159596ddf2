-- Read the parts of a dataset as graphs.
--
-- Loads have already grouped the objects by vote pattern. An object leaves its pattern only where
-- more than the votes matter: it has a pin or weighted claims, or the method reads its values. A
-- pattern that holds one object alone has the negative of that object's id.

-- A pin that nobody claims is one more fact of its object.
CREATE OR REPLACE PROCEDURE tdb_truth.add_pinned_facts(run tdb_truth.runs)
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan AS $$
BEGIN
    INSERT INTO tdb_truth.run_added_facts (
        run_id, object_id, fact_number, key, value, value_number, value_time
    )
    SELECT run.run_id, object_id, claimed.facts + 1, key, value, value_number, value_time
    FROM tdb_truth.pins
    CROSS JOIN LATERAL (
        SELECT count(*) AS facts, bool_or(facts.key = pins.key) AS has_pin
        FROM tdb_truth.facts
        WHERE
            (facts.dataset_id, facts.object_id) = (run.dataset_id, pins.object_id)
            AND until_revision IS NULL
    ) AS claimed
    WHERE pins.dataset_id = run.dataset_id AND claimed.has_pin IS NOT TRUE;
END
$$;

-- The facts that a run sees, with those that it added. Those have no pattern, and source set 0.
CREATE OR REPLACE FUNCTION tdb_truth.facts_in(run tdb_truth.runs)
RETURNS TABLE (
    object_id integer, fact_number integer, pattern_id integer, source_set_id integer,
    key text, value text, value_number numeric, value_time timestamptz
)
LANGUAGE sql STABLE AS $$
SELECT object_id, fact_number, pattern_id, source_set_id, key, value, value_number, value_time
FROM tdb_truth.facts
WHERE
    dataset_id = run.dataset_id
    AND since_revision <= run.revision AND coalesce(until_revision > run.revision, TRUE)
UNION ALL
SELECT object_id, fact_number, NULL, 0, key, value, value_number, value_time
FROM tdb_truth.run_added_facts
WHERE run_id = run.run_id
$$;

-- A fact with weighted claims gets a source set of its own, without the claims of no weight.
CREATE OR REPLACE FUNCTION tdb_truth.weighted_sets(run tdb_truth.runs)
RETURNS TABLE (
    object_id integer, fact_number integer, source_set_id integer, sources integer[],
    weights float8[]
)
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_column
BEGIN
    IF NOT EXISTS (SELECT FROM tdb_truth.run_weights WHERE run_id = run.run_id) THEN
        RETURN;
    END IF;
    RETURN QUERY
    WITH weighted AS (SELECT * FROM tdb_truth.run_weights WHERE run_id = run.run_id),

    claim AS (
        SELECT object_id, fact_number, unnest(sources) AS source_id
        FROM tdb_truth.facts INNER JOIN tdb_truth.source_sets USING (dataset_id, source_set_id)
        WHERE
            dataset_id = run.dataset_id AND until_revision IS NULL
            AND object_id IN (SELECT object_id FROM weighted)
    )

    SELECT
        object_id, fact_number, -(row_number() OVER (ORDER BY object_id, fact_number))::integer,
        coalesce(array_agg(source_id) FILTER (WHERE weight IS DISTINCT FROM 0), '{}'),
        array_agg(weight) FILTER (WHERE weight IS DISTINCT FROM 0)
    FROM claim LEFT JOIN weighted USING (object_id, source_id)
    GROUP BY object_id, fact_number;
END
$$;

-- The objects that leave their patterns, each with all that the method will see of it. A value that
-- is no label has label 0.
CREATE OR REPLACE FUNCTION tdb_truth.singled_out(run tdb_truth.runs, parts tdb_truth.part[])
RETURNS TABLE (
    object_id integer, attribute_id integer, stored_pattern_id integer, is_alone boolean,
    source_sets integer[], known boolean[], labels integer[], numbers float8[]
)
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_column
BEGIN
    IF NOT EXISTS (
        SELECT FROM tdb_truth.attributes_in(parts) WHERE reads_values OR labels IS NOT NULL
        UNION ALL
        SELECT FROM tdb_truth.pins WHERE dataset_id = run.dataset_id
        UNION ALL
        SELECT FROM tdb_truth.run_weights WHERE run_id = run.run_id
    ) THEN
        RETURN;
    END IF;
    RETURN QUERY
    WITH chosen AS MATERIALIZED (
        SELECT
            object_id, attribute_id, labels, reads_values,
            pins.key AS pin, pins.object_id IS NOT NULL AS is_pinned
        FROM tdb_truth.objects
        INNER JOIN tdb_truth.attributes_in(parts) USING (attribute_id)
        LEFT JOIN tdb_truth.pins USING (dataset_id, object_id)
        WHERE dataset_id = run.dataset_id AND (
            reads_values OR labels IS NOT NULL OR pins.object_id IS NOT NULL
            OR object_id IN (
                SELECT DISTINCT object_id FROM tdb_truth.run_weights WHERE run_id = run.run_id
            )
        )
    ),

    described AS (
        SELECT
            object_id, attribute_id, pattern_id, reads_values,
            coalesce(weighted.source_set_id, fact.source_set_id) AS set_id,
            CASE WHEN is_pinned THEN key IS NOT DISTINCT FROM pin END AS known,
            CASE WHEN labels IS NOT NULL THEN coalesce(array_position(labels, key), 0) END AS label,
            -- A number whose square no float could hold counts as text.
            CASE
                WHEN NOT reads_values THEN NULL
                WHEN abs(value_number) BETWEEN 1e-40 AND 1e40 OR value_number = 0
                    THEN value_number::float8
                ELSE 'NaN'
            END AS number
        FROM tdb_truth.facts_in(run) AS fact
        INNER JOIN chosen USING (object_id)
        LEFT JOIN tdb_truth.weighted_sets(run) AS weighted USING (object_id, fact_number)
        ORDER BY object_id, fact_number
    )

    SELECT
        object_id, min(attribute_id), min(pattern_id), bool_or(reads_values OR set_id <= 0),
        array_agg(set_id),
        array_agg(known) FILTER (WHERE known IS NOT NULL),
        array_agg(label) FILTER (WHERE label IS NOT NULL),
        array_agg(number) FILTER (WHERE number IS NOT NULL)
    FROM described
    GROUP BY object_id;
END
$$;

-- The patterns of some parts. The objects that leave theirs are grouped again, and `run_objects`
-- records where they went. A method that reads values adds estimates, so that is left to it.
CREATE OR REPLACE FUNCTION tdb_truth.read_patterns(run tdb_truth.runs, parts tdb_truth.part[])
RETURNS TABLE (graph integer, patterns tdb_truth.pattern[])
LANGUAGE plpgsql ROWS 1 AS $$
#variable_conflict use_column
DECLARE
    last_id integer := (
        SELECT coalesce(max(pattern_id), 0) FROM tdb_truth.vote_patterns
        WHERE dataset_id = run.dataset_id
    );
BEGIN
    RETURN QUERY
    WITH own AS MATERIALIZED (
        SELECT
            coalesce(-alone_id, last_id + min(object_id)) AS pattern_id, attribute_id,
            stored_pattern_id, array_agg(object_id) AS object_ids,
            source_sets, known, labels, numbers
        FROM tdb_truth.singled_out(run, parts),
            LATERAL (SELECT CASE WHEN is_alone THEN object_id END AS alone_id) AS alone
        GROUP BY alone_id, stored_pattern_id, attribute_id, source_sets, known, labels, numbers
    ),

    recorded AS (
        INSERT INTO tdb_truth.run_objects (run_id, object_id, pattern_id, pinned)
        SELECT run.run_id, unnest(object_ids), pattern_id, known IS NOT NULL
        FROM own WHERE numbers IS NULL
    ),

    listed AS (
        SELECT attribute_id, (
            pattern_id, attribute_id, object_count - coalesce(departed, 0), source_sets,
            NULL, FALSE, NULL, NULL, NULL
        )::tdb_truth.pattern AS pattern
        FROM tdb_truth.vote_patterns
        LEFT JOIN (
            SELECT stored_pattern_id AS pattern_id, sum(cardinality(object_ids)) AS departed
            FROM own GROUP BY stored_pattern_id
        ) AS left_behind USING (pattern_id)
        WHERE dataset_id = run.dataset_id AND object_count > coalesce(departed, 0)
        UNION ALL
        SELECT attribute_id, (
            pattern_id, attribute_id, cardinality(object_ids), source_sets,
            known, known IS NOT NULL, NULL, labels, numbers
        )::tdb_truth.pattern
        FROM own
    )

    SELECT graph, array_agg(pattern)
    FROM listed INNER JOIN tdb_truth.attributes_in(parts) USING (attribute_id)
    GROUP BY graph;
END
$$;

-- Graph 0 is the whole dataset, and so has its silent sources too. Sources are numbered by name, so
-- that no choice between equals depends on the order of loading.
CREATE OR REPLACE FUNCTION tdb_truth.read_graphs(run tdb_truth.runs, parts tdb_truth.part[])
RETURNS TABLE (part tdb_truth.part, g tdb_truth.graph)
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    trusted tdb_truth.trust[] := tdb_truth.trusted(run);
BEGIN
    RETURN QUERY
    WITH listed AS MATERIALIZED (SELECT * FROM tdb_truth.read_patterns(run, parts)),

    used AS MATERIALIZED (
        SELECT graph, source_set_id, sources, weights
        FROM (
            SELECT DISTINCT graph, unnest((pattern).source_sets) AS source_set_id
            FROM (SELECT graph, unnest(patterns) AS pattern FROM listed) AS each
        ) AS named
        INNER JOIN (
            SELECT source_set_id, sources, NULL::float8[] AS weights
            FROM tdb_truth.source_sets WHERE dataset_id = run.dataset_id
            UNION ALL
            SELECT source_set_id, sources, weights FROM tdb_truth.weighted_sets(run)
            UNION ALL
            SELECT 0, '{}', NULL
        ) AS stored USING (source_set_id)
    ),

    sets AS (
        SELECT graph, array_agg((source_set_id, sources, weights)::tdb_truth.source_set) AS sets
        FROM used GROUP BY graph
    ),

    present AS (
        SELECT 0 AS graph, source_id FROM tdb_truth.sources
        WHERE dataset_id = run.dataset_id AND NOT is_dropped
        UNION
        SELECT graph, unnest(sources) FROM used WHERE graph > 0
    ),

    named AS (
        SELECT
            graph, array_agg(source_id ORDER BY name COLLATE "C") AS source_ids,
            array_agg(prior ORDER BY name COLLATE "C") AS priors
        FROM present
        INNER JOIN tdb_truth.sources USING (source_id)
        LEFT JOIN (
            SELECT normalize(key) AS name, max(value::float8) AS prior
            FROM jsonb_each_text(run.options -> 'priors') GROUP BY 1
        ) AS given USING (name)
        WHERE dataset_id = run.dataset_id
        GROUP BY graph
    )

    SELECT asked, tdb_truth.graph_of(
        coalesce(source_ids, '{}'), priors, sets, tdb_truth.with_trust(patterns, sets, trusted)
    )
    FROM listed
    INNER JOIN sets USING (graph)
    LEFT JOIN named USING (graph)
    INNER JOIN unnest(parts) AS asked USING (graph);
END
$$;

-- A dataset's votes alone, without pins, trust or weights, on which to try a step by hand.
CREATE OR REPLACE FUNCTION tdb_truth.graph_of_votes(name text) RETURNS tdb_truth.graph
LANGUAGE sql AS $$
SELECT tdb_truth.graph_of(
    array(SELECT source_id FROM tdb_truth.sources WHERE dataset_id = id ORDER BY name COLLATE "C"),
    NULL,
    array(
        SELECT (source_set_id, sources, NULL)::tdb_truth.source_set
        FROM tdb_truth.source_sets WHERE dataset_id = id
    ),
    array(
        SELECT (
            pattern_id, attribute_id, object_count, source_sets, NULL, FALSE, NULL, NULL, NULL
        )::tdb_truth.pattern
        FROM tdb_truth.vote_patterns WHERE dataset_id = id
    )
)
FROM tdb_truth.find_dataset(name) AS id
$$;
