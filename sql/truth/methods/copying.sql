-- Find the sources that copy each other, and count each claim only as far as it was not copied.

DO $$
BEGIN
    -- Some sources that met, agreed or erred together, in the order of their hashes, and on how
    -- many objects.
    CREATE TYPE tdb_truth.gathering AS (sources integer[], objects integer);

    -- The first of a pair is on the panel, which `panel_share` explains.
    CREATE TYPE tdb_truth.source_pair AS (
        source integer, other integer, are_on_panel boolean, agreed float8, overlap float8
    );

    -- `rate` is the chance that a claim which the two share was copied.
    CREATE TYPE tdb_truth.copy AS (
        copier integer, original integer, rate float8, is_near_copy boolean
    );
EXCEPTION WHEN duplicate_object THEN
    NULL;
END
$$;

-- Comparing all the sources on an object costs the square of their number. Where that is too much,
-- each source is compared only with a sample of the others, the panel. A family of copies that is
-- large enough to sway a vote will have members on it.
CREATE OR REPLACE FUNCTION tdb_truth.panel_share(claims numeric, meetings numeric)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN least(greatest(20 * claims, 5e6) / greatest(meetings, 1), 1);

-- Count, for each pair, the objects of the gatherings to which both belong. The panel is the
-- sources whose hashes come first.
CREATE OR REPLACE FUNCTION tdb_truth.count_pairs(
    g tdb_truth.graph, gatherings tdb_truth.gathering[]
) RETURNS TABLE (source integer, other integer, are_on_panel boolean, objects float8)
LANGUAGE plpgsql IMMUTABLE AS $$
#variable_conflict use_column
DECLARE
    seats integer := (
        SELECT ceil(cardinality(g.source_ids) * tdb_truth.panel_share(
            sum(objects::float8 * claims)::numeric, sum(objects::float8 * claims * claims)::numeric
        ))
        FROM tdb_truth.patterns_of(g)
    );
    last_seat integer := (
        SELECT hashint4(source) FROM tdb_truth.sources_of(g) ORDER BY 1 OFFSET seats - 1 LIMIT 1
    );
BEGIN
    RETURN QUERY
    SELECT one, other, hashint4(other) <= last_seat, sum(objects)::float8
    FROM (
        SELECT sources[i] AS one, unnest(sources[i + 1:]) AS other, objects
        FROM (SELECT *, generate_subscripts(sources, 1) AS i FROM unnest(gatherings)) AS seated
        WHERE hashint4(sources[i]) <= last_seat
    ) AS meeting
    GROUP BY one, other;
END
$$;

-- Each source set as a gathering on so many objects.
CREATE OR REPLACE FUNCTION tdb_truth.gatherings(g tdb_truth.graph, objects float8[])
RETURNS tdb_truth.gathering[]
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN array(
        SELECT (array(
            SELECT id FROM (SELECT unnest(tdb_truth.sources_in(g, source_set)) AS id) AS listed
            ORDER BY hashint4(id)
        ), objects[source_set])::tdb_truth.gathering
        FROM generate_subscripts(objects, 1) AS source_set
        WHERE objects[source_set] > 0 AND g.set_sizes[source_set] > 1
    );
END
$$;

-- The pairs that have agreed twice. Only those can be copies. Their overlap is not yet counted.
CREATE OR REPLACE FUNCTION tdb_truth.agreeing_pairs(g tdb_truth.graph)
RETURNS tdb_truth.source_pair[]
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN array(
        SELECT (source, other, are_on_panel, objects, NULL)::tdb_truth.source_pair
        FROM tdb_truth.count_pairs(g, tdb_truth.gatherings(g, g.set_objects))
        WHERE objects > 1
    );
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.with_overlaps(g tdb_truth.graph, pairs tdb_truth.source_pair[])
RETURNS tdb_truth.source_pair[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    audiences tdb_truth.gathering[] := array(
        SELECT (sources, sum(objects))::tdb_truth.gathering
        FROM (
            SELECT objects, array(
                SELECT id FROM (
                    SELECT unnest(tdb_truth.sources_in(g, source_set)) AS id
                    FROM (SELECT unnest(g.fact_sets[first_fact:last_fact]) AS source_set) AS fact
                ) AS listed
                ORDER BY hashint4(id)
            ) AS sources
            FROM tdb_truth.patterns_of(g) WHERE claims > 1
        ) AS audience
        GROUP BY sources
    );
BEGIN
    RETURN array(
        SELECT (source, other, pair.are_on_panel, agreed, objects)::tdb_truth.source_pair
        FROM tdb_truth.count_pairs(g, audiences) INNER JOIN unnest(pairs) AS pair
            USING (source, other)
    );
END
$$;

-- Before any value is known to be false, suspect the sources that agree too often. Otherwise a
-- majority of copies makes its errors look true, and is never found out. Independent sources that
-- are right 80 times in 100 agree 64 times. Of two, the original is the one with more claims.
CREATE OR REPLACE FUNCTION tdb_truth.suspect_lookalikes(
    g tdb_truth.graph, pairs tdb_truth.source_pair[]
) RETURNS tdb_truth.copy[]
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN array(
        SELECT (
            CASE WHEN first_copies THEN source ELSE other END,
            CASE WHEN first_copies THEN other ELSE source END,
            (agreed / (overlap + 2) - 0.64) / (1 - 0.64),
            NULL
        )::tdb_truth.copy
        FROM (
            SELECT *, are_on_panel AND (g.claims[source], other) < (g.claims[other], source)
                AS first_copies
            FROM unnest(pairs)
        ) AS pair
        WHERE agreed > 0.64 * (overlap + 2)
    );
END
$$;

-- Suspect the sources that share more false values than chance allows, taking a fact for false if
-- another is more probable. Of two, the original is the one that errs less.
CREATE OR REPLACE FUNCTION tdb_truth.suspect_shared_errors(
    g tdb_truth.graph, pairs tdb_truth.source_pair[], probabilities float8[]
) RETURNS tdb_truth.copy[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    n integer := tdb_truth.false_values(g.most_facts);
    is_best float8[] := tdb_truth.ranks_first(
        g, tdb_truth.logarithms(tdb_truth.with_known(g, probabilities))
    );
    mistaken float8[] := tdb_truth.sum_of_facts(
        g, array(SELECT objects * (1 - is_best[fact]) FROM tdb_truth.facts_of(g))
    );
    mistakes float8[] := tdb_truth.sum_by_source(g, mistaken);
    error_rates float8[] := array(
        SELECT (mistakes[source] + 2 * 0.2) / (overlapping_claims + 2) FROM tdb_truth.sources_of(g)
    );
BEGIN
    -- Chance is given three standard deviations of room. Near copies go seven tenths of the way
    -- from there to sharing all their errors.
    RETURN array(
        WITH suspect AS (
            SELECT
                source, other, shared.objects AS errors,
                pair.are_on_panel AND (error_rates[source], source) > (error_rates[other], other)
                    AS first_copies,
                overlap * error_rates[source] * error_rates[other] / n AS by_chance,
                overlap * sqrt(error_rates[source] * error_rates[other]) + 2 AS if_identical
            FROM tdb_truth.count_pairs(g, tdb_truth.gatherings(g, mistaken)) AS shared
            INNER JOIN unnest(pairs) AS pair USING (source, other)
        )

        SELECT (
            CASE WHEN first_copies THEN source ELSE other END,
            CASE WHEN first_copies THEN other ELSE source END,
            (errors - by_chance) / if_identical,
            errors - by_chance > 0.7 * (if_identical - by_chance)
        )::tdb_truth.copy
        FROM suspect
        WHERE errors >= 2 AND errors > by_chance + 3 * sqrt(by_chance)
    );
END
$$;

-- Where an id stands in a sorted list, or NULL if it is not there.
CREATE OR REPLACE FUNCTION tdb_truth.place_in(sorted integer[], id integer) RETURNS integer
LANGUAGE sql IMMUTABLE
RETURN CASE WHEN sorted[width_bucket(id, sorted)] = id THEN width_bucket(id, sorted) END;

-- The graph in which a claim counts as far as it was copied from none of the sources that make it
-- too. Those are sought among a copier's originals or among the set's sources, whichever are fewer.
CREATE OR REPLACE FUNCTION tdb_truth.discounted(g tdb_truth.graph, copies tdb_truth.copy[])
RETURNS tdb_truth.graph
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    g.weights := array(
        WITH copier AS (
            SELECT
                copier AS source, array_agg(original ORDER BY original) AS originals,
                array_agg(ln(1 - least(rate, 0.999)) ORDER BY original) AS logs
            FROM unnest(copies)
            GROUP BY copier
        )

        SELECT coalesce(g.weights[supporter], 1) * CASE WHEN originals IS NULL THEN 1 ELSE (
            SELECT exp(greatest(coalesce(sum(logs[tdb_truth.place_in(originals, id)]), 0), -50))
            FROM (
                SELECT unnest(CASE
                    WHEN cardinality(originals) < cardinality(sources) THEN originals ELSE sources
                END) AS id
            ) AS sought
            WHERE sources[width_bucket(id, sources)] = id
        ) END
        FROM (
            SELECT sources, generate_series(first, first + cardinality(sources) - 1) AS supporter
            FROM (
                SELECT
                    g.first_supporters[source_set] AS first,
                    array(SELECT unnest(tdb_truth.sources_in(g, source_set)) ORDER BY 1) AS sources
                FROM generate_subscripts(g.set_sizes, 1) AS source_set
                OFFSET 0
            ) AS sorted
        ) AS claim
        LEFT JOIN copier ON source = g.supporter_sources[supporter]
        ORDER BY supporter
    );
    RETURN g;
END
$$;
