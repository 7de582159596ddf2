-- The graph of sources and facts that a method works on.
--
-- A graph is a value. Its sources, source sets, patterns and facts are each numbered from 1, and a
-- figure for each of them is an array, so `reliabilities[source]` takes the place of a join. No
-- such array holds a NULL, since PostgreSQL would then search it from the start.

DO $$
BEGIN
    -- The sources that claim a fact. NULL weights count each claim in full.
    CREATE TYPE tdb_truth.source_set AS (
        source_set_id integer, sources integer[], weights float8[]
    );

    -- A pattern stands for all the objects whose sources divide alike. Its arrays have an element
    -- for each fact, and all but the first may be NULL.
    CREATE TYPE tdb_truth.pattern AS (
        pattern_id integer,
        attribute_id integer,
        objects integer,
        source_sets integer[],
        known boolean[],    -- True or false where a pin or a trusted source has decided.
        is_pinned boolean,
        certainty float8,   -- The probability of a fact that is known to be true.
        labels integer[],
        numbers float8[]
    );

    CREATE TYPE tdb_truth.graph AS (
        -- For each source:
        source_ids integer[],
        priors float8[],    -- NULL unless the user gave some.
        claims integer[],
        overlapping_claims integer[],
        contested_claims integer[],
        -- For each source set, whose supporters follow each other:
        first_supporters integer[],
        set_sizes integer[],
        set_objects float8[],   -- On how many objects just these sources agree.
        -- For each supporter, which is one source of one set:
        supporter_sets integer[],
        supporter_sources integer[],
        weights float8[],   -- NULL if every claim counts in full.
        -- For each pattern, whose facts follow each other:
        pattern_ids integer[],
        objects integer[],
        first_facts integer[],
        fact_counts integer[],
        pattern_claims integer[],
        is_pinned boolean[],
        is_shared boolean[],    -- A claim could lose: to another, to a pin or to an earlier value.
        certainties float8[],
        leading_sets integer[], -- The largest source set whose fact is not known to be false.
        -- For each fact:
        fact_patterns integer[],
        fact_sets integer[],
        known integer[],    -- 1 for true, 0 for false and -1 for neither. NULL if none is known.
        labels integer[],   -- 0 for a value that is no label. NULL unless the method reads labels.
        numbers float8[],   -- NaN for text. NULL unless the method reads numbers.
        -- For the whole:
        object_count integer,
        most_facts integer
    );
EXCEPTION WHEN duplicate_object THEN
    NULL;
END
$$;

-- The next four functions show a graph as rows. The planner inlines them, and a query pays only for
-- the columns that it uses.
CREATE OR REPLACE FUNCTION tdb_truth.sources_of(g tdb_truth.graph)
RETURNS TABLE (
    source integer, source_id integer, prior float8, claims integer, overlapping_claims integer
)
LANGUAGE sql IMMUTABLE AS $$
SELECT s, g.source_ids[s], g.priors[s], g.claims[s], g.overlapping_claims[s]
FROM (SELECT generate_series(1, cardinality(g.source_ids)) AS s) AS numbered
$$;

CREATE OR REPLACE FUNCTION tdb_truth.supporters_of(g tdb_truth.graph)
RETURNS TABLE (supporter integer, source_set integer, source integer, weight float8)
LANGUAGE sql IMMUTABLE AS $$
SELECT i, g.supporter_sets[i], g.supporter_sources[i], coalesce(g.weights[i], 1)
FROM (SELECT generate_series(1, cardinality(g.supporter_sets)) AS i) AS numbered
$$;

CREATE OR REPLACE FUNCTION tdb_truth.patterns_of(g tdb_truth.graph)
RETURNS TABLE (
    pattern integer, pattern_id integer, objects integer, claims integer, facts integer,
    first_fact integer, last_fact integer, is_pinned boolean, is_shared boolean,
    leading_set integer
)
LANGUAGE sql IMMUTABLE AS $$
SELECT
    p, g.pattern_ids[p], g.objects[p], g.pattern_claims[p], g.fact_counts[p],
    g.first_facts[p], g.first_facts[p] + g.fact_counts[p] - 1, g.is_pinned[p], g.is_shared[p],
    g.leading_sets[p]
FROM (SELECT generate_series(1, cardinality(g.pattern_ids)) AS p) AS numbered
$$;

CREATE OR REPLACE FUNCTION tdb_truth.facts_of(g tdb_truth.graph)
RETURNS TABLE (
    fact integer, pattern integer, source_set integer, supporters integer, known boolean,
    label integer, number float8, objects integer, claims integer, facts integer,
    is_pinned boolean, is_shared boolean
)
LANGUAGE sql IMMUTABLE AS $$
SELECT
    f, p, s, g.set_sizes[s], nullif(g.known[f], -1)::boolean,
    g.labels[f], nullif(g.numbers[f], 'NaN'), g.objects[p], g.pattern_claims[p], g.fact_counts[p],
    g.is_pinned[p], g.is_shared[p]
FROM (
    SELECT
        generate_series(1, cardinality(g.fact_sets)) AS f,
        unnest(g.fact_patterns) AS p,
        unnest(g.fact_sets) AS s
) AS numbered
$$;

-- A source set's part of an array that has an element for each supporter.
CREATE OR REPLACE FUNCTION tdb_truth.in_set(g tdb_truth.graph, source_set integer, each anyarray)
RETURNS anyarray
LANGUAGE sql IMMUTABLE AS $$
SELECT each[
    g.first_supporters[source_set] : g.first_supporters[source_set] + g.set_sizes[source_set] - 1
]
$$;

CREATE OR REPLACE FUNCTION tdb_truth.sources_in(g tdb_truth.graph, source_set integer)
RETURNS integer[]
LANGUAGE sql IMMUTABLE AS $$
SELECT tdb_truth.in_set(g, source_set, g.supporter_sources)
$$;
