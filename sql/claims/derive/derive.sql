-- The one way from observations and rules to claims, facts, truth and pins. A first load, a
-- refresh, a drop, and a change of rules or aliases differ only in the objects that they name.

-- Make the runs before this load out of date. A second call for the same load changes nothing more.
CREATE OR REPLACE PROCEDURE tdb_truth.revise(load tdb_truth.load_state)
LANGUAGE sql AS $$
    UPDATE tdb_truth.datasets
    SET revision = revision + 1, revised_at = now(), revised_by = load.load_id
    WHERE dataset_id = load.dataset_id AND revised_by IS DISTINCT FROM load.load_id;
$$;

-- Bring a dataset into line with its observations and its set rules. `object_ids` has the objects
-- whose observations have changed, or is NULL for all. Each step may add others.
CREATE OR REPLACE PROCEDURE tdb_truth.derive(load tdb_truth.load_state, object_ids integer[])
LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
    revision integer := (SELECT revision + 1 FROM tdb_truth.datasets WHERE dataset_id = id);
    unsure_ids integer[] := tdb_truth.unsure_spellings(id);
    row_counts integer[];
    reread_ids integer[];
    is_rematched boolean;
    has_other_facts boolean;
    has_other_pins boolean;
BEGIN
    -- Which rows stand.
    IF EXISTS (
        SELECT FROM tdb_truth.changed_rules(load)
        WHERE (governs = 'claims' OR rule = 'missing') AND FALSE IN (is_inferred, was_inferred)
    ) THEN
        object_ids := NULL;
    END IF;
    row_counts := tdb_truth.count_standing(load, object_ids, unsure_ids);

    -- The rules that they call for, and what each spelling means under those.
    CALL tdb_truth.name_by_unit(load, row_counts);
    CALL tdb_truth.infer_rules(id, row_counts, unsure_ids);
    CALL tdb_truth.refuse_other_meanings(load);
    reread_ids := tdb_truth.read_spellings(id, load.last_spelling);
    reread_ids := reread_ids || tdb_truth.settle_formats(load);
    CALL tdb_truth.note_rules(load);
    object_ids := tdb_truth.together_with(object_ids, array(
        SELECT object_id FROM tdb_truth.objects
        WHERE dataset_id = id AND attribute_id = any(reread_ids)
            AND object_ids IS NOT NULL AND reread_ids <> '{}'
    ));

    -- The value, the object and the source that each row means.
    object_ids := tdb_truth.together_with(object_ids, tdb_truth.resolve_spellings(id, object_ids));
    is_rematched := load.kind NOT IN ('truth', 'pins') AND object_ids IS DISTINCT FROM '{}' AND (
        tdb_truth.has_records(id) OR EXISTS (SELECT FROM tdb_truth.records WHERE dataset_id = id)
    );
    IF is_rematched THEN
        object_ids := tdb_truth.together_with(object_ids, tdb_truth.match_records(id, object_ids));
    END IF;
    IF is_rematched OR load.kind = 'aliases'
        OR EXISTS (SELECT FROM tdb_truth.aliases WHERE dataset_id = id)
    THEN
        object_ids := tdb_truth.together_with(object_ids, tdb_truth.resolve_names(id, object_ids));
    END IF;

    -- Each source's claim on each object.
    CALL tdb_truth.choose_claims(load, object_ids);
    CALL tdb_truth.report_second_answers(load, object_ids);
    CALL tdb_truth.report_doubts(load, object_ids);

    -- The facts, the truth and the pins.
    object_ids := tdb_truth.respell(id, row_counts, object_ids);
    has_other_facts := tdb_truth.store_facts(id, revision, object_ids);
    CALL tdb_truth.refuse_mixed_currencies(id, object_ids);
    PERFORM tdb_truth.store_answers(id, 'truth', object_ids);
    has_other_pins := tdb_truth.store_answers(id, 'pins', object_ids);

    -- Pins change what a run gives, and so may a rule. The truth does not.
    IF has_other_facts OR has_other_pins OR EXISTS (
        SELECT FROM tdb_truth.changed_rules(load)
        WHERE (governs = 'runs' OR rule IN ('compare', 'unit')) AND value IS DISTINCT FROM was
    ) THEN
        CALL tdb_truth.revise(load);
    END IF;
END
$$;
