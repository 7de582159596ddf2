-- Find the pins that deserve another look.

-- A message for each pin whose sources no longer say what they did when it was made. A new spelling
-- is no change, and nor is a new source that agrees with the pin.
CREATE OR REPLACE FUNCTION tdb_truth.overtaken_pins(id integer) RETURNS SETOF text
LANGUAGE plpgsql STABLE
SET enable_nestloop = off SET plan_cache_mode = force_custom_plan SET jit = off AS $$
DECLARE
    pinned_ids integer[] := array(SELECT object_id FROM tdb_truth.pins WHERE dataset_id = id);
BEGIN
    IF pinned_ids = '{}' THEN
        RETURN;
    END IF;
    RETURN QUERY
    WITH decided AS MATERIALIZED (SELECT * FROM tdb_truth.pin_decisions WHERE dataset_id = id),
    compared AS (
        SELECT object_id, source_id, old.spelling_id AS old_id, new.spelling_id AS new_id
        FROM (
            SELECT
                pinned_id AS object_id, unnest(source_ids) AS source_id,
                unnest(spelling_ids) AS spelling_id
            FROM decided
        ) AS old
        FULL JOIN (
            SELECT * FROM tdb_truth.claims WHERE dataset_id = id AND object_id = any(pinned_ids)
        ) AS new USING (object_id, source_id)
        WHERE old.spelling_id IS DISTINCT FROM new.spelling_id
    ),
    changed AS (
        SELECT compared.object_id, sources.name, CASE
            WHEN new_id IS NULL THEN format('%s no longer says %L', name, left(old.value, 60))
            ELSE format('%s now says %L', name, left(new.value, 60))
        END AS change
        FROM compared
        INNER JOIN tdb_truth.sources USING (source_id)
        INNER JOIN tdb_truth.pins USING (dataset_id, object_id)
        LEFT JOIN tdb_truth.spellings AS old ON (old.dataset_id, old.spelling_id) = (id, old_id)
        LEFT JOIN tdb_truth.spellings AS new ON (new.dataset_id, new.spelling_id) = (id, new_id)
        WHERE sources.dataset_id = id
            AND (new_id IS NULL OR new.key IS DISTINCT FROM coalesce(old.key, pins.key))
    )
    SELECT format(
        'Since %s pinned %s to %L, %s. Pin it again to confirm it, or unpin it.',
        decided_by, concat_ws(', ', objects.name, objects.attribute),
        left(coalesce(decided.value, tdb_truth.no_answer()), 60),
        tdb_truth.abridged(array_agg(change ORDER BY changed.name COLLATE "C"))
    )
    FROM changed
    INNER JOIN decided ON pinned_id = changed.object_id
    INNER JOIN tdb_truth.live_objects AS objects
        ON (objects.dataset_id, objects.object_id) = (id, pinned_id)
    GROUP BY objects.name, objects.attribute, decided_by, decided.value;
END
$$;
