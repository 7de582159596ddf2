-- How much each claim counts, where that is less than 1.

CREATE OR REPLACE PROCEDURE tdb_truth.weigh_claims(half_life interval)
LANGUAGE plpgsql AS $$
BEGIN
    CREATE UNLOGGED TABLE claim_weight AS
    SELECT object_id, source_id, 0::float8 AS weight
    FROM tdb_truth.stale_claims((SELECT dataset_id FROM this_dataset));

    IF half_life IS NOT NULL THEN
        IF NOT EXISTS (SELECT FROM sources WHERE has_times) THEN
            RAISE invalid_parameter_value USING
                MESSAGE = '--half-life needs claims that have times.',
                HINT = 'Load them with --time, or give --half-life 0 to do without.';
        END IF;

        -- Only the weights within an object are compared, so ages count from its newest claim.
        -- A claim without a time is as old as its source's last load.
        WITH aged AS (
            SELECT object_id, source_id, max(seen_at) OVER (PARTITION BY object_id) - seen_at AS age
            FROM claims
            INNER JOIN sources USING (source_id),
                LATERAL (SELECT coalesce(observed_at, last_seen) AS seen_at) AS seen
        )

        INSERT INTO claim_weight
        SELECT
            object_id,
            source_id,
            0.5 ^ least(extract(EPOCH FROM age)::float8 / extract(EPOCH FROM half_life)::float8, 30)
        FROM aged
        LEFT JOIN claim_weight AS stale USING (object_id, source_id)
        WHERE age > '0' AND stale.weight IS NULL;
    END IF;
    ANALYZE claim_weight (object_id, source_id);

    INSERT INTO tdb_truth.run_weights SELECT run_id, claim_weight.* FROM run, claim_weight;
END
$$;
