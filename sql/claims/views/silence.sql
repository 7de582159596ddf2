-- Sources that have fallen silent, and their claims that have gone stale.

-- How long a source may say nothing before it counts as silent: three of its longest gaps, within
-- three days and two years. One whose habits are not known yet gets a month.
CREATE OR REPLACE FUNCTION tdb_truth.patience(source tdb_truth.sources) RETURNS interval
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN source.last_seen - source.first_seen < interval '2 days' THEN interval '30 days'
    ELSE least(greatest(3 * source.longest_gap, interval '3 days'), interval '730 days')
END;

-- Silence is measured against the dataset's other sources, so that old data can be loaded.
CREATE OR REPLACE VIEW tdb_truth.silent_sources AS
SELECT dataset_id, source_id, last_seen, patience
FROM (
    SELECT
        sources.*,
        tdb_truth.patience(sources) AS patience,
        max(sources.last_seen) OVER (PARTITION BY sources.dataset_id, sources.has_times) AS latest
    FROM tdb_truth.sources
    WHERE NOT sources.is_dropped
) AS measured
WHERE latest - last_seen > patience;

-- The claims of silent sources on objects whose value a live source has since seen change.
CREATE OR REPLACE FUNCTION tdb_truth.stale_claims(id integer)
RETURNS TABLE (object_id integer, source_id integer)
LANGUAGE plpgsql STABLE
SET search_path = tdb_truth, pg_temp SET enable_nestloop = off
SET plan_cache_mode = force_custom_plan
AS $$
#variable_conflict use_column
BEGIN
    IF NOT EXISTS (
        SELECT FROM silent_sources INNER JOIN sources USING (dataset_id, source_id)
        WHERE dataset_id = id AND has_times
    ) THEN
        RETURN;
    END IF;
    RETURN QUERY
    WITH said AS NOT MATERIALIZED (
        SELECT
            object_id, source_id, key, observed_at,
            coalesce(first_observed_at, observed_at) AS since
        FROM claims INNER JOIN spellings USING (dataset_id, spelling_id) WHERE dataset_id = id
    ),
    earlier AS (
        SELECT
            object_id, source_id, said.key, said.since, past.observed_at,
            coalesce(past.first_observed_at, past.observed_at) AS past_since,
            max(past.observed_at) FILTER (WHERE spellings.key <> said.key)
                OVER (PARTITION BY object_id, source_id) AS last_differed
        FROM observations AS past
        INNER JOIN spellings USING (dataset_id, spelling_id)
        INNER JOIN said USING (object_id, source_id)
        WHERE dataset_id = id AND past.observed_at < said.observed_at AND spellings.key IS NOT NULL
    ),
    changes AS (
        SELECT
            object_id, key, sources.last_seen,
            least(since, min(past_since) FILTER (WHERE observed_at > last_differed)) AS changed_at
        FROM earlier INNER JOIN sources USING (source_id)
        WHERE dataset_id = id AND last_differed IS NOT NULL
        GROUP BY object_id, source_id, key, since, sources.last_seen
    )
    SELECT object_id, source_id
    FROM said INNER JOIN silent_sources AS silent USING (source_id)
    WHERE dataset_id = id AND EXISTS (
        SELECT FROM changes
        WHERE
            changes.object_id = said.object_id AND changes.key <> said.key
            AND changed_at > said.observed_at AND changes.last_seen - silent.last_seen > patience
    );
END
$$;
