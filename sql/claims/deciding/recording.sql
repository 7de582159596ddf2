-- Keep who made each pin, when and why, and what the sources said at the time.

-- The role that is calling, even from within a routine that runs as its owner.
CREATE OR REPLACE FUNCTION tdb_truth.caller() RETURNS text
LANGUAGE sql STABLE
RETURN coalesce(nullif(current_setting('role'), 'none'), session_user::text);

-- Each pin's latest decision. A pin keeps the object that it was written with, while an alias may
-- move it to another.
CREATE OR REPLACE VIEW tdb_truth.pin_decisions AS
SELECT DISTINCT ON (own.dataset, dataset_id, pins.object_id)
    pins.object_id AS pinned_id, decisions.*, own.dataset
FROM tdb_truth.pins
INNER JOIN tdb_truth.observations AS own USING (dataset_id, object_id)
INNER JOIN tdb_truth.decisions USING (dataset_id)
WHERE
    own.source_id = -1 AND own.status = 'claim' AND decisions.action = 'pin'
    AND decisions.object_id = coalesce(own.written_object_id, own.object_id)
ORDER BY own.dataset ASC, dataset_id ASC, pins.object_id ASC, decisions.decision_id DESC;

CREATE OR REPLACE FUNCTION tdb_truth.decision_time(written text) RETURNS timestamptz
LANGUAGE plpgsql STABLE STRICT AS $$
DECLARE
    moments timestamptz[] := array(
        SELECT DISTINCT value_time FROM tdb_truth.readings(written, 'text', 'date', NULL)
        WHERE value_time IS NOT NULL
    );
BEGIN
    IF cardinality(moments) <> 1 THEN
        RAISE invalid_datetime_format USING
            MESSAGE = format('decided_at cannot be ''%s''.', left(written, 40)),
            HINT = 'Write it as in 2026-01-31 or 2026-01-31 14:30, or leave it empty.';
    END IF;
    RETURN moments[1];
END
$$;

-- Record what a load of pins has decided. A pin has no source, so its place
-- among the staged sources holds a JSON array: its decided_by, decided_at and reason.
-- A row that repeats a pin is a new decision only if it changes one of those, or `confirms` it.
CREATE OR REPLACE PROCEDURE tdb_truth.record_pins(
    load tdb_truth.load_state, written_ids integer[], confirms boolean
) LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
BEGIN
    WITH note AS MATERIALIZED (
        SELECT
            code, tdb_truth.as_name(cells ->> 0) AS decided_by,
            tdb_truth.decision_time(tdb_truth.as_name(cells ->> 1)) AS decided_at,
            tdb_truth.as_name(cells ->> 2) AS reason
        FROM tdb_truth.staged_sources, CAST(nullif(name, '') AS jsonb) AS cells
    ),
    given AS (
        SELECT DISTINCT ON (1) written_ids[object_id] AS written_object_id, note.*
        FROM tdb_truth.staged_rows LEFT JOIN note ON source_id = code
        ORDER BY 1, reason IS NULL, file_id, line
    ),
    decided AS MATERIALIZED (
        SELECT given.*, own.object_id, pins.value
        FROM given
        INNER JOIN tdb_truth.loaded_rows AS own USING (written_object_id)
        INNER JOIN tdb_truth.pins USING (dataset_id, object_id)
        LEFT JOIN (SELECT * FROM tdb_truth.pin_decisions WHERE dataset_id = id) AS former
            ON pinned_id = own.object_id
        WHERE own.dataset_id = id AND source_id = -1 AND status = 'claim' AND (
            confirms OR own.load_id = load.load_id
            OR given.decided_by IS DISTINCT FROM former.decided_by AND given.decided_by IS NOT NULL
            OR given.decided_at IS DISTINCT FROM former.decided_at AND given.decided_at IS NOT NULL
            OR given.reason IS DISTINCT FROM former.reason AND given.reason IS NOT NULL
        )
    ),
    said AS (
        SELECT object_id, array_agg(source_id) AS source_ids, array_agg(spelling_id) AS spelling_ids
        FROM tdb_truth.claims
        WHERE dataset_id = id AND object_id = any(array(SELECT object_id FROM decided))
        GROUP BY object_id
    )
    INSERT INTO tdb_truth.decisions (
        dataset_id, object_id, action, value, decided_by, decided_at, reason, recorded_by,
        source_ids, spelling_ids
    )
    SELECT
        id, written_object_id, 'pin', value, coalesce(decided_by, tdb_truth.caller()),
        coalesce(decided_at, now()), reason, tdb_truth.caller(), source_ids, spelling_ids
    FROM decided LEFT JOIN said USING (object_id)
    ORDER BY written_object_id;
END
$$;

-- Record the pins that a load has withdrawn without making another in their place.
CREATE OR REPLACE PROCEDURE tdb_truth.record_unpins(load tdb_truth.load_state, why text)
LANGUAGE sql AS $$
INSERT INTO tdb_truth.decisions (
    dataset_id, object_id, action, decided_by, decided_at, reason, recorded_by
)
SELECT DISTINCT
    dataset_id, object_id, 'unpin', tdb_truth.caller(), now(), why, tdb_truth.caller()
FROM tdb_truth.observations AS own
WHERE dataset_id = load.dataset_id AND withdrawn_by = load.load_id AND NOT EXISTS (
    SELECT FROM tdb_truth.pins WHERE (dataset_id, object_id) = (own.dataset_id, own.object_id)
)
ORDER BY object_id
$$;
