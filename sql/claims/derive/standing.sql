-- Which rows stand. That follows from their texts, their times and the set rules alone, so that
-- inference can rest on it.

-- A row stands until it is withdrawn, or its source gives its object a later value. A text that may
-- mean no value displaces nothing. Sources and objects count by their names as written.
CREATE OR REPLACE PROCEDURE tdb_truth.mark_standing(
    id integer, object_ids integer[], unsure_ids integer[]
) LANGUAGE plpgsql AS $$
BEGIN
    WITH ranked AS (
        SELECT
            address, stands AS stood,
            withdrawn_by IS NULL AND coalesce(NOT bool_or(
                withdrawn_by IS NULL AND written_spelling_id <> ALL(unsure_ids)
            ) OVER later, TRUE) AS is_standing
        FROM tdb_truth.loaded_rows
        WHERE dataset_id = id AND tdb_truth.is_among(object_id, object_ids)
            AND (withdrawn_by IS NULL OR stands)
        WINDOW later AS (
            PARTITION BY written_object_id, written_source_id
            ORDER BY tdb_truth.recency(observed_at) DESC, load_id DESC
            GROUPS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        )
    )
    UPDATE tdb_truth.observations SET stands = is_standing FROM ranked
    WHERE dataset_id = id AND tdb_truth.is_among(object_id, object_ids) AND ctid = address
        AND stood <> is_standing;
END
$$;
