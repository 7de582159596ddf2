-- What a spelling means. Spellings that mean the same get the same key. A new type of value is a
-- file beside this one, its line in install.txt, and here its name and a branch of `full_readings`.

-- The values of the rule `compare`.
CREATE OR REPLACE FUNCTION tdb_truth.comparisons() RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 'exact|text|number|quantity|date|mixed|time|names|boolean|set';

-- The text that pins an object to having no answer. The pin's value is stored as NULL instead.
CREATE OR REPLACE FUNCTION tdb_truth.no_answer() RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN '(no answer)';

-- The readings of any spelling. See tdb_truth.readings, which answers the commonest ones faster.
CREATE OR REPLACE FUNCTION tdb_truth.full_readings(
    raw text, written_as text, comparison text, unit text, last_year integer
) RETURNS TABLE (
    kind text, key text, format text, value text,
    value_number numeric, value_time timestamptz, currency text
)
LANGUAGE plpgsql STABLE PARALLEL SAFE ROWS 1 AS $$
DECLARE
    is_numeric boolean := comparison IN ('number', 'quantity', 'mixed');
    folded text COLLATE "C";
    members text[];
    parsed record;
    -- Each of these holds the reading under the first format, and under the second.
    formats text[] := '{point,comma}';
    keys text[];
    numbers numeric[];
    moments timestamp[];
BEGIN
    value := CASE comparison WHEN 'exact' THEN raw ELSE tdb_truth.trimmed(raw) END;
    kind := comparison;
    IF comparison = 'set'
        OR (comparison <> 'exact' AND (written_as = 'array' OR tdb_truth.is_array(value))) THEN
        members := array_remove(tdb_truth.written_members(value, written_as), NULL);
    END IF;
    -- Labelling tools write a label as a list of one, and the lack of a label as an empty list.
    IF comparison <> 'set' AND cardinality(members) = 1 THEN
        written_as := CASE WHEN value ~ '^\[-?\d{1,30}\.\d{1,30}\]$' THEN 'number' ELSE 'text' END;
        value := tdb_truth.trimmed(members[1]);
        members := NULL;
    END IF;
    folded := tdb_truth.plain_text(value);

    IF comparison = 'exact' THEN
        kind := 'text';
        key := raw;
    ELSIF comparison <> 'set' AND (members = '{}' OR value = '') THEN
        kind := 'missing';
    ELSIF comparison = 'time' AND folded <> tdb_truth.no_answer() THEN
        key := tdb_truth.read_clock(folded);
        kind := CASE WHEN key IS NULL THEN 'missing' ELSE 'time' END;
    ELSIF comparison = 'names' THEN
        key := tdb_truth.name_words(folded);
    ELSIF comparison <> 'set' AND tdb_truth.sequence_key(value) IS NOT NULL THEN
        kind := 'text';
        key := tdb_truth.sequence_key(value);
    ELSIF comparison IN ('set', 'mixed') AND members IS NOT NULL THEN
        kind := 'set';
        parsed := tdb_truth.as_set(members);
        key := parsed.key;
        value := parsed.value;
    ELSIF comparison = 'boolean' OR (comparison = 'mixed' AND written_as = 'boolean') THEN
        kind := 'boolean';
        key := tdb_truth.read_boolean(folded);
    ELSIF is_numeric AND written_as = 'number' AND strpos(value, ' ') = 0 THEN
        kind := 'number';
        value_number := CASE WHEN folded !~ 'nan|inf' THEN folded::numeric END;
        key := tdb_truth.number_key(value_number);
    ELSIF comparison = 'date' AND tdb_truth.spreadsheet_moment(folded) IS NOT NULL THEN
        key := tdb_truth.moment_key(tdb_truth.spreadsheet_moment(folded));
        value_time := tdb_truth.spreadsheet_moment(folded) AT TIME ZONE 'UTC';
    ELSE
        IF is_numeric AND written_as IN ('text', 'number') THEN
            parsed := tdb_truth.read_quantity(value, folded, written_as, unit);
            kind := CASE WHEN parsed.numbers IS NULL THEN 'text' ELSE 'number' END;
            keys := parsed.keys;
            numbers := parsed.numbers;
            currency := parsed.currency;
        END IF;
        IF comparison IN ('date', 'mixed') AND keys IS NULL THEN
            parsed := tdb_truth.read_date(
                tdb_truth.without_footnotes(folded), coalesce(last_year, 2068)
            );
            kind := 'date';
            formats := '{mdy,dmy}';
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
    IF key IS NULL AND kind <> 'missing' THEN
        kind := 'text';
        key := tdb_truth.code_key(value, folded);
    END IF;
    RETURN NEXT;
END
$$;

-- One reading of a spelling, or one for each format where those differ: the month and then the day
-- first, or a decimal point and then a comma. `format` is set on a reading that needs it. A
-- spelling that makes no claim has the kind `missing`, and no key.
--
-- `written_as` is text, or the type that the value had: number, date, boolean or array (as JSON).
-- The other arguments are the attribute's rules. `last_year` is the last that two digits may mean.
--
-- Most spellings are words, plain numbers or ISO dates. This function is inlined, and reads those
-- without the cost of a call.
CREATE OR REPLACE FUNCTION tdb_truth.readings(
    raw text, written_as text, comparison text, unit text, last_year integer DEFAULT 2068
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
            WHEN comparison NOT IN ('text', 'number', 'quantity', 'date', 'mixed')
                OR strpos('[{', left(tdb_truth.trimmed(raw), 1)) > 0 THEN 'other'
            WHEN comparison = 'text' THEN 'text'
            -- The likes of 1.200 have a second reading.
            WHEN comparison <> 'date' AND length(raw) <= 40 AND raw COLLATE "C" ~ '(?x) ^-?(?:
                (?:0|[1-9]\d{3,}) (?:\.\d+)? | [1-9]\d{0,2} (?:\.(?:\d\d?|\d{4,}))? )$'
                THEN 'number'
            WHEN comparison IN ('date', 'mixed') AND raw COLLATE "C" ~ '(?x) ^[12]\d{3}-
                (?: (?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8]) | (?:0[13-9]|1[0-2])-(?:29|30) )
                (?: [T\ ](?:[01]\d|2[0-3]):[0-5]\d (?::[0-5]\d(?:\.\d{1,6})?)?
                    (?:Z|\+00(?::00)?)? )?$'
                THEN 'date'
            WHEN written_as = 'text' AND raw COLLATE "C" !~ '[\d$€£０-９٠-٩۰-۹¼-¾⅐-⅞]' THEN 'text'
            ELSE 'other'
        END AS shape
    OFFSET 0
) AS shaped
CROSS JOIN LATERAL (
    SELECT
        'text', tdb_truth.text_key(cell), NULL, tdb_truth.trimmed(cell),
        NULL::numeric, NULL::timestamptz, NULL
    WHERE shape = 'text'
    UNION ALL
    SELECT
        'number', tdb_truth.number_key(cell::numeric),
        CASE WHEN written_as = 'text' AND strpos(cell, '.') > 0 THEN 'point' END,
        cell, cell::numeric, NULL, NULL
    WHERE shape = 'number'
    UNION ALL
    SELECT
        'date', tdb_truth.moment_key(cell::timestamp), NULL, cell,
        NULL, cell::timestamp AT TIME ZONE 'UTC', NULL
    WHERE shape = 'date'
    UNION ALL
    SELECT * FROM tdb_truth.full_readings(cell, written_as, comparison, unit, last_year)
    WHERE shape = 'other'
) AS reading
$$;
