-- What the loops of all methods share: where they start, and when they stop.
--
-- A method is a row of tdb_truth.methods, and the function (graph, method) that this row names:
--
--     s := tdb_truth.start(g);
--     WHILE s.is_running LOOP
--         s := tdb_truth.advance(s, g, method, its_step(g, s.reliabilities));
--     END LOOP;
--     s.scores := ...;

DO $$
BEGIN
    CREATE TYPE tdb_truth.solution AS (
        -- `advance` keeps these.
        method text,
        reliabilities float8[],
        history float8[],   -- The reliabilities of each iteration, one after the other.
        distances float8[],
        converged boolean,
        is_running boolean,
        -- The method gives these for each fact. The score ranks the facts. It is never negative,
        -- and takes no notice of the object's own pin.
        scores float8[],
        confidences float8[],   -- What users see, if that is not the score.
        probabilities float8[], -- If the method has a model that gives them.
        -- For each supporter, if the method discounted some claims:
        weights float8[],
        -- For each pattern, if it holds a quantity. These may hold NULLs.
        estimates float8[],
        lows float8[],
        highs float8[],
        gaps float8[],  -- How widely it is disputed.
        -- Why `auto` chose the method, and whether it found that the sources err together.
        reason text,
        errs_together boolean
    );
EXCEPTION WHEN duplicate_object THEN
    NULL;
END
$$;

-- Each source starts at its prior, or else at `usual`.
CREATE OR REPLACE FUNCTION tdb_truth.start(g tdb_truth.graph, usual float8 DEFAULT 1)
RETURNS tdb_truth.solution
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    s tdb_truth.solution;
BEGIN
    s.reliabilities := coalesce(g.priors, array_fill(usual, ARRAY[cardinality(g.source_ids)]));
    s.distances := '{}';
    s.is_running := TRUE;
    RETURN s;
END
$$;

-- How far the reliabilities moved. Where they only approach their limit, the measure is a mean over
-- claims, since a Euclidean distance takes longer to shrink the more sources there are.
CREATE OR REPLACE FUNCTION tdb_truth.distance(
    measure text, before float8[], after float8[], claims integer[]
) RETURNS float8
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    IF measure = 'order' THEN
        -- The number of sources whose rank changed.
        RETURN count(*) FROM tdb_truth.ranked(tdb_truth.logarithms(before)) AS earlier
        INNER JOIN tdb_truth.ranked(tdb_truth.logarithms(after)) AS later USING (item)
        WHERE earlier.rank <> later.rank;
    END IF;

    RETURN coalesce(CASE measure
        WHEN 'euclidean' THEN sqrt(sum((new - old) ^ 2))
        WHEN 'rms' THEN sqrt(sum(n * (new - old) ^ 2) / (SELECT sum(c) FROM unnest(claims) AS c))
    END, 0)
    FROM (SELECT unnest(before) AS old, unnest(after) AS new, unnest(claims) AS n) AS source
    WHERE (tdb_truth.is_ahead(old, new) OR tdb_truth.is_ahead(new, old))
        AND (n > 0 OR measure = 'euclidean');
END
$$;

-- Record an iteration's reliabilities, and stop if they have settled or the limit is reached.
CREATE OR REPLACE FUNCTION tdb_truth.advance(
    s tdb_truth.solution, g tdb_truth.graph, method tdb_truth.methods, reliabilities float8[]
) RETURNS tdb_truth.solution
LANGUAGE plpgsql STABLE AS $$
DECLARE
    moved float8 := tdb_truth.distance(method.distance, s.reliabilities, reliabilities, g.claims);
    iteration integer := cardinality(s.distances) + 1;
BEGIN
    s.method := method.name;
    s.reliabilities := reliabilities;
    s.history := s.history || reliabilities;
    s.distances := s.distances || moved;
    s.converged := iteration >= method.first_test AND moved <= method.epsilon;
    s.is_running := NOT s.converged AND iteration < method.max_iterations;
    IF NOT method.is_trial THEN
        RAISE DEBUG '%', json_build_object('iteration', iteration, 'distance', moved);
    END IF;
    RETURN s;
END
$$;

-- A plan made for particular arrays would hold copies of them, so plans are generic. They cannot
-- know the graph's size, and hashing takes linear time whatever the planner guesses.
CREATE OR REPLACE FUNCTION tdb_truth.solve(g tdb_truth.graph, method tdb_truth.methods)
RETURNS tdb_truth.solution
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_generic_plan SET enable_nestloop = off SET enable_mergejoin = off
SET enable_sort = off SET jit = off AS $$
DECLARE
    s tdb_truth.solution;
BEGIN
    EXECUTE format('SELECT * FROM tdb_truth.%I($1, $2)', method.routine) INTO s USING g, method;
    RETURN s;
END
$$;

-- Each source's reliability after each iteration.
CREATE OR REPLACE FUNCTION tdb_truth.histories(s tdb_truth.solution)
RETURNS TABLE (source integer, history float8[])
LANGUAGE sql IMMUTABLE AS $$
SELECT (place - 1)::integer % cardinality(s.reliabilities) + 1, array_agg(figure ORDER BY place)
FROM unnest(s.history) WITH ORDINALITY AS listed (figure, place)
GROUP BY 1
$$;
