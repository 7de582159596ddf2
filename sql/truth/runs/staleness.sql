-- Sources that have fallen silent, and their claims that have gone stale.

-- The sources that have reported more than once: in several loads, or at a later time on the same
-- object. A table whose rows each have their own date has not.
CREATE OR REPLACE FUNCTION tdb_truth.repeating_sources(id integer) RETURNS SETOF integer
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan AS $$
BEGIN
    RETURN QUERY
    SELECT source_id
    FROM tdb_truth.observations INNER JOIN tdb_truth.files USING (file_id)
    WHERE dataset_id = id
    GROUP BY source_id
    HAVING
        min(load_id) < max(load_id)
        OR bool_or(first_observed_at < observed_at OR status = 'outdated');
END
$$;

-- A source is silent once the others have gone on without it for longer than `max_gap`. For a feed
-- that is three of its longest gaps, from three days to two years. Any other source gets two years.
-- Silence is measured against the other sources and not the clock, so that old data can be loaded.
CREATE OR REPLACE FUNCTION tdb_truth.silent_sources(id integer)
RETURNS TABLE (source_id integer, has_times boolean, last_seen timestamptz, max_gap interval)
LANGUAGE sql STABLE AS $$
WITH quiet AS (
    SELECT
        *,
        max(last_seen) OVER (PARTITION BY has_times) - last_seen AS silence,
        least(greatest(3 * longest_gap, interval '3 days'), interval '730 days') AS gap_of_a_feed
    FROM tdb_truth.sources
    WHERE dataset_id = id AND NOT is_dropped
),

judged AS MATERIALIZED (
    SELECT
        *,
        CASE
            WHEN last_seen - first_seen < interval '2 days' THEN interval '730 days'
            WHEN NOT has_times OR source_id IN (SELECT tdb_truth.repeating_sources(id))
                THEN gap_of_a_feed
            ELSE interval '730 days'
        END AS max_gap
    FROM quiet
    WHERE silence > gap_of_a_feed
)

SELECT source_id, has_times, last_seen, max_gap FROM judged
WHERE silence > max_gap
$$;

-- The claims of silent sources on objects whose value a live source has since seen change.
CREATE OR REPLACE FUNCTION tdb_truth.stale_claims(id integer)
RETURNS TABLE (object_id integer, source_id integer)
LANGUAGE plpgsql STABLE SET enable_nestloop = off SET plan_cache_mode = force_custom_plan AS $$
#variable_conflict use_column
BEGIN
    IF NOT EXISTS (SELECT FROM tdb_truth.silent_sources(id) WHERE has_times) THEN
        RETURN;
    END IF;
    RETURN QUERY
    WITH said AS NOT MATERIALIZED (
        SELECT
            object_id, source_id, key, observed_at,
            coalesce(first_observed_at, observed_at) AS since
        FROM tdb_truth.claims INNER JOIN tdb_truth.spellings USING (dataset_id, spelling_id)
        WHERE dataset_id = id
    ),

    -- What each source said of the object before, and when that last was another value.
    earlier AS (
        SELECT
            object_id, source_id, said.key, said.since, past.observed_at,
            coalesce(past.first_observed_at, past.observed_at) AS past_since,
            max(past.observed_at) FILTER (WHERE spellings.key <> said.key)
                OVER (PARTITION BY object_id, source_id) AS last_differed
        FROM tdb_truth.observations AS past
        INNER JOIN tdb_truth.spellings USING (dataset_id, spelling_id)
        INNER JOIN said USING (object_id, source_id)
        WHERE dataset_id = id AND past.observed_at < said.observed_at AND spellings.key IS NOT NULL
    ),

    changes AS (
        SELECT
            object_id, key, sources.last_seen,
            least(since, min(past_since) FILTER (WHERE observed_at > last_differed)) AS changed_at
        FROM earlier INNER JOIN tdb_truth.sources USING (source_id)
        WHERE dataset_id = id AND last_differed IS NOT NULL
        GROUP BY object_id, source_id, key, since, sources.last_seen
    )

    SELECT object_id, source_id
    FROM said INNER JOIN tdb_truth.silent_sources(id) AS silent USING (source_id)
    WHERE EXISTS (
        SELECT FROM changes
        WHERE
            changes.object_id = said.object_id AND changes.key <> said.key
            AND changed_at > said.observed_at AND changes.last_seen - silent.last_seen > max_gap
    );
END
$$;
