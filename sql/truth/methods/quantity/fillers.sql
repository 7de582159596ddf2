-- Numbers that sources fill in for want of one, such as 0 or -999.

-- On most of the objects that have a filler, and at least five, it lies far from two or more other
-- claims. Far is three times their range, widened by the attribute's smallest step between numbers.
-- A real zero is not like that: it is often undisputed, or the other claims scatter around it.
CREATE OR REPLACE FUNCTION tdb_truth.fillers(g tdb_truth.graph) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN array(
        WITH claimed AS MATERIALIZED (
            SELECT pattern, number AS x, claims - supporters AS others FROM tdb_truth.facts_of(g)
            WHERE number IS NOT NULL AND supporters > 0 AND claims >= 3
        ),

        resolution AS (
            SELECT min(step) AS step
            FROM (SELECT x - lag(x) OVER (ORDER BY x) AS step FROM claimed GROUP BY x) AS steps
        ),

        listed AS (
            SELECT array_agg(x ORDER BY x) AS xs, count(*) AS n, array_agg(others ORDER BY x) AS os
            FROM claimed
            GROUP BY pattern
        ),

        outlying AS (
            SELECT x, count(*) AS objects
            FROM listed, resolution, LATERAL (
                VALUES
                    (xs[1], os[1], xs[2] - xs[1], xs[n] - xs[2]),
                    (xs[n], os[n], xs[n] - xs[n - 1], xs[n - 1] - xs[1])
            ) AS extreme (x, others, distance, width)
            WHERE others >= 2 AND distance > 3 * (width + step)
            GROUP BY x
        )

        SELECT x FROM outlying INNER JOIN claimed USING (x)
        WHERE objects >= 5
        GROUP BY x, objects
        HAVING 2 * objects > count(*)
    );
END
$$;

-- How much a claim of each fact counts. A filler counts for next to nothing, unless three sources
-- give it and only one does not.
CREATE OR REPLACE FUNCTION tdb_truth.discount_fillers(g tdb_truth.graph) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    fillers float8[] := tdb_truth.fillers(g);
BEGIN
    RETURN array(
        SELECT CASE
            WHEN number = any(fillers) AND (supporters < 3 OR claims - supporters > 1) THEN 1e-9
            ELSE 1
        END::float8
        FROM tdb_truth.facts_of(g)
    );
END
$$;
