-- Pair the names of objects that look like one name, written in two ways.

DO $$
BEGIN
    -- Two objects that may be one. Each pair is listed in both orders. Of several reasons for it,
    -- the one with the least doubt is given: from 1 to 4 for its names, and 5 for its values.
    CREATE TYPE tdb_truth.pair AS (one text, other text, doubt integer, reason text);
EXCEPTION WHEN duplicate_object THEN
    NULL;
END
$$;

-- A name without what a spreadsheet, pandas or a typist changes in a code.
CREATE OR REPLACE FUNCTION tdb_truth.plain_code(name text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ltrim(replace(replace(
    lower(CASE WHEN name LIKE '%.0' THEN left(name, -2) ELSE name END COLLATE "C"), '-', ''
), ' ', ''), '0');

-- Names with digits are mostly ids, and so are compared only as codes.
CREATE OR REPLACE FUNCTION tdb_truth.names_spelled_alike(names text[], seeks_slips boolean)
RETURNS SETOF tdb_truth.pair
LANGUAGE sql IMMUTABLE AS $$
WITH worded AS MATERIALIZED (
    SELECT
        name,
        (
            SELECT string_agg(word, '' ORDER BY word COLLATE "C")
            FROM tdb_truth.words_of(tdb_truth.fold(name)) AS word
        ) AS letters
    FROM unnest(names) AS name
    WHERE name COLLATE "C" !~ '[0-9]' AND length(name) <= 100
),

keyed AS (
    SELECT name, tdb_truth.plain_code(name) AS key, 2 AS doubt, 'case, hyphens or zeros' AS reason
    FROM unnest(names) AS name
    UNION ALL
    SELECT name, letters, 3, 'accents or punctuation' FROM worded WHERE letters IS NOT NULL
    UNION ALL
    -- Two names are one slip apart if leaving a letter out of either or both makes them equal.
    SELECT DISTINCT name, overlay(letters PLACING '' FROM place FOR 1), 4, 'near spelling'
    FROM worded, generate_series(1, length(letters) + 1) AS place
    WHERE seeks_slips AND length(letters) >= 6
),

-- Most keys have a single name, and counting is far cheaper than making an array for each.
alike AS (
    SELECT doubt, reason, array_agg(name) AS spellings
    FROM keyed
    WHERE key IN (SELECT key FROM keyed GROUP BY key HAVING count(*) > 1)
    GROUP BY key COLLATE "C", doubt, reason
    HAVING count(*) BETWEEN 2 AND 10
)

SELECT one, other, doubt, reason
FROM alike, unnest(spellings) AS one, unnest(spellings) AS other
WHERE one <> other
$$;

-- Names, or parts of composite ones, may be one date. An ambiguous date is read in the order that
-- the other names show, and failing that left as it is.
CREATE OR REPLACE FUNCTION tdb_truth.names_of_one_date(names text[])
RETURNS SETOF tdb_truth.pair
LANGUAGE sql STABLE AS $$
WITH parts AS (
    SELECT name, part, place
    FROM unnest(names) AS name, string_to_table(name, '|') WITH ORDINALITY AS split (part, place)
    WHERE name COLLATE "C" ~ '\d\d'
),

dates AS (
    SELECT part, key, format, count(*) OVER (PARTITION BY part) > 1 AS is_ambiguous
    FROM (SELECT DISTINCT part FROM parts) AS written,
        tdb_truth.readings(part COLLATE "default", 'text', 'date', NULL)
    WHERE kind = 'date'
),

settled AS (
    SELECT part, key FROM dates
    WHERE NOT is_ambiguous OR format = (
        SELECT min(format) FROM dates WHERE NOT is_ambiguous HAVING min(format) = max(format)
    )
),

alike AS (
    SELECT array_agg(name) AS spellings
    FROM (
        SELECT name, array_agg(coalesce(key, part) ORDER BY place) AS meaning
        FROM parts LEFT JOIN settled USING (part)
        GROUP BY name
    ) AS meant
    GROUP BY meaning
    HAVING count(*) BETWEEN 2 AND 10
)

SELECT one, other, 1, 'the same date'
FROM alike, unnest(spellings) AS one, unnest(spellings) AS other
WHERE one <> other
$$;
