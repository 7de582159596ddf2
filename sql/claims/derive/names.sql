-- The one place where the source and the object that a row names become those that it means.

-- The rows of these objects that may have to move, each with its source and its object's name. A
-- row goes to its record's object, and then wherever an alias leads. An alias for the row's
-- attribute comes before one for all. The rows of a record that is gone stay where they are.
CREATE OR REPLACE FUNCTION tdb_truth.meant_names(id integer, object_ids integer[])
RETURNS TABLE (
    address tid, written_object_id integer, written_source_id integer, source_id integer,
    attribute_id integer, name text
)
LANGUAGE sql STABLE AS $$
    WITH followed AS MATERIALIZED (SELECT * FROM tdb_truth.followed_aliases(id, 'object'))
    SELECT
        address, written_object_id, written_source_id, meant.source_id, written.attribute_id,
        meant.name
    FROM tdb_truth.loaded_rows AS own
    INNER JOIN tdb_truth.objects AS written
        ON (written.dataset_id, written.object_id) = (id, written_object_id)
    LEFT JOIN tdb_truth.aliased_sources(id) ON written_id = written_source_id
    LEFT JOIN tdb_truth.records ON (records.dataset_id, records.source_id, record)
        = (id, coalesce(meant_id, written_source_id), written.name)
    LEFT JOIN followed AS narrow
        ON narrow.alias = coalesce(object, written.name)
        AND narrow.attribute_id = written.attribute_id
    LEFT JOIN followed AS broad
        ON broad.alias = coalesce(object, written.name) AND broad.attribute_id IS NULL
    CROSS JOIN LATERAL (
        SELECT
            coalesce(meant_id, written_source_id) AS source_id,
            coalesce(narrow.name, broad.name, object, written.name) AS name
    ) AS meant
    WHERE own.dataset_id = id AND tdb_truth.is_among(own.object_id, object_ids)
        AND (object IS NOT NULL OR written_source_id <= 0 OR NOT (SELECT tdb_truth.has_records(id)))
        AND (meant.name, meant.source_id, own.object_id)
            <> (written.name, own.source_id, written_object_id)
$$;

-- Move the rows of these objects, and make any object that is new. Gives those that gained rows.
CREATE OR REPLACE FUNCTION tdb_truth.resolve_names(id integer, object_ids integer[])
RETURNS integer[]
LANGUAGE plpgsql AS $$
DECLARE
    own_name text := tdb_truth.dataset_name(id);
    last_id integer := (SELECT max(object_id) FROM tdb_truth.objects WHERE dataset_id = id);
    gaining integer[];
BEGIN
    WITH meant AS MATERIALIZED (SELECT * FROM tdb_truth.meant_names(id, object_ids)),
    target AS MATERIALIZED (
        SELECT name, attribute_id, coalesce(object_id, last_id + row_number() OVER (
            PARTITION BY object_id IS NULL ORDER BY attribute_id, name COLLATE "C"
        )::integer) AS object_id
        FROM (SELECT DISTINCT name, attribute_id FROM meant) AS named
        LEFT JOIN (SELECT * FROM tdb_truth.objects WHERE dataset_id = id) AS known
            USING (name, attribute_id)
    ),
    added AS (
        INSERT INTO tdb_truth.objects (dataset_id, dataset, object_id, attribute_id, name)
        SELECT id, own_name, object_id, attribute_id, name FROM target WHERE object_id > last_id
    ),
    moved AS (
        UPDATE tdb_truth.observations AS own SET
            object_id = target.object_id,
            source_id = meant.source_id,
            written_object_id = nullif(meant.written_object_id, target.object_id),
            written_source_id = nullif(meant.written_source_id, meant.source_id)
        FROM meant INNER JOIN target USING (name, attribute_id)
        WHERE dataset_id = id AND tdb_truth.is_among(own.object_id, object_ids) AND ctid = address
            AND (own.object_id, own.source_id) <> (target.object_id, meant.source_id)
        RETURNING own.object_id
    )
    SELECT array(SELECT DISTINCT object_id FROM moved WHERE object_ids IS NOT NULL) INTO gaining;
    RETURN gaining;
END
$$;
