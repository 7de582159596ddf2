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
