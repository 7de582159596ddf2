"""Keep all observations in one table, and how they are read as rules."""

from alembic import op

revision = "0020"
down_revision = "0019"

LOADING = """
    account_for_rows add_missing alias_key all_names analyze_if_grown anchors apply_aliases
    apply_object_aliases apply_rules apply_value_aliases as_option ask_formats attach_partitions
    by_attribute cell_of choose_comparisons close_load close_workspace compare_statements
    compare_with_claims comparison_option confirm_abbreviations create_dataset create_partition
    create_queried create_working_tables create_workspace dataset_name date_joined_sources
    decode_rows derive_facts drop_dataset drop_source drop_stored_past drop_stored_statements
    empty end_changed_facts find_measures find_placeholders find_totals find_versions
    follow_aliases gather_touched group_by_sources has_new_rejections hide_doubtful_readings
    index_partition infer_abbreviations infer_comparisons infer_units is_amount_of_unit is_close
    is_filled join_close_numbers join_members join_spellings join_unit_columns joined_name
    judge_placeholders keep_one_each known_formats lend_query_table list_attributes
    lookalike_objects match_answers merge_aliases merge_answers merge_claims merge_news
    merge_query merge_with_claims note note_comparisons note_contradictions note_guesses
    note_isolated_source note_lists note_lookalike_objects note_mismatches note_other_scales
    number_attributes number_objects number_sources number_spellings open_load open_workspace
    order_of_times pair_by_dates pair_by_shared_values pair_by_spelling parse_unread
    partition_name partitioned_tables pass_over_missing permitted_caller place_of
    placeholder_class plain_code plain_words plan_for query_columns raise_doubt read_again
    read_aliases read_spellings read_times recall_formats receive record_arrival record_options
    record_replaced record_sightings reduce refresh_statistics refuse_doubt refuse_late_versions
    refuse_long_name refuse_mixed_currencies refuse_shrunken_feeds refuse_sources_in_units
    refuse_undated_changes refuse_unnamed_attribute register_sources reject_totals
    reject_unknown_attributes reject_unnamed_rows replay replay_answers replay_load
    report_contradiction report_unclaimed resolve_aliases resolve_earlier_claims revise_facts
    rewind run_query scoped set_comparisons set_tolerances settle_formats short_name stage_query
    start_of_period store_answers store_facts store_passed_over suggest_aliases
    take_incoming_from tally total_pattern unaliased unaliased_sources unit_of_times
    view_answers view_dataset withdraw workspace_name
"""

DROP_LOADING = f"""
DO $$
DECLARE
    routines text := (
        SELECT string_agg(oid::regprocedure::text, ', ') FROM pg_proc
        WHERE pronamespace::regnamespace::text IN ('tdb_truth', 'tdb_meta')
            AND proname = ANY(ARRAY{LOADING.split()})
    );
BEGIN
    IF routines IS NOT NULL THEN
        EXECUTE 'DROP ROUTINE ' || routines;
    END IF;
END
$$;
"""

NEW_PARTITION = """
CREATE PROCEDURE tdb_retired.add_partition(parent text, own tdb_truth.datasets)
LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format(
        'CREATE TABLE tdb_truth.%1$s_%2$s PARTITION OF tdb_truth.%1$s (CHECK (dataset = %3$L)) '
        'FOR VALUES IN (%2$s)',
        parent, own.dataset_id, own.name
    );
    IF parent = 'observations' THEN
        EXECUTE format('ALTER TABLE tdb_truth.%s_%s REPLICA IDENTITY FULL', parent, own.dataset_id);
    END IF;
END
$$;
"""

# Migration 0008 left the facts of a database of 0.1.0 to routines that are now gone, so that work
# is done here. A published run that is older than the claims finds its facts under its revision.
FROM_FIRST_RELEASE = r"""
CREATE PROCEDURE tdb_retired.convert_first_release()
LANGUAGE plpgsql SET enable_nestloop = off AS $$
DECLARE
    own tdb_truth.datasets;
BEGIN
    FOR own IN SELECT * FROM tdb_truth.datasets LOOP
        CALL tdb_retired.add_partition('source_sets', own);
        CALL tdb_retired.add_partition('vote_patterns', own);
        CALL tdb_retired.add_partition('facts', own);
    END LOOP;
    UPDATE tdb_truth.spellings SET
        value_number = CASE kind WHEN 'number' THEN tdb_retired.number_of(key) END,
        value_time = CASE kind WHEN 'date' THEN tdb_retired.time_of(key) END
    WHERE kind IN ('number', 'date');
    UPDATE tdb_truth.gold SET value_number = meant.value_number, value_time = meant.value_time
    FROM tdb_truth.spellings AS meant
    WHERE (meant.dataset_id, meant.spelling_id) = (gold.dataset_id, gold.spelling_id);
    UPDATE tdb_truth.pins SET value_number = meant.value_number, value_time = meant.value_time
    FROM tdb_truth.spellings AS meant
    WHERE (meant.dataset_id, meant.spelling_id) = (pins.dataset_id, pins.spelling_id);

    WITH seen AS (
        SELECT DISTINCT
            dataset_id, source_id, coalesce(observed_at <= now() + '1 day', false) AS is_timed,
            CASE WHEN observed_at <= now() + '1 day' THEN observed_at ELSE loaded_at END AS seen_at
        FROM (
            SELECT dataset_id, source_id, file_id, observed_at FROM tdb_truth.claims
            UNION
            SELECT dataset_id, source_id, file_id, observed_at FROM tdb_truth.inactive_observations
        ) AS said
        INNER JOIN tdb_truth.files USING (file_id)
        INNER JOIN tdb_truth.loads USING (dataset_id, load_id)
    ),
    dated AS (
        SELECT DISTINCT ON (dataset_id, source_id)
            dataset_id, source_id, is_timed, min(seen_at), max(seen_at), max(gap) AS gap
        FROM (
            SELECT *, seen_at - lag(seen_at)
                OVER (PARTITION BY dataset_id, source_id, is_timed ORDER BY seen_at) AS gap
            FROM seen
        ) AS steps
        GROUP BY dataset_id, source_id, is_timed ORDER BY dataset_id, source_id, is_timed DESC
    )
    UPDATE tdb_truth.sources
    SET (has_times, first_seen, last_seen, longest_gap) = (is_timed, min, max, gap)
    FROM dated WHERE (sources.dataset_id, sources.source_id) = (dated.dataset_id, dated.source_id);

    CREATE TABLE tdb_retired.numbered AS
    WITH old AS (
        SELECT dataset_id, object_id, key, value, sources, revision, NULL::integer AS until_revision
        FROM tdb_retired.facts INNER JOIN tdb_truth.datasets USING (dataset_id)
        UNION ALL
        SELECT runs.dataset_id, object_id, key, value, sources, runs.revision, datasets.revision
        FROM tdb_truth.current_runs
        INNER JOIN tdb_truth.runs USING (dataset_id, run_id)
        INNER JOIN tdb_truth.datasets USING (dataset_id)
        INNER JOIN tdb_retired.run_facts USING (run_id)
        WHERE runs.revision < datasets.revision AND sources <> '{}'
    ),
    readings AS (
        SELECT
            dataset_id, attribute_id, key, min(value_number) AS number, min(value_time) AS moment,
            min(kind) AS kind, bool_and(is_ambiguous) AS is_ambiguous
        FROM tdb_truth.spellings WHERE kind IN ('number', 'date') GROUP BY 1, 2, 3
    ),
    known AS (
        SELECT
            dataset_id, kind, array_agg(source_id) AS source_ids, bool_or(format = 'comma') AS comma
        FROM tdb_truth.source_formats WHERE load_kind = 'claims' GROUP BY dataset_id, kind
    )
    SELECT
        old.*, attribute_id, name AS dataset,
        row_number() OVER (
            PARTITION BY dataset_id, object_id, old.revision ORDER BY value COLLATE "C", key
        ) AS fact_number,
        dense_rank() OVER (PARTITION BY dataset_id ORDER BY sources)::integer AS source_set_id,
        CASE WHEN (is_doubtful AND comma) IS NOT TRUE THEN number END AS value_number,
        CASE WHEN NOT is_doubtful THEN moment END AS value_time
    FROM old
    INNER JOIN (SELECT dataset_id, name FROM tdb_truth.datasets) AS named USING (dataset_id)
    INNER JOIN (SELECT dataset_id, object_id, attribute_id FROM tdb_truth.objects) AS objects
        USING (dataset_id, object_id)
    LEFT JOIN readings USING (dataset_id, attribute_id, key)
    LEFT JOIN known USING (dataset_id, kind)
    CROSS JOIN LATERAL (
        SELECT is_ambiguous AND (sources && source_ids) IS NOT TRUE AS is_doubtful
    ) AS doubt;

    CREATE TABLE tdb_retired.divided AS
    SELECT *, dense_rank() OVER (PARTITION BY dataset_id ORDER BY attribute_id, sets) AS pattern_id
    FROM (
        SELECT
            dataset_id, dataset, object_id, revision, until_revision, attribute_id,
            array_agg(source_set_id ORDER BY fact_number) AS sets
        FROM tdb_retired.numbered GROUP BY 1, 2, 3, 4, 5, 6
    ) AS grouped;
    INSERT INTO tdb_truth.source_sets
    SELECT DISTINCT dataset_id, source_set_id, sources, dataset FROM tdb_retired.numbered;
    INSERT INTO tdb_truth.vote_patterns
    SELECT dataset_id, pattern_id, attribute_id, count(*), sets, dataset FROM tdb_retired.divided
    WHERE until_revision IS NULL GROUP BY dataset_id, pattern_id, attribute_id, sets, dataset;
    INSERT INTO tdb_truth.facts
    SELECT
        dataset_id, object_id, revision, numbered.until_revision, fact_number, pattern_id,
        source_set_id, key, value, value_number, value_time, dataset
    FROM tdb_retired.numbered
    INNER JOIN tdb_retired.divided USING (dataset_id, dataset, object_id, revision);
    ANALYZE tdb_truth.source_sets, tdb_truth.vote_patterns, tdb_truth.facts;
END
$$;

DO $$
BEGIN
    IF to_regproc('tdb_retired.finish_0008') IS NOT NULL THEN
        DROP PROCEDURE tdb_retired.finish_0008;
        CALL tdb_retired.convert_first_release();
    END IF;
END
$$;
"""

# A decimal point matters only where some number can be read in two ways.
RULES = """
INSERT INTO tdb_truth.rules (dataset_id, rule, attribute, source, value, is_inferred, reason)
SELECT *, false, 'Kept from before the upgrade.' FROM (
    SELECT dataset_id, rule, coalesce(name, ''), '', value
    FROM tdb_truth.attributes, LATERAL (
        VALUES
            ('compare', comparison),
            ('unit', CASE unit WHEN '1' THEN 'amount' ELSE unit END),
            ('tolerance', CASE
                WHEN tolerance = 0 THEN NULL
                WHEN tolerance_is_relative THEN trim_scale(tolerance * 100) || '%'
                ELSE tolerance::text
            END)
    ) AS own (rule, value)
    WHERE value IS NOT NULL
    UNION
    SELECT dataset_id, 'missing', '', '', value
    FROM tdb_truth.datasets,
        unnest(missing || CASE WHEN NOT finds_placeholders THEN '' END) AS value
    WHERE value IS NOT NULL
    UNION
    SELECT
        dataset_id, CASE kind WHEN 'date' THEN 'date_order' ELSE 'decimal' END, '',
        CASE load_kind WHEN 'claims' THEN name ELSE '(' || load_kind || ')' END, format
    FROM tdb_truth.source_formats LEFT JOIN tdb_truth.sources USING (dataset_id, source_id)
    WHERE format <> 'point' OR dataset_id IN (
        SELECT dataset_id FROM tdb_truth.spellings WHERE is_ambiguous AND format = 'point'
    )
) AS kept
ON CONFLICT DO NOTHING;

INSERT INTO tdb_truth.rules (dataset_id, rule, attribute, source, value, is_inferred, reason)
SELECT dataset_id, 'missing', coalesce(name, ''), '', text, true, 'Found before the upgrade.'
FROM tdb_truth.placeholders INNER JOIN tdb_truth.attributes USING (dataset_id, attribute_id)
WHERE is_missing
ON CONFLICT DO NOTHING;

INSERT INTO tdb_truth.rules (dataset_id, rule, attribute, source, value, is_inferred, reason)
SELECT *, true, 'Found before the upgrade.' FROM (
    SELECT dataset_id, 'time_order', '', name, time_order FROM tdb_truth.sources
    UNION ALL
    SELECT dataset_id, 'time_unit', '', '', time_unit FROM tdb_truth.datasets
) AS kept (dataset_id, rule, attribute, source, value)
WHERE value IS NOT NULL;

DROP TABLE tdb_truth.placeholders, tdb_truth.source_formats;
CREATE TABLE tdb_truth.source_formats (
    dataset_id integer NOT NULL REFERENCES tdb_truth.datasets ON DELETE CASCADE,
    attribute_id integer NOT NULL,
    source_id integer NOT NULL,
    rule text NOT NULL,
    format text,
    is_inferred boolean NOT NULL,
    PRIMARY KEY (dataset_id, attribute_id, source_id, rule)
);
"""

# A row that lost to its source's claim is withdrawn where it could otherwise win again: after a
# load with --replace that left it out, or where the claim has an earlier time or another name.
OBSERVATIONS = """
CREATE TABLE tdb_truth.observations (
    dataset_id integer NOT NULL,
    object_id integer NOT NULL,
    source_id integer NOT NULL,
    spelling_id integer NOT NULL,
    file_id integer NOT NULL,
    line integer NOT NULL,
    observed_at timestamptz,
    first_observed_at timestamptz,
    written_object_id integer,
    written_source_id integer,
    written_spelling_id integer,
    withdrawn_by integer,
    stands boolean NOT NULL DEFAULT true,
    status text NOT NULL DEFAULT 'claim',
    dataset text NOT NULL
) PARTITION BY LIST (dataset_id);
DO $$
DECLARE
    own tdb_truth.datasets;
BEGIN
    FOR own IN SELECT * FROM tdb_truth.datasets LOOP
        CALL tdb_retired.add_partition('observations', own);
    END LOOP;
END
$$;

SET LOCAL enable_nestloop = off;
WITH replacing AS (
    SELECT dataset_id, source_id AS written_id, max(load_id) AS replaced_by
    FROM tdb_truth.loads, unnest(replaced_sources || replaced_aliases) AS source_id
    GROUP BY dataset_id, source_id
),
inactive AS (
    SELECT old.*, load_id < claim_load OR old.observed_at < claims.observed_at AS is_behind, CASE
        WHEN reason = 'withdrawn' THEN coalesce(replaced_by, load_id)
        WHEN replaced_by > load_id AND replaced_by >= coalesce(stood_until, 0) THEN replaced_by
        WHEN reason = 'missing' THEN NULL
        WHEN claims.line IS NULL THEN load_id
        WHEN old.observed_at > coalesce(claims.observed_at, '-infinity') THEN claim_load
        WHEN reason = 'replaced' AND (old.written_object_id, old.written_source_id)
            IS DISTINCT FROM (claims.written_object_id, claims.written_source_id) THEN claim_load
    END AS withdrawn_by
    FROM tdb_truth.inactive_observations AS old
    INNER JOIN tdb_truth.files USING (file_id)
    LEFT JOIN (
        SELECT claims.*, load_id AS claim_load
        FROM tdb_truth.claims INNER JOIN tdb_truth.files USING (file_id)
    ) AS claims USING (dataset_id, object_id, source_id)
    LEFT JOIN replacing
        ON (replacing.dataset_id, written_id)
        = (old.dataset_id, coalesce(old.written_source_id, old.source_id))
    WHERE old.dataset_id IN (SELECT dataset_id FROM tdb_truth.datasets)
),
answers AS (
    SELECT dataset_id, object_id, spelling_id, written_object_ids, 0 AS source_id, 'truth' AS kind
    FROM tdb_truth.gold
    UNION ALL
    SELECT dataset_id, object_id, spelling_id, written_object_ids, -1, 'pins' FROM tdb_truth.pins
),
old AS (
    SELECT
        dataset_id, object_id, source_id, spelling_id, file_id, line, observed_at,
        first_observed_at, written_object_id, written_source_id,
        NULL::integer AS withdrawn_by, true AS stands,
        'claim' AS status
    FROM tdb_truth.claims
    UNION ALL
    SELECT
        dataset_id, object_id, source_id, spelling_id, file_id, line, observed_at,
        first_observed_at, written_object_id, written_source_id,
        withdrawn_by,
        withdrawn_by IS NULL AND is_behind IS NOT TRUE AND reason NOT IN ('replaced', 'outdated'),
        reason
    FROM inactive
    UNION ALL
    SELECT
        dataset_id, object_id, source_id, spelling_id, file_id, 0, NULL, NULL,
        nullif(written_id, object_id), NULL, NULL, true,
        CASE place WHEN 1 THEN 'claim' ELSE 'repeated' END
    FROM answers
    CROSS JOIN unnest(written_object_ids) WITH ORDINALITY AS written (written_id, place)
    INNER JOIN (
        SELECT dataset_id, kind, max(file_id) AS file_id
        FROM tdb_truth.loads INNER JOIN tdb_truth.files USING (load_id) GROUP BY dataset_id, kind
    ) AS last_files USING (dataset_id, kind)
)
INSERT INTO tdb_truth.observations
SELECT
    dataset_id, object_id, source_id, coalesce(-first_reading_id, spelling_id), file_id, line,
    observed_at, first_observed_at, written_object_id, written_source_id,
    coalesce(part_id, first_reading_id, CASE WHEN spelling_id < 0 THEN -spelling_id END),
    withdrawn_by, stands, CASE WHEN place > 1 AND status = 'claim' THEN 'members' ELSE status END,
    dataset
FROM old
INNER JOIN tdb_truth.spellings USING (dataset_id, spelling_id)
LEFT JOIN unnest(part_ids) WITH ORDINALITY AS parts (part_id, place) ON true
WHERE dataset_id IN (SELECT dataset_id FROM tdb_truth.datasets);
SET LOCAL enable_nestloop = on;
CREATE INDEX observations_object_id_source_id_idx
    ON tdb_truth.observations (object_id, source_id);

ALTER TABLE tdb_truth.claims SET SCHEMA tdb_retired;
ALTER TABLE tdb_truth.inactive_observations SET SCHEMA tdb_retired;
"""

# A second reading now has the negative of its spelling's id.
SECOND_READINGS = """
UPDATE tdb_truth.{table} AS own SET spelling_id = -second.first_reading_id
FROM tdb_truth.spellings AS second
WHERE (second.dataset_id, second.spelling_id) = (own.dataset_id, own.spelling_id)
    AND second.first_reading_id IS NOT NULL;
"""

COLUMNS = """
UPDATE tdb_truth.spellings SET spelling_id = -first_reading_id WHERE first_reading_id IS NOT NULL;
ALTER TABLE tdb_truth.spellings
    DROP digest, DROP first_reading_id, DROP part_ids,
    ADD column_unit text NOT NULL DEFAULT '', ADD traits text[], ADD shown text;
ALTER TABLE tdb_truth.attributes ADD read_under text, DROP CONSTRAINT comparison_is_known;
ALTER TABLE tdb_truth.datasets ADD revised_by integer, ADD row_counts integer[];
ALTER TABLE tdb_truth.loads
    DROP replaced_sources, DROP replaced_aliases, DROP is_forced, DROP asked_formats,
    DROP CONSTRAINT kind_is_known,
    ADD CONSTRAINT kind_is_known CHECK (kind IN ('claims', 'truth', 'pins', 'aliases', 'rules'));

-- The old views still read these columns.
CREATE PROCEDURE tdb_retired.finish_0020() LANGUAGE plpgsql AS $$
BEGIN
    ALTER TABLE tdb_truth.datasets
        DROP missing, DROP finds_placeholders, DROP has_old_readings, DROP time_unit;
    ALTER TABLE tdb_truth.sources DROP time_order;
    ALTER TABLE tdb_truth.gold DROP written_object_ids;
    ALTER TABLE tdb_truth.pins DROP written_object_ids;
    UPDATE tdb_truth.spellings SET column_unit = symbol
    FROM tdb_truth.attributes AS own, tdb_truth.column_unit(name)
    WHERE (own.dataset_id, own.attribute_id) = (spellings.dataset_id, spellings.attribute_id);
END
$$;
"""

STAGING = """
CREATE UNLOGGED TABLE tdb_truth.staged_rows (
    object_id integer, source_id integer, spelling_id integer, file_id integer, line integer,
    time_code integer
);
CREATE UNLOGGED TABLE tdb_truth.staged_sources (code integer, name text);
CREATE UNLOGGED TABLE tdb_truth.staged_attributes (code integer, name text);
CREATE UNLOGGED TABLE tdb_truth.staged_objects (
    code integer, attribute_code integer, name text, parts text[]
);
CREATE UNLOGGED TABLE tdb_truth.staged_values (
    code integer, attribute_code integer, raw_value text, written_as text
);
CREATE UNLOGGED TABLE tdb_truth.staged_times (
    code integer, raw_value text, written_as text, mdy timestamptz, dmy timestamptz, number numeric
);
CREATE UNLOGGED TABLE tdb_truth.staged_rejections (
    file_id integer, line integer, reason text, content text, source text, object text[]
);
CREATE UNLOGGED TABLE tdb_truth.staged_notes (noted_at timestamptz, note text);
"""


def upgrade() -> None:
    answers = (SECOND_READINGS.format(table=table) for table in ("gold", "pins"))
    for script in (
        DROP_LOADING, NEW_PARTITION, FROM_FIRST_RELEASE, RULES, OBSERVATIONS, *answers, COLUMNS,
        STAGING,
    ):  # fmt: skip
        op.get_context().impl.static_output(script)
