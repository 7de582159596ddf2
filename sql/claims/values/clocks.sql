-- Read clock times, durations and time zones in folded text.

-- The pattern does not capture, since finding a match's parts costs many times more than the match.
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

-- The key of a duration as a workbook, Python, pandas, PostgreSQL, ISO 8601 or a stopwatch
-- (1:43.5) writes it.
CREATE OR REPLACE FUNCTION tdb_truth.read_duration(folded text) RETURNS text
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    seconds numeric;
BEGIN
    IF folded COLLATE "C" ~ '(?x) ^(?:
        (?:-?\d{1,5}\ days?,?\ \+?|-)? \d{1,6}:[0-5]\d (?::[0-5]\d (?:\.\d{1,9})?)?
        | [0-5]?\d:[0-5]\d\.\d{1,9}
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
    RETURN CASE
        WHEN left(signed, 1) NOT IN ('+', '-') THEN interval '1 hour' * (hours -> zone)::integer
        WHEN length(signed) <= 3 THEN interval '1 hour' * signed::integer
        ELSE make_interval(hours => signed::integer / 100, mins => signed::integer % 100)
    END;
END
$$;
