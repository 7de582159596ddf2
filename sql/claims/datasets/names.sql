-- The names of sources, objects and attributes. These one-line functions set no search_path, so
-- that they are inlined, and their bodies are bound when they are created.

-- Trimmed and composed. NULL if blank.
CREATE OR REPLACE FUNCTION tdb_truth.as_name(cell text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN octet_length(cell) = length(cell) AND ascii(cell) > 32 AND ascii(right(cell, 1)) > 32
        THEN cell
    ELSE nullif(normalize(tdb_truth.trimmed(cell)), '')
END;

-- The parts of a key are joined by |, which is escaped within them so that keys stay apart.
CREATE OR REPLACE FUNCTION tdb_truth.joined_name(parts text[]) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (
    SELECT
        string_agg(coalesce(replace(replace(name, '\', '\\'), '|', '\|'), ''), '|' ORDER BY place)
    FROM unnest(parts) WITH ORDINALITY AS given (part, place), tdb_truth.as_name(part) AS name
    HAVING count(name) > 0
);

-- melting_point, Melting-Point and MeltingPoint are one attribute, but q1_2 and q12 are two. Claims
-- that name none have the empty key.
CREATE OR REPLACE FUNCTION tdb_truth.attribute_key(name text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce(
    nullif(regexp_replace(
        tdb_truth.fold(replace(name, '_', ' ')), '(?<!\d) | (?!\d)|(?<=[a-z])-(?=[a-z])', '', 'g'
    ), ''),
    tdb_truth.as_name(name), ''
);

-- The attribute that a name stands for. One with that very name comes first.
CREATE OR REPLACE FUNCTION tdb_truth.find_attribute(id integer, given text) RETURNS integer
LANGUAGE sql STABLE
RETURN coalesce(
    (
        SELECT attribute_id FROM tdb_truth.attributes
        WHERE (dataset_id, name) = (id, given)
    ),
    (
        SELECT min(attribute_id) FROM tdb_truth.attributes
        WHERE dataset_id = id AND tdb_truth.attribute_key(name) = tdb_truth.attribute_key(given)
    )
);
