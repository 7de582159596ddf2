-- Values that can be read in two ways, and the refusal to guess where it matters.

-- The rows whose spelling has two readings, with their source's format if that is known.
CREATE OR REPLACE FUNCTION tdb_truth.ambiguous_rows(id integer, object_ids integer[])
RETURNS TABLE (
    address tid, object_id integer, source_id integer, written_source_id integer,
    written_spelling_id integer, attribute_id integer, rule text, format text, status text,
    file_id integer, line integer
)
LANGUAGE sql STABLE AS $$
    SELECT
        address, object_id, own.source_id, written_source_id, written_spelling_id, attribute_id,
        rule, known.format, status, file_id, line
    FROM tdb_truth.source_formats AS known
    INNER JOIN tdb_truth.spellings USING (dataset_id, attribute_id)
    INNER JOIN tdb_truth.loaded_rows AS own
        ON (own.dataset_id, written_source_id, written_spelling_id)
        = (id, known.source_id, spellings.spelling_id)
    WHERE known.dataset_id = id AND tdb_truth.is_among(object_id, object_ids) AND is_ambiguous
        AND rule = tdb_truth.rule_of_format(spellings.format) AND withdrawn_by IS NULL
$$;

-- The claims, truth and pins of sources whose format is unknown. They have their first reading.
-- Such a date has no typed value, and nor has a number if some source writes decimal commas there.
CREATE OR REPLACE FUNCTION tdb_truth.doubts(id integer, object_ids integer[])
RETURNS TABLE (
    address tid, object_id integer, source_id integer, written_source_id integer,
    spelling_id integer, is_typed boolean, file_id integer, line integer
)
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_column
BEGIN
    IF EXISTS (SELECT FROM tdb_truth.source_formats WHERE dataset_id = id AND format IS NULL) THEN
        RETURN QUERY
        SELECT
            address, object_id, source_id, written_source_id, written_spelling_id,
            rule = 'decimal' AND attribute_id NOT IN (
                SELECT attribute_id FROM tdb_truth.source_formats
                WHERE dataset_id = id AND format = 'comma' AND source_id > 0
            ),
            file_id, line
        FROM tdb_truth.ambiguous_rows(id, object_ids) WHERE format IS NULL AND status = 'claim';
    END IF;
END
$$;

-- The first doubt that decides whether a source agrees with another, with the truth or with a pin.
-- Two doubtful values that are read alike agree or differ either way.
CREATE OR REPLACE FUNCTION tdb_truth.decisive_doubt(id integer, object_ids integer[])
RETURNS TABLE (source_id integer, spelling_id integer, file_id integer, line integer)
LANGUAGE sql STABLE AS $$
    WITH doubts AS MATERIALIZED (SELECT * FROM tdb_truth.doubts(id, object_ids)),
    possible AS MATERIALIZED (
        SELECT
            doubts.*, attribute_id, key, value, value_number, spellings.spelling_id < 0 AS is_second
        FROM doubts INNER JOIN tdb_truth.spellings
            ON doubts.spelling_id = abs(spellings.spelling_id)
        WHERE dataset_id = id
    ),
    others AS MATERIALIZED (
        SELECT DISTINCT object_id, key, value, value_number, doubts.address IS NULL AS is_sure
        FROM tdb_truth.loaded_rows
        INNER JOIN tdb_truth.spellings USING (dataset_id, spelling_id)
        LEFT JOIN (SELECT address FROM doubts) AS doubts USING (address)
        WHERE dataset_id = id AND tdb_truth.is_among(object_id, object_ids) AND status = 'claim'
            AND object_id IN (SELECT object_id FROM doubts)
    ),
    decisive AS (
        SELECT possible.* FROM possible INNER JOIN others USING (object_id, key)
        WHERE is_second OR (is_sure AND possible.value <> others.value)
        UNION ALL
        SELECT possible.*
        FROM possible
        INNER JOIN tdb_truth.attributes USING (attribute_id)
        INNER JOIN (
            SELECT object_id, min(value_number) AS low, max(value_number) AS high FROM others
            WHERE is_sure GROUP BY object_id
        ) AS sure USING (object_id)
        WHERE dataset_id = id AND tolerance > 0 AND low IS NOT NULL AND tdb_truth.is_close(
            value_number, least(greatest(value_number, low), high), tolerance, tolerance_is_relative
        )
    )
    SELECT written_source_id, spelling_id, file_id, line FROM decisive
    ORDER BY file_id, line, object_id LIMIT 1
$$;

-- Stop at a decisive doubt, and otherwise say that values were read by a guess.
CREATE OR REPLACE PROCEDURE tdb_truth.report_doubts(load tdb_truth.load_state, object_ids integer[])
LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
    doubt record;
BEGIN
    IF NOT EXISTS (
        SELECT FROM tdb_truth.source_formats WHERE dataset_id = id AND format IS NULL
    ) THEN
        RETURN;
    END IF;
    FOR doubt IN
        SELECT
            tdb_truth.place_of(file_id, line) AS place, speakers.name, min(value) AS value,
            CASE source_id WHEN 0 THEN 'truth' WHEN -1 THEN 'pins' ELSE 'claims' END AS author,
            min(tdb_truth.rule_of_format(format)) AS rule,
            string_agg(key, ' or ' ORDER BY spellings.spelling_id DESC) AS keys,
            string_agg(
                CASE WHEN format IN ('mdy', 'dmy') THEN '--date-order ' ELSE '--decimal ' END
                || tdb_truth.as_word(concat_ws('=', CASE WHEN source_id > 0 THEN name END, format)),
                ' or ' ORDER BY spellings.spelling_id DESC
            ) AS options
        FROM tdb_truth.decisive_doubt(id, object_ids) AS decisive
        INNER JOIN tdb_truth.speakers USING (source_id)
        INNER JOIN tdb_truth.spellings USING (dataset_id)
        WHERE dataset_id = id
            AND spellings.spelling_id IN (decisive.spelling_id, -decisive.spelling_id)
        GROUP BY file_id, line, source_id, speakers.name
    LOOP
        RAISE '''%'' (%) may be %, and the other values from % do not show which.',
            doubt.value, doubt.place, doubt.keys, doubt.name
        USING HINT = format(
            'Set the rule %s: give %s to `tdb load %s`.', doubt.rule, doubt.options, doubt.author
        ) || CASE
            WHEN doubt.author <> 'claims' THEN ''
            WHEN load.kind = 'claims' THEN ' Without a name it holds for each source in the files.'
            ELSE ' It needs no file.'
        END;
    END LOOP;

    PERFORM tdb_truth.note(format(
        '''%s'' can be read in two ways, and %s. Give %s to settle it.', value,
        CASE
            WHEN is_typed THEN 'is taken as ' || key ELSE 'has no typed value until that is known'
        END,
        CASE format WHEN 'mdy' THEN '--date-order mdy|dmy' ELSE '--decimal point|comma' END
    ))
    FROM (
        SELECT DISTINCT ON (format) format, value, key, is_typed
        FROM tdb_truth.doubts(id, object_ids) INNER JOIN tdb_truth.spellings USING (spelling_id)
        WHERE dataset_id = id ORDER BY format, value COLLATE "C"
    ) AS guesses;
END
$$;
