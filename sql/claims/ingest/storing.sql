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
    id integer, object_ids integer[], source_ids integer[], spelling_ids integer[]
) LANGUAGE plpgsql AS $$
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

-- What rejected rows were about. A source of NULL stands for any.
CREATE OR REPLACE FUNCTION tdb_truth.rejected_subjects(id integer)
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

-- A statement is what one load holds for one source, object and time: mostly a single row. One that
-- repeats a stored statement is not stored again, and at a later time only moves that one's time.
-- With `replaces`, the sources' other statements are withdrawn, unless they are later than the
-- load's or a rejected row names their object.
--
-- `size` rows were stored, and `touched` has the objects whose observations changed. `repeats`
-- counts the other rows, by what became of those that they repeat.
CREATE OR REPLACE FUNCTION tdb_truth.store_rows(
    load tdb_truth.loads, object_ids integer[], source_ids integer[], spelling_ids integer[],
    moments timestamptz[], replaces boolean, is_forced boolean,
    OUT size bigint, OUT touched integer[], OUT repeats jsonb, OUT is_confirming boolean,
    OUT is_old boolean
) LANGUAGE plpgsql AS $$
#variable_conflict use_column
DECLARE
    id integer := load.dataset_id;
    own_name text := tdb_truth.dataset_name(id);
    speakers integer[] := tdb_truth.meant_sources(id, source_ids);
    has_rows boolean := replaces OR EXISTS (SELECT FROM tdb_truth.staged_rows);
BEGIN
    WITH new_rows AS NOT MATERIALIZED (
        SELECT * FROM tdb_truth.incoming(object_ids, source_ids, spelling_ids, moments)
    ),
    old_rows AS NOT MATERIALIZED (
        SELECT * FROM tdb_truth.loaded_rows
        WHERE dataset_id = id AND source_id = any(speakers) AND withdrawn_by IS NULL
            AND load_id < load.load_id AND has_rows
    ),
    -- Most rows of a refresh only repeat their source's one row, and need no closer look.
    pairs AS MATERIALIZED (
        SELECT
            object_id, source_id,
            count(*) = 2 AND bool_or(is_new) AND NOT bool_and(is_new) AND bool_and(is_plain)
            AND min(spelling_id) = max(spelling_id) AS is_repeat
        FROM (
            SELECT
                object_id, source_id, spelling_id, TRUE AS is_new, observed_at IS NULL AS is_plain
            FROM new_rows
            UNION ALL
            SELECT
                written_object_id, written_source_id, written_spelling_id, FALSE, status = 'claim'
            FROM old_rows WHERE stands OR replaces
        ) AS either
        GROUP BY object_id, source_id HAVING bool_or(is_new) OR replaces
    ),
    eventful AS MATERIALIZED (SELECT object_id, source_id FROM pairs WHERE NOT is_repeat),
    incoming AS MATERIALIZED (
        SELECT *, tdb_truth.recency(observed_at) AS recency
        FROM new_rows INNER JOIN eventful USING (object_id, source_id)
    ),
    said AS MATERIALIZED (
        SELECT
            object_id, source_id, recency, observed_at, count(*) AS size,
            array_agg(spelling_id ORDER BY spelling_id) AS spellings,
            lag(recency) OVER in_time AS earlier, lead(recency) OVER in_time IS NULL AS is_latest
        FROM incoming GROUP BY object_id, source_id, recency, observed_at
        WINDOW in_time AS (PARTITION BY object_id, source_id ORDER BY recency)
    ),
    stored_rows AS MATERIALIZED (
        SELECT
            eventful.*, address, old_rows.object_id AS meant_id, written_spelling_id AS spelling_id,
            load_id, status, tdb_truth.recency(observed_at) AS recency, first_observed_at
        FROM old_rows INNER JOIN eventful
            ON (eventful.object_id, eventful.source_id) = (written_object_id, written_source_id)
    ),
    stored AS MATERIALIZED (
        SELECT
            object_id, source_id, recency, load_id, min(meant_id) AS meant_id,
            array_agg(spelling_id ORDER BY spelling_id) AS spellings,
            tdb_truth.recency(min(first_observed_at)) AS since,
            lead(recency) OVER in_time AS later
        FROM stored_rows GROUP BY object_id, source_id, recency, load_id
        WINDOW in_time AS (PARTITION BY object_id, source_id ORDER BY recency, load_id)
    ),
    -- Equal times are matched apart, since comparing each time with each is quadratic in a series.
    repeated AS MATERIALIZED (
        SELECT object_id, source_id, recency, recency AS stored_at, load_id, size, is_latest
        FROM said INNER JOIN stored USING (object_id, source_id, recency, spellings)
        WHERE later IS NULL OR (later > recency AND (observed_at IS NOT NULL OR NOT is_forced))
        UNION ALL
        SELECT
            object_id, source_id, said.recency, stored.recency, load_id, size,
            is_latest AND (observed_at IS NULL OR said.recency > stored.recency)
        FROM said INNER JOIN stored USING (object_id, source_id, spellings)
        WHERE (later IS NULL OR since > '-infinity') AND CASE
            WHEN said.recency = stored.recency THEN FALSE
            WHEN observed_at IS NULL THEN later IS NULL
            WHEN said.recency < stored.recency THEN since > '-infinity' AND said.recency >= since
            ELSE later IS NULL AND coalesce(earlier <= stored.recency, TRUE)
        END
    ),
    added AS (
        INSERT INTO tdb_truth.observations (
            dataset_id, dataset, object_id, source_id, spelling_id, file_id, line, observed_at
        )
        SELECT id, own_name, object_id, source_id, spelling_id, file_id, line, observed_at
        FROM incoming AS new
        WHERE NOT EXISTS (
            SELECT FROM repeated
            WHERE (object_id, source_id, recency) = (new.object_id, new.source_id, new.recency)
        )
        RETURNING object_id, source_id
    ),
    ended AS MATERIALIZED (
        SELECT object_id, source_id, stored.recency, load_id
        FROM stored
        LEFT JOIN (SELECT * FROM said WHERE is_latest) AS latest USING (object_id, source_id)
        WHERE
            (replaces OR is_forced) AND CASE
                WHEN latest.recency IS NULL THEN replaces
                -- With --force, a row without a time is later than any.
                WHEN latest.recency < stored.recency THEN is_forced AND observed_at IS NULL
                ELSE replaces
            END
            AND NOT EXISTS (
                SELECT FROM repeated
                WHERE (object_id, source_id, stored_at, load_id)
                    = (stored.object_id, stored.source_id, stored.recency, stored.load_id)
            )
            AND NOT EXISTS (
                SELECT FROM tdb_truth.rejected_subjects(id) AS spared
                WHERE spared.object_id = stored.object_id AND latest.recency IS NULL
                    AND coalesce(spared.source_id = stored.source_id, TRUE)
            )
    ),
    changes AS MATERIALIZED (
        SELECT address, load.load_id AS withdrawn_by, NULL::timestamptz AS confirmed_at, meant_id
        FROM stored_rows INNER JOIN ended USING (object_id, source_id, recency, load_id)
        UNION ALL
        SELECT address, NULL, observed_at, meant_id
        FROM (SELECT * FROM repeated WHERE recency > stored_at) AS confirming
        INNER JOIN said USING (object_id, source_id, recency)
        INNER JOIN stored_rows USING (object_id, source_id, load_id)
        WHERE stored_rows.recency = stored_at
    ),
    changed AS (
        UPDATE tdb_truth.observations SET
            withdrawn_by = changes.withdrawn_by,
            observed_at = coalesce(confirmed_at, observed_at),
            first_observed_at = CASE
                WHEN confirmed_at IS NULL THEN first_observed_at
                ELSE least(first_observed_at, observed_at, confirmed_at)
            END
        FROM changes WHERE dataset_id = id AND ctid = address AND source_id = any(speakers)
    ),
    passed_over AS (
        SELECT status, count(*) AS size
        FROM (SELECT * FROM stored_rows WHERE status <> 'claim') AS rivals
        INNER JOIN repeated USING (object_id, source_id, load_id)
        WHERE rivals.recency = stored_at AND is_latest GROUP BY status
    )
    SELECT
        (SELECT count(*) FROM added),
        array(
            SELECT object_id FROM added
            UNION SELECT meant_id FROM added INNER JOIN stored USING (object_id, source_id)
                WHERE later IS NULL AND meant_id <> object_id
            -- A later time can only matter where other rows lost to this one, or it to them.
            UNION SELECT meant_id FROM changes WHERE withdrawn_by IS NOT NULL OR meant_id IN (
                SELECT meant_id FROM stored_rows WHERE status NOT IN ('claim', 'replaced')
            )
        ),
        (
            SELECT jsonb_object_agg(status, size) FROM (
                SELECT status, sum(size) AS size FROM (
                    SELECT CASE WHEN is_latest THEN 'unchanged' ELSE 'outdated' END AS status, size
                    FROM repeated
                    UNION ALL SELECT 'unchanged', count(*) FROM pairs WHERE is_repeat
                    UNION ALL TABLE passed_over
                    UNION ALL SELECT 'unchanged', -size FROM passed_over
                ) AS counted GROUP BY status
            ) AS summed
        ),
        EXISTS (SELECT FROM changes WHERE confirmed_at IS NOT NULL),
        replaces AND moments <> '{}' AND (
            SELECT avg((said.recency < stored.recency IS TRUE)::integer) > 0.5
            FROM said LEFT JOIN (SELECT * FROM stored WHERE later IS NULL) AS stored
                USING (object_id, source_id)
            WHERE is_latest
        )
    INTO size, touched, repeats, is_confirming, is_old;
END
$$;

-- An answer takes the place of those that its object was given under another name. Gives the
-- objects that had one.
CREATE OR REPLACE FUNCTION tdb_truth.withdraw_other_names(
    load tdb_truth.loads, object_ids integer[]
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
