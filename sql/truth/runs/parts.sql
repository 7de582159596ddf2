-- Divide a dataset's attributes into the parts that are each solved as one graph.

DO $$
BEGIN
    -- `graph` is 0 for the whole dataset, and otherwise the part's first attribute. `labels` has
    -- the keys of its labels, if the method is to know them.
    CREATE TYPE tdb_truth.part AS (graph integer, attribute_ids integer[], labels text[]);
EXCEPTION WHEN duplicate_object THEN
    NULL;
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.attributes_in(parts tdb_truth.part[])
RETURNS TABLE (graph integer, attribute_id integer, labels text[])
LANGUAGE sql IMMUTABLE AS $$
SELECT graph, unnest(attribute_ids), labels FROM unnest(parts)
$$;

-- The attributes that have claims or pins, and no results yet.
CREATE OR REPLACE FUNCTION tdb_truth.unsolved_attributes(run tdb_truth.runs) RETURNS integer[]
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan AS $$
BEGIN
    RETURN array(
        SELECT attribute_id FROM tdb_truth.vote_patterns WHERE dataset_id = run.dataset_id
        UNION
        SELECT attribute_id
        FROM tdb_truth.objects INNER JOIN tdb_truth.pins USING (dataset_id, object_id)
        WHERE dataset_id = run.dataset_id
        EXCEPT
        SELECT attribute_id FROM tdb_truth.run_attributes WHERE run_id = run.run_id
    );
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.each_apart(attribute_ids integer[]) RETURNS tdb_truth.part[]
LANGUAGE sql IMMUTABLE
RETURN array(SELECT (id, ARRAY[id], NULL)::tdb_truth.part FROM unnest(attribute_ids) AS id);

-- The attributes that are left form one part, unless the user asked for each to be solved apart.
CREATE OR REPLACE FUNCTION tdb_truth.remaining_parts(run tdb_truth.runs) RETURNS tdb_truth.part[]
LANGUAGE plpgsql STABLE AS $$
DECLARE
    unsolved integer[] := tdb_truth.unsolved_attributes(run);
    graph integer := 0;
BEGIN
    IF run.options ? 'per_attribute' OR unsolved = '{}' THEN
        RETURN tdb_truth.each_apart(unsolved);
    ELSIF EXISTS (SELECT FROM tdb_truth.run_attributes WHERE run_id = run.run_id) THEN
        graph := (SELECT min(id) FROM unnest(unsolved) AS id);
    END IF;
    RETURN ARRAY[(graph, unsolved, NULL)::tdb_truth.part];
END
$$;
