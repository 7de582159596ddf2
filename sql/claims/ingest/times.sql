-- Read the time column of a load.

-- A month, a quarter or an ISO week counts from its first day. Any other text stays as it is.
CREATE OR REPLACE FUNCTION tdb_truth.start_of_period(cell text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE
    WHEN length(cell) > 16 THEN cell
    WHEN cell ~* '^(\d{4}[- ]?Q[1-4]|Q[1-4][- /]\d{4})$'
        THEN
            substring(cell FROM '\d{4}') || '-'
            || (3 * substring(cell FROM '[Qq](\d)')::integer - 2)::text || '-01'
    WHEN cell ~* '^[12]\d{3}-?W(0[1-9]|[1-4]\d|5[0-3])$'
        THEN to_char(to_date(left(cell, 4) || right(cell, 2), 'IYYYIW'), 'YYYY-MM-DD')
    ELSE coalesce(tdb_truth.start_of_month(cell), cell)
END;

-- Give each cell in `staged_times` its moment under either date order, or its number. A placeholder
-- such as N/A gets neither, and is an empty time.
CREATE OR REPLACE PROCEDURE tdb_truth.parse_times()
LANGUAGE plpgsql AS $$
DECLARE
    flaw text;
BEGIN
    UPDATE tdb_truth.staged_times SET (mdy, dmy, number) = (
        SELECT
            min(value_time) FILTER (WHERE format IS DISTINCT FROM 'dmy'),
            min(value_time) FILTER (WHERE format IS DISTINCT FROM 'mdy'),
            min(CASE
                WHEN value_time IS NOT NULL AND cell ~ '^\d{8}' THEN NULL  -- Such as 20240131.
                WHEN cell ~ '^-?\d{1,19}(\.\d+)?$' THEN cell::numeric
            END)
        FROM tdb_truth.as_name(raw_value) AS cell,
            tdb_truth.readings(tdb_truth.start_of_period(cell), written_as, 'date', NULL)
    )
    WHERE tdb_truth.trimmed(raw_value) <> '';
    SELECT cell INTO flaw FROM tdb_truth.staged_times, tdb_truth.as_name(raw_value) AS cell
    WHERE num_nonnulls(mdy, dmy, number) = 0 AND tdb_truth.placeholder_class(cell) IS NULL
        AND cell IS NOT NULL;
    IF FOUND THEN
        RAISE 'The time column holds ''%''.', left(flaw, 40)
        USING HINT = 'It needs years, quarters, months, weeks, dates, dates with times (in UTC or '
            'with an offset such as -05:00), or numbers that grow with time.';
    END IF;
END
$$;

-- Times are stored as moments, so what a load has found out about them stays for the later ones.
CREATE OR REPLACE PROCEDURE tdb_truth.keep_time_rule(
    id integer, name text, sources text[], setting text
) LANGUAGE sql AS $$
    DELETE FROM tdb_truth.rules
    WHERE (dataset_id, rule) = (id, name) AND source IN (SELECT unnest(sources)) AND is_inferred;
    INSERT INTO tdb_truth.rules (dataset_id, rule, attribute, source, value, is_inferred, reason)
    SELECT id, name, '', source, setting, TRUE, 'The time column was read in this way.'
    FROM (
        SELECT unnest(sources)
        EXCEPT SELECT source FROM tdb_truth.rules WHERE (dataset_id, rule) = (id, name)
    ) AS unset (source)
    WHERE setting IS NOT NULL;
$$;

-- The column has one date order: the one that it shows, or else the one that all its sources were
-- given or had before. They keep it as a rule, for the days on which nothing shows it.
CREATE OR REPLACE FUNCTION tdb_truth.order_of_times(id integer, source_ids integer[], asked text[])
RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
    names text[] := array(
        SELECT name FROM tdb_truth.sources WHERE dataset_id = id AND source_id = any(source_ids)
    );
    shown text[] := array(
        SELECT DISTINCT CASE WHEN mdy IS NULL THEN 'dmy' ELSE 'mdy' END
        FROM tdb_truth.staged_times WHERE num_nulls(mdy, dmy) = 1
    );
    known text[] := array(
        WITH offered (source, value, priority) AS (
            SELECT coalesce(scope, ''), setting, 1 FROM tdb_truth.scoped(asked)
            UNION ALL
            SELECT source, value, CASE rule WHEN 'time_order' THEN 2 ELSE 3 END FROM tdb_truth.rules
            WHERE (dataset_id, attribute) = (id, '')
                AND (rule = 'time_order' OR (rule = 'date_order' AND NOT is_inferred))
        )
        SELECT DISTINCT first_value(value) OVER (PARTITION BY name ORDER BY priority, source = '')
        FROM unnest(names) AS name CROSS JOIN unnest(ARRAY[name, '']) AS source
        LEFT JOIN offered USING (source)
    );
    date_order text := CASE
        WHEN cardinality(shown) = 1 THEN shown[1]
        WHEN cardinality(known) = 1 AND (shown = '{}' OR asked <> '{}') THEN known[1]
    END;
    doubt tdb_truth.staged_times;
BEGIN
    SELECT * INTO doubt FROM tdb_truth.staged_times WHERE mdy <> dmy ORDER BY code LIMIT 1;
    IF FOUND AND date_order IS NULL THEN
        RAISE 'The time ''%'' may be % or %.', doubt.raw_value,
            to_char(doubt.mdy, 'YYYY-MM-DD'), to_char(doubt.dmy, 'YYYY-MM-DD')
        USING HINT = 'Set the rule date_order with --date-order mdy or --date-order dmy.';
    ELSIF FOUND OR shown <> '{}' THEN
        CALL tdb_truth.keep_time_rule(id, 'time_order', names, date_order);
    END IF;
    RETURN date_order;
END
$$;

-- What the small numbers in the column count: years, a spreadsheet's days, or mere steps, which
-- give an order and cannot meet dates. The first load with such numbers decides for all.
CREATE OR REPLACE FUNCTION tdb_truth.unit_of_times(id integer) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
    unit text := (SELECT value FROM tdb_truth.rules WHERE (dataset_id, rule) = (id, 'time_unit'));
    numbers record;
    fitting text;
BEGIN
    SELECT min(number) AS low, max(number) AS high, bool_and(number % 1 = 0) AS are_whole
    INTO numbers FROM tdb_truth.staged_times WHERE abs(number) < 1e7;
    fitting := CASE
        WHEN numbers.are_whole AND numbers.low >= 1800 AND numbers.high < 2300 THEN 'years'
        WHEN numbers.low >= 30000 AND numbers.high <= current_date - date '1899-12-28' THEN 'days'
        ELSE 'steps'
    END;
    IF numbers.low IS NULL OR unit IN ('steps', fitting) THEN
        RETURN unit;
    ELSIF unit IS NOT NULL OR (fitting = 'steps' AND EXISTS (
        SELECT FROM tdb_truth.staged_times WHERE number IS NULL AND coalesce(mdy, dmy) IS NOT NULL
        UNION ALL
        SELECT FROM tdb_truth.sources WHERE dataset_id = id AND has_times
    )) THEN
        RAISE 'The time % cannot be compared with the % beside it.',
            numbers.high, coalesce(unit, 'dates')
        USING HINT = 'Write it as a date.';
    END IF;
    CALL tdb_truth.keep_time_rule(id, 'time_unit', '{""}', fitting);
    RETURN fitting;
END
$$;

-- The moment of each code in `staged_times`, and -infinity for an empty time.
CREATE OR REPLACE FUNCTION tdb_truth.read_times(id integer, source_ids integer[], options jsonb)
RETURNS timestamptz[]
LANGUAGE plpgsql AS $$
DECLARE
    date_order text;
    unit text;
    moments timestamptz[];
BEGIN
    UPDATE tdb_truth.datasets SET time_column = options ->> 'time'
    WHERE dataset_id = id AND options ->> 'time' IS NOT NULL;
    IF NOT EXISTS (SELECT FROM tdb_truth.staged_times) THEN
        RETURN '{}';
    END IF;
    CALL tdb_truth.parse_times();
    date_order := tdb_truth.order_of_times(id, source_ids, tdb_truth.option(options, 'date_order'));
    unit := tdb_truth.unit_of_times(id);
    moments := array(
        SELECT CASE
            WHEN number IS NULL AND date_order = 'dmy' THEN coalesce(dmy, mdy, '-infinity')
            WHEN number IS NULL THEN coalesce(mdy, dmy, '-infinity')
            -- The time since 1970 comes in nanoseconds, microseconds, milliseconds or seconds.
            WHEN abs(number) > 1e17 THEN to_timestamp(number / 1e9)
            WHEN abs(number) > 1e14 THEN to_timestamp(number / 1e6)
            WHEN abs(number) > 1e11 THEN to_timestamp(number / 1e3)
            WHEN abs(number) >= 1e7 OR unit = 'steps' THEN to_timestamp(number)
            WHEN unit = 'years' THEN make_timestamptz(number::integer, 1, 1, 0, 0, 0, 'UTC')
            ELSE mdy
        END
        FROM tdb_truth.staged_times ORDER BY code
    );
    PERFORM tdb_truth.note(format(
        'The time ''%s'' is in the future. Its rows give way to any with a past time.', raw_value
    ))
    FROM tdb_truth.staged_times WHERE tdb_truth.is_future(moments[code]) LIMIT 1;
    RETURN moments;
END
$$;
