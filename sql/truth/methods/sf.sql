-- Sources and Facts (Elsaesser, Everaere and Konieczny 2023): each object ranks its facts by
-- confidence, and a scoring rule turns the ranks into rewards for the sources.

CREATE OR REPLACE PROCEDURE tdb_truth.sf_step(iteration integer)
LANGUAGE plpgsql AS $$
DECLARE
    paid_places integer := (SELECT max(place) FROM scoring_rule WHERE points > 0);
    pays_lone_claims boolean := (SELECT normalisation <> 'overlap' FROM method);
BEGIN
    TRUNCATE confidence;

    -- c(f) is the summed reliability of a fact's sources. Sums that agree to twelve digits differ
    -- only by rounding, so they are made equal.
    INSERT INTO confidence
    SELECT source_set_id, first_value(c) OVER (ORDER BY ln(c + 1e-300) RANGE 1e-12 PRECEDING)
    FROM (
        SELECT source_set_id, coalesce(sum(weight * reliability), 0) AS c
        FROM supporter INNER JOIN trust USING (source_id)
        GROUP BY source_set_id
    ) AS summed;
    ANALYZE confidence (source_set_id);

    WITH ranked AS (
        SELECT
            graph, pattern_id, source_set_id, objects,
            rank() OVER by_c AS rank, row_number() OVER by_c AS place
        FROM candidate LEFT JOIN confidence USING (source_set_id)
        WHERE is_shared OR pays_lone_claims
        WINDOW by_c AS (PARTITION BY pattern_id ORDER BY known IS FALSE, coalesce(c, 0) DESC)
    ),

    -- Tied facts share the points of their places.
    reward AS (
        SELECT source_set_id, objects * avg(points) OVER (PARTITION BY pattern_id, rank) AS v
        FROM ranked INNER JOIN scoring_rule USING (graph, place)
        WHERE rank <= paid_places
    ),

    paid AS MATERIALIZED (SELECT source_set_id, sum(v) AS v FROM reward GROUP BY source_set_id),

    -- r(s) is what a source's facts earned, as a share of what they could have.
    reliability AS MATERIALIZED (
        SELECT source_id, sum(v) AS earned FROM supporter INNER JOIN paid USING (source_set_id)
        GROUP BY source_id
    )

    INSERT INTO estimate
    SELECT source_id, coalesce(earned, 0) / attainable
    FROM trust INNER JOIN normalisation USING (source_id) LEFT JOIN reliability USING (source_id);
END
$$;

-- The number of points that a source could have earned, with the best score as 1.
CREATE OR REPLACE FUNCTION tdb_truth.attainable(
    normalisation text, objects bigint, claims bigint, overlapping_claims bigint
) RETURNS bigint
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE normalisation
    WHEN 'A' THEN objects
    WHEN 'C' THEN greatest(claims, 1)
    WHEN 'overlap' THEN nullif(overlapping_claims, 0)
END;

CREATE OR REPLACE PROCEDURE tdb_truth.sf_start()
LANGUAGE plpgsql AS $$
DECLARE
    scores numeric[] := (SELECT method.scores FROM method);
    rule text := (SELECT method.normalisation FROM method);
BEGIN
    -- The points are rounded so that no reliability is too small for a float.
    CREATE UNLOGGED TABLE scoring_rule AS
    SELECT
        graph,
        place::bigint,
        round(CASE
            WHEN scores IS NOT NULL THEN coalesce(scores[place], 0) / scores[1]
            WHEN most_facts = 1 THEN 1
            ELSE (most_facts - place)::numeric / (most_facts - 1)
        END, 30)::float8 AS points
    FROM graph, generate_series(1, most_facts) AS place;

    CREATE UNLOGGED TABLE normalisation AS
    SELECT source_id, tdb_truth.attainable(rule, objects, claims, overlapping_claims) AS attainable
    FROM source INNER JOIN graph USING (graph);
    ANALYZE scoring_rule (graph, place), normalisation (source_id);

    -- A source that can earn nothing cannot be judged.
    UPDATE trust SET reliability = NULL
    WHERE source_id IN (SELECT source_id FROM normalisation WHERE attainable IS NULL);

    CREATE UNLOGGED TABLE confidence (source_set_id bigint, c float8);
END
$$;

CREATE OR REPLACE PROCEDURE tdb_truth.sf_finish()
LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO belief
    SELECT candidate.*, coalesce(c, 0), coalesce(c, 0)
    FROM candidate INNER JOIN stopped USING (graph) LEFT JOIN confidence USING (source_set_id);
END
$$;
