-- Find each source's date order and decimal mark, and refuse to guess where they matter.

-- Note the formats that the options name.
CREATE OR REPLACE PROCEDURE tdb_truth.ask_formats(date_order text[], decimal_mark text[])
LANGUAGE plpgsql AS $$
DECLARE
    unknown record;
BEGIN
    CREATE UNLOGGED TABLE asked_formats AS
    SELECT asked.*, source_id
    FROM (
        SELECT '--date-order' AS option, 'date' AS kind, scope, setting AS format
        FROM tdb_truth.scoped(date_order, '--date-order', '{mdy,dmy}')
        UNION ALL
        SELECT '--decimal', 'number', *
        FROM tdb_truth.scoped(decimal_mark, '--decimal', '{point,comma}')
    ) AS asked
    LEFT JOIN sources ON name = scope;
    FOR unknown IN SELECT * FROM asked_formats WHERE scope IS NOT NULL AND source_id IS NULL LOOP
        RAISE '% names ''%'', which is no source.', unknown.option, unknown.scope
        USING HINT = 'Check its spelling.';
    END LOOP;
    INSERT INTO asked_formats
    SELECT option, kind, scope, format, other_id
    FROM asked_formats, unnest(tdb_truth.all_names(ARRAY[source_id])) AS other_id
    WHERE other_id IS NOT NULL AND (kind, other_id) NOT IN (
        SELECT kind, source_id FROM asked_formats WHERE source_id IS NOT NULL
    );
END
$$;

-- A source's format is the one that the user gave for it by name, or else the one that its incoming
-- values all show, or else the one given for the whole load, or else the one it had. Gives the
-- sources whose format was unknown until now.
CREATE OR REPLACE FUNCTION tdb_truth.settle_formats(author text) RETURNS integer[]
LANGUAGE plpgsql AS $$
DECLARE
    first_known integer[];
    has_changed boolean;
BEGIN
    WITH candidates AS (
        SELECT source_id, kind, format, 1 AS priority FROM asked_formats
        WHERE source_id IS NOT NULL
        UNION ALL
        SELECT source_id, kind, min(format), 2
        FROM incoming INNER JOIN spellings USING (spelling_id)
        WHERE format IS NOT NULL AND NOT is_ambiguous AND kind IN ('number', 'date')
        GROUP BY source_id, kind
        HAVING min(format) = max(format)
        UNION ALL
        SELECT speakers.source_id, kind, format, 3
        FROM asked_formats, (SELECT DISTINCT source_id FROM incoming) AS speakers
        WHERE scope IS NULL AND EXISTS (SELECT FROM asked_formats)
    ),
    settled AS (
        INSERT INTO source_formats AS old (load_kind, source_id, kind, format)
        SELECT DISTINCT ON (source_id, kind) author, source_id, kind, format FROM candidates
        ORDER BY source_id, kind, priority
        ON CONFLICT (dataset_id, load_kind, source_id, kind)
        DO UPDATE SET format = excluded.format WHERE old.format <> excluded.format
        RETURNING load_kind, source_id, kind
    )
    -- The statement's snapshot shows the formats as they were before it.
    SELECT array_agg(source_id) FILTER (WHERE before.format IS NULL), count(*) > 0
    INTO first_known, has_changed
    FROM settled LEFT JOIN source_formats AS before USING (load_kind, source_id, kind);
    UPDATE this_load SET has_news = TRUE WHERE has_changed;

    -- A name that has shown no format has that of its source's other names.
    WITH inherited AS (
        INSERT INTO source_formats (load_kind, source_id, kind, format)
        SELECT load_kind, unnest(tdb_truth.all_names(ARRAY[source_id])), kind, format
        FROM source_formats
        WHERE load_kind = 'claims' AND author = 'claims' AND source_id IN (
            SELECT unnest(ARRAY[alias_id, id]) FROM aliased_sources
        )
        ON CONFLICT DO NOTHING
        RETURNING source_id
    )
    SELECT first_known || array_agg(source_id) INTO first_known FROM inherited;

    IF EXISTS (SELECT FROM source_formats WHERE format IN ('dmy', 'comma')) THEN
        UPDATE incoming SET spelling_id = second_id
        FROM second_readings AS second
        WHERE
            load_kind = author
            AND (incoming.source_id, incoming.spelling_id) = (second.source_id, first_id);
    END IF;
    RETURN coalesce(first_known, '{}');
END
$$;

-- Read what these sources said in earlier loads by the formats that they now turn out to have.
CREATE OR REPLACE PROCEDURE tdb_truth.resolve_earlier_claims(source_ids integer[])
LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO touched
    SELECT object_id FROM claims INNER JOIN spellings USING (spelling_id)
    WHERE is_ambiguous AND coalesce(written_source_id, source_id) = any(source_ids);
    IF FOUND THEN
        UPDATE claims SET spelling_id = second_id
        FROM second_readings AS second
        WHERE
            load_kind = 'claims' AND second.source_id = any(source_ids)
            AND (coalesce(written_source_id, claims.source_id), spelling_id)
            = (second.source_id, first_id);
    END IF;
END
$$;

-- Stop if a guess would decide whether a source agrees with another, with the truth or with a pin.
-- Two doubtful values that are read alike agree or differ either way.
CREATE OR REPLACE PROCEDURE tdb_truth.refuse_doubt()
LANGUAGE plpgsql AS $$
DECLARE
    doubt record;
BEGIN
    IF NOT EXISTS (SELECT FROM spellings WHERE is_ambiguous) THEN
        RETURN;
    END IF;
    WITH written AS NOT MATERIALIZED (
        SELECT
            'claims' AS load_kind, object_id, coalesce(written_source_id, source_id) AS source_id,
            spelling_id, file_id, line
        FROM touched_claims
        UNION ALL
        SELECT 'truth', object_id, 1, spelling_id, NULL, NULL
        FROM gold INNER JOIN touched_objects USING (object_id)
        UNION ALL
        SELECT 'pins', object_id, 1, spelling_id, NULL, NULL
        FROM pins INNER JOIN touched_objects USING (object_id)
    ),
    doubtful AS MATERIALIZED (
        SELECT written.*, attribute_id, kind, value
        FROM written INNER JOIN spellings USING (spelling_id)
        WHERE is_ambiguous AND first_reading_id IS NULL AND NOT EXISTS (
            SELECT FROM source_formats AS known
            WHERE (known.load_kind, known.source_id, known.kind)
                = (written.load_kind, written.source_id, spellings.kind)
        )
    ),
    possible AS MATERIALIZED (
        SELECT doubtful.*, key, value_number, first_reading_id IS NOT NULL AS is_second
        FROM doubtful
        INNER JOIN spellings
            ON doubtful.spelling_id = coalesce(first_reading_id, spellings.spelling_id)
    ),
    others AS MATERIALIZED (
        SELECT DISTINCT object_id, key, value, value_number, doubtful.source_id IS NULL AS is_sure
        FROM written
        INNER JOIN spellings USING (spelling_id)
        LEFT JOIN (SELECT load_kind, object_id, source_id FROM doubtful) AS doubtful
            USING (load_kind, object_id, source_id)
        WHERE object_id IN (SELECT object_id FROM doubtful)
    ),
    decisive AS (
        SELECT possible.* FROM possible INNER JOIN others USING (object_id, key)
        WHERE is_second OR (is_sure AND possible.value <> others.value)
        UNION ALL
        SELECT possible.*
        FROM possible
        INNER JOIN attributes USING (attribute_id)
        INNER JOIN (
            SELECT object_id, min(value_number) AS low, max(value_number) AS high FROM others
            WHERE is_sure GROUP BY object_id
        ) AS sure USING (object_id)
        WHERE tolerance > 0 AND low IS NOT NULL AND tdb_truth.is_close(
            value_number, least(greatest(value_number, low), high), tolerance, tolerance_is_relative
        )
    )
    SELECT * INTO doubt FROM decisive ORDER BY file_id, line, object_id LIMIT 1;
    IF FOUND THEN
        CALL tdb_truth.raise_doubt(
            doubt.load_kind, doubt.source_id, doubt.spelling_id, doubt.file_id, doubt.line
        );
    END IF;
END
$$;

CREATE OR REPLACE PROCEDURE tdb_truth.raise_doubt(
    author text, source integer, spelling integer, file integer, line integer
) LANGUAGE plpgsql AS $$
DECLARE
    source_name text := name FROM sources WHERE source_id = source AND author = 'claims';
    said record;
BEGIN
    SELECT
        min(value) AS value,
        string_agg(key, ' or ' ORDER BY spelling_id) AS keys,
        string_agg(tdb_truth.as_option(
            CASE kind WHEN 'date' THEN '--date-order' ELSE '--decimal' END,
            concat_ws('=', source_name, format)
        ), ' or ' ORDER BY spelling_id) AS options
    INTO said FROM spellings WHERE spelling IN (spelling_id, first_reading_id);
    RAISE '''%'' (%) may be %, and no other value from % shows which.',
        said.value, coalesce(tdb_truth.place_of(file, line), 'in the ' || author), said.keys,
        coalesce(source_name, 'there')
    USING HINT = CASE
        WHEN author <> (SELECT kind FROM this_load) THEN format(
            'First give %s to `tdb load %s`%s.', said.options, author,
            CASE author WHEN 'claims' THEN ', with no file' ELSE ', with its file' END
        )
        WHEN author = 'claims' THEN format(
            'Give %s, or the same without the name for every source in the files.', said.options
        )
        ELSE format('Give %s.', said.options)
    END;
END
$$;

-- The sources whose way of writing dates, and of writing numbers, is known.
CREATE OR REPLACE FUNCTION tdb_truth.known_formats() RETURNS TABLE (kind text, source_ids integer[])
LANGUAGE plpgsql STABLE ROWS 2 AS $$
BEGIN
    FOREACH kind IN ARRAY ARRAY['date', 'number'] LOOP
        source_ids := array(
            SELECT source_id FROM source_formats AS known
            WHERE load_kind = 'claims' AND known.kind = known_formats.kind
        );
        RETURN NEXT;
    END LOOP;
END
$$;

-- In `derived_facts`, take the typed value from a fact that only sources of unknown format give, in
-- a way that can be read otherwise. A number is in doubt only where some source writes commas.
CREATE OR REPLACE PROCEDURE tdb_truth.hide_doubtful_readings()
LANGUAGE plpgsql AS $$
BEGIN
    UPDATE derived_facts SET value_number = NULL, value_time = NULL
    FROM tdb_truth.known_formats() AS known
    WHERE
        is_ambiguous AND derived_facts.kind = known.kind AND NOT sources && source_ids
        AND (known.kind = 'date' OR EXISTS (SELECT FROM source_formats WHERE format = 'comma'));
END
$$;

-- Say so when this load has brought values that were read by a guess.
CREATE OR REPLACE PROCEDURE tdb_truth.note_guesses()
LANGUAGE plpgsql AS $$
DECLARE
    guess record;
BEGIN
    FOR guess IN
        SELECT DISTINCT ON (kind) kind, value, key, num_nonnulls(value_number, value_time) AS typed
        FROM derived_facts INNER JOIN tdb_truth.known_formats() USING (kind)
        WHERE is_ambiguous AND NOT sources && source_ids
        ORDER BY kind, value COLLATE "C"
    LOOP
        CALL tdb_truth.note(format(
            '''%s'' can be read in two ways, and %s. Give %s to settle it.',
            guess.value,
            CASE
                WHEN guess.typed = 0 THEN 'has no typed value until that is known'
                ELSE 'is taken as ' || guess.key
            END,
            CASE guess.kind WHEN 'date' THEN '--date-order mdy|dmy' ELSE '--decimal point|comma' END
        ));
    END LOOP;
END
$$;
