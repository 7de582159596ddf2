-- Store the staged rows as observations. Nothing here asks what a value means.

-- The staged rows with ids in place of their codes. Subscripts do the work of four joins.
CREATE OR REPLACE FUNCTION tdb_truth.incoming(
    object_ids integer[], source_ids integer[], spelling_ids integer[], moments timestamptz[]
) RETURNS TABLE (
    object_id integer, source_id integer, spelling_id integer, file_id integer, line integer,
    observed_at timestamptz
)
LANGUAGE sql STABLE AS $$
    SELECT
        object_ids[object_id], source_ids[source_id], spelling_ids[spelling_id], file_id, line,
        nullif(moments[time_code], '-infinity')
    FROM tdb_truth.staged_rows
$$;

-- A first load has copied its rows straight to the observations. Those with a code that is not its
-- id go back to be staged.
CREATE OR REPLACE PROCEDURE tdb_truth.stage_miscoded(
    load tdb_truth.load_state, object_ids integer[], source_ids integer[], spelling_ids integer[]
) LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
    kept bigint;
BEGIN
    IF EXISTS (
        SELECT FROM unnest(object_ids, source_ids, spelling_ids) WITH ORDINALITY
            AS ids (object_id, source_id, spelling_id, code)
        WHERE object_id <> code OR source_id <> code OR spelling_id <> code
    ) THEN
        WITH miscoded AS (
            DELETE FROM tdb_truth.observations
            WHERE dataset_id = id AND (object_id, source_id, spelling_id)
                <> (object_ids[object_id], source_ids[source_id], spelling_ids[spelling_id])
            RETURNING object_id, source_id, spelling_id, file_id, line
        )
        INSERT INTO tdb_truth.staged_rows (object_id, source_id, spelling_id, file_id, line)
        TABLE miscoded;
    END IF;
    kept := (SELECT count(*) FROM tdb_truth.observations WHERE dataset_id = id);
    CALL tdb_truth.tally(load.load_id, jsonb_build_object('added', kept));
END
$$;

-- Reject the staged rows that have no source or no object, and answers to unknown attributes.
CREATE OR REPLACE PROCEDURE tdb_truth.reject_unnamed(
    kind text, attribute_ids integer[], object_ids integer[], source_ids integer[]
) LANGUAGE plpgsql AS $$
BEGIN
    IF 0 <> ALL(object_ids) AND (kind <> 'claims' OR 0 <> ALL(source_ids)) THEN
        RETURN;
    END IF;
    WITH unnamed AS (
        DELETE FROM tdb_truth.staged_rows
        WHERE object_ids[object_id] = 0 OR (kind = 'claims' AND source_ids[source_id] = 0)
        RETURNING *
    )
    INSERT INTO tdb_truth.staged_rejections (file_id, line, reason, content, source, object)
    SELECT
        file_id, line,
        CASE
            WHEN attribute_ids[object.attribute_code] = 0 THEN 'the claims have no such attribute'
            WHEN object_ids[object_id] = 0 THEN 'no object'
            ELSE 'no source'
        END AS reason,
        left(concat_ws(
            ' | ', min(source.name), min(object.name),
            string_agg(raw_value, ' | ' ORDER BY object.attribute_code)
        ), 2000),
        min(source.name), coalesce(min(object.parts), ARRAY[min(object.name)])
    FROM unnamed
    LEFT JOIN tdb_truth.staged_sources AS source ON source.code = source_id
    INNER JOIN tdb_truth.staged_objects AS object ON object.code = object_id
    INNER JOIN tdb_truth.staged_values AS value ON value.code = spelling_id
    GROUP BY file_id, line, reason;
END
$$;

-- What rejected rows were about. A source of NULL stands for any, as it does for NOT IN.
CREATE OR REPLACE FUNCTION tdb_truth.rejected_pairs(id integer)
RETURNS TABLE (object_id integer, source_id integer)
LANGUAGE sql STABLE AS $$
    SELECT DISTINCT object_id, source_id
    FROM tdb_truth.staged_rejections
    INNER JOIN tdb_truth.objects ON objects.dataset_id = id AND objects.name = CASE
        WHEN cardinality(object) = 1 THEN tdb_truth.as_name(object[1])
        ELSE tdb_truth.joined_name(object)
    END
    LEFT JOIN tdb_truth.sources
        ON (sources.dataset_id, sources.name) = (id, tdb_truth.as_name(source))
$$;

-- Store the staged rows, and count them. A statement is what one load holds for one source, object
-- and time: mostly a single row. One that says the same as the stored statement before it is not
-- stored, and only moves that one's time on. With `replaces`, the sources' other statements are
-- withdrawn, unless they are later than the load's or a rejected row names their object.
--
-- `touched` has the objects whose claims may change. `is_confirming` says that a time has moved,
-- and `is_old` that most rows are older than the stored ones.
CREATE OR REPLACE FUNCTION tdb_truth.store_rows(
    load tdb_truth.load_state, object_ids integer[], source_ids integer[], spelling_ids integer[],
    moments timestamptz[], replaces boolean, is_forced boolean,
    OUT touched integer[], OUT is_confirming boolean, OUT is_old boolean
) LANGUAGE plpgsql AS $$
#variable_conflict use_column
DECLARE
    id integer := load.dataset_id;
    is_timed boolean := moments <> '{}';
    speakers integer[] := tdb_truth.meant_sources(id, source_ids);
    counts jsonb;
BEGIN
    WITH old_and_new AS NOT MATERIALIZED (
        SELECT
            *, load.load_id, TRUE AS is_new, NULL::tid AS address, object_id AS meant_id,
            observed_at AS first_observed_at, TRUE AS stands, 'added' AS status
        FROM tdb_truth.incoming(object_ids, source_ids, spelling_ids, moments)
        UNION ALL
        SELECT
            written_object_id, written_source_id, written_spelling_id, file_id, line, observed_at,
            load_id, FALSE, address, object_id, first_observed_at, stands, status
        FROM tdb_truth.loaded_rows
        WHERE dataset_id = id AND source_id = any(speakers) AND withdrawn_by IS NULL
            AND NOT load.is_first
    ),
    -- Most rows are the first on their object, or repeat the only one, and need no closer look.
    pairs AS MATERIALIZED (
        SELECT
            object_id, source_id, count(*) FILTER (WHERE is_new) AS size,
            CASE
                WHEN bool_and(is_new) THEN 'added'
                WHEN count(*) = 2 AND min(spelling_id) = max(spelling_id)
                    AND bool_or(status = 'claim') AND bool_or(is_new AND observed_at IS NULL)
                    THEN 'unchanged'
            END AS outcome
        FROM old_and_new WHERE stands OR replaces
        GROUP BY object_id, source_id HAVING bool_or(is_new) OR replaces
    ),
    other_rows AS MATERIALIZED (
        SELECT old_and_new.*, tdb_truth.recency(observed_at) AS recency
        FROM old_and_new INNER JOIN pairs USING (object_id, source_id) WHERE outcome IS NULL
    ),
    -- A load without times is compared with what its sources said last.
    statements AS (
        SELECT
            object_id, source_id, load_id, recency, is_new, observed_at,
            array_agg(spelling_id ORDER BY spelling_id) AS spellings,
            CASE
                WHEN is_new AND NOT is_timed THEN 'infinity'
                ELSE tdb_truth.recency(coalesce(min(first_observed_at), observed_at))
            END AS since
        FROM other_rows GROUP BY object_id, source_id, load_id, recency, is_new, observed_at
    ),
    -- A streak is a statement and the new ones after it that say the same.
    streaks AS (
        SELECT *, count(*) FILTER (WHERE NOT goes_on) OVER in_time AS streak
        FROM (
            SELECT *, is_new AND (spellings = lag(spellings) OVER in_time) IS TRUE AS goes_on
            FROM statements
            WINDOW in_time AS (PARTITION BY object_id, source_id ORDER BY since, load_id)
        ) AS compared
        WINDOW in_time AS (PARTITION BY object_id, source_id ORDER BY since, load_id)
    ),
    measured AS (
        SELECT
            object_id, source_id, load_id, recency,
            max(recency) FILTER (WHERE is_new) OVER pair AS last_new,
            max(recency) FILTER (WHERE NOT is_new) OVER pair AS last_old,
            max(recency) FILTER (WHERE is_new) OVER same AS repeated_at,
            max(recency) FILTER (WHERE NOT is_new) OVER same AS stored_at,
            first_value(observed_at) OVER (same ORDER BY recency DESC) AS confirmed_at
        FROM streaks
        WINDOW
            pair AS (PARTITION BY object_id, source_id),
            same AS (PARTITION BY object_id, source_id, streak)
    ),
    judged AS MATERIALIZED (
        SELECT
            *, is_new AND stored_at IS NULL AS is_added,
            NOT is_new AND repeated_at > stored_at AS is_confirmed,
            NOT is_new AND repeated_at IS NULL AND CASE
                WHEN last_new IS NULL THEN replaces
                    AND (object_id, source_id) NOT IN (SELECT * FROM tdb_truth.rejected_pairs(id))
                -- With --force, a row without a time is later than any.
                WHEN last_new < recency THEN is_forced AND last_new = '-infinity'
                ELSE replaces
            END AS is_withdrawn,
            -- The load's last word on an object counts as the stored rows that it repeats did.
            repeated_at = last_new AND (repeated_at >= stored_at OR NOT is_timed)
            AND (recency = last_new OR NOT is_new) AS is_last_word
        FROM other_rows INNER JOIN measured USING (object_id, source_id, load_id, recency)
    ),
    added AS (
        INSERT INTO tdb_truth.observations (
            dataset_id, dataset, object_id, source_id, spelling_id, file_id, line, observed_at
        )
        SELECT id, load.dataset, object_id, source_id, spelling_id, file_id, line, observed_at
        FROM judged WHERE is_added
        UNION ALL
        SELECT id, load.dataset, object_id, source_id, spelling_id, file_id, line, observed_at
        FROM old_and_new INNER JOIN pairs USING (object_id, source_id)
        WHERE is_new AND outcome = 'added'
        RETURNING object_id
    ),
    changed AS (
        UPDATE tdb_truth.observations AS own SET
            withdrawn_by = CASE WHEN is_withdrawn THEN load.load_id END,
            observed_at = CASE WHEN is_withdrawn THEN own.observed_at ELSE confirmed_at END,
            first_observed_at = least(own.first_observed_at, own.observed_at, confirmed_at)
        FROM judged
        WHERE dataset_id = id AND own.source_id = any(speakers) AND ctid = address
            AND (is_withdrawn OR is_confirmed)
    ),
    outcomes AS (
        SELECT outcome, size FROM pairs WHERE outcome IS NOT NULL
        UNION ALL
        SELECT status, 1 FROM judged WHERE is_added OR (is_last_word AND NOT is_new)
        UNION ALL
        SELECT 'outdated', 1 FROM judged WHERE is_new AND NOT is_added AND NOT is_last_word
    )
    SELECT
        array(
            TABLE added UNION SELECT meant_id FROM judged WHERE (object_id, source_id) IN (
                SELECT object_id, source_id FROM judged
                -- A later time matters only to a row that is no claim, or that it puts first.
                WHERE is_added OR is_withdrawn
                    OR (is_confirmed AND (status <> 'claim' OR recency < last_old))
            )
        ),
        EXISTS (SELECT FROM judged WHERE is_confirmed),
        (SELECT count(DISTINCT (object_id, source_id)) FROM measured WHERE last_new < last_old)
        > (SELECT count(*) / 2 FROM pairs WHERE size > 0) AND is_timed,
        (
            SELECT jsonb_object_agg(outcome, sum)
            FROM (SELECT outcome, sum(size) FROM outcomes GROUP BY outcome) AS counted
        )
    INTO touched, is_confirming, is_old, counts;
    CALL tdb_truth.tally(load.load_id, counts);
END
$$;

-- An answer takes the place of those that its object was given under another name. Gives the
-- objects that had one.
CREATE OR REPLACE FUNCTION tdb_truth.withdraw_other_names(
    load tdb_truth.load_state, object_ids integer[]
) RETURNS integer[]
LANGUAGE sql AS $$
    WITH withdrawn AS (
        UPDATE tdb_truth.observations SET withdrawn_by = load.load_id
        WHERE (dataset_id, source_id) = (load.dataset_id, tdb_truth.speaker_of(load.kind))
            AND object_id = any(object_ids) AND written_object_id <> ALL(object_ids)
            AND withdrawn_by IS NULL
        RETURNING object_id
    )
    SELECT array(TABLE withdrawn)
$$;
