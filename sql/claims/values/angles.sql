-- A latitude or longitude in degrees, from 74.006° W, W 74.006 or 40°42'46"N. South and west are
-- negative. Without a degree sign or the many decimals of a map, 60 W and 12 N may be watts and a
-- seat, so they are read only where the caller knows of an angle.
CREATE OR REPLACE FUNCTION tdb_truth.read_angle(cell text, is_angle boolean) RETURNS numeric
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE AS $$
DECLARE
    plain text COLLATE "C" := translate(replace(cell, '''''', '"'), 'º’′”″−', '°''''""-');
    part numeric[];
BEGIN
    IF plain !~ '^[NSEW] ?\d[^A-Z]*$|^\d[^A-Z]*[NSEW]$|^-?\d+ ?°.+["'']$'
        OR NOT (is_angle OR plain ~ '°|\.\d{4}|\d\d\.\d\d[1-9]')
    THEN
        RETURN NULL;
    END IF;
    part := regexp_match(translate(btrim(plain, 'NSEW -'), ',', '.'), '(?x) ^(\d{1,3}(?:\.\d{1,20})?)
        (?: \ ?° (?: \ ?(\d\d?(?:\.\d{1,9})?)'' (?: \ ?(\d\d?(?:\.\d{1,9})?)" )? )? )?$');
    RETURN CASE
        WHEN part[1] <= CASE WHEN plain ~ '[NS]' THEN 90 ELSE 180 END
            AND coalesce(greatest(part[2], part[3]), 0) < 60
            THEN tdb_truth.rounded(part[1] + coalesce(part[2] / 60, 0) + coalesce(part[3] / 3600, 0))
    END * CASE WHEN plain ~ '[SW]|^-' THEN -1 ELSE 1 END;
END
$$;
