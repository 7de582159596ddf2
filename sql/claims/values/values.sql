-- What a spelling means. Spellings that mean the same get the same key.

-- 'true' or 'false' for folded text that says yes or no, as people and spreadsheets write it.
CREATE OR REPLACE FUNCTION tdb_truth.read_boolean(folded text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN folded IN (
        'true', 't', 'yes', 'y', '1', '1.0', '✓', '✔', 'ja', 'oui', 'sí', 'sì', 'да',
        'wahr', 'vrai', 'verdadero', 'vero', 'verdadeiro', 'waar', 'истина'
    ) THEN 'true'
    WHEN folded IN (
        'false', 'f', 'no', 'n', '0', '0.0', '✗', '✘', 'nein', 'nee', 'non', 'нет',
        'falsch', 'faux', 'falso', 'onwaar', 'ложь'
    ) THEN 'false'
END;

-- The readings of any spelling. See tdb_truth.readings, which answers the commonest ones faster.
CREATE OR REPLACE FUNCTION tdb_truth.full_readings(
    raw text, written_as text, comparison text, unit text
) RETURNS TABLE (
    kind text, key text, format text, value text,
    value_number numeric, value_time timestamptz, currency text
)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 1 AS $$
DECLARE
    folded text COLLATE "C" := tdb_truth.plain_text(raw);
    is_numeric boolean := comparison IN ('number', 'quantity', 'mixed');
    parsed record;
    -- Each of these holds the reading under the first format, and under the second.
    formats text[] := '{point,comma}';
    keys text[];
    numbers numeric[];
    moments timestamp[];
BEGIN
    value := tdb_truth.trimmed(raw);
    kind := comparison;
    IF comparison = 'exact' THEN
        kind := 'text';
        key := raw;
        value := raw;
    ELSIF comparison = 'time' THEN
        key := tdb_truth.read_clock(folded);
        kind := CASE WHEN key IS NULL THEN 'missing' ELSE 'time' END;
    ELSIF comparison = 'names' THEN
        key := tdb_truth.name_words(folded);
    ELSIF comparison = 'boolean' OR (comparison = 'mixed' AND written_as = 'boolean') THEN
        kind := 'boolean';
        key := tdb_truth.read_boolean(folded);
    ELSIF comparison = 'set'
        OR (comparison = 'mixed' AND (written_as = 'array' OR tdb_truth.is_array(value))) THEN
        parsed := tdb_truth.as_set(tdb_truth.written_members(value, written_as));
        kind := 'set';
        key := parsed.key;
        value := parsed.value;
    ELSIF is_numeric AND written_as = 'number' AND strpos(value, ' ') = 0 THEN
        kind := 'number';
        value_number := CASE WHEN folded NOT SIMILAR TO '%(nan|inf)%' THEN folded::numeric END;
        key := tdb_truth.number_key(value_number);
    ELSIF comparison = 'date' AND tdb_truth.spreadsheet_moment(folded) IS NOT NULL THEN
        key := tdb_truth.moment_key(tdb_truth.spreadsheet_moment(folded));
        value_time := tdb_truth.spreadsheet_moment(folded) AT TIME ZONE 'UTC';
    ELSE
        -- A typed number comes here if the name of its column gave it a unit.
        IF is_numeric AND written_as IN ('text', 'number') THEN
            kind := 'number';
            parsed := tdb_truth.read_number(
                tdb_truth.without_footnotes(folded), is_abbreviated => (unit = '1') IS TRUE
            );
            numbers := ARRAY[parsed.with_point, parsed.with_comma];
            keys := ARRAY[tdb_truth.number_key(numbers[1]), tdb_truth.number_key(numbers[2])];
            IF coalesce(keys[1], keys[2]) IS NOT NULL THEN
                currency := parsed.currency;
            ELSIF unit <> '1' THEN
                parsed := tdb_truth.read_measure(value, unit);
                IF written_as = 'number' THEN
                    parsed.with_comma := parsed.with_point;
                END IF;
                numbers := ARRAY[parsed.with_point, parsed.with_comma];
                keys := ARRAY[tdb_truth.number_key(numbers[1]), tdb_truth.number_key(numbers[2])];
                IF parsed.other_unit IS NOT NULL THEN
                    kind := 'text';
                    keys[1] := keys[1] || ' ' || parsed.other_unit;
                    keys[2] := keys[2] || ' ' || parsed.other_unit;
                    numbers := NULL;
                END IF;
            END IF;
        END IF;
        IF comparison IN ('date', 'mixed') AND coalesce(keys[1], keys[2]) IS NULL THEN
            kind := 'date';
            formats := '{mdy,dmy}';
            parsed := tdb_truth.read_date(tdb_truth.without_footnotes(folded));
            keys := parsed.keys;
            moments := parsed.moments;
        END IF;
        FOR place IN 1 .. 2 LOOP
            CONTINUE WHEN keys[place] IS NULL;
            key := keys[place];
            format := CASE WHEN keys[1] IS DISTINCT FROM keys[2] THEN formats[place] END;
            value_number := numbers[place];
            value_time := moments[place] AT TIME ZONE 'UTC';
            RETURN NEXT;
            EXIT WHEN format IS NULL;
        END LOOP;
        IF key IS NOT NULL THEN
            RETURN;
        END IF;
    END IF;
    IF key IS NULL AND kind != 'missing' THEN
        kind := 'text';
        key := coalesce(tdb_truth.code_digits(raw), folded);
    END IF;
    RETURN NEXT;
END
$$;

-- One reading of a spelling, or one for each format where those differ: the month and then the day
-- first, or a decimal point and then a comma. `format` is set on a reading that needs it.
--
-- `written_as` is text, or the type that the value had: number, date, boolean or array (as JSON).
-- `unit` is the attribute's, if it has one. A spelling that makes no claim has no key.
--
-- Most spellings are words, plain numbers or ISO dates. This function is inlined, and reads those
-- without the cost of a call.
CREATE OR REPLACE FUNCTION tdb_truth.readings(
    raw text, written_as text, comparison text, unit text
) RETURNS TABLE (
    kind text, key text, format text, value text,
    value_number numeric, value_time timestamptz, currency text
)
LANGUAGE sql STABLE PARALLEL SAFE ROWS 1 AS $$
SELECT reading.*
FROM (
    SELECT
        raw AS cell,
        CASE
            WHEN comparison = 'text' THEN 'text'
            WHEN comparison NOT IN ('number', 'quantity', 'date', 'mixed') THEN 'other'
            -- The likes of 1.200 have a second reading.
            WHEN comparison != 'date' AND length(raw) <= 40 AND raw COLLATE "C" ~ '(?x) ^-?(?:
                (?:0|[1-9]\d{3,}) (?:\.\d+)? | [1-9]\d{0,2} (?:\.(?:\d\d?|\d{4,}))? )$'
                THEN 'number'
            WHEN comparison IN ('date', 'mixed') AND raw COLLATE "C" ~ '(?x) ^[12]\d{3}-
                (?: (?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8]) | (?:0[13-9]|1[0-2])-(?:29|30) )
                (?: [T\ ](?:[01]\d|2[0-3]):[0-5]\d (?::[0-5]\d(?:\.\d{1,6})?)?
                    (?:Z|\+00(?::00)?)? )?$'
                THEN 'date'
            WHEN written_as = 'text' AND raw COLLATE "C" !~ '[\d\[{$€£０-９٠-٩۰-۹]' THEN 'text'
            ELSE 'other'
        END AS shape
    OFFSET 0
) AS shaped
CROSS JOIN LATERAL (
    SELECT
        'text', coalesce(tdb_truth.code_digits(cell), tdb_truth.plain_text(cell)), NULL,
        tdb_truth.trimmed(cell), NULL::numeric, NULL::timestamptz, NULL
    WHERE shape = 'text'
    UNION ALL
    SELECT
        'number',
        trim_scale(cell::numeric)::text,
        CASE WHEN written_as = 'text' AND strpos(cell, '.') > 0 THEN 'point' END,
        cell, cell::numeric, NULL, NULL
    WHERE shape = 'number'
    UNION ALL
    SELECT
        'date', tdb_truth.moment_key(cell::timestamp), NULL, cell,
        NULL, cell::timestamp AT TIME ZONE 'UTC', NULL
    WHERE shape = 'date'
    UNION ALL
    SELECT * FROM tdb_truth.full_readings(cell, written_as, comparison, unit)
    WHERE shape = 'other'
) AS reading
$$;
