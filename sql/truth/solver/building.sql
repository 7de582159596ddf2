-- Build a graph from its patterns and source sets.

-- An array that gives each id's place in the list.
CREATE OR REPLACE FUNCTION tdb_truth.places(ids integer[]) RETURNS integer[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    places integer[] := (
        SELECT array_fill(0, ARRAY[coalesce(max(id) - min(id) + 1, 0)], ARRAY[coalesce(min(id), 1)])
        FROM unnest(ids) AS id
    );
BEGIN
    FOR place IN 1..coalesce(cardinality(ids), 0) LOOP
        places[ids[place]] := place;
    END LOOP;
    RETURN places;
END
$$;

-- Where each of some stretches of these sizes starts, if they follow each other.
CREATE OR REPLACE FUNCTION tdb_truth.starts(sizes integer[]) RETURNS integer[]
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN array(
        SELECT (sum(size) OVER (ROWS UNBOUNDED PRECEDING))::integer - size + 1
        FROM (SELECT unnest(sizes) AS size) AS listed
    );
END
$$;

-- Give a graph that has its sources these source sets.
CREATE OR REPLACE FUNCTION tdb_truth.with_sets(g tdb_truth.graph, sets tdb_truth.source_set[])
RETURNS tdb_truth.graph
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    source_numbers integer[] := tdb_truth.places(g.source_ids);
    has_weights boolean;
BEGIN
    SELECT array_agg(cardinality(sources)), bool_or(weights IS NOT NULL)
    INTO g.set_sizes, has_weights
    FROM unnest(sets);
    g.first_supporters := tdb_truth.starts(g.set_sizes);

    SELECT
        coalesce(array_agg(source_set), '{}'), coalesce(array_agg(source_numbers[id]), '{}'),
        array_agg(coalesce(weight, 1)) FILTER (WHERE has_weights)
    INTO g.supporter_sets, g.supporter_sources, g.weights
    FROM (
        SELECT ordinality::integer AS source_set, unnest(sources) AS id, unnest(weights) AS weight
        FROM unnest(sets) WITH ORDINALITY
    ) AS supporter;
    RETURN g;
END
$$;

-- Give a graph that has its source sets these patterns, which know the sets by `set_ids`.
CREATE OR REPLACE FUNCTION tdb_truth.with_patterns(
    g tdb_truth.graph, patterns tdb_truth.pattern[], set_ids integer[]
) RETURNS tdb_truth.graph
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    set_numbers integer[] := tdb_truth.places(set_ids);
    has_known boolean;
BEGIN
    SELECT
        array_agg(pattern_id), array_agg(objects), array_agg(cardinality(source_sets)),
        array_agg(is_pinned IS TRUE), array_agg(coalesce(certainty, 1)),
        sum(objects), max(cardinality(source_sets)), bool_or(known IS NOT NULL)
    INTO
        g.pattern_ids, g.objects, g.fact_counts, g.is_pinned, g.certainties,
        g.object_count, g.most_facts, has_known
    FROM unnest(patterns);
    g.first_facts := tdb_truth.starts(g.fact_counts);

    SELECT
        array_agg(pattern), array_agg(set_numbers[id]),
        array_agg(coalesce(known::integer, -1)) FILTER (WHERE has_known),
        array_agg(label) FILTER (WHERE label IS NOT NULL),
        array_agg(number) FILTER (WHERE number IS NOT NULL)
    INTO g.fact_patterns, g.fact_sets, g.known, g.labels, g.numbers
    FROM (
        SELECT
            ordinality::integer AS pattern, unnest(source_sets) AS id, unnest(known) AS known,
            unnest(labels) AS label, unnest(numbers) AS number
        FROM unnest(patterns) WITH ORDINALITY
    ) AS fact;
    RETURN g;
END
$$;

-- Count the claims of each pattern and each source, and find each pattern's leading set.
CREATE OR REPLACE FUNCTION tdb_truth.with_counts(g tdb_truth.graph) RETURNS tdb_truth.graph
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    sizes integer[] := array(SELECT g.set_sizes[unnest(g.fact_sets)]);
    totals integer[];
    leaders integer[];
    total integer;
    most integer;
    undisputed record;
BEGIN
    FOR pattern IN 1..cardinality(g.pattern_ids) LOOP
        total := 0;
        most := -1;
        FOR fact IN g.first_facts[pattern]..g.first_facts[pattern] + g.fact_counts[pattern] - 1 LOOP
            total := total + sizes[fact];
            CONTINUE WHEN sizes[fact] <= most OR g.known[fact] = 0;
            most := sizes[fact];
            leaders[pattern] := g.fact_sets[fact];
        END LOOP;
        totals[pattern] := total;
    END LOOP;
    g.pattern_claims := totals;
    g.leading_sets := leaders;
    g.is_shared := array(SELECT is_pinned OR claims > 1 OR facts > 1 FROM tdb_truth.patterns_of(g));
    g.set_objects := tdb_truth.sum_of_patterns(g, g.objects);
    g.claims := tdb_truth.sum_by_source(g, g.set_objects);

    SELECT
        array_agg(leading_set) AS sets, array_agg(objects) AS objects,
        array_agg(objects * (NOT is_shared)::integer) AS lone
    INTO undisputed
    FROM tdb_truth.patterns_of(g) WHERE claims = g.set_sizes[leading_set];
    g.overlapping_claims := array(
        SELECT unnest(g.claims) - unnest(tdb_truth.earnings(g, undisputed.sets, undisputed.lone))
    );
    g.contested_claims := array(
        SELECT unnest(g.claims) - unnest(tdb_truth.earnings(g, undisputed.sets, undisputed.objects))
    );
    RETURN g;
END
$$;

-- Sources, sets and patterns are numbered in the order in which they are given. Where some sources
-- have a prior, the others are taken to be average.
CREATE OR REPLACE FUNCTION tdb_truth.graph_of(
    source_ids integer[], priors float8[], sets tdb_truth.source_set[], patterns tdb_truth.pattern[]
) RETURNS tdb_truth.graph
LANGUAGE plpgsql IMMUTABLE SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    g tdb_truth.graph;
    average float8 := (SELECT avg(prior) FROM unnest(priors) AS prior);
BEGIN
    g.source_ids := source_ids;
    g.priors := CASE WHEN average IS NOT NULL THEN array_replace(priors, NULL, average) END;
    RETURN tdb_truth.with_counts(tdb_truth.with_patterns(
        tdb_truth.with_sets(g, sets), patterns, array(SELECT (unnest(sets)).source_set_id)
    ));
END
$$;
