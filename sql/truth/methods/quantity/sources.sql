-- What an attribute of quantities shows of its sources: how close each comes, and its bias.

-- The median of some errors, given their quartiles. It is shrunk toward 0, and all the way unless
-- it is large beside both its standard error and the errors' own spread. A small bias is not worth
-- the risk that the known answers are unlike the others, as last month's are unlike next month's.
CREATE OR REPLACE FUNCTION tdb_truth.clear_bias(quartiles float8[], n bigint) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (
    SELECT CASE WHEN n >= 5 AND median ^ 2 > doubt THEN median - doubt / median ELSE 0 END
    FROM (
        SELECT quartiles[2] AS median, (quartiles[3] - quartiles[1]) ^ 2 * (0.5 + 3.4 / n) AS doubt
    ) AS measured
);

-- A claim's loss is its squared distance in scales, up to that of six.
CREATE OR REPLACE FUNCTION tdb_truth.loss(scales float8) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN least(abs(scales) / 6, 1) ^ 2;

-- A claim's closeness is 1 at no distance, one half at six scales, and 0 far away.
CREATE OR REPLACE FUNCTION tdb_truth.closeness(scales float8) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN abs(scales) < 1000 THEN 1 / (1 + scales * scales / 36) ELSE 0 END;

-- What pins and trusted sources teach about each source: its bias in usual scales, how many of its
-- claims they check, and the summed loss of those once the bias is taken off. A source shares the
-- attribute's bias unless it clearly has its own. `truths` is NaN where no number is known.
CREATE OR REPLACE FUNCTION tdb_truth.check_against_known(
    g tdb_truth.graph, q tdb_truth.quantities, truths float8[]
) RETURNS TABLE (source integer, bias float8, checks bigint, checked_loss float8)
LANGUAGE plpgsql IMMUTABLE AS $$
#variable_conflict use_column
DECLARE
    shared float8 := (
        SELECT tdb_truth.clear_bias(percentile_cont('{0.25,0.5,0.75}'::float8[]) WITHIN GROUP (
            ORDER BY (q.medians[pattern] - truths[pattern]) / q.usual_scales[pattern]
        ), count(*))
        FROM tdb_truth.patterns_of(g)
        WHERE truths[pattern] <> 'NaN'
    );
BEGIN
    RETURN QUERY
    WITH checked AS MATERIALIZED (
        SELECT
            unnest(tdb_truth.sources_in(g, source_set)) AS source,
            (q.xs[fact] - truths[pattern]) / q.usual_scales[pattern] AS error,
            q.usual_scales[pattern] / q.scales[pattern] AS stretch
        FROM tdb_truth.facts_of(g)
        WHERE truths[pattern] <> 'NaN' AND q.votes[fact] > 0
    ),

    biased AS (
        SELECT
            source,
            shared + tdb_truth.clear_bias(
                percentile_cont('{0.25,0.5,0.75}'::float8[]) WITHIN GROUP (ORDER BY error - shared),
                count(*)
            ) AS bias
        FROM checked
        GROUP BY source
    )

    SELECT
        source, coalesce(bias, shared), count(error),
        coalesce(sum(tdb_truth.loss((error - bias) * stretch)) FILTER (WHERE error IS NOT NULL), 0)
    FROM tdb_truth.sources_of(g)
    LEFT JOIN (checked INNER JOIN biased USING (source)) USING (source)
    GROUP BY source, bias;
END
$$;

-- A source's reliability is its mean closeness to the known answers, and elsewhere to the objects'
-- centres. Its precision, which weighs its claims, is its mean loss to the power of -1.5. There the
-- known answers take over from the centres as they grow.
CREATE OR REPLACE FUNCTION tdb_truth.judge_by_closeness(
    g tdb_truth.graph, q tdb_truth.quantities,
    OUT reliabilities float8[], OUT precisions float8[], OUT biases float8[]
)
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    totals float8[] := tdb_truth.sum_by_pattern(g, q.votes);
    truths float8[] := array(
        SELECT coalesce(max(number) FILTER (WHERE known AND totals[pattern] > 0), 'NaN')
        FROM tdb_truth.facts_of(g)
        GROUP BY pattern
        ORDER BY pattern
    );
    losses float8[];
    closeness float8[];
BEGIN
    -- Text is no miss where it is known to be right, or most sources give text.
    SELECT
        array_agg(is_shared::integer * coalesce(
            tdb_truth.loss((x - centre) / scale), (totals[pattern] > 0)::integer
        )),
        array_agg(is_shared::integer * coalesce(
            tdb_truth.closeness((x - coalesce(nullif(truths[pattern], 'NaN'), centre)) / scale),
            coalesce(known, totals[pattern] = 0)::integer
        ))
    INTO losses, closeness
    FROM (
        SELECT
            pattern, is_shared, known, q.centres[pattern] AS centre,
            q.scales[pattern] AS scale,
            CASE WHEN q.votes[fact] > 0 THEN q.xs[fact] END AS x
        FROM tdb_truth.facts_of(g)
    ) AS fact;
    losses := tdb_truth.sum_by_source(g, tdb_truth.sum_of_facts(g, losses));
    closeness := tdb_truth.sum_by_source(g, tdb_truth.sum_of_facts(g, closeness));

    -- A source starts with one claim as good as the attribute's average.
    WITH unchecked AS (
        SELECT
            *,
            coalesce((
                losses[source]
                + sum(losses[source]) OVER () / nullif(sum(overlapping_claims) OVER (), 0)
            ) / (overlapping_claims + 1), 1) AS mean_loss
        FROM tdb_truth.sources_of(g)
    ),

    -- Claims lie further from the truth than from their own centre, by this factor.
    levelled AS (
        SELECT
            *,
            nullif(sum(checked_loss) OVER (), 0) / nullif(sum(checks * mean_loss) OVER (), 0)
                AS factor
        FROM unchecked INNER JOIN tdb_truth.check_against_known(g, q, truths) USING (source)
    )

    -- The mean over all of a source's claims counts as five checked ones.
    SELECT
        array_agg(closeness[source] / nullif(overlapping_claims, 0) ORDER BY source),
        array_agg(
            greatest(coalesce(prior, 1), 0.01) / greatest(
                (checked_loss + 5 * mean_loss * coalesce(factor, 1)) / (checks + 5), 1e-4
            ) ^ 1.5
            ORDER BY source
        ),
        array_agg(bias ORDER BY source)
    INTO reliabilities, precisions, biases
    FROM levelled;
END
$$;
