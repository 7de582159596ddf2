-- What an attribute of quantities shows of its sources: how close each comes, and its bias.

-- For each pattern, the number that a pin or a trusted source gives, or else NaN.
CREATE OR REPLACE FUNCTION tdb_truth.known_numbers(g tdb_truth.graph) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN array(
        SELECT coalesce(max(number) FILTER (WHERE known), 'NaN') FROM tdb_truth.facts_of(g)
        GROUP BY pattern
        ORDER BY pattern
    );
END
$$;

-- A source's reliability is its mean closeness to the known answers, and elsewhere to the objects'
-- centres. Closeness is 1 at no distance, and one half at six scales. Text has 1 where it is known
-- to be right or most sources give text, and otherwise 0.
CREATE OR REPLACE FUNCTION tdb_truth.mean_closeness(g tdb_truth.graph, q tdb_truth.quantities)
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    targets float8[] := array(
        SELECT coalesce(nullif(truth, 'NaN'), centre)
        FROM unnest(tdb_truth.known_numbers(g), q.centres) AS pattern (truth, centre)
    );
    distances float8[] := tdb_truth.distances(g, q.xs, targets);
    sums float8[] := tdb_truth.sum_by_source(g, tdb_truth.sum_of_facts(g, array(
        SELECT is_shared::integer * CASE
            WHEN q.votes[fact] = 0 THEN coalesce(known, q.totals[pattern] = 0)::integer
            ELSE 1 / (1 + least(distances[fact] / q.scales[pattern] / 6, 1e9) ^ 2)
        END
        FROM tdb_truth.facts_of(g)
    )));
BEGIN
    RETURN array(SELECT sums[source] / nullif(overlapping_claims, 0) FROM tdb_truth.sources_of(g));
END
$$;

-- A claim's loss is its squared distance, as a share of that of six scales, and at most 1.
CREATE OR REPLACE FUNCTION tdb_truth.loss(distance float8, scale float8) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN least(abs(distance) / scale / 6, 1) ^ 2;

-- Each source's mean loss against the objects' centres. It starts with one average claim.
CREATE OR REPLACE FUNCTION tdb_truth.mean_losses(g tdb_truth.graph, q tdb_truth.quantities)
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    sums float8[] := tdb_truth.sum_by_source(g, tdb_truth.sum_of_facts(g, array(
        SELECT is_shared::integer * CASE
            WHEN q.votes[fact] = 0 THEN sign(q.totals[pattern])
            ELSE tdb_truth.loss(q.xs[fact] - q.centres[pattern], q.scales[pattern])
        END
        FROM tdb_truth.facts_of(g)
    )));
    average float8 := (
        SELECT coalesce(sum(sums[source]) / nullif(sum(overlapping_claims), 0), 1)
        FROM tdb_truth.sources_of(g)
    );
BEGIN
    RETURN array(
        SELECT (sums[source] + average) / (overlapping_claims + 1) FROM tdb_truth.sources_of(g)
    );
END
$$;

-- The median of n errors, given their quartiles. It is shrunk toward 0, and all the way unless it
-- is large beside both its standard error and the errors' own spread. A small bias is not worth the
-- risk that the known answers are unlike the others, as last month's are unlike next month's.
CREATE OR REPLACE FUNCTION tdb_truth.clear_bias(quartiles float8[], n bigint) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (
    SELECT CASE WHEN median ^ 2 > doubt THEN median - doubt / median ELSE 0 END
    FROM (
        SELECT quartiles[2] AS median, (quartiles[3] - quartiles[1]) ^ 2 * (0.5 + 3.4 / n) AS doubt
    ) AS measured
);

-- Each source's bias in usual scales, which only known answers can show, and its precision. That
-- is its mean loss to the power of -1.5, where known answers take over as they grow.
CREATE OR REPLACE FUNCTION tdb_truth.weigh_sources(
    g tdb_truth.graph, q tdb_truth.quantities, OUT biases float8[], OUT precisions float8[]
)
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    truths float8[] := tdb_truth.known_numbers(g);
    losses float8[] := tdb_truth.mean_losses(g, q);
BEGIN
    WITH checked AS MATERIALIZED (
        SELECT
            unnest(tdb_truth.sources_in(g, source_set)) AS source,
            (q.xs[fact] - truths[pattern]) / q.usual_scales[pattern] AS error,
            q.scales[pattern] / q.usual_scales[pattern] AS scale
        FROM tdb_truth.facts_of(g)
        WHERE truths[pattern] <> 'NaN' AND q.votes[fact] > 0
    ),

    -- Fewer than five checks teach nothing, or one pin would break all of two sources' ties.
    biased AS (
        SELECT source, tdb_truth.clear_bias(
            percentile_cont('{0.25,0.5,0.75}'::float8[]) WITHIN GROUP (ORDER BY error), count(*)
        ) AS bias
        FROM checked
        GROUP BY source
        HAVING count(*) >= 5
    ),

    graded AS (
        SELECT source, bias, count(*) AS checks, sum(tdb_truth.loss(error - bias, scale)) AS loss
        FROM checked INNER JOIN biased USING (source)
        GROUP BY source, bias
    ),

    -- Claims lie further from the truth than from their own centre. Without this factor, a source
    -- would gain by never being checked.
    level AS (
        SELECT coalesce(nullif(sum(loss), 0) / nullif(sum(checks * losses[source]), 0), 1) AS factor
        FROM graded
    ),

    -- The mean over all of a source's claims counts as ten checked ones.
    blended AS (
        SELECT
            source, coalesce(bias, 0) AS bias, greatest(coalesce(prior, 1), 0.01) AS prior,
            (coalesce(loss, 0) + 10 * factor * losses[source]) / (coalesce(checks, 0) + 10) AS loss
        FROM tdb_truth.sources_of(g) LEFT JOIN graded USING (source) CROSS JOIN level
    )

    SELECT
        array_agg(bias ORDER BY source),
        array_agg(prior / greatest(loss, 1e-4) ^ 1.5 ORDER BY source)
    INTO biases, precisions
    FROM blended;
END
$$;

-- Each fact's number, less the mean bias of its sources. Text stays NaN.
CREATE OR REPLACE FUNCTION tdb_truth.without_biases(
    g tdb_truth.graph, q tdb_truth.quantities, biases float8[], precisions float8[]
) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    sums float8[] := tdb_truth.sum_by_set(g, array(SELECT unnest(biases) * unnest(precisions)));
    totals float8[] := tdb_truth.sum_by_set(g, precisions);
BEGIN
    RETURN array(
        SELECT g.numbers[fact] - q.usual_scales[pattern] * coalesce(
            sums[source_set] / nullif(totals[source_set], 0), 0
        )
        FROM tdb_truth.facts_of(g)
    );
END
$$;
