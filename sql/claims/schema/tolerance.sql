-- Under a tolerance, close numbers are one fact.

CREATE OR REPLACE FUNCTION tdb_truth.is_close(
    number numeric, anchor numeric, tolerance numeric, is_relative boolean
) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN abs(number - anchor) <= tolerance * CASE WHEN is_relative THEN abs(anchor) ELSE 1 END;

-- For ascending numbers, the position of each one's anchor. They take turns in the given order. One
-- that has no anchor by then becomes one, for itself and its neighbours within the tolerance.
CREATE OR REPLACE FUNCTION tdb_truth.anchors(
    ascending numeric[], turns bigint[], tolerance numeric, is_relative boolean
) RETURNS integer[]
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    numbers numeric[] := ascending;
    anchors integer[] := array_fill(NULL::integer, ARRAY[cardinality(ascending)]);
    anchor integer;
    step integer;
    place integer;
BEGIN
    FOREACH anchor IN ARRAY turns LOOP
        CONTINUE WHEN anchors[anchor] IS NOT NULL;
        FOREACH step IN ARRAY ARRAY[-1, 1] LOOP
            place := anchor;
            WHILE tdb_truth.is_close(numbers[place], numbers[anchor], tolerance, is_relative) LOOP
                anchors[place] := coalesce(anchors[place], anchor);
                place := place + step;
            END LOOP;
        END LOOP;
    END LOOP;
    RETURN anchors;
END
$$;

-- Give each number in `derived_facts` its anchor's key. The most claimed numbers have the first
-- turns.
CREATE OR REPLACE PROCEDURE tdb_truth.join_close_numbers()
LANGUAGE plpgsql AS $$
BEGIN
    WITH numbers AS MATERIALIZED (
        SELECT
            object_id, key, tolerance, tolerance_is_relative, min(value_number) AS number,
            sum(cardinality(sources)) AS claim_count,
            row_number() OVER (PARTITION BY object_id ORDER BY min(value_number)) AS place
        FROM derived_facts INNER JOIN attributes USING (attribute_id)
        WHERE tolerance > 0 AND value_number IS NOT NULL
        GROUP BY object_id, key, tolerance, tolerance_is_relative
    ),
    anchored AS (
        SELECT
            object_id,
            unnest(array_agg(key ORDER BY place)) AS old_key,
            unnest(tdb_truth.anchors(
                array_agg(number ORDER BY place), array_agg(place ORDER BY claim_count DESC, place),
                tolerance, tolerance_is_relative
            )) AS place
        FROM numbers GROUP BY object_id, tolerance, tolerance_is_relative
    )
    UPDATE derived_facts AS fact SET key = anchor.key, is_joined = TRUE
    FROM anchored INNER JOIN numbers AS anchor USING (object_id, place)
    WHERE (fact.object_id, fact.key) = (anchor.object_id, old_key) AND old_key <> anchor.key;
END
$$;
