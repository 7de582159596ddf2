-- The one place where the source and the object that a row names become those that it means.

-- Move the rows of these objects to where their aliases lead. Gives the objects that gained rows.
CREATE OR REPLACE FUNCTION tdb_truth.resolve_names(id integer, object_ids integer[])
RETURNS integer[]
LANGUAGE plpgsql AS $$
DECLARE
    own_name text := tdb_truth.dataset_name(id);
    last_id integer := (SELECT max(object_id) FROM tdb_truth.objects WHERE dataset_id = id);
    gaining integer[];
BEGIN
    INSERT INTO tdb_truth.objects (dataset_id, dataset, object_id, attribute_id, name)
    SELECT id, own_name, last_id + row_number() OVER (), attribute_id, name
    FROM tdb_truth.aliased_objects(id) AS meant
    WHERE NOT EXISTS (
        SELECT FROM tdb_truth.objects
        WHERE (dataset_id, name, attribute_id) = (id, meant.name, meant.attribute_id)
    )
    GROUP BY attribute_id, name;

    WITH objects AS MATERIALIZED (
        SELECT written_id, object_id AS meant_id
        FROM tdb_truth.aliased_objects(id) INNER JOIN tdb_truth.objects USING (name, attribute_id)
        WHERE dataset_id = id
    ),
    resolved AS (
        SELECT
            address, written_object_id, written_source_id,
            coalesce(objects.meant_id, written_object_id) AS object_id,
            coalesce(sources.meant_id, written_source_id) AS source_id
        FROM tdb_truth.loaded_rows
        LEFT JOIN objects ON objects.written_id = written_object_id
        LEFT JOIN tdb_truth.aliased_sources(id) AS sources ON sources.written_id = written_source_id
        WHERE dataset_id = id AND tdb_truth.is_among(object_id, object_ids) AND (
            object_id <> coalesce(objects.meant_id, written_object_id)
            OR source_id <> coalesce(sources.meant_id, written_source_id)
        )
    ),
    moved AS (
        UPDATE tdb_truth.observations AS own SET
            object_id = resolved.object_id,
            source_id = resolved.source_id,
            written_object_id = nullif(resolved.written_object_id, resolved.object_id),
            written_source_id = nullif(resolved.written_source_id, resolved.source_id)
        FROM resolved
        WHERE dataset_id = id AND tdb_truth.is_among(own.object_id, object_ids) AND ctid = address
        RETURNING resolved.object_id
    )
    SELECT array(SELECT DISTINCT object_id FROM moved) INTO gaining;
    RETURN gaining;
END
$$;
