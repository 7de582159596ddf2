-- A load of claims, truth or pins. Its rows arrive as codes, and each text arrives once, in a
-- codebook. Python fills the staging tables from files, and `stage_query` from a query.

-- Store the staged rows, derive what follows from them, and account for each. Gives whether the
-- load brought anything new.
CREATE OR REPLACE FUNCTION tdb_truth.merge_rows(load tdb_truth.load_state, options jsonb)
RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
    is_claims boolean := load.kind = 'claims';
    replaces boolean := options @> '{"replace": true}';
    is_forced boolean := options @> '{"force": true}';
    is_guarded boolean := is_claims AND NOT is_forced AND load.last_spelling > 0;
    -- The id of each code. The staged sources of pins are who decided and why.
    attribute_ids integer[];
    source_ids integer[] := tdb_truth.speaker_of(load.kind)
        || array(SELECT tdb_truth.speaker_of(load.kind) FROM tdb_truth.staged_sources);
    object_ids integer[];
    spelling_ids integer[];
    moments timestamptz[];
    newcomers integer[] := '{}';
    claims_before jsonb;
    stored record;
    touched integer[];
BEGIN
    CALL tdb_truth.refuse_unnamed_attribute(load, options ->> 'without_attribute');
    attribute_ids := tdb_truth.number_attributes(load);
    IF is_claims THEN
        CALL tdb_truth.write_reading_options(id, options);
        source_ids := tdb_truth.number_sources(id);
    END IF;
    object_ids := tdb_truth.number_objects(load, attribute_ids);
    spelling_ids := tdb_truth.number_spellings(load, attribute_ids);
    IF load.is_first THEN
        CALL tdb_truth.stage_miscoded(load, object_ids, source_ids, spelling_ids);
    END IF;
    CALL tdb_truth.reject_unnamed(load.kind, attribute_ids, object_ids, source_ids);
    moments := tdb_truth.read_times(id, source_ids, options);
    IF is_claims THEN
        newcomers := tdb_truth.register_sources(load, source_ids, moments, replaces);
    END IF;
    IF is_guarded AND replaces THEN
        claims_before := tdb_truth.claim_counts(id, source_ids);
    END IF;

    stored := tdb_truth.store_rows(
        load, object_ids, source_ids, spelling_ids, moments, replaces, is_forced
    );
    touched := CASE WHEN load.last_spelling > 0 THEN stored.touched END;
    IF options ? 'unpinned' THEN
        touched := touched || (options -> 'unpinned')::integer;
    ELSIF NOT is_claims THEN
        touched := touched || tdb_truth.withdraw_other_names(load, object_ids);
    END IF;
    CALL tdb_truth.analyze_partitions(id);
    CALL tdb_truth.write_format_options(load, options, source_ids, spelling_ids);
    CALL tdb_truth.derive(load, touched);
    -- A later time makes a claim weigh more, even where no fact changes.
    IF stored.is_confirming OR (moments <> '{}' AND touched <> '{}') THEN
        CALL tdb_truth.revise(load);
    END IF;

    CALL tdb_truth.check_tolerances(id, options);
    CALL tdb_truth.report_rejections(load, replaces OR NOT is_claims OR load.last_spelling = 0);
    CALL tdb_truth.report_unparsed(load, touched);
    IF is_guarded THEN
        CALL tdb_truth.refuse_lost_claims(load, source_ids, claims_before, stored.is_old);
        CALL tdb_truth.refuse_undated_changes(load, touched);
    END IF;
    IF load.kind = 'pins' THEN
        CALL tdb_truth.record_pins(load, object_ids, options ? 'confirms');
        CALL tdb_truth.record_unpins(load, options ->> 'reason');
    END IF;
    IF NOT is_claims THEN
        CALL tdb_truth.report_unclaimed(load, object_ids);
    ELSIF touched IS DISTINCT FROM '{}' THEN
        CALL tdb_truth.advise(load, newcomers);
    END IF;
    RETURN touched IS DISTINCT FROM '{}' OR newcomers <> '{}' OR tdb_truth.has_new_rejections(id);
END
$$;

-- Withdraw a source's rows, and leave it out of later runs. Loading it again brings it back.
CREATE OR REPLACE PROCEDURE tdb_truth.withdraw_source(load tdb_truth.load_state, source_name text)
LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
    dropped integer;
    touched integer[];
BEGIN
    UPDATE tdb_truth.sources SET is_dropped = TRUE
    WHERE (dataset_id, name) = (id, tdb_truth.as_name(source_name)) AND NOT is_dropped
    RETURNING source_id INTO dropped;
    IF NOT FOUND THEN
        RAISE '% has no source called ''%''.', load.dataset, source_name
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
    CALL tdb_truth.derive(load, touched);
    CALL tdb_truth.revise(load);
END
$$;
