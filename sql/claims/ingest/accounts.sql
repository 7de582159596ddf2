-- The record that a load leaves: what became of each value, and the rows that it rejected.

-- Add to the counts that tdb.loads shows, each under its column's name.
CREATE OR REPLACE PROCEDURE tdb_truth.tally(load integer, counts jsonb)
LANGUAGE plpgsql AS $$
DECLARE
    outcome text;
    amount bigint;
BEGIN
    FOR outcome, amount IN SELECT * FROM jsonb_each_text(counts) WHERE value <> '0' LOOP
        EXECUTE format(
            'UPDATE tdb_truth.loads SET %1$I = %1$I + $2, total = total + $3 WHERE load_id = $1',
            outcome
        ) USING load, amount, CASE WHEN outcome IN ('withdrawn', 'unparsed') THEN 0 ELSE amount END;
    END LOOP;
END
$$;

-- The count under which a row of this status is given.
CREATE OR REPLACE FUNCTION tdb_truth.outcome_of(status text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN CASE status
    WHEN 'claim' THEN 'added' WHEN 'skipped' THEN 'missing' WHEN 'replaced' THEN 'outdated'
    ELSE status
END;

CREATE OR REPLACE FUNCTION tdb_truth.stored_statuses(
    id integer, file_ids integer[], object_ids integer[]
) RETURNS TABLE (status text, spelling_id integer, size bigint)
LANGUAGE plpgsql STABLE ROWS 10000 AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT status, spelling_id, count(*) FROM tdb_truth.observations
    WHERE dataset_id = id AND file_id = any(file_ids) AND tdb_truth.is_among(object_id, object_ids)
    GROUP BY status, spelling_id;
END
$$;

-- Count the rows that the load stored, and say where they need a look. `claims` is the result of
-- `choose_claims`, and `repeats` that of `store_rows`.
CREATE OR REPLACE PROCEDURE tdb_truth.account_for_rows(
    load tdb_truth.loads, object_ids integer[], claims jsonb, repeats jsonb
) LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
    file_ids integer[] := array(SELECT file_id FROM tdb_truth.files WHERE load_id = load.load_id);
    counts jsonb;
    notes text[];
BEGIN
    WITH stored AS MATERIALIZED (
        SELECT status, size, attribute_id, value, status = 'claim' AND kind = 'text'
            AND comparison IN ('number', 'quantity', 'date', 'boolean')
            AND key <> tdb_truth.no_answer()
            AND key !~ '^\d+$' AS is_unparsed  -- A code such as 00501 is text by design.
        FROM tdb_truth.stored_statuses(id, file_ids, object_ids)
        INNER JOIN tdb_truth.spellings USING (spelling_id)
        INNER JOIN tdb_truth.attributes USING (dataset_id, attribute_id)
        WHERE dataset_id = id
    ),
    outcomes (outcome, size) AS (
        SELECT tdb_truth.outcome_of(status), sum(size) FROM stored GROUP BY status
        UNION ALL SELECT 'unparsed', sum(size) FROM stored WHERE is_unparsed
        UNION ALL SELECT tdb_truth.outcome_of(key), value::numeric FROM jsonb_each(repeats)
        UNION ALL SELECT key, value::numeric FROM jsonb_each(claims)
        UNION ALL SELECT 'added', -value::numeric FROM jsonb_each(claims) WHERE key <> 'withdrawn'
        UNION ALL SELECT 'rejected', count(*) FROM tdb_truth.staged_rejections
    )
    SELECT
        (
            SELECT jsonb_object_agg(outcome, coalesce(sum, 0))
            FROM (SELECT outcome, sum(size) FROM outcomes GROUP BY outcome) AS summed
        ),
        array(
            SELECT format(
                'Kept as text, being no number or date: %s, such as ''%s''. '
                'If that means no value, name it with `tdb load claims --missing`.',
                tdb_truth.with_commas(sum(size)::bigint), left(min(value COLLATE "C"), 40)
            ) COLLATE "default"
            FROM stored WHERE is_unparsed HAVING count(*) > 0
            UNION ALL
            SELECT 'Where a source contradicts itself, tdb.contradictions shows what was kept.'
            FROM stored WHERE status = 'contradicted' AND load.kind = 'claims' HAVING count(*) > 0
            UNION ALL (
                SELECT format(
                    'Many objects have several rows from one source. If those are members of a '
                    'list, give %s. If they are from different times, give --time.',
                    tdb_truth.comparison_option(id, attribute_id, 'set')
                )
                FROM stored WHERE load.kind = 'claims' GROUP BY attribute_id
                HAVING sum(size) FILTER (WHERE status = 'contradicted')
                    >= greatest(2, sum(size) / 21)
                ORDER BY attribute_id LIMIT 1
            )
        )
    INTO counts, notes;
    CALL tdb_truth.tally(load.load_id, counts);
    PERFORM tdb_truth.note(message) FROM unnest(notes) AS message;
END
$$;

-- Refuse a load that has no row to use, and say where rejected rows can be found.
CREATE OR REPLACE PROCEDURE tdb_truth.report_rejections(load integer, needs_values boolean)
LANGUAGE plpgsql AS $$
DECLARE
    first_rejected text := (
        SELECT tdb_truth.place_of(file_id, line) || ': ' || reason FROM tdb_truth.staged_rejections
        ORDER BY file_id, line LIMIT 1
    );
BEGIN
    IF (SELECT added + changed + unchanged + outdated FROM tdb_truth.loads WHERE load_id = load) > 0
    THEN
        PERFORM tdb_truth.note(
            'Rejected rows are in tdb.rejected_rows. The first is ' || first_rejected || '.'
        );
    ELSIF first_rejected IS NOT NULL THEN
        RAISE 'No row can be used. The first is %.', first_rejected
        USING HINT = 'Check the columns.';
    ELSIF needs_values THEN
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
CREATE OR REPLACE PROCEDURE tdb_truth.report_unclaimed(load tdb_truth.loads, written_ids integer[])
LANGUAGE plpgsql AS $$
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
        RAISE 'No source in ''%'' speaks of any of these objects.',
            tdb_truth.dataset_name(load.dataset_id)
        USING HINT = 'Name the objects as the claims do, with the same --object columns.';
    ELSIF objects.unclaimed > 0 THEN
        PERFORM tdb_truth.note(format(
            'No source speaks of %s of these objects yet.', tdb_truth.with_commas(objects.unclaimed)
        ));
    END IF;
END
$$;
