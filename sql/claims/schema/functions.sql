-- What the statements in sql/claims call. The one-line functions set no search_path, so that they
-- are inlined, and their bodies are bound when they are created.

-- Trimmed of what Python takes for space, and composed. NULL if blank.
CREATE OR REPLACE FUNCTION tdb_truth.as_name(cell text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN octet_length(cell) = length(cell) AND ascii(cell) > 32 AND ascii(right(cell, 1)) > 32
        THEN cell
    ELSE nullif(normalize(btrim(
        cell,
        E' \t\n\x0b\f\r\x1c\x1d\x1e\x1f\u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005'
        || E'\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000'
    )), '')
END;

-- The first character mostly tells.
CREATE OR REPLACE FUNCTION tdb_truth.unless_blank(cell text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN ascii(cell) BETWEEN 33 AND 126 OR tdb_truth.as_name(cell) IS NOT NULL THEN cell
END;

-- Parts are joined by |, which is escaped within them so that keys stay apart.
CREATE OR REPLACE FUNCTION tdb_truth.joined_name(parts text[]) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (
    SELECT
        string_agg(coalesce(replace(replace(name, '\', '\\'), '|', '\|'), ''), '|' ORDER BY place)
    FROM unnest(parts) WITH ORDINALITY AS given (part, place), tdb_truth.as_name(part) AS name
    HAVING count(name) > 0
);

-- The number that a key stands for, or NULL.
CREATE OR REPLACE FUNCTION tdb_truth.as_number(key text) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN key ~ '^-?(0|[1-9][0-9]*)(\.[0-9]+)?(E[+-][0-9]+)?$' THEN key::numeric END;

CREATE OR REPLACE FUNCTION tdb_truth.is_close(
    number numeric, anchor numeric, tolerance numeric, is_relative boolean
) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN abs(number - anchor) <= tolerance * CASE WHEN is_relative THEN abs(anchor) ELSE 1 END;

-- Whether two keys mean the same under an attribute's tolerance.
CREATE OR REPLACE FUNCTION tdb_truth.agrees(
    key text, anchor text, tolerance numeric, is_relative boolean
) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN key = anchor OR (
    tolerance > 0 AND tdb_truth.is_close(
        tdb_truth.as_number(key), tdb_truth.as_number(anchor), tolerance, is_relative
    )
);

-- For each number, the position of the first anchor close to it. One that has none is an anchor.
CREATE OR REPLACE FUNCTION tdb_truth.anchors(
    numbers numeric[], tolerance numeric, is_relative boolean
) RETURNS integer[]
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    anchors integer[] := '{}';
    joined integer[] := '{}';
    anchor integer;
BEGIN
    FOR place IN 1 .. cardinality(numbers) LOOP
        FOREACH anchor IN ARRAY anchors || place LOOP
            joined[place] := anchor;
            EXIT WHEN tdb_truth.is_close(numbers[place], numbers[anchor], tolerance, is_relative);
        END LOOP;
        IF joined[place] = place THEN
            anchors := anchors || place;
        END IF;
    END LOOP;
    RETURN joined;
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.sorted(items integer[]) RETURNS integer[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN array(
    SELECT item FROM unnest(items) AS item
    ORDER BY item
);

CREATE OR REPLACE AGGREGATE tdb_truth.concatenated (anycompatiblearray)(
    sfunc = array_cat, stype = anycompatiblearray, parallel = safe
);
