-- Divide a dataset's attributes into the parts that are each solved as one graph.

DO $$
BEGIN
    CREATE TYPE tdb_truth.part AS (
        graph integer,  -- 0 for the whole dataset, and otherwise the part's first attribute.
        attribute_ids integer[],
        method text,    -- If it is `auto`, the graph decides.
        reason text,
        labels text[]   -- The keys of its labels, if the method is to know them.
    );
EXCEPTION WHEN duplicate_object THEN
    NULL;
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.attributes_in(parts tdb_truth.part[])
RETURNS TABLE (graph integer, attribute_id integer, labels text[], reads_values boolean)
LANGUAGE sql IMMUTABLE AS $$
SELECT graph, unnest(attribute_ids), labels, method IN ('quantity', 'set') FROM unnest(parts)
$$;

-- `auto` solves quantities, sets and each sizeable attribute of labels apart. The other attributes
-- are solved together, so that what a source shows on one counts on all, unless the user asks.
CREATE OR REPLACE FUNCTION tdb_truth.parts_of(run tdb_truth.runs) RETURNS tdb_truth.part[]
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    reads_labels boolean := (tdb_truth.find_method(run.method)).reads = 'labels';
    rest integer[] := array(
        SELECT attribute_id FROM tdb_truth.vote_patterns WHERE dataset_id = run.dataset_id
        UNION
        SELECT attribute_id
        FROM tdb_truth.objects INNER JOIN tdb_truth.pins USING (dataset_id, object_id)
        WHERE dataset_id = run.dataset_id
    );
    parts tdb_truth.part[] := '{}';
    counts tdb_truth.value_count[];
    apart integer[] := '{}';
    graph integer := 0;
BEGIN
    IF run.method = 'auto' THEN
        parts := array(
            SELECT (attribute_id, ARRAY[attribute_id], method, reason, NULL)::tdb_truth.part
            FROM (
                SELECT *, 'quantity' AS method FROM tdb_truth.quantity_attributes(run.dataset_id)
                UNION ALL
                SELECT attribute_id, 'its values are sets, judged member by member', 'set'
                FROM tdb_truth.attributes WHERE dataset_id = run.dataset_id AND comparison = 'set'
            ) AS valued
            WHERE attribute_id = any(rest)
        );
        rest := array(SELECT unnest(rest) EXCEPT SELECT (unnest(parts)).graph);
    END IF;
    IF rest <> '{}' AND (run.method = 'auto' OR reads_labels) THEN
        counts := tdb_truth.count_values(run.dataset_id, rest);
    END IF;

    IF run.options ? 'per_attribute' THEN
        apart := rest;
    ELSIF run.method = 'auto' AND cardinality(rest) > 1 THEN
        apart := array(
            SELECT attribute_id FROM unnest(counts) AS counted
            GROUP BY attribute_id
            HAVING
                sum(claims) >= (SELECT least_labelled_claims FROM tdb_truth.choice_limits)
                AND tdb_truth.labels_among(array_agg(counted)) IS NOT NULL
        );
    END IF;
    IF parts <> '{}' OR apart <> '{}' THEN
        graph := (SELECT min(id) FROM unnest(rest) AS id WHERE id <> ALL(apart));
    END IF;

    RETURN parts || array(
        SELECT CASE
            WHEN reads_labels AND labels IS NULL THEN (
                id, ids, 'one-coin',
                'the values are not a few recurring labels, so each source has a single accuracy',
                NULL
            )::tdb_truth.part
            ELSE (id, ids, run.method, NULL, labels)::tdb_truth.part
        END
        FROM (
            SELECT
                CASE WHEN attribute_id = any(apart) THEN attribute_id ELSE graph END AS id,
                array_agg(DISTINCT attribute_id) AS ids,
                tdb_truth.labels_among(array_agg(counted)) AS labels
            FROM unnest(rest) AS attribute_id LEFT JOIN unnest(counts) AS counted USING (attribute_id)
            GROUP BY 1
        ) AS grouped
    );
END
$$;
