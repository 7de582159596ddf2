-- How the steps of a load, and a run, see what was loaded.

-- A load, and how its dataset stood before it. Each step is handed this, and can tell what is new.
DO $$
BEGIN
    CREATE TYPE tdb_truth.load_state AS (
        load_id integer, dataset_id integer, dataset text, kind text, has_files boolean,
        is_first boolean,  -- The load has made the dataset.
        earlier_rules tdb_truth.rules[],
        last_attribute integer, last_object integer, last_spelling integer  -- Ids, or 0 for none.
    );
EXCEPTION WHEN duplicate_object THEN
    NULL;
END
$$;

-- Whoever can give a value. The truth and the pins are loaded as two more sources.
CREATE OR REPLACE VIEW tdb_truth.speakers AS
SELECT dataset_id, source_id, name FROM tdb_truth.sources
UNION ALL
SELECT dataset_id, source_id, answers.name
FROM tdb_truth.datasets, (VALUES (0, '(truth)'), (-1, '(pins)')) AS answers (source_id, name);

-- Each observation with the ids of what it means, and of what was written.
CREATE OR REPLACE VIEW tdb_truth.loaded_rows AS
SELECT
    dataset_id, observations.ctid AS address, object_id, source_id, spelling_id,
    coalesce(written_object_id, object_id) AS written_object_id,
    coalesce(written_source_id, source_id) AS written_source_id,
    coalesce(written_spelling_id, spelling_id) AS written_spelling_id,
    load_id, file_id, line, observed_at, first_observed_at, withdrawn_by, stands, status
FROM tdb_truth.observations
LEFT JOIN tdb_truth.files USING (file_id);

CREATE OR REPLACE VIEW tdb_truth.claims AS
SELECT
    dataset, dataset_id, object_id, source_id, spelling_id, file_id, line, observed_at,
    first_observed_at
FROM tdb_truth.observations
WHERE status = 'claim' AND source_id > 0;

-- Steps take the objects to work on as an array, or NULL for all.
CREATE OR REPLACE FUNCTION tdb_truth.is_among(object_id integer, object_ids integer[])
RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN object_ids IS NULL OR object_id = any(object_ids);

-- This is never inlined, so a step that gives `more` is taken even where all objects are meant.
CREATE OR REPLACE FUNCTION tdb_truth.together_with(object_ids integer[], more integer[])
RETURNS integer[]
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    IF object_ids IS NULL OR more = '{}' THEN
        RETURN object_ids;
    END IF;
    RETURN array(SELECT DISTINCT unnest(object_ids || more));
END
$$;

-- A slip such as 2206 must not make a row the latest for ever. A day allows for time zones.
CREATE OR REPLACE FUNCTION tdb_truth.is_future(moment timestamptz) RETURNS boolean
LANGUAGE sql STABLE PARALLEL SAFE
RETURN moment > now() + interval '1 day';

-- The greater this is, the later a row is. Rows without a time are the earliest, and then come
-- those with a time in the future.
CREATE OR REPLACE FUNCTION tdb_truth.recency(moment timestamptz) RETURNS double precision
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE
    WHEN moment IS NULL THEN '-infinity'
    WHEN tdb_truth.is_future(moment) THEN date_part('epoch', moment) - 1e13
    ELSE date_part('epoch', moment)
END;

-- The source that a load of truth or pins speaks for. NULL for any other load.
CREATE OR REPLACE FUNCTION tdb_truth.speaker_of(kind text) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE kind WHEN 'truth' THEN 0 WHEN 'pins' THEN -1 END;
