-- Sum up the parts of a run.

-- Where attributes were solved apart, a source's overall reliability is its average over them,
-- weighted by the claims that could be judged.
CREATE OR REPLACE PROCEDURE tdb_truth.pool_sources(run tdb_truth.runs)
LANGUAGE plpgsql AS $$
DECLARE
    id integer := run.run_id;
    iterations integer := cardinality(run.distances);
    answers float8 := run.objects;
BEGIN
    WITH stored AS (SELECT * FROM tdb_truth.run_sources WHERE run_id = id),

    pooled AS (
        SELECT
            source_id,
            iteration,
            sum(overlapping_claims * history[least(iteration, cardinality(history))])
            / nullif(sum(overlapping_claims), 0) AS reliability
        FROM (SELECT *, generate_series(1, iterations) AS iteration FROM stored) AS repeated
        GROUP BY source_id, iteration
    ),

    course AS (
        SELECT source_id, array_agg(reliability ORDER BY iteration) AS history
        FROM pooled
        GROUP BY source_id
    )

    INSERT INTO tdb_truth.run_sources (
        run_id, source_id, graph, reliability, history,
        claims, overlapping_claims, contested_claims, coverage, prior, evidence, decides
    )
    SELECT
        id, source_id, 0,
        tdb_truth.as_share(course.history[iterations]), coalesce(course.history, '{}'),
        coalesce(sum(claims), 0), coalesce(sum(overlapping_claims), 0),
        coalesce(sum(contested_claims), 0), coalesce(sum(claims), 0) / answers,
        avg(prior), sum(evidence), sum(decides)
    FROM tdb_truth.sources LEFT JOIN stored USING (source_id) LEFT JOIN course USING (source_id)
    WHERE dataset_id = run.dataset_id AND NOT is_dropped
    GROUP BY source_id, course.history;
END
$$;

-- Why each method was chosen, in one line. Where there are several, it names their attributes.
CREATE OR REPLACE FUNCTION tdb_truth.reasons(run tdb_truth.runs) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        WITH used AS (
            SELECT
                method,
                tdb_truth.abridged(array_agg(coalesce(name, 'the rest') ORDER BY name)) AS names,
                (array_agg(reason ORDER BY name))[1] AS reason
            FROM tdb_truth.run_attributes
            INNER JOIN tdb_truth.attributes USING (attribute_id)
            WHERE run_id = run.run_id AND dataset_id = run.dataset_id
            GROUP BY method
        )

        SELECT CASE count(*)
            WHEN 1 THEN min(reason)
            ELSE string_agg(format('%s for %s (%s)', method, names, reason), '; ' ORDER BY method)
        END || '.'
        FROM used
    );
END
$$;

-- The settings shown are those of the method that answered the most objects.
CREATE OR REPLACE PROCEDURE tdb_truth.conclude_run(run tdb_truth.runs, outcomes tdb_truth.outcome[])
LANGUAGE plpgsql AS $$
DECLARE
    main tdb_truth.methods := tdb_truth.find_method((
        SELECT method FROM unnest(outcomes)
        GROUP BY method ORDER BY sum(objects) DESC, method LIMIT 1
    ), run.options);
BEGIN
    UPDATE tdb_truth.runs
    SET
        chosen_method = (
            SELECT string_agg(DISTINCT method, ' + ') FROM tdb_truth.run_attributes
            WHERE run_id = run.run_id
        ),
        (converged, objects, contested, ties) = (
            SELECT bool_and(converged), sum(objects), sum(contested), sum(ties)
            FROM unnest(outcomes)
        ),
        distances = array(
            SELECT max(distance)
            FROM unnest(outcomes) AS outcome,
                unnest(outcome.distances) WITH ORDINALITY AS step (distance, iteration)
            GROUP BY iteration ORDER BY iteration
        ),
        reason = tdb_truth.reasons(run),
        settings = jsonb_strip_nulls(jsonb_build_object(
            'scores', main.scores, 'normalisation', main.normalisation,
            'epsilon', main.epsilon, 'max_iterations', main.max_iterations,
            'per_attribute', options ? 'per_attribute', 'priors', options ? 'priors',
            'trust', options -> 'trust', 'half_life', options -> 'half_life'
        ))
    WHERE run_id = run.run_id
    RETURNING * INTO run;

    IF NOT run.options ? 'per_attribute' AND NOT EXISTS (
        SELECT FROM tdb_truth.run_attributes WHERE run_id = run.run_id AND graph = 0
    ) THEN
        CALL tdb_truth.pool_sources(run);
    END IF;
END
$$;
