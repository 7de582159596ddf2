-- Go through a dataset's loads again, to reach the state that they would have reached under its
-- present rules and aliases.

-- Take back every observation, as it was written.
CREATE OR REPLACE PROCEDURE tdb_truth.rewind()
LANGUAGE plpgsql AS $$
BEGIN
    CREATE UNLOGGED TABLE history AS
    SELECT
        coalesce(written_object_id, object_id) AS object_id,
        coalesce(written_source_id, source_id) AS source_id,
        unnest(coalesce(part_ids, ARRAY[coalesce(first_reading_id, spelling_id)])) AS spelling_id,
        file_id, line, observed_at, first_observed_at, stood_until, load_id
    FROM (
        TABLE inactive_rows
        UNION ALL
        SELECT *, 'claim', (SELECT load_id FROM this_load) FROM claim_rows
    ) AS observations
    INNER JOIN spellings USING (spelling_id)
    INNER JOIN tdb_truth.files USING (file_id);
    CREATE INDEX ON history (load_id);
    ANALYZE history;
    DELETE FROM claims;
    DELETE FROM inactive_observations;
END
$$;

-- Keep what a replay needs of this load's options. Formats given without rows hold for all earlier
-- loads.
CREATE OR REPLACE PROCEDURE tdb_truth.record_options(forced boolean)
LANGUAGE plpgsql AS $$
DECLARE
    asked jsonb := coalesce(jsonb_agg(asked_formats), '[]') FROM asked_formats;
BEGIN
    UPDATE tdb_truth.loads SET
        is_forced = is_forced OR (forced AND loads.load_id = this_load.load_id),
        asked_formats = asked_formats || asked
    FROM this_load
    WHERE
        loads.dataset_id = this_load.dataset_id AND loads.kind = 'claims'
        AND (loads.load_id = this_load.load_id OR (file_ids = '{}' AND asked <> '[]'));
END
$$;

-- Put recorded formats in `asked_formats`. The last word on each source counts.
CREATE OR REPLACE PROCEDURE tdb_truth.recall_formats(recorded jsonb)
LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM asked_formats;
    INSERT INTO asked_formats
    SELECT DISTINCT ON (kind, source_id) option, kind, scope, format, source_id
    FROM ROWS FROM (jsonb_to_recordset(recorded) AS (
        option text, kind text, scope text, format text, source_id integer
    )) WITH ORDINALITY
    ORDER BY kind, source_id, ordinality DESC;
END
$$;

CREATE OR REPLACE PROCEDURE tdb_truth.replay_load(earlier tdb_truth.loads)
LANGUAGE plpgsql AS $$
DECLARE
    load integer := earlier.load_id;
    -- It replaced its own sources, and those of their names then that are their names still.
    source_ids integer[] := earlier.replaced_sources || array(
        SELECT unnest(earlier.replaced_aliases)
        INTERSECT SELECT unnest(tdb_truth.all_names(earlier.replaced_sources))
    );
    first_known integer[];
BEGIN
    CALL tdb_truth.empty('replayed');
    CALL tdb_truth.empty('restated');
    INSERT INTO replayed (
        object_id, source_id, spelling_id, file_id, line, observed_at, first_observed_at
    )
    SELECT object_id, source_id, spelling_id, file_id, line, observed_at, first_observed_at
    FROM history WHERE load_id = load;
    CALL tdb_truth.take_incoming_from('replayed');
    CALL tdb_truth.recall_formats(earlier.asked_formats);
    first_known := tdb_truth.settle_formats('claims');
    IF first_known <> '{}' THEN
        CALL tdb_truth.resolve_earlier_claims(first_known);
    END IF;
    CALL tdb_truth.apply_aliases();
    CALL tdb_truth.reduce();
    IF source_ids <> '{}' THEN
        -- A claim that outlasted a load with --replace was in it, though it was not stored again.
        INSERT INTO restated
        SELECT coalesce(object.id, object_id), coalesce(source.id, source_id)
        FROM history
        INNER JOIN spellings USING (spelling_id)
        LEFT JOIN aliased_objects AS object ON object.alias_id = object_id
        LEFT JOIN aliased_sources AS source ON source.alias_id = source_id
        WHERE
            load_id < load AND stood_until > load AND key IS NOT NULL
            AND source_id = any(source_ids);
        ANALYZE restated;
        PERFORM tdb_truth.withdraw(source_ids, load);
    END IF;
    CALL tdb_truth.compare_with_claims(earlier.is_forced, keep_unchanged => TRUE);
    CALL tdb_truth.merge_news(load);
    CALL tdb_truth.store_passed_over();
END
$$;

CREATE OR REPLACE PROCEDURE tdb_truth.replay()
LANGUAGE plpgsql AS $$
DECLARE
    load record;
    asked jsonb := jsonb_agg(asked_formats) FROM asked_formats;
    earlier tdb_truth.loads;
BEGIN
    SELECT * INTO load FROM this_load;
    SET LOCAL enable_nestloop = off;
    CALL tdb_truth.rewind();
    -- Loads of 0.1.0 did not record their options, so they start from the formats that they left.
    DELETE FROM source_formats WHERE load_kind = 'claims' AND NOT EXISTS (
        SELECT FROM tdb_truth.loads
        WHERE dataset_id = load.dataset_id AND kind = 'claims' AND asked_formats IS NULL
    );
    FOR earlier IN
        SELECT * FROM tdb_truth.loads
        WHERE dataset_id = load.dataset_id AND kind = 'claims' AND load_id < load.load_id
        ORDER BY load_id
    LOOP
        IF earlier.asked_formats IS NULL AND load.file_ids = '{}' THEN
            earlier.asked_formats := asked;
        END IF;
        CALL tdb_truth.replay_load(earlier);
    END LOOP;

    -- What the loads held stays true for the next replay, whatever these rules made of it.
    UPDATE inactive_observations AS stored SET stood_until = history.stood_until
    FROM history
    WHERE
        (stored.file_id, stored.line) = (history.file_id, history.line)
        AND coalesce(written_object_id, stored.object_id) = history.object_id
        AND coalesce(written_source_id, stored.source_id) = history.source_id
        AND history.stood_until > coalesce(stored.stood_until, 0);

    CALL tdb_truth.recall_formats(NULL);
    CALL tdb_truth.replay_answers('truth');
    CALL tdb_truth.replay_answers('pins');
    CALL tdb_truth.recall_formats(asked);
    CALL tdb_truth.empty('restated');
    INSERT INTO touched SELECT object_id FROM objects;
    CALL tdb_truth.take_incoming_from('arrived');
END
$$;
