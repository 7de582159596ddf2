-- Combine numbers that measure something. Each attribute is a graph, and each object a pattern.

CREATE OR REPLACE FUNCTION tdb_truth.quantity(g tdb_truth.graph, method tdb_truth.methods)
RETURNS tdb_truth.solution
LANGUAGE plpgsql STABLE AS $$
DECLARE
    s tdb_truth.solution := tdb_truth.sf(g, tdb_truth.find_method('plurality'));
BEGIN
    SELECT array_agg(coalesce(truth, median)), array_agg(low), array_agg(high)
    INTO s.estimates, s.lows, s.highs
    FROM (
        SELECT
            max(number) FILTER (WHERE known) AS truth, min(number) AS low, max(number) AS high,
            percentile_cont(0.5) WITHIN GROUP (ORDER BY number) AS median
        FROM (
            SELECT *, generate_series(1, greatest(supporters, 1)) FROM tdb_truth.facts_of(g)
        ) AS claim
        GROUP BY pattern
        ORDER BY pattern
    ) AS combined;
    RETURN s;
END
$$;
