-- Read dates, clock times and durations in folded text. Only a whole date has a moment: nothing
-- that is missing is guessed. PostgreSQL's own input would guess, would depend on DateStyle, and
-- cannot be tried without an error before version 16.
--
-- No pattern here captures, since finding a match's parts costs many times more than the match.

CREATE OR REPLACE FUNCTION tdb_truth.clock_pattern() RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN '(?x)
    (?<![\d:+]|[(\ a-z]-)                                       # not within a zone''s offset
    \d\d?
    (?: :\d\d (?::\d\d (?:[.,]\d+)?)? (?!\d)
        (?: \ ?[ap]\.?m\.? | \ [ap]\M | [ap](?![sd]t\M) )?      # but not the p of PST
      | \ ?[ap]\.?m\M\.? )                                      # 3 pm
';

-- The time since midnight that a match of the pattern stands for. NULL for the likes of 25:61.
CREATE OR REPLACE FUNCTION tdb_truth.clock_time(clock text) RETURNS interval
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    parts text[] := string_to_array(translate(rtrim(clock, ' apm.'), ',', '.'), ':');
    hours integer := parts[1];
    minutes integer := coalesce(parts[2], '0');
    seconds double precision := left(coalesce(parts[3], '0'), 9);
BEGIN
    IF hours <= 12 AND clock != rtrim(clock, 'apm.') THEN
        hours := hours % 12 + 12 * (clock LIKE '%p%')::integer;
    END IF;
    RETURN CASE
        WHEN hours < 24 AND minutes < 60 AND seconds < 60
            THEN make_interval(hours => hours, mins => minutes, secs => seconds)
    END;
END
$$;

-- A clock time and a duration of the same length have one key, as a workbook does not tell them
-- apart.
CREATE OR REPLACE FUNCTION tdb_truth.clock_key(elapsed interval) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN replace(to_char(elapsed, 'HH24:MI:SS.US'), '.000000', '');

-- Midnight is the date itself.
CREATE OR REPLACE FUNCTION tdb_truth.moment_key(moment timestamp) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE
    WHEN moment::time = '00:00' THEN to_char(moment, 'YYYY-MM-DD')
    ELSE replace(to_char(moment, 'YYYY-MM-DD"T"HH24:MI:SS.US'), '.000000', '')
END;

-- The key of the first clock time, without its date or zone.
CREATE OR REPLACE FUNCTION tdb_truth.read_clock(folded text) RETURNS text
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    rest text COLLATE "C" := folded;
    clock text;
    elapsed interval;
BEGIN
    FOR attempt IN 1 .. 10 LOOP
        clock := regexp_substr(rest, tdb_truth.clock_pattern(), 1, attempt);
        elapsed := tdb_truth.clock_time(clock);
        EXIT WHEN clock IS NULL OR elapsed IS NOT NULL;
    END LOOP;
    RETURN tdb_truth.clock_key(elapsed);
END
$$;

-- The key of a duration as a workbook, Python, pandas, PostgreSQL or ISO 8601 writes it.
CREATE OR REPLACE FUNCTION tdb_truth.read_duration(folded text) RETURNS text
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    seconds numeric;
BEGIN
    IF folded COLLATE "C" ~ '(?x) ^(?:
        (?:-?\d{1,5}\ days?,?\ \+?|-)? \d{1,6}:[0-5]\d (?::[0-5]\d (?:\.\d{1,9})?)?
        | -?p (?:\d{1,5}d)? t(?=.) (?:\d{1,6}h)? (?:\d{1,7}m)? (?:\d{1,9}(?:\.\d{1,9})?s)?
    )$' THEN
        -- The explicit plus keeps IntervalStyle from applying the sign of the days to the hours.
        seconds := extract(epoch FROM CASE
            WHEN folded LIKE '-p%' THEN -upper(substr(folded, 2))::interval
            WHEN folded LIKE 'p%' THEN upper(folded)::interval
            ELSE regexp_replace(folded, 'days?,? \+?', 'days +')::interval
        END);
    END IF;
    RETURN CASE WHEN seconds < 0 THEN '-' ELSE '' END
        || tdb_truth.clock_key(make_interval(secs => abs(seconds)));
END
$$;

-- The month that a name, or three or more of its first letters, stand for in English, German,
-- French, Spanish, Italian, Portuguese or Dutch. The name has no accents.
CREATE OR REPLACE FUNCTION tdb_truth.month_number(name text) RETURNS integer
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    months CONSTANT text[] := ARRAY[
        ' january januari janner janvier enero gennaio janeiro',
        ' february februari fevrier febrero febbraio fevereiro',
        ' march mars marzo marco maart mrz mrt',
        ' aprile avril abril',
        ' mayo maio maggio mei',
        ' june junio juin giugno junho',
        ' july julio juillet luglio julho',
        ' augustus aout agosto',
        ' september septembre septiembre settembre setembro',
        ' october oktober octobre octubre ottobre outubro',
        ' november novembre noviembre novembro',
        ' december dezember decembre diciembre dicembre dezembro'
    ];
BEGIN
    FOR month IN 1 .. 12 LOOP
        IF strpos(months[month], ' ' || name) > 0 AND name <> 'jui' THEN
            RETURN month;
        END IF;
    END LOOP;
    RETURN NULL;
END
$$;

-- NULL where there is no such day. A short year is from 1969 to 2068, as POSIX has it.
CREATE OR REPLACE FUNCTION tdb_truth.calendar_day(year text, month text, day text) RETURNS date
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    y integer := year;
    m integer := CASE
        WHEN length(month) <= 2 THEN month::integer ELSE tdb_truth.month_number(month)
    END;
    found_day date;
BEGIN
    IF length(year) = 2 THEN
        y := y + CASE WHEN y < 69 THEN 2000 ELSE 1900 END;
    END IF;
    IF y > 0 AND m BETWEEN 1 AND 12 THEN
        found_day := make_date(y, m, 1) + (day::integer - 1);
    END IF;
    RETURN CASE WHEN date_part('month', found_day) = m THEN found_day END;
END
$$;

-- A date without a time, read with the month first and with the day first.
CREATE OR REPLACE FUNCTION tdb_truth.read_day(folded text, OUT mdy date, OUT dmy date)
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
        mdy := tdb_truth.calendar_day(parts[3], parts[1], parts[2]);
        dmy := tdb_truth.calendar_day(parts[3], parts[2], parts[1]);
        RETURN;
    END IF;
    mdy := CASE
        WHEN day ~ '^\d{4}(?:[-/. ]\d\d?[-/. ]|[-/. ]+[a-z]{3,10}[-/. ]+)\d\d?$'
            THEN tdb_truth.calendar_day(parts[1], parts[2], parts[3])
        WHEN day ~ '^\d\d?[-/. ]+[a-z]{3,10}[-/. ]+(?:\d\d){1,2}$'
            THEN tdb_truth.calendar_day(parts[3], parts[2], parts[1])
        -- Only English puts the month first. SET-10-20 and Gen 3.15 are no dates.
        WHEN day ~ '(?x) ^(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*
            [-/.\ ]+ \d\d? [-/.\ ]+ (?:\d\d){1,2}$'
            THEN tdb_truth.calendar_day(parts[3], parts[1], parts[2])
        WHEN length(day) = 8 AND ltrim(day, '0123456789') = ''
            THEN tdb_truth.calendar_day(left(day, 4), substr(day, 5, 2), right(day, 2))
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

-- The moment of a spreadsheet's day number, for the years 1927 to 2119.
CREATE OR REPLACE FUNCTION tdb_truth.spreadsheet_moment(folded text) RETURNS timestamp
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN folded COLLATE "C" ~ '^[1-7]\d{4}(?:\.\d{1,20})?$'
        THEN timestamp '1899-12-30' + make_interval(secs => round(folded::numeric * 86400))
END;

-- How far a zone such as utc, +05:30 or est is ahead of UTC. NULL for an abbreviation that stands
-- for several zones, such as cst, ist or bst.
CREATE OR REPLACE FUNCTION tdb_truth.zone_offset(zone text) RETURNS interval
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    hours CONSTANT jsonb := '{"": 0, "z": 0, "ut": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1,
        "cet": 1, "cest": 2, "eet": 2, "eest": 3, "hkt": 8, "sgt": 8, "jst": 9, "kst": 9,
        "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13, "est": -5, "edt": -4, "mst": -7, "mdt": -6,
        "pst": -8, "pdt": -7, "akst": -9, "akdt": -8, "hst": -10}';
    signed text := translate(zone, 'utcgm:', '');
BEGIN
    IF left(signed, 1) NOT IN ('+', '-') THEN
        RETURN make_interval(hours => (hours -> zone)::integer);
    ELSIF length(signed) <= 3 THEN
        RETURN make_interval(hours => signed::integer);
    END IF;
    RETURN make_interval(hours => signed::integer / 100, mins => signed::integer % 100);
END
$$;

-- The keys and moments of a date, a time or both, with the month first and with the day first.
-- A time is moved to UTC. A zone whose offset is unknown stays in the key, and leaves no moment.
CREATE OR REPLACE FUNCTION tdb_truth.read_date(
    folded text, OUT keys text[], OUT moments timestamp[]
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
    -- A month has a key, and no moment. Shorter forms, such as 1234-5, are more likely codes.
    IF length(rest) <= 16
        AND rest ~ '^(?:\D+|\d\d/)(?:1[5-9]|20)\d\d$|^(?:1[5-9]|20)\d\d-\d\d$'
    THEN
        moment := (tdb_truth.read_day(tdb_truth.start_of_month(rest))).mdy;
        keys := array_fill(to_char(moment, 'YYYY-MM'), '{2}');
        RETURN;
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
    days := tdb_truth.read_day(rest);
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
