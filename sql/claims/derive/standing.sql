-- Which rows stand. That follows from their texts, their times and the set rules alone, so that
-- inference can rest on it.

-- A row stands until it is withdrawn, or its source gives its object a later value. A text that may
-- mean no value displaces nothing. Sources and objects count by their names as written. Gives how
-- many rows of claims each spelling has gained since before the load.
CREATE OR REPLACE FUNCTION tdb_truth.mark_standing(
    load tdb_truth.load_state, object_ids integer[], unsure_ids integer[]
) RETURNS TABLE (spelling_id integer, gain bigint)
LANGUAGE plpgsql AS $$
BEGIN
    RETURN QUERY
    WITH ranked AS (
        SELECT
            address, written_spelling_id, source_id, load_id, stands AS stood,
            withdrawn_by IS NULL AND coalesce(NOT bool_or(
                withdrawn_by IS NULL AND written_spelling_id <> ALL(unsure_ids)
            ) OVER later, TRUE) AS is_standing
        FROM tdb_truth.loaded_rows
        WHERE dataset_id = load.dataset_id AND tdb_truth.is_among(object_id, object_ids)
            AND (withdrawn_by IS NULL OR stands)
        WINDOW later AS (
            PARTITION BY written_object_id, written_source_id
            ORDER BY tdb_truth.recency(observed_at) DESC, load_id DESC
            GROUPS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        )
    ),
    marked AS (
        UPDATE tdb_truth.observations SET stands = is_standing FROM ranked
        WHERE dataset_id = load.dataset_id AND tdb_truth.is_among(object_id, object_ids)
            AND ctid = address AND stood <> is_standing
    )
    SELECT
        written_spelling_id, sum(is_standing::integer - (stood AND load_id < load.load_id)::integer)
    FROM ranked WHERE source_id > 0 GROUP BY written_spelling_id;
END
$$;

-- This is a function of its own because a query that only returns rows can run in parallel.
CREATE OR REPLACE FUNCTION tdb_truth.standing_spellings(id integer)
RETURNS TABLE (spelling_id integer, size bigint)
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT coalesce(written_spelling_id, spelling_id), count(*) FROM tdb_truth.observations
    WHERE dataset_id = id AND stands AND source_id > 0 GROUP BY 1;
END
$$;

-- Mark the rows of these objects, and give the number of each spelling's rows that stand in claims,
-- by its id. The dataset keeps those numbers, so that a refresh reads only its own objects' rows.
CREATE OR REPLACE FUNCTION tdb_truth.count_standing(
    load tdb_truth.load_state, object_ids integer[], unsure_ids integer[]
) RETURNS integer[]
LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
    last_id integer := (SELECT max(spelling_id) FROM tdb_truth.spellings WHERE dataset_id = id);
    counts integer[] := (SELECT row_counts FROM tdb_truth.datasets WHERE dataset_id = id);
BEGIN
    IF load.last_spelling > 0 AND counts IS NOT NULL THEN
        counts := array(
            SELECT coalesce(counts[spelling_id], 0) + coalesce(gain, 0)
            FROM generate_series(1, last_id) AS spelling_id
            LEFT JOIN tdb_truth.mark_standing(load, object_ids, unsure_ids) USING (spelling_id)
            ORDER BY spelling_id
        );
    ELSE
        -- All the rows of a first load stand, unless they have times.
        IF load.last_spelling > 0 OR EXISTS (SELECT FROM tdb_truth.staged_times) THEN
            PERFORM tdb_truth.mark_standing(load, object_ids, unsure_ids);
        END IF;
        counts := array(
            SELECT coalesce(size, 0) FROM generate_series(1, last_id) AS spelling_id
            LEFT JOIN tdb_truth.standing_spellings(id) USING (spelling_id) ORDER BY spelling_id
        );
    END IF;
    UPDATE tdb_truth.datasets SET row_counts = counts
    WHERE dataset_id = id AND row_counts IS DISTINCT FROM counts;
    RETURN counts;
END
$$;
