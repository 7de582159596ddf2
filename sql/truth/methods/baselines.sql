-- What the baselines share. In most of them a fact's belief depends only on who claims it, so they
-- work on source sets, which are far fewer than facts.

-- The belief in all the facts of each source set. Those that are known keep their 1 or 0.
CREATE OR REPLACE FUNCTION tdb_truth.credit(g tdb_truth.graph, beliefs float8[]) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    IF g.known IS NULL THEN
        RETURN array(SELECT unnest(g.set_objects) * unnest(beliefs));
    END IF;
    RETURN tdb_truth.sum_of_facts(g, array(
        SELECT objects * coalesce(known::integer, beliefs[source_set]) FROM tdb_truth.facts_of(g)
    ));
END
$$;

-- Scale figures so that the largest is 1. Some shrink without end, and PostgreSQL makes an
-- underflow an error, so those above 0 can be kept above a floor.
CREATE OR REPLACE FUNCTION tdb_truth.scaled(figures float8[], floor float8 DEFAULT 1e-100)
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    largest float8 := (SELECT max(figure) FROM unnest(figures) AS figure);
BEGIN
    RETURN array(
        SELECT CASE WHEN figure > 0 THEN greatest(figure / largest, floor) ELSE 0 END
        FROM unnest(figures) AS figure
    );
END
$$;

-- For each source, a total over its claims divided by their number.
CREATE OR REPLACE FUNCTION tdb_truth.per_claim(g tdb_truth.graph, totals float8[]) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN array(SELECT totals[source] / greatest(claims, 1) FROM tdb_truth.sources_of(g));
END
$$;
