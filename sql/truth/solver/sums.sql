-- Carry figures between the sources, source sets, facts and patterns of a graph.

-- An array of `size` elements, with the sum of each key's amounts in the key's place. Key 0 is
-- left out.
CREATE OR REPLACE FUNCTION tdb_truth.sum_by(keys integer[], amounts float8[], size integer)
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    sums float8[] := array_fill(0::float8, ARRAY[size + 1], '{0}');
BEGIN
    FOR i IN 1..coalesce(cardinality(keys), 0) LOOP
        sums[keys[i]] := sums[keys[i]] + coalesce(amounts[i], 0);
    END LOOP;
    RETURN sums[1:];
END
$$;

-- As `sum_by`, where each key has the amount that `picks` points to.
CREATE OR REPLACE FUNCTION tdb_truth.sum_picked(
    keys integer[], amounts float8[], picks integer[], size integer
) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    sums float8[] := array_fill(0::float8, ARRAY[size]);
BEGIN
    FOR i IN 1..coalesce(cardinality(keys), 0) LOOP
        sums[keys[i]] := sums[keys[i]] + amounts[picks[i]];
    END LOOP;
    RETURN sums;
END
$$;

-- For each source set, the weighted sum of a figure of its sources.
CREATE OR REPLACE FUNCTION tdb_truth.sum_by_set(g tdb_truth.graph, per_source float8[])
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    sums float8[];
    total float8;
    i integer := 1;
    size integer;
BEGIN
    FOREACH size IN ARRAY g.set_sizes LOOP
        total := 0;
        FOR supporter IN i..i + size - 1 LOOP
            total := total
                + per_source[g.supporter_sources[supporter]] * coalesce(g.weights[supporter], 1);
        END LOOP;
        sums := array_append(sums, total);
        i := i + size;
    END LOOP;
    RETURN sums;
END
$$;

-- For each source set, how many claims it makes on an object, given their weights.
CREATE OR REPLACE FUNCTION tdb_truth.voters(g tdb_truth.graph) RETURNS float8[]
LANGUAGE sql IMMUTABLE
RETURN CASE
    WHEN (g).weights IS NULL THEN (g).set_sizes
    ELSE tdb_truth.sum_by((g).supporter_sets, (g).weights, cardinality((g).set_sizes))
END;

-- For each source, the sum of a figure of its source sets.
CREATE OR REPLACE FUNCTION tdb_truth.sum_by_source(g tdb_truth.graph, per_set float8[])
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    sums float8[] := array_fill(0::float8, ARRAY[cardinality(g.source_ids)]);
    source integer;
BEGIN
    FOR source_set IN 1..cardinality(per_set) LOOP
        CONTINUE WHEN per_set[source_set] = 0;
        FOREACH source IN ARRAY tdb_truth.sources_in(g, source_set) LOOP
            sums[source] := sums[source] + per_set[source_set];
        END LOOP;
    END LOOP;
    RETURN sums;
END
$$;

-- What each source gets, if each of these amounts goes to all the sources of a source set.
CREATE OR REPLACE FUNCTION tdb_truth.earnings(g tdb_truth.graph, sets integer[], amounts float8[])
RETURNS float8[]
LANGUAGE sql IMMUTABLE
RETURN tdb_truth.sum_by_source(g, tdb_truth.sum_by(sets, amounts, cardinality((g).set_sizes)));

-- For each source, the sum of a figure of the facts that it claims.
CREATE OR REPLACE FUNCTION tdb_truth.sum_of_claims(g tdb_truth.graph, per_fact float8[])
RETURNS float8[]
LANGUAGE sql IMMUTABLE
RETURN tdb_truth.earnings(g, (g).fact_sets, per_fact);

-- For each source set, the sum of a figure of its facts.
CREATE OR REPLACE FUNCTION tdb_truth.sum_of_facts(g tdb_truth.graph, per_fact float8[])
RETURNS float8[]
LANGUAGE sql IMMUTABLE
RETURN tdb_truth.sum_by((g).fact_sets, per_fact, cardinality((g).set_sizes));

CREATE OR REPLACE FUNCTION tdb_truth.sum_by_pattern(g tdb_truth.graph, per_fact float8[])
RETURNS float8[]
LANGUAGE sql IMMUTABLE
RETURN tdb_truth.sum_by((g).fact_patterns, per_fact, cardinality((g).pattern_ids));

-- For each source set, the sum of a figure of the patterns that it is in.
CREATE OR REPLACE FUNCTION tdb_truth.sum_of_patterns(g tdb_truth.graph, per_pattern float8[])
RETURNS float8[]
LANGUAGE sql IMMUTABLE
RETURN tdb_truth.sum_picked(
    (g).fact_sets, per_pattern, (g).fact_patterns, cardinality((g).set_sizes)
);

-- For each pattern, the sum of a figure of its source sets.
CREATE OR REPLACE FUNCTION tdb_truth.sum_of_sets(g tdb_truth.graph, per_set float8[])
RETURNS float8[]
LANGUAGE sql IMMUTABLE
RETURN tdb_truth.sum_picked((g).fact_patterns, per_set, (g).fact_sets, cardinality((g).objects));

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

-- Each fact's share of the votes on its object. A source has one, or as much as its prior.
CREATE OR REPLACE FUNCTION tdb_truth.vote(g tdb_truth.graph) RETURNS float8[]
LANGUAGE sql IMMUTABLE
RETURN tdb_truth.shares(g, tdb_truth.for_facts(g, CASE
    WHEN (g).priors IS NULL THEN tdb_truth.voters(g) ELSE tdb_truth.sum_by_set(g, (g).priors)
END));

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
