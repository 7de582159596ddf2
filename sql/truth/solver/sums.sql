-- Carry figures between the sources, source sets, facts and patterns of a graph.

-- An array of `size` elements, with the sum of each key's amounts in the key's place.
CREATE OR REPLACE FUNCTION tdb_truth.sum_by(keys integer[], amounts float8[], size integer)
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    sums float8[] := array_fill(0::float8, ARRAY[size]);
BEGIN
    FOR i IN 1..coalesce(cardinality(keys), 0) LOOP
        sums[keys[i]] := sums[keys[i]] + coalesce(amounts[i], 0);
    END LOOP;
    RETURN sums;
END
$$;

-- For each source set, the weighted sum of a figure of its sources.
CREATE OR REPLACE FUNCTION tdb_truth.sum_by_set(g tdb_truth.graph, per_source float8[])
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN array(
        SELECT (
            SELECT coalesce(sum(per_source[source] * coalesce(weight, 1)), 0)
            FROM (
                SELECT
                    unnest(g.supporter_sources[first:last]) AS source,
                    unnest(g.weights[first:last]) AS weight
            ) AS supporter
        )
        FROM (
            SELECT unnest(g.first_supporters) AS first, unnest(g.set_sizes) AS size
        ) AS source_set, LATERAL (SELECT first + size - 1 AS last) AS ending
    );
END
$$;

-- For each source, the sum of a figure of its source sets.
CREATE OR REPLACE FUNCTION tdb_truth.sum_by_source(g tdb_truth.graph, per_set float8[])
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN array(
        SELECT coalesce(total, 0)
        FROM tdb_truth.sources_of(g)
        LEFT JOIN (
            SELECT unnest(tdb_truth.sources_in(g, number::integer)) AS source, sum(figure) AS total
            FROM unnest(per_set) WITH ORDINALITY AS source_set (figure, number)
            WHERE figure <> 0
            GROUP BY source
        ) AS summed USING (source)
        ORDER BY source
    );
END
$$;

-- For each source set, the sum of a figure of its facts.
CREATE OR REPLACE FUNCTION tdb_truth.sum_of_facts(g tdb_truth.graph, per_fact float8[])
RETURNS float8[]
LANGUAGE sql IMMUTABLE
RETURN tdb_truth.sum_by((g).fact_sets, per_fact, cardinality((g).set_sizes));

CREATE OR REPLACE FUNCTION tdb_truth.sum_by_pattern(g tdb_truth.graph, per_fact float8[])
RETURNS float8[]
LANGUAGE sql IMMUTABLE
RETURN tdb_truth.sum_by((g).fact_patterns, per_fact, cardinality((g).pattern_ids));

CREATE OR REPLACE FUNCTION tdb_truth.max_by_pattern(g tdb_truth.graph, per_fact float8[])
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    largest float8[] := array_fill('-infinity'::float8, ARRAY[cardinality(g.pattern_ids)]);
    patterns integer[] := g.fact_patterns;
BEGIN
    FOR fact IN 1..cardinality(patterns) LOOP
        largest[patterns[fact]] := greatest(largest[patterns[fact]], per_fact[fact]);
    END LOOP;
    RETURN largest;
END
$$;

-- Give each fact the figure of its source set.
CREATE OR REPLACE FUNCTION tdb_truth.for_facts(g tdb_truth.graph, per_set float8[])
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN array(SELECT per_set[source_set] FROM (SELECT unnest(g.fact_sets)) AS f (source_set));
END
$$;

-- Each fact's share of its pattern's total, or 0 where that is 0.
CREATE OR REPLACE FUNCTION tdb_truth.shares(g tdb_truth.graph, per_fact float8[])
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    totals float8[] := tdb_truth.sum_by_pattern(g, per_fact);
BEGIN
    RETURN array(
        SELECT coalesce(per_fact[fact] / nullif(totals[pattern], 0), 0) FROM tdb_truth.facts_of(g)
    );
END
$$;

-- Each fact's share of the reliability of all who speak on its object.
CREATE OR REPLACE FUNCTION tdb_truth.vote(g tdb_truth.graph, reliabilities float8[])
RETURNS float8[]
LANGUAGE sql IMMUTABLE
RETURN tdb_truth.shares(g, tdb_truth.for_facts(g, tdb_truth.sum_by_set(g, reliabilities)));

-- A figure for each fact, replaced by 1 or 0 where the fact is known to be true or false.
CREATE OR REPLACE FUNCTION tdb_truth.with_known(g tdb_truth.graph, chances float8[])
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    IF g.known IS NULL THEN
        RETURN chances;
    END IF;
    RETURN array(SELECT coalesce(known::integer, chances[fact]) FROM tdb_truth.facts_of(g));
END
$$;
