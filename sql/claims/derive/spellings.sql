-- Point each row at the spelling that it means, where that is not the one that it has.

-- The rows that are members of one set, with that set as a JSON array. A row's cell is one member,
-- unless it is an array.
CREATE OR REPLACE FUNCTION tdb_truth.member_rows(id integer, attribute_ids integer[])
RETURNS TABLE (attribute_id integer, raw_value text, addresses tid[])
LANGUAGE sql STABLE AS $$
    WITH statements AS MATERIALIZED (
        SELECT
            attribute_id, written_source_id AS source_id, bool_or(stands) AS stands,
            array_agg(DISTINCT written_spelling_id) AS part_ids, array_agg(address) AS addresses,
            bool_or(
                written_as = 'text' AND key LIKE '%", "%' AND NOT tdb_truth.is_array(raw_value)
            ) AS is_delimited
        FROM tdb_truth.loaded_rows
        INNER JOIN tdb_truth.spellings ON spellings.spelling_id = written_spelling_id
        WHERE loaded_rows.dataset_id = id AND spellings.dataset_id = id AND attribute_ids <> '{}'
            AND attribute_id = any(attribute_ids) AND withdrawn_by IS NULL AND key IS NOT NULL
        GROUP BY attribute_id, written_object_id, written_source_id, load_id, observed_at
    ),
    by_rows AS MATERIALIZED (SELECT * FROM statements WHERE cardinality(part_ids) > 1),
    -- A lone "Smith, John" is one member if it is one elsewhere, or its source gives a row to each.
    lists AS MATERIALIZED (
        TABLE by_rows
        UNION
        SELECT * FROM statements WHERE is_delimited AND (attribute_id, source_id) IN (
            SELECT attribute_id, source_id FROM by_rows WHERE stands
        )
        UNION
        SELECT * FROM statements
        WHERE is_delimited AND part_ids[1] IN (SELECT unnest(part_ids) FROM by_rows WHERE stands)
    ),
    joined AS (
        SELECT part_ids, coalesce(
            to_json(array_agg(DISTINCT member COLLATE "C") FILTER (WHERE member IS NOT NULL)), '[]'
        )::text AS raw_value
        FROM (
            SELECT part_ids, unnest(part_ids) AS spelling_id FROM lists GROUP BY part_ids
        ) AS parts
        INNER JOIN tdb_truth.spellings USING (spelling_id)
        LEFT JOIN unnest(CASE
            WHEN written_as = 'array' OR tdb_truth.is_array(raw_value)
                THEN tdb_truth.written_members(raw_value, written_as)
            ELSE ARRAY[raw_value]
        END) AS member ON TRUE
        WHERE dataset_id = id GROUP BY part_ids
    )
    SELECT attribute_id, raw_value, addresses FROM lists INNER JOIN joined USING (part_ids)
$$;

-- A row means its spelling's second reading if its source writes the day first or a decimal comma,
-- and the whole set if it is one of its members. Gives the objects whose rows have changed.
CREATE OR REPLACE FUNCTION tdb_truth.resolve_spellings(id integer, object_ids integer[])
RETURNS integer[]
LANGUAGE plpgsql AS $$
DECLARE
    own_name text := tdb_truth.dataset_name(id);
    last_id integer := (SELECT max(spelling_id) FROM tdb_truth.spellings WHERE dataset_id = id);
    sets integer[] := array(
        SELECT attribute_id FROM tdb_truth.attributes WHERE dataset_id = id AND comparison = 'set'
    );
    changed integer[];
BEGIN
    IF sets <> '{}' THEN
        object_ids := NULL;  -- What a lone row means depends on the rows of other objects.
    ELSIF NOT EXISTS (
        SELECT FROM tdb_truth.spellings
        WHERE dataset_id = id AND (spelling_id < 0 OR written_as = 'array')
    ) THEN
        RETURN '{}';
    END IF;

    WITH members AS MATERIALIZED (SELECT * FROM tdb_truth.member_rows(id, sets)),
    lists AS MATERIALIZED (
        SELECT
            attribute_id, raw_value,
            coalesce(spelling_id, last_id + count(*) FILTER (WHERE spelling_id IS NULL)
                OVER (ROWS UNBOUNDED PRECEDING)::integer) AS spelling_id
        FROM (SELECT DISTINCT attribute_id, raw_value FROM members) AS written
        LEFT JOIN (
            SELECT * FROM tdb_truth.spellings
            WHERE dataset_id = id AND written_as = 'array' AND spelling_id > 0
        ) AS known USING (attribute_id, raw_value)
    ),
    added AS (
        INSERT INTO tdb_truth.spellings (
            dataset_id, dataset, spelling_id, attribute_id, raw_value, written_as, kind, value,
            is_ambiguous
        )
        SELECT id, own_name, spelling_id, attribute_id, raw_value, 'array', 'unread', '', FALSE
        FROM lists WHERE spelling_id > last_id
    ),
    meant AS MATERIALIZED (
        SELECT unnest(addresses) AS address, spelling_id
        FROM members INNER JOIN lists USING (attribute_id, raw_value)
        UNION ALL
        SELECT address, -written_spelling_id
        FROM tdb_truth.ambiguous_rows(id, object_ids) WHERE format IN ('dmy', 'comma')
    ),
    resolved AS (
        SELECT
            address, written_spelling_id,
            coalesce(meant.spelling_id, written_spelling_id) AS meant_id
        FROM tdb_truth.loaded_rows AS own LEFT JOIN meant USING (address)
        WHERE dataset_id = id AND tdb_truth.is_among(object_id, object_ids) AND withdrawn_by IS NULL
            AND own.spelling_id <> coalesce(meant.spelling_id, written_spelling_id)
    ),
    moved AS (
        UPDATE tdb_truth.observations SET
            spelling_id = meant_id,
            written_spelling_id = nullif(resolved.written_spelling_id, meant_id)
        FROM resolved
        WHERE dataset_id = id AND tdb_truth.is_among(object_id, object_ids) AND ctid = address
        RETURNING object_id
    )
    SELECT array(SELECT DISTINCT object_id FROM moved) INTO changed;
    IF sets <> '{}' THEN
        PERFORM tdb_truth.read_spellings(id, last_id);
    END IF;
    RETURN changed;
END
$$;
