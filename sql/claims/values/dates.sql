-- Read dates in folded text. Only a whole date has a moment: nothing that is missing is guessed.
-- PostgreSQL's own input would guess, would depend on DateStyle, and cannot be tried without an
-- error before version 16.

-- Midnight is the date itself.
CREATE OR REPLACE FUNCTION tdb_truth.moment_key(moment timestamp) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE
    WHEN moment::time = '00:00' THEN to_char(moment, 'YYYY-MM-DD')
    ELSE replace(to_char(moment, 'YYYY-MM-DD"T"HH24:MI:SS.US'), '.000000', '')
END;

-- The month that a name, or three or more of its first letters, stand for in English, German,
-- French, Spanish, Italian, Portuguese or Dutch. The name has no accents.
CREATE OR REPLACE FUNCTION tdb_truth.month_number(name text) RETURNS integer
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    months CONSTANT text := ' january januari janner janvier enero gennaio janeiro;'
        ' february februari fevrier febrero febbraio fevereiro; march mars marzo marco maart mrz'
        ' mrt; aprile avril abril; mayo maio maggio mei; june junio juin giugno junho; july julio'
        ' juillet luglio julho; augustus aout agosto; september septembre septiembre settembre'
        ' setembro; october oktober octobre octubre ottobre outubro; november novembre noviembre'
        ' novembro; december dezember decembre diciembre dicembre dezembro';
    place integer := nullif(strpos(months, ' ' || nullif(name, 'jui')), 0);
BEGIN
    RETURN cardinality(string_to_array(left(months, place), ';'));
END
$$;

-- NULL where there is no such day. A year of two digits is in the century that ends in `last_year`.
CREATE OR REPLACE FUNCTION tdb_truth.calendar_day(
    year text, month text, day text, last_year integer
) RETURNS date
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    y integer := year;
    m integer := CASE
        WHEN length(month) <= 2 THEN month::integer ELSE tdb_truth.month_number(month)
    END;
    found_day date;
BEGIN
    IF length(year) = 2 THEN
        y := last_year - (last_year - y) % 100;
    END IF;
    IF y > 0 AND m BETWEEN 1 AND 12 THEN
        found_day := make_date(y, m, 1) + (day::integer - 1);
    END IF;
    RETURN CASE WHEN date_part('month', found_day) = m THEN found_day END;
END
$$;

-- A date without a time, read with the month first and with the day first.
CREATE OR REPLACE FUNCTION tdb_truth.read_day(
    folded text, last_year integer, OUT mdy date, OUT dmy date
)
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    day text COLLATE "C" := folded;
    parts text[];
BEGIN
    IF day !~ '\d\D+\d+\D+\d|[a-zäéû]{3}|\d{8}' THEN
        RETURN;
    ELSIF day ~ '[äéûç年년]' THEN
        day := replace(translate(day, 'äéûç年月년월日일', 'aeuc----'), '- ', '-');
    END IF;
    IF day ~ '[a-z,]' THEN
        day := regexp_replace(day, '(?x) , | \m(?:at|de|(?<!out\ )of)\M
            | (?<=\d)(?:st|nd|rd|th|t|er)\M
            | \m(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\M\.?', ' ', 'g');
        day := regexp_replace(day, '[a-z]+', ' \& ');
    END IF;
    day := rtrim(btrim(replace(day, '. ', '.'), ' -'), '.');
    parts := array_remove(string_to_array(translate(day, '-/.', '   '), ' '), '');
    -- With dots and a short year, only 01.02.10 is a date: 1.2.10 is a version.
    IF day ~ '(?x) ^(?: \d\d? (?:-\d\d?-|/\d\d?/) (?:\d\d){1,2}
                      | \d\d?\.\d\d?\.\d{4} | \d\d\.\d\d\.\d\d )$' THEN
        mdy := tdb_truth.calendar_day(parts[3], parts[1], parts[2], last_year);
        dmy := tdb_truth.calendar_day(parts[3], parts[2], parts[1], last_year);
        RETURN;
    END IF;
    mdy := CASE
        WHEN day ~ '^\d{4}(?:[-/. ]\d\d?[-/. ]|[-/. ]+[a-z]{3,10}[-/. ]+)\d\d?$'
            THEN tdb_truth.calendar_day(parts[1], parts[2], parts[3], last_year)
        WHEN day ~ '^\d\d?[-/. ]+[a-z]{3,10}[-/. ]+(?:\d\d){1,2}$'
            THEN tdb_truth.calendar_day(parts[3], parts[2], parts[1], last_year)
        -- Only English puts the month first. SET-10-20 and Gen 3.15 are no dates.
        WHEN day ~ '(?x) ^(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*
            [-/.\ ]+ \d\d? [-/.\ ]+ (?:\d\d){1,2}$'
            THEN tdb_truth.calendar_day(parts[3], parts[1], parts[2], last_year)
        WHEN length(day) = 8 AND ltrim(day, '0123456789') = ''
            THEN tdb_truth.calendar_day(left(day, 4), substr(day, 5, 2), right(day, 2), last_year)
    END;
    dmy := mdy;
END
$$;

-- A month of a year, written as its first day. NULL for other text.
CREATE OR REPLACE FUNCTION tdb_truth.start_of_month(cell text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN cell ~ '^\d{4}[-/]\d\d?$' THEN translate(cell, '/', '-') || '-01'
    WHEN cell ~ '^\d\d?[-/]\d{4}$' THEN right(cell, 4) || '-' || left(cell, -5) || '-01'
    WHEN cell ~ '^[^\d ]{3,}[- ]\d{4}$' THEN '1 ' || translate(cell, '-', ' ')
END;

-- The key of a month or a quarter, which has no moment. With a year such as 1234, it is a code.
CREATE OR REPLACE FUNCTION tdb_truth.period_key(folded text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE
    WHEN folded !~ '(?:1[5-9]|20)\d\d' THEN NULL
    WHEN folded ~ '^q[1-4][- /]|q[1-4]$'
        THEN regexp_substr(folded, '\d{4}') || '-' || upper(regexp_substr(folded, 'q\d'))
    ELSE to_char((tdb_truth.read_day(tdb_truth.start_of_month(folded), 0)).mdy, 'YYYY-MM')
END;

-- The moment of a spreadsheet's day number, for the years 1927 to 2119.
CREATE OR REPLACE FUNCTION tdb_truth.spreadsheet_moment(folded text) RETURNS timestamp
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN folded COLLATE "C" ~ '^[1-7]\d{4}(?:\.\d{1,20})?$'
        THEN timestamp '1899-12-30' + make_interval(secs => round(folded::numeric * 86400))
END;

-- The keys and moments of a date, a time or both, with the month first and with the day first.
-- A time is moved to UTC. A zone whose offset is unknown stays in the key, and leaves no moment.
CREATE OR REPLACE FUNCTION tdb_truth.read_date(
    folded text, last_year integer DEFAULT 2068, OUT keys text[], OUT moments timestamp[]
)
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    rest text COLLATE "C" := folded;
    clock text;
    zone text := '';
    place integer;
    elapsed interval := '0';
    ahead interval;
    days record;
    moment timestamp;
BEGIN
    IF length(rest) <= 16 AND rest ~ '^(?:\D+|\d\d/|q\d.)\d{4}$|^\d{4}(?:-\d\d|[- ]?q\d)$' THEN
        keys := array_fill(tdb_truth.period_key(rest), '{2}');
        RETURN;
    ELSIF right(rest, 1) IN (')', ']') THEN  -- JavaScript and Java name the zone after its offset.
        rest := regexp_replace(rest, '(?<=[+-]\d\d:?\d\d) ?[([][^][()]+.$', '');
    END IF;
    -- A date needs a year and a day, and a time needs a colon or am or pm.
    IF length(rest) > 80 OR rest !~ '\d[^\d]+\d\d|\d\d[^\d]+\d|\d{8}|\d ?[ap]\.?m|^-?p.*t\d' THEN
        RETURN;
    END IF;
    clock := regexp_substr(rest, tdb_truth.clock_pattern());
    IF clock IS NOT NULL THEN
        elapsed := tdb_truth.clock_time(clock);
        place := strpos(rest, clock);
        zone := coalesce(regexp_substr(substr(rest, place + length(clock)), '(?x) ^\ ?\(?
            (?: (?:utc|gmt)? [+-]\d\d? (?::?\d\d)? (?![\d/.-])
              | (?:z|utc|(?!sat|oct|sept|at\M)[a-z]{1,3}t)\M ) \)?'), '');
        rest := overlay(rest PLACING ' ' FROM place FOR length(clock) + length(zone));
        ahead := tdb_truth.zone_offset(btrim(zone, ' ()'));
        zone := CASE WHEN ahead IS NULL THEN ' ' || btrim(zone, ' ()') ELSE '' END;
        elapsed := elapsed - coalesce(ahead, '0');
    END IF;
    IF elapsed IS NOT NULL AND btrim(rest) IN ('', 't', 'at') THEN
        keys := array_fill(tdb_truth.clock_key(time '00:00' + elapsed) || zone, '{2}');
        RETURN;
    END IF;
    days := tdb_truth.read_day(rest, last_year);
    FOREACH moment IN ARRAY ARRAY[days.mdy + elapsed, days.dmy + elapsed] LOOP
        moment := CASE WHEN moment >= '0001-01-01' AND moment < '10000-01-01' THEN moment END;
        keys := keys || (tdb_truth.moment_key(moment) || zone);
        moments := moments || CASE WHEN zone = '' THEN moment END;
    END LOOP;
    IF coalesce(keys[1], keys[2]) IS NULL THEN
        keys := array_fill(tdb_truth.read_duration(folded), '{2}');
    END IF;
END
$$;
