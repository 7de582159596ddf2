-- The record that a load leaves: what became of each value, and the rows that it rejected.

-- Add to the counts that tdb.loads shows. Each is given under its column's name, or under the
-- status of its rows.
CREATE OR REPLACE PROCEDURE tdb_truth.tally(load integer, counts jsonb)
LANGUAGE plpgsql AS $$
DECLARE
    named CONSTANT jsonb := '{"claim": "unchanged", "skipped": "missing", "replaced": "outdated"}';
    outcome text;
    amount bigint;
BEGIN
    FOR outcome, amount IN SELECT * FROM jsonb_each_text(counts) WHERE value <> '0' LOOP
        EXECUTE format(
            'UPDATE tdb_truth.loads SET %1$I = %1$I + $2, total = total + $3 WHERE load_id = $1',
            coalesce(named ->> outcome, outcome)
        ) USING load, amount, CASE WHEN outcome IN ('withdrawn', 'unparsed') THEN 0 ELSE amount END;
    END LOOP;
END
$$;

-- Count and point out a load's claims that are text among numbers, dates or booleans.
CREATE OR REPLACE PROCEDURE tdb_truth.report_unparsed(
    load tdb_truth.load_state, object_ids integer[]
) LANGUAGE plpgsql AS $$
DECLARE
    text_ids integer[] := array(
        SELECT spelling_id
        FROM tdb_truth.spellings INNER JOIN tdb_truth.attributes USING (dataset_id, attribute_id)
        WHERE dataset_id = load.dataset_id AND kind = 'text'
            AND comparison IN ('number', 'quantity', 'date', 'boolean')
            AND key <> tdb_truth.no_answer()
            AND key !~ '^\d+$'  -- A code such as 00501 is text by design.
    );
    unparsed record;
BEGIN
    SELECT count(*), min(value COLLATE "C") AS example INTO unparsed
    FROM tdb_truth.loaded_rows INNER JOIN tdb_truth.spellings USING (dataset_id, spelling_id)
    WHERE (dataset_id, load_id, status) = (load.dataset_id, load.load_id, 'claim')
        AND tdb_truth.is_among(object_id, object_ids)
        AND text_ids <> '{}' AND spelling_id = any(text_ids);
    IF unparsed.count > 0 THEN
        CALL tdb_truth.tally(load.load_id, jsonb_build_object('unparsed', unparsed.count));
        PERFORM tdb_truth.note(format(
            'Kept as text, being no number or date: %s, such as ''%s''. '
            'If that means no value, name it with `tdb load claims --missing`.',
            tdb_truth.with_commas(unparsed.count), left(unparsed.example, 40)
        ));
    END IF;
END
$$;

-- Refuse a load that has no row to use, and say where rejected rows can be found.
CREATE OR REPLACE PROCEDURE tdb_truth.report_rejections(
    load tdb_truth.load_state, needs_values boolean
) LANGUAGE plpgsql AS $$
DECLARE
    rejected bigint := (SELECT count(*) FROM tdb_truth.staged_rejections);
    first_rejected text := (
        SELECT tdb_truth.place_of(file_id, line) || ': ' || reason FROM tdb_truth.staged_rejections
        ORDER BY file_id, line LIMIT 1
    );
BEGIN
    CALL tdb_truth.tally(load.load_id, jsonb_build_object('rejected', rejected));
    IF added + changed + unchanged + outdated > 0 FROM tdb_truth.loads WHERE load_id = load.load_id
    THEN
        PERFORM tdb_truth.note(
            'Rejected rows are in tdb.rejected_rows. The first is ' || first_rejected || '.'
        );
    ELSIF first_rejected IS NOT NULL THEN
        RAISE 'No row can be used. The first is %.', first_rejected
        USING HINT = 'Check the columns.';
    ELSIF needs_values AND load.has_files THEN
        RAISE 'There are no values to load.' USING HINT = 'Check the file and its value column.';
    END IF;
END
$$;

-- Whether this load rejected a row that no earlier one did.
CREATE OR REPLACE FUNCTION tdb_truth.has_new_rejections(id integer) RETURNS boolean
LANGUAGE sql STABLE
RETURN EXISTS (
    SELECT name, line, content
    FROM tdb_truth.staged_rejections INNER JOIN tdb_truth.files USING (file_id)
    EXCEPT
    SELECT name, line, content FROM tdb_truth.rejected_rows
    INNER JOIN tdb_truth.files USING (file_id)
    INNER JOIN tdb_truth.loads USING (load_id)
    WHERE dataset_id = id
);

-- Truth or pins about objects that nobody speaks of are probably named otherwise than the claims.
CREATE OR REPLACE PROCEDURE tdb_truth.report_unclaimed(
    load tdb_truth.load_state, written_ids integer[]
) LANGUAGE plpgsql AS $$
DECLARE
    objects record;
BEGIN
    SELECT count(*) AS given, count(*) - count(facts.object_id) AS unclaimed INTO objects
    FROM tdb_truth.loaded_rows AS said
    LEFT JOIN tdb_truth.facts
        ON (facts.dataset_id, facts.object_id, fact_number) = (load.dataset_id, said.object_id, 1)
        AND until_revision IS NULL
    WHERE (said.dataset_id, source_id) = (load.dataset_id, tdb_truth.speaker_of(load.kind))
        AND written_object_id = any(written_ids) AND status = 'claim';
    IF load.kind = 'truth' AND objects.unclaimed = objects.given AND objects.given > 0 THEN
        RAISE 'No source in ''%'' speaks of any of these objects.', load.dataset
        USING HINT = 'Name the objects as the claims do, with the same --object columns.';
    ELSIF objects.unclaimed > 0 THEN
        PERFORM tdb_truth.note(format(
            'No source speaks of %s of these objects yet.', tdb_truth.with_commas(objects.unclaimed)
        ));
    END IF;
END
$$;
