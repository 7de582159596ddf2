-- What the baselines share. In most of them a fact's belief depends only on who claims it, so they
-- work on source sets, which are far fewer than facts.

DO $$
BEGIN
    -- For each source set: its facts, those known to be true, and those of which nothing is known.
    CREATE TYPE tdb_truth.fact_counts AS (facts float8[], true_facts float8[], open_facts float8[]);
EXCEPTION WHEN duplicate_object THEN
    NULL;
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.count_facts(g tdb_truth.graph) RETURNS tdb_truth.fact_counts
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN (
        SELECT (
            tdb_truth.sum_of_facts(g, array_agg(objects)),
            tdb_truth.sum_of_facts(g, array_agg(objects * (known IS TRUE)::integer)),
            tdb_truth.sum_of_facts(g, array_agg(objects * (known IS NULL)::integer))
        )::tdb_truth.fact_counts
        FROM tdb_truth.facts_of(g)
    );
END
$$;

-- The belief in all the facts of each source set. Those that are known keep their 1 or 0.
CREATE OR REPLACE FUNCTION tdb_truth.credit(counts tdb_truth.fact_counts, beliefs float8[])
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN array(
        SELECT unnest(counts.true_facts) + unnest(counts.open_facts) * unnest(beliefs)
    );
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
