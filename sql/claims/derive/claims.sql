-- Choose each source's claim on each object among its rows, and say what became of the others.

-- The sources and objects that have anything but a single row that is a claim. One bit for each
-- source clears most objects, several times faster than grouping by both would.
CREATE OR REPLACE FUNCTION tdb_truth.irregular_pairs(
    id integer, object_ids integer[], void_ids integer[], skipped_ids integer[]
) RETURNS TABLE (object_id integer, source_id integer)
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH own AS NOT MATERIALIZED (
        SELECT
            object_id, source_id,
            status <> 'claim' OR withdrawn_by IS NOT NULL OR spelling_id = any(void_ids)
            OR object_id = any(skipped_ids) OR written_object_id = any(skipped_ids) AS is_odd
        FROM tdb_truth.loaded_rows
        WHERE dataset_id = id AND tdb_truth.is_among(object_id, object_ids)
            AND (withdrawn_by IS NULL OR status = 'claim')
    )
    SELECT object_id, source_id FROM own
    WHERE object_id IN (
        SELECT object_id FROM own GROUP BY object_id
        HAVING bool_or(is_odd)
            OR count(*) > bit_count(bit_or(1::bigint << (source_id & 63))::bit(64))
    )
    GROUP BY object_id, source_id HAVING bool_or(is_odd) OR count(*) > 1;
END
$$;

-- Under each name that a source and an object are written with, the latest rows with a value are
-- current. Of those the claim is the latest, then the commonest, then the one that needs no alias,
-- and then the first by key. So the order of the rows does not matter. `former_id` is the spelling
-- of the claim before this load.
CREATE OR REPLACE FUNCTION tdb_truth.statuses(
    load tdb_truth.load_state, object_ids integer[], void_ids integer[], skipped_ids integer[]
) RETURNS TABLE (
    address tid, load_id integer, spelling_id integer, former_id integer, was text, status text
)
LANGUAGE sql STABLE AS $$
    WITH candidates AS (
        SELECT
            own.*, key, raw_value, tdb_truth.recency(observed_at) AS recency,
            (object_id, source_id) <> (written_object_id, written_source_id) AS is_aliased,
            CASE
                WHEN withdrawn_by IS NOT NULL THEN 'withdrawn'
                WHEN object_id = any(skipped_ids) OR written_object_id = any(skipped_ids)
                    THEN 'skipped'
                WHEN key IS NULL THEN 'missing'
            END AS flaw
        FROM tdb_truth.irregular_pairs(load.dataset_id, object_ids, void_ids, skipped_ids)
        INNER JOIN tdb_truth.loaded_rows AS own USING (object_id, source_id)
        INNER JOIN tdb_truth.spellings USING (dataset_id, spelling_id)
        WHERE dataset_id = load.dataset_id AND tdb_truth.is_among(own.object_id, object_ids)
            AND (withdrawn_by IS NULL OR status = 'claim')
    ),
    aged AS (
        SELECT *, flaw IS NULL AND rank() OVER latest = 1 AS is_current,
            first_value(load_id) OVER latest AS current_load
        FROM candidates
        WINDOW latest AS (
            PARTITION BY written_object_id, written_source_id
            ORDER BY flaw IS NOT NULL, recency DESC, load_id DESC
        )
    ),
    counted AS (
        SELECT
            *, count(*) OVER (PARTITION BY object_id, source_id, is_current, recency, key) AS times
        FROM aged
    )
    SELECT
        address, load_id, spelling_id,
        max(spelling_id) FILTER (WHERE status = 'claim' AND load_id < load.load_id) OVER pair,
        status,
        CASE
            WHEN flaw = 'withdrawn' AND bool_or(is_current) OVER pair THEN 'replaced'
            WHEN flaw IS NOT NULL THEN flaw
            WHEN NOT is_current AND status IN ('outdated', 'repeated', 'contradicted') THEN status
            WHEN NOT is_current AND load_id < current_load THEN 'replaced'
            WHEN NOT is_current OR recency < first_value(recency) OVER preference THEN 'outdated'
            WHEN row_number() OVER preference = 1 THEN 'claim'
            WHEN spelling_id = first_value(spelling_id) OVER preference
                AND abs(spelling_id) <> written_spelling_id THEN 'members'
            WHEN key IN (first_value(key) OVER preference, lag(key) OVER preference) THEN 'repeated'
            ELSE 'contradicted'
        END
    FROM counted
    WINDOW
        pair AS (PARTITION BY object_id, source_id),
        preference AS (
            pair ORDER BY
                is_current DESC, recency DESC, times DESC, is_aliased, key, raw_value COLLATE "C",
                file_id, line
        )
$$;

-- Store the statuses of these objects' rows. A load has counted each row that it stored as added,
-- and this moves those that did not add a claim to their own counts.
CREATE OR REPLACE PROCEDURE tdb_truth.choose_claims(load tdb_truth.load_state, object_ids integer[])
LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
    void_ids integer[] := array(
        SELECT spelling_id FROM tdb_truth.spellings WHERE dataset_id = id AND key IS NULL
    );
    skipped_ids integer[] := array(
        SELECT object_id FROM tdb_truth.set_rules(id) AS rules
        INNER JOIN tdb_truth.objects USING (attribute_id)
        WHERE objects.dataset_id = id AND rule = 'skip' AND name = value
    );
    counts jsonb;
BEGIN
    WITH derived AS MATERIALIZED (
        SELECT * FROM tdb_truth.statuses(load, object_ids, void_ids, skipped_ids)
    ),
    changed AS (
        UPDATE tdb_truth.observations SET status = derived.status FROM derived
        WHERE dataset_id = id AND tdb_truth.is_among(object_id, object_ids) AND ctid = address
            AND derived.status <> was
    )
    SELECT jsonb_object_agg(outcome, count)
        || jsonb_build_object('added', -sum(count) FILTER (WHERE outcome <> 'withdrawn'))
    INTO counts
    FROM (
        SELECT
            CASE
                WHEN status <> 'claim' THEN status
                WHEN former_id = spelling_id THEN 'unchanged'
                WHEN former_id <> spelling_id THEN 'changed'
            END AS outcome,
            count(*)
        FROM derived WHERE load_id = load.load_id OR status = 'withdrawn' GROUP BY outcome
    ) AS counted
    WHERE outcome IS NOT NULL;
    CALL tdb_truth.tally(load.load_id, counts);
END
$$;
