-- A load of claims, truth or pins. Its rows arrive as codes, and each text arrives once, in a
-- codebook. Python fills the staging tables from files, and `stage_query` from a query.

-- Store the staged rows, derive what follows from them, and account for each. Gives whether the
-- load brought anything new.
CREATE OR REPLACE FUNCTION tdb_truth.merge_rows(
    load tdb_truth.loads, options jsonb, earlier tdb_truth.rules[], last_read integer,
    is_direct boolean
) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
    speaker integer := tdb_truth.speaker_of(load.kind);
    replaces boolean := options @> '{"replace": true}';
    is_forced boolean := options @> '{"force": true}';
    is_guarded boolean := speaker IS NULL AND NOT is_forced AND last_read > 0;
    has_files boolean := EXISTS (SELECT FROM tdb_truth.files WHERE load_id = load.load_id);
    last_attribute integer := (SELECT count(*) FROM tdb_truth.attributes WHERE dataset_id = id);
    last_object integer := (
        SELECT coalesce(max(object_id), 0) FROM tdb_truth.objects WHERE dataset_id = id
    );
    attribute_ids integer[];
    -- The staged sources of pins are who decided and why, and all stand for the one speaker.
    source_ids integer[] := speaker || array(SELECT speaker FROM tdb_truth.staged_sources);
    object_ids integer[];
    spelling_ids integer[];
    moments timestamptz[] := '{}';
    newcomers integer[] := '{}';
    copied bigint := 0;
    had jsonb;
    stored record;
    touched integer[];
    claims jsonb;
BEGIN
    CALL tdb_truth.refuse_unnamed_attribute(id, options ->> 'without_attribute');
    attribute_ids := tdb_truth.number_attributes(load, is_direct);
    IF speaker IS NULL THEN
        CALL tdb_truth.refuse_sources_in_units();
        CALL tdb_truth.name_by_unit(id, attribute_ids);
        CALL tdb_truth.write_reading_options(id, options);
        source_ids := tdb_truth.number_sources(id);
        CALL tdb_truth.add_meant_sources(id);
    END IF;
    object_ids := tdb_truth.number_objects(id, attribute_ids);
    spelling_ids := tdb_truth.number_spellings(id, attribute_ids);
    IF is_direct THEN
        CALL tdb_truth.stage_miscoded(id, object_ids, source_ids, spelling_ids);
        copied := (SELECT count(*) FROM tdb_truth.observations WHERE dataset_id = id);
    END IF;
    CALL tdb_truth.reject_unnamed(load.kind, attribute_ids, object_ids, source_ids);
    IF EXISTS (SELECT FROM tdb_truth.staged_times) THEN
        moments := tdb_truth.read_times(id, source_ids, tdb_truth.option(options, 'date_order'));
    END IF;

    IF speaker IS NULL THEN
        newcomers := tdb_truth.register_sources(id, source_ids, moments, replaces);
    END IF;
    IF replaces AND is_guarded THEN
        had := tdb_truth.claim_counts(id, tdb_truth.meant_sources(id, source_ids));
    END IF;
    stored := tdb_truth.store_rows(
        load, object_ids, source_ids, spelling_ids, moments, replaces, is_forced
    );
    CALL tdb_truth.analyze_partitions(id);
    CALL tdb_truth.write_format_options(
        id, options, CASE WHEN has_files THEN source_ids END, spelling_ids
    );

    touched := CASE WHEN last_read > 0 THEN stored.touched END;
    IF speaker IS NOT NULL THEN
        touched := tdb_truth.together_with(
            touched, tdb_truth.withdraw_other_names(load, object_ids)
        );
    END IF;
    IF options ? 'unpinned' THEN
        touched := touched || (options -> 'unpinned')::integer;
    END IF;
    claims := tdb_truth.derive(load, touched, earlier, last_read);
    IF load.kind = 'pins' THEN
        CALL tdb_truth.record_pins(load, object_ids, options ? 'confirms');
        CALL tdb_truth.record_unpins(load, options ->> 'reason');
    END IF;
    CALL tdb_truth.check_tolerances(id, tdb_truth.option(options, 'tolerance'));
    IF has_files OR replaces THEN
        CALL tdb_truth.account_for_rows(load.load_id, copied + stored.size, claims, stored.repeats);
        CALL tdb_truth.report_unparsed(load, touched);
        CALL tdb_truth.report_rejections(
            load.load_id, has_files AND (replaces OR last_read = 0 OR speaker IS NOT NULL)
        );
    END IF;

    IF is_guarded AND replaces AND claims -> 'withdrawn' > '0' THEN
        CALL tdb_truth.refuse_shrunken_feeds(load, had);
        IF stored.is_old THEN
            RAISE 'Most of these rows are older than the claims, yet they would withdraw %.',
                tdb_truth.with_commas((claims -> 'withdrawn')::bigint)
            USING HINT = 'Leave out --replace for an old file, or give --force.';
        END IF;
    END IF;
    IF is_guarded AND (SELECT outdated > 0 FROM tdb_truth.loads WHERE load_id = load.load_id) THEN
        CALL tdb_truth.refuse_undated_changes(load, touched, moments);
    END IF;
    -- A later time makes a claim weigh more, even where no fact changes.
    IF stored.is_confirming OR (moments <> '{}' AND touched <> '{}') THEN
        CALL tdb_truth.revise(load);
    END IF;

    IF speaker IS NOT NULL THEN
        CALL tdb_truth.report_unclaimed(load, object_ids);
    ELSIF touched IS DISTINCT FROM '{}' THEN
        CALL tdb_truth.advise(load, last_attribute, last_object, newcomers);
    END IF;
    RETURN touched IS DISTINCT FROM '{}' OR newcomers <> '{}' OR tdb_truth.has_new_rejections(id);
END
$$;

-- Withdraw a source's rows, and leave it out of later runs. Loading it again brings it back.
CREATE OR REPLACE PROCEDURE tdb_truth.withdraw_source(
    load tdb_truth.loads, source_name text, earlier tdb_truth.rules[], last_read integer
) LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
    dropped integer;
    touched integer[];
    claims jsonb;
BEGIN
    UPDATE tdb_truth.sources SET is_dropped = TRUE
    WHERE (dataset_id, name) = (id, tdb_truth.as_name(source_name)) AND NOT is_dropped
    RETURNING source_id INTO dropped;
    IF NOT FOUND THEN
        RAISE '% has no source called ''%''.', tdb_truth.dataset_name(id), source_name
        USING HINT = format('Choose one of: %s.', tdb_truth.abridged(array(
            SELECT name FROM tdb_truth.sources
            WHERE dataset_id = id AND NOT is_dropped ORDER BY name
        )));
    END IF;
    WITH withdrawn AS (
        UPDATE tdb_truth.observations SET withdrawn_by = load.load_id
        WHERE (dataset_id, source_id) = (id, dropped) AND withdrawn_by IS NULL
        RETURNING object_id
    )
    SELECT array(SELECT DISTINCT object_id FROM withdrawn) INTO touched;
    claims := tdb_truth.derive(load, touched, earlier, last_read);
    CALL tdb_truth.tally(load.load_id, claims);
    CALL tdb_truth.revise(load);
END
$$;
