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

    SELECT
        array_agg(claims), array_agg(largest[2]),
        array_agg(g.is_pinned[pattern] OR claims > 1 OR g.fact_counts[pattern] > 1)
    INTO g.pattern_claims, g.leading_sets, g.is_shared
    FROM (
        SELECT
            pattern, sum(supporters)::integer AS claims,
            max(ARRAY[supporters, source_set]) FILTER (WHERE known IS NOT FALSE) AS largest
        FROM tdb_truth.facts_of(g)
        GROUP BY pattern
        ORDER BY pattern
    ) AS summed;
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
    g := tdb_truth.with_sets(g, sets);
    g := tdb_truth.with_patterns(g, patterns, array(SELECT source_set_id FROM unnest(sets)));

    WITH per_set AS (
        SELECT
            source_set, sum(objects)::integer AS claims,
            sum(objects * is_shared::integer)::integer AS shared,
            sum(objects * (claims > supporters OR known IS FALSE)::integer)::integer AS contested
        FROM tdb_truth.facts_of(g)
        GROUP BY source_set
    ),

    per_source AS (
        SELECT source, sum(claims) AS claims, sum(shared) AS shared, sum(contested) AS contested
        FROM (SELECT *, unnest(tdb_truth.sources_in(g, source_set)) AS source FROM per_set) AS each
        GROUP BY source
    )

    SELECT
        array_agg(coalesce(claims, 0) ORDER BY source),
        array_agg(coalesce(shared, 0) ORDER BY source),
        array_agg(coalesce(contested, 0) ORDER BY source)
    INTO g.claims, g.overlapping_claims, g.contested_claims
    FROM generate_subscripts(source_ids, 1) AS source LEFT JOIN per_source USING (source);
    RETURN g;
END
$$;

-- The same sources on only some of the objects: so many of each of these patterns.
CREATE OR REPLACE FUNCTION tdb_truth.subgraph(
    g tdb_truth.graph, pattern_ids integer[], object_counts integer[]
) RETURNS tdb_truth.graph
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    patterns tdb_truth.pattern[] := array(
        SELECT (
            pattern_id, NULL, kept.objects, g.fact_sets[first_fact:last_fact],
            (
                SELECT array_agg(nullif(known, -1)::boolean)
                FROM unnest(g.known[first_fact:last_fact]) AS known
            ),
            is_pinned, g.certainties[pattern],
            g.labels[first_fact:last_fact], g.numbers[first_fact:last_fact]
        )::tdb_truth.pattern
        FROM tdb_truth.patterns_of(g)
        INNER JOIN unnest(pattern_ids, object_counts) AS kept (pattern_id, objects)
            USING (pattern_id)
    );
    sets tdb_truth.source_set[] := array(
        SELECT (
            id, tdb_truth.sources_in(g, id), tdb_truth.in_set(g, id, g.weights)
        )::tdb_truth.source_set
        FROM (SELECT DISTINCT unnest(source_sets) AS id FROM unnest(patterns)) AS used
    );
    smaller tdb_truth.graph := tdb_truth.graph_of(
        array(SELECT source FROM tdb_truth.sources_of(g)), g.priors, sets, patterns
    );
BEGIN
    smaller.source_ids := g.source_ids;
    RETURN smaller;
END
$$;
