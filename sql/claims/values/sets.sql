-- Read the members of a set from an array or a delimited cell. A load plans each query anew, so the
-- functions that run one for each spelling ask to keep their plans.

-- Label Studio writes several labels as {"choices": ["a", "b"]}.
CREATE OR REPLACE FUNCTION tdb_truth.unwrapped(cell text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN cell LIKE '{"choices":%]}' THEN ltrim(substr(left(cell, -1), 12)) ELSE cell END;

-- Whether text is a list of strings and numbers as JSON or Python writes it, or an SQL array.
CREATE OR REPLACE FUNCTION tdb_truth.is_array(cell text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN left(cell, 1) IN ('[', '{') AND tdb_truth.unwrapped(cell) COLLATE "C" ~ '(?x) ^(?:
    \[ (?: \s* (?: "(?:[^"\\]|\\.)*" | ''(?:[^''\\]|\\.)*'' | -?[\d.]+ | null ) \s* (?:,|(?=\])) )*
    \s* \]
    | \{ (?: "(?:[^"\\]|\\.)*" | [^",:{}]+ ) (?: , (?: \s*"(?:[^"\\]|\\.)*" | [^",:{}]+ ) )+ \}
)$';

-- An array's item without its quotes and escapes. NULL for a null.
CREATE OR REPLACE FUNCTION tdb_truth.unquoted(item text) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE
    WHEN item IN ('null', 'NULL', 'None') THEN NULL
    -- A JSON string that PostgreSQL accepts has no NUL, and no half of a surrogate pair alone.
    WHEN item COLLATE "C" ~ '(?x) ^"(?: [^"\\\u0001-\u001f] | \\["\\/bfnrt]
        | \\u(?!0000|[dD][89a-fA-F])[[:xdigit:]]{4}
        | \\u[dD][89abAB][[:xdigit:]]{2} \\u[dD][c-fC-F][[:xdigit:]]{2} )*"$'
        THEN item::jsonb #>> '{}'
    WHEN left(item, 1) IN ('"', '''') AND right(item, 1) = left(item, 1)
        THEN regexp_replace(substr(left(item, -1), 2), '\\(.)', '\1', 'g')
    ELSE item
END;

-- The members as they are written. A cell is split at commas only if it has no other separator,
-- so that "Knuth, Donald; Graham, Ronald" has two, and never at a comma within parentheses.
CREATE OR REPLACE FUNCTION tdb_truth.written_members(cell text, written_as text) RETURNS text[]
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    IF written_as = 'array' OR cell COLLATE "C" ~ '^\["[ !#-[^-~]*"(?:, ?"[ !#-[^-~]*")*\]$' THEN
        RETURN array(SELECT json_array_elements_text(cell::json));
    ELSIF written_as != 'text' THEN
        RETURN ARRAY[cell];
    ELSIF tdb_truth.is_array(cell) OR cell COLLATE "C" ~ '^(?:\[[^\[\]]*\]|\{[^{}]*\})$' THEN
        RETURN array(
            SELECT tdb_truth.unquoted(tdb_truth.trimmed(item[1]))
            FROM regexp_matches(
                substr(left(tdb_truth.unwrapped(cell), -1), 2) COLLATE "C",
                '\s*"(?:[^"\\]|\\.)*"\s*|\s*''(?:[^''\\]|\\.)*''\s*|[^,]+', 'g'
            ) AS item
        );
    ELSIF cell != translate(cell, E';|\n', '') THEN
        RETURN string_to_array(translate(cell, E'|\n', ';;'), ';');
    ELSIF strpos(cell, '(') = 0 THEN
        RETURN string_to_array(cell, ',');
    END IF;
    RETURN regexp_split_to_array(cell COLLATE "C", ',(?![^()]*\))');
END
$$;

-- Members are compared as text, but a whole number loses its plus and its zero decimals. 3.1 and
-- 3.10 stay apart, as versions do.
CREATE OR REPLACE FUNCTION tdb_truth.member_key(member text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN member COLLATE "C" ~ '^\s*\+?(?:0|[1-9]\d*)(?:\.00?)?\s*$'
        THEN split_part(ltrim(tdb_truth.trimmed(member), '+'), '.', 1)
    ELSE tdb_truth.text_key(member)
END;

-- A set as JSON arrays of its members' keys, sorted, and of the members as shown, in that order.
CREATE OR REPLACE FUNCTION tdb_truth.as_set(members text[], OUT key text, OUT value text)
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    keys text[];
    names text[];
    member text;
BEGIN
    -- The query would set up these functions again for each set, which takes longer than they do.
    FOREACH member IN ARRAY members LOOP
        keys := keys || tdb_truth.member_key(member);
        names := names || tdb_truth.trimmed(member);
    END LOOP;
    SELECT coalesce(jsonb_agg(folded), '[]'), coalesce(jsonb_agg(shown), '[]') INTO key, value
    FROM (
        SELECT DISTINCT ON (1) folded COLLATE "C", shown COLLATE "C"
        FROM unnest(keys, names) AS listed (folded, shown) WHERE folded <> '' ORDER BY 1, 2
    ) AS distinct_members;
END
$$;

-- The key of an array of numbers or booleans, such as a point, whose order and repeats count.
-- NULL for any other text.
CREATE OR REPLACE FUNCTION tdb_truth.sequence_key(cell text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN
        cell COLLATE "C" ~ '^[[{](?:[][{}\d\s.,eE+-]|null|true|false)*[]}]$'
        AND cell LIKE '%,%'
        THEN regexp_replace(
            translate(cell, '{}', '[]'), '\s+(?=[],])|(?<=[[,])\s+|\.0+\M|(?<=\.\d+)0+\M', '', 'g'
        )
END;
