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

CREATE OR REPLACE PROCEDURE tdb_truth.replay_load(
    load integer, replaced_sources integer[], heeds_options boolean
) LANGUAGE plpgsql AS $$
DECLARE
    source_ids integer[] := tdb_truth.unaliased_sources(replaced_sources);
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
    first_known := tdb_truth.settle_formats('claims', heeds_options);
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
            AND source_id = any(replaced_sources || source_ids);
        ANALYZE restated;
        PERFORM tdb_truth.withdraw(source_ids, load);
    END IF;
    CALL tdb_truth.compare_with_claims(keep_unchanged => TRUE);
    CALL tdb_truth.merge_news(load);
    CALL tdb_truth.store_passed_over();
END
$$;

-- Formats that the options name hold for the earlier loads too if `heeds_options`.
CREATE OR REPLACE PROCEDURE tdb_truth.replay(heeds_options boolean)
LANGUAGE plpgsql AS $$
DECLARE
    earlier record;
BEGIN
    SET LOCAL enable_nestloop = off;
    CREATE UNLOGGED TABLE replayed (LIKE arrived);
    CALL tdb_truth.rewind();
    FOR earlier IN
        SELECT loads.load_id, replaced_sources
        FROM tdb_truth.loads INNER JOIN this_load USING (dataset_id)
        WHERE loads.kind = 'claims' AND loads.load_id < this_load.load_id ORDER BY loads.load_id
    LOOP
        CALL tdb_truth.replay_load(earlier.load_id, earlier.replaced_sources, heeds_options);
    END LOOP;

    -- What the loads held stays true for the next replay, whatever these rules made of it.
    UPDATE inactive_observations AS stored SET stood_until = history.stood_until
    FROM history
    WHERE
        (stored.file_id, stored.line) = (history.file_id, history.line)
        AND coalesce(written_object_id, stored.object_id) = history.object_id
        AND coalesce(written_source_id, stored.source_id) = history.source_id
        AND history.stood_until > coalesce(stored.stood_until, 0);

    CALL tdb_truth.replay_answers('truth');
    CALL tdb_truth.replay_answers('pins');
    CALL tdb_truth.empty('restated');
    INSERT INTO touched SELECT object_id FROM objects;
    CALL tdb_truth.take_incoming_from('arrived');
END
$$;
