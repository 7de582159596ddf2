-- The one place where the source and the object that a row names become those that it means.

-- The object that each cell of a record belongs to, by name.
CREATE OR REPLACE FUNCTION tdb_truth.matched_objects(id integer)
RETURNS TABLE (written_id integer, source_id integer, attribute_id integer, name text)
LANGUAGE sql STABLE AS $$
    SELECT object_id, source_id, attribute_id, object
    FROM tdb_truth.records INNER JOIN tdb_truth.objects USING (dataset_id)
    WHERE dataset_id = id AND name = record COLLATE "default"
$$;

-- Move the rows of these objects to where their records, and then their aliases, lead. Gives the
-- objects that gained rows. Unless the records were matched just now, the sources' rows of a
-- matched dataset stay where they are, and so do those of a record that is gone.
CREATE OR REPLACE FUNCTION tdb_truth.resolve_names(
    id integer, object_ids integer[], is_rematched boolean
) RETURNS integer[]
LANGUAGE plpgsql AS $$
DECLARE
    own_name text := tdb_truth.dataset_name(id);
    last_id integer := (SELECT max(object_id) FROM tdb_truth.objects WHERE dataset_id = id);
    has_records boolean := tdb_truth.has_records(id);
    gaining integer[];
BEGIN
    IF is_rematched THEN
        INSERT INTO tdb_truth.objects (dataset_id, dataset, object_id, attribute_id, name)
        SELECT id, own_name, last_id + row_number() OVER (ORDER BY attribute_id), attribute_id, name
        FROM tdb_truth.matched_objects(id) AS meant
        WHERE NOT EXISTS (
            SELECT FROM tdb_truth.objects
            WHERE (dataset_id, name, attribute_id) = (id, meant.name, meant.attribute_id)
        )
        GROUP BY attribute_id, name;
        last_id := (SELECT max(object_id) FROM tdb_truth.objects WHERE dataset_id = id);
    END IF;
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
    matched AS (
        SELECT written_id, source_id AS speaker, object_id AS matched_id
        FROM tdb_truth.matched_objects(id) INNER JOIN tdb_truth.objects USING (name, attribute_id)
        WHERE dataset_id = id AND is_rematched
    ),
    resolved AS (
        SELECT
            address, written_object_id, written_source_id, new.*
        FROM tdb_truth.loaded_rows AS own
        LEFT JOIN tdb_truth.aliased_sources(id) AS sources ON sources.written_id = written_source_id
        LEFT JOIN matched ON (matched.written_id, speaker)
            = (written_object_id, coalesce(sources.meant_id, written_source_id))
        LEFT JOIN objects ON objects.written_id = coalesce(matched_id, written_object_id)
        CROSS JOIN LATERAL (
            SELECT
                CASE
                    WHEN has_records AND written_source_id > 0 AND matched_id IS NULL THEN object_id
                    ELSE coalesce(objects.meant_id, matched_id, written_object_id)
                END AS object_id,
                coalesce(sources.meant_id, written_source_id) AS source_id
        ) AS new
        WHERE dataset_id = id AND tdb_truth.is_among(own.object_id, object_ids)
            AND (own.object_id, own.source_id) <> (new.object_id, new.source_id)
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
