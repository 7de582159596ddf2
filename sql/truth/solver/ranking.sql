-- Rank facts by their scores, with exact ties.

-- Figures that agree to twelve digits differ only by rounding, and so they tie. On a logarithmic
-- scale, this is the widest gap between two that tie.
CREATE OR REPLACE FUNCTION tdb_truth.tie_width() RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN 1e-12::float8;

CREATE OR REPLACE FUNCTION tdb_truth.is_ahead(one float8, other float8) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN one * (1 - tdb_truth.tie_width()) > other;

-- The logarithm of a figure that may be 0. It is never below -700.
CREATE OR REPLACE FUNCTION tdb_truth.logarithm(figure float8) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ln(figure + 1e-300::float8);

CREATE OR REPLACE FUNCTION tdb_truth.logarithms(figures float8[]) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN array(SELECT tdb_truth.logarithm(figure) FROM unnest(figures) AS figure);
END
$$;

-- A fact's standing is the logarithm of its score. One that nobody claims stands below all that
-- somebody does, and one that is known to be false stands lower still.
CREATE OR REPLACE FUNCTION tdb_truth.standings(
    g tdb_truth.graph, scores float8[], heeds_pins boolean DEFAULT TRUE
) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN array(
        SELECT
            tdb_truth.logarithm(scores[fact]) - 1000 * (supporters = 0)::integer
            - 2000 * (known IS FALSE AND (heeds_pins OR NOT is_pinned))::integer
        FROM tdb_truth.facts_of(g)
    );
END
$$;

-- The rank of each standing, from the highest. Those that tie share a rank. Confidences, if
-- given, come along.
CREATE OR REPLACE FUNCTION tdb_truth.ranked(standings float8[], confidences float8[] DEFAULT NULL)
RETURNS TABLE (item integer, rank integer, confidence float8)
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT
        item::integer,
        1 + (count(*) OVER (
            ORDER BY standing DESC
            RANGE BETWEEN UNBOUNDED PRECEDING AND tdb_truth.tie_width() PRECEDING  -- noqa: PRS
        ))::integer,
        confidence
    FROM unnest(standings, confidences) WITH ORDINALITY AS listed (standing, confidence, item)
    WHERE standing IS NOT NULL;
END;

-- For each fact, 1 if it ranks first in its pattern, alone or not, and otherwise 0.
CREATE OR REPLACE FUNCTION tdb_truth.ranks_first(g tdb_truth.graph, standings float8[])
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    best float8[] := tdb_truth.max_by_pattern(g, standings);
BEGIN
    RETURN array(
        SELECT (standings[fact] >= best[pattern] - tdb_truth.tie_width())::integer::float8
        FROM tdb_truth.facts_of(g)
    );
END
$$;

-- For each pattern, its two best facts, and how many rank first. Of facts that tie, the earlier is
-- the better. A pattern with one fact has that as its runner-up too.
CREATE OR REPLACE FUNCTION tdb_truth.best_two(
    g tdb_truth.graph, standings float8[],
    OUT winners integer[], OUT runners_up integer[], OUT ties integer[]
)
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    tie CONSTANT float8 := tdb_truth.tie_width();
    winner integer;
    runner_up integer;
    tied integer;
BEGIN
    FOR pattern IN 1..cardinality(g.pattern_ids) LOOP
        winner := g.first_facts[pattern];
        runner_up := winner;
        tied := 1;
        FOR fact IN winner + 1..winner + g.fact_counts[pattern] - 1 LOOP
            IF standings[fact] > standings[winner] + tie THEN
                runner_up := winner;
                winner := fact;
                tied := 1;
            ELSIF runner_up = winner OR standings[fact] > standings[runner_up] + tie THEN
                runner_up := fact;
            END IF;
            IF fact <> winner AND standings[fact] >= standings[winner] - tie THEN
                tied := tied + 1;
            END IF;
        END LOOP;
        winners[pattern] := winner;
        runners_up[pattern] := runner_up;
        ties[pattern] := tied;
    END LOOP;
END
$$;
