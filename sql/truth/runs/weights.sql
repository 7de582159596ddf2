-- How much each claim counts, where that is less than 1.

CREATE OR REPLACE PROCEDURE tdb_truth.weigh_claims(run tdb_truth.runs)
LANGUAGE plpgsql SET plan_cache_mode = force_custom_plan SET timezone = 'UTC' AS $$
DECLARE
    half_life interval := (run.options ->> 'half_life')::interval;
BEGIN
    -- That a claim is stale is a guess, which gives way to trust and to the rule `stale`.
    INSERT INTO tdb_truth.run_weights (run_id, object_id, source_id, weight)
    SELECT run.run_id, object_id, source_id, 0
    FROM tdb_truth.stale_claims(run.dataset_id)
    INNER JOIN tdb_truth.objects USING (object_id)
    WHERE
        dataset_id = run.dataset_id
        AND attribute_id NOT IN (
            SELECT attribute_id FROM tdb_truth.attribute_rules
            WHERE dataset_id = run.dataset_id AND rule = 'stale' AND value = 'no'
        )
        AND (attribute_id, source_id) NOT IN (
            SELECT attribute_id, unnest(source_ids) FROM unnest(tdb_truth.trusted(run))
        );

    IF half_life IS NOT NULL THEN
        IF NOT EXISTS (
            SELECT FROM tdb_truth.sources WHERE dataset_id = run.dataset_id AND has_times
        ) THEN
            RAISE invalid_parameter_value USING
                MESSAGE = '--half-life needs claims that have times.',
                HINT = 'Load them with --time, or give --half-life 0 to do without.';
        END IF;

        -- Only the weights within an object are compared, so ages count from its newest claim.
        -- A claim without a time is as old as its source's last load.
        WITH aged AS (
            SELECT object_id, source_id, max(seen_at) OVER (PARTITION BY object_id) - seen_at AS age
            FROM tdb_truth.claims
            INNER JOIN tdb_truth.sources USING (dataset_id, source_id),
                LATERAL (SELECT coalesce(observed_at, last_seen) AS seen_at) AS seen
            WHERE dataset_id = run.dataset_id
        )

        INSERT INTO tdb_truth.run_weights (run_id, object_id, source_id, weight)
        SELECT
            run.run_id,
            object_id,
            source_id,
            0.5 ^ least(extract(EPOCH FROM age)::float8 / extract(EPOCH FROM half_life)::float8, 30)
        FROM aged
        WHERE age > '0'
        ON CONFLICT DO NOTHING;
    END IF;
END
$$;
