-- Tell thousands, millions and billions, as in 350K and 1.2M, from kelvins, metres and seats.

-- The attributes that have a short number which agrees, to two digits, with a long one that another
-- source gives its object.
CREATE OR REPLACE FUNCTION tdb_truth.confirm_abbreviations(attribute_ids integer[])
RETURNS integer[]
LANGUAGE plpgsql AS $$
BEGIN
    RETURN array(
        WITH sized AS (
            SELECT attribute_id, spelling_id, kind, to_char(coalesce(
                value_number, (tdb_truth.read_number(lower(value), TRUE)).with_point
            ), '9.9EEEE') AS size
            FROM spellings
            WHERE attribute_id = any(attribute_ids) AND (kind = 'text' OR value_number >= 1000)
        ),
        alike AS MATERIALIZED (
            SELECT attribute_id, size, unnest(array_agg(spelling_id)) AS spelling_id,
                unnest(array_agg(kind)) AS kind
            FROM sized WHERE size IS NOT NULL
            GROUP BY attribute_id, size HAVING min(kind) <> max(kind)
        )
        SELECT DISTINCT attribute_id
        FROM all_claims INNER JOIN alike USING (spelling_id)
        WHERE EXISTS (SELECT FROM alike)
        GROUP BY attribute_id, object_id, size HAVING min(kind) <> max(kind)
    );
END
$$;

-- Give the unit 1, that of a count, to the attributes whose letters are multiples, and return them.
-- Seats have no decimals, no unit is called k, and no attribute has both kelvins and metres.
CREATE OR REPLACE FUNCTION tdb_truth.infer_abbreviations(attribute_ids integer[]) RETURNS integer[]
LANGUAGE plpgsql AS $$
DECLARE
    sure integer[];
    doubtful integer[];
BEGIN
    SELECT
        array_agg(attribute_id) FILTER (WHERE is_sure),
        array_agg(attribute_id) FILTER (WHERE NOT is_sure)
    INTO sure, doubtful
    FROM (
        SELECT
            attribute_id,
            bool_or(value COLLATE "C" ~ '[.,]\d\d?\D')
            AND (count(DISTINCT lower(right(value, 1))) > 1 OR bool_or(value LIKE '%k')) AS is_sure
        FROM spellings
        WHERE attribute_id = any(attribute_ids) AND kind = 'text'
            AND value COLLATE "C" ~* '^[-+]?[1-9][\d.,]* ?[kmb]$|^[-+]?0[.,]\d+ ?[kmb]$'
        GROUP BY attribute_id
    ) AS lettered;
    IF doubtful IS NOT NULL THEN
        sure := sure || tdb_truth.confirm_abbreviations(doubtful);
    END IF;
    UPDATE attributes SET unit = '1' WHERE attribute_id = any(sure);
    RETURN coalesce(sure, '{}');
END
$$;
