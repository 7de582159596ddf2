-- The truth that scores a dataset, and its pins. They are loaded and read as claims are, and add
-- no fact.

-- What the truth or the pins say of these objects. An answer has its own key, unless a tolerance
-- lets the nearest fact agree with it.
CREATE OR REPLACE FUNCTION tdb_truth.derived_answers(
    id integer, speaker integer, object_ids integer[]
) RETURNS TABLE (
    object_id integer, spelling_id integer, key text, value text, value_number numeric,
    value_time timestamptz
)
LANGUAGE sql STABLE AS $$
    SELECT DISTINCT ON (said.object_id)
        said.object_id, own.spelling_id,
        CASE WHEN is_answer THEN coalesce(facts.key, own.key) END,
        CASE WHEN is_answer THEN own.value END,
        CASE WHEN is_typed IS NOT FALSE THEN own.value_number END,
        CASE WHEN is_typed IS NOT FALSE THEN own.value_time END
    FROM tdb_truth.loaded_rows AS said
    INNER JOIN tdb_truth.spellings AS own USING (dataset_id, spelling_id)
    INNER JOIN tdb_truth.attributes USING (dataset_id, attribute_id)
    CROSS JOIN LATERAL (
        SELECT speaker <> -1 OR lower(btrim(own.raw_value) COLLATE "C") <> tdb_truth.no_answer()
    ) AS pinned (is_answer)
    LEFT JOIN tdb_truth.doubts(id, object_ids) AS doubts USING (address)
    LEFT JOIN tdb_truth.facts
        ON (facts.dataset_id, facts.object_id) = (id, said.object_id) AND until_revision IS NULL
        AND tdb_truth.is_among(facts.object_id, object_ids) AND tolerance > 0
        AND tdb_truth.is_close(
            own.value_number, facts.value_number, tolerance, tolerance_is_relative
        )
    WHERE said.dataset_id = id AND tdb_truth.is_among(said.object_id, object_ids)
        AND said.source_id = speaker AND status = 'claim'
    ORDER BY said.object_id, abs(facts.value_number - own.value_number), facts.key
$$;

-- Bring the table of the truth or of the pins up to date. Gives whether it changed.
CREATE OR REPLACE FUNCTION tdb_truth.store_answers(id integer, kind text, object_ids integer[])
RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    has_changed boolean;
BEGIN
    IF NOT EXISTS (
        SELECT FROM tdb_truth.loads WHERE (dataset_id, loads.kind) = (id, store_answers.kind)
    ) THEN
        RETURN FALSE;
    END IF;
    EXECUTE format($query$
        WITH derived AS MATERIALIZED (SELECT * FROM tdb_truth.derived_answers($1, $2, $3)),
        removed AS (
            DELETE FROM tdb_truth.%1$I AS old
            WHERE dataset_id = $1 AND tdb_truth.is_among(object_id, $3)
                AND NOT EXISTS (SELECT FROM derived WHERE object_id = old.object_id)
            RETURNING 1
        ),
        stored AS (
            INSERT INTO tdb_truth.%1$I AS old (
                dataset_id, object_id, spelling_id, key, value, value_number, value_time
            )
            SELECT $1, * FROM derived
            ON CONFLICT (dataset_id, object_id) DO UPDATE
            SET (spelling_id, key, value, value_number, value_time) = (
                excluded.spelling_id, excluded.key, excluded.value, excluded.value_number,
                excluded.value_time
            )
            WHERE (old.spelling_id, old.key, old.value, old.value_number, old.value_time)
                IS DISTINCT FROM (
                    excluded.spelling_id, excluded.key, excluded.value, excluded.value_number,
                    excluded.value_time
                )
            RETURNING 1
        )
        SELECT EXISTS (TABLE removed) OR EXISTS (TABLE stored)
    $query$, CASE kind WHEN 'truth' THEN 'gold' ELSE 'pins' END)
    INTO has_changed USING id, tdb_truth.speaker_of(kind), object_ids;
    RETURN has_changed;
END
$$;

-- Published truth has contradictions, and they only move a score. A pin decides an answer.
CREATE OR REPLACE PROCEDURE tdb_truth.report_second_answers(
    load tdb_truth.load_state, object_ids integer[]
) LANGUAGE plpgsql AS $$
DECLARE
    second record;
BEGIN
    FOR second IN
        SELECT DISTINCT ON (source_id)
            source_id, load_id = load.load_id AS is_new, name,
            tdb_truth.place_of(file_id, line) AS place
        FROM tdb_truth.loaded_rows INNER JOIN tdb_truth.objects USING (dataset_id, object_id)
        WHERE dataset_id = load.dataset_id AND tdb_truth.is_among(object_id, object_ids)
            AND source_id <= 0 AND status = 'contradicted' AND stands AND EXISTS (
                SELECT FROM tdb_truth.loads
                WHERE dataset_id = load.dataset_id AND kind IN ('truth', 'pins')
            )
        ORDER BY source_id, load_id DESC, file_id, line
    LOOP
        IF second.source_id = tdb_truth.speaker_of('pins') AND second.is_new THEN
            RAISE '''%'' has a second value (%). Pin each object to one value.',
                second.name, second.place;
        ELSIF second.source_id = tdb_truth.speaker_of('pins') THEN
            RAISE '''%'' would have two values in the pins.', second.name
            USING HINT = 'Load the pins again with one value for it first.';
        ELSIF second.is_new THEN
            PERFORM tdb_truth.note(format(
                '''%s'' has a second value (%s). Of several values the commonest is kept. '
                'Lists need --as set.', second.name, second.place
            ));
        END IF;
    END LOOP;
END
$$;
