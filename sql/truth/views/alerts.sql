-- What looks broken after a run. An alert stands until a run finds that it no longer holds.

-- The sources that are less than half as reliable as in a recent run with the same options, and by
-- more than chance explains. A feed that only adds objects keeps its old record, so the claims that
-- it has added since are judged by themselves as well.
CREATE OR REPLACE FUNCTION tdb_truth.collapsed_sources(run integer)
RETURNS TABLE (source_id integer, message text, baseline_run_id integer)
LANGUAGE sql STABLE AS $$
WITH this_run AS (
    SELECT * FROM tdb_truth.runs WHERE run_id = run
),
earlier_run AS (
    (
        SELECT max(earlier.run_id) AS run_id
        FROM this_run
        INNER JOIN tdb_truth.runs AS earlier USING (dataset_id, options)
        WHERE earlier.revision < this_run.revision
        GROUP BY earlier.revision
        ORDER BY earlier.revision DESC
        LIMIT 7
    )
    UNION
    SELECT baseline_run_id FROM this_run INNER JOIN tdb_truth.alerts USING (dataset_id)
),
compared AS (
    SELECT
        source_id, graph, before.run_id AS baseline_run_id,
        before.reliability AS was, before.overlapping_claims AS had,
        judged.*
    FROM tdb_truth.run_sources AS now
    INNER JOIN tdb_truth.run_sources AS before USING (source_id, graph)
    CROSS JOIN LATERAL (
        SELECT now.reliability, now.overlapping_claims AS claims, FALSE AS is_on_added
        UNION ALL
        SELECT
            greatest(0, now.reliability * now.evidence - before.reliability * before.evidence)
            / (now.evidence - before.evidence),
            now.evidence - before.evidence,
            TRUE
        WHERE now.evidence - before.evidence >= greatest(20, before.evidence / 10)
    ) AS judged
    WHERE
        now.run_id = run AND before.run_id = any(array(SELECT run_id FROM earlier_run))
        AND before.reliability >= 0.5
        AND now.reliability < before.reliability
        AND judged.reliability < before.reliability / 2
)

SELECT DISTINCT ON (source_id)
    source_id,
    format(
        'The reliability of %s fell from %s in run %s to %s%s%s. '
        'Check its units, columns and keys.',
        sources.name, round(was::numeric, 2), baseline_run_id, round(reliability::numeric, 2),
        ' on ' || attributes.name,
        CASE WHEN is_on_added THEN ' in the claims that it has added' END
    ),
    baseline_run_id
FROM compared
CROSS JOIN this_run
INNER JOIN tdb_truth.sources USING (dataset_id, source_id)
LEFT JOIN tdb_truth.attributes
    ON (attributes.dataset_id, attributes.attribute_id) = (this_run.dataset_id, graph)
    AND graph IN (
        SELECT decided.graph FROM tdb_truth.run_attributes AS decided WHERE decided.run_id = run
        GROUP BY decided.graph HAVING count(*) = 1
    )
WHERE
    least(had, claims) > 0
    AND tdb_truth.reliability_high(least(reliability, 1), claims)
    < tdb_truth.reliability_low(was, had)
ORDER BY source_id, is_on_added, graph, baseline_run_id DESC
$$;

-- The sources that side with the answers on under a tenth of their claims, beyond doubt. Guessing
-- does better than that among a few labels, so they are likely to be misread.
CREATE OR REPLACE FUNCTION tdb_truth.isolated_sources(run integer)
RETURNS TABLE (source_id integer, message text)
LANGUAGE sql STABLE AS $$
SELECT DISTINCT ON (source_id)
    source_id,
    format(
        '%s hardly ever agrees with the answers%s. Check that it is a source, and that it spells '
        'its values as the others do.',
        source, ' on ' || attribute
    )
FROM tdb_truth.rated_sources
WHERE
    run_id = run AND evidence = overlapping_claims
    AND tdb_truth.reliability_high(reliability, evidence) < 0.1
ORDER BY source_id, attribute
$$;

-- A message if the last run that had new claims overturned three times the usual share of answers.
-- That must be at least 5% of them, or 20% while the dataset has no usual share.
CREATE OR REPLACE FUNCTION tdb_truth.many_overturned(dataset integer) RETURNS SETOF text
LANGUAGE sql STABLE AS $$
WITH run AS (
    SELECT
        run_id, overturned,
        overturned::float8 / nullif(coalesce(lag(objects) OVER in_order, objects), 0) AS share,
        revision <> lag(revision) OVER in_order OR overturned > 0 AS has_news
    FROM tdb_truth.runs
    WHERE dataset_id = dataset
    WINDOW in_order AS (ORDER BY run_id)
),
recent AS (
    SELECT * FROM run WHERE has_news ORDER BY run_id DESC LIMIT 30
)

SELECT format(
    'Run %s overturned %s answers, %s%% of all%s. `tdb diff` lists them.',
    latest.run_id, tdb_truth.with_commas(latest.overturned), round(100 * latest.share),
    ', where ' || round(100 * usual.share::numeric, 1) || '% is usual'
)
FROM (SELECT * FROM recent ORDER BY run_id DESC LIMIT 1) AS latest
CROSS JOIN LATERAL (
    SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY share) AS share
    FROM recent WHERE recent.run_id < latest.run_id
) AS usual
WHERE
    latest.overturned >= 5
    AND latest.share >= greatest(0.05, coalesce(3 * usual.share, 0.2))
$$;

-- Replaces the dataset's alerts with those of its newly published run, and tells the new ones.
CREATE OR REPLACE FUNCTION tdb_truth.record_alerts(run integer) RETURNS SETOF text
LANGUAGE sql AS $$
WITH this_run AS (
    SELECT dataset_id FROM tdb_truth.runs WHERE run_id = run
),
collapsed AS (SELECT * FROM tdb_truth.collapsed_sources(run)),
found AS (
    SELECT 'collapsed' AS kind, * FROM collapsed
    UNION ALL
    SELECT 'isolated', *, NULL FROM tdb_truth.isolated_sources(run)
    WHERE source_id NOT IN (SELECT source_id FROM collapsed)
    UNION ALL
    SELECT
        'silent',
        source_id,
        format(
            '%s has been silent since %s. `tdb drop source` removes a source that has ended.',
            sources.name, to_char(silent.last_seen AT TIME ZONE 'UTC', 'YYYY-MM-DD')
        ),
        NULL
    FROM this_run
    CROSS JOIN tdb_truth.silent_sources(dataset_id) AS silent
    INNER JOIN tdb_truth.sources USING (dataset_id, source_id)
    UNION ALL
    SELECT 'pin', NULL, message, NULL
    FROM this_run CROSS JOIN tdb_truth.overtaken_pins(dataset_id) AS message
    UNION ALL
    SELECT 'overturned', NULL, message, NULL
    FROM this_run CROSS JOIN tdb_truth.many_overturned(dataset_id) AS message
),
standing AS (
    DELETE FROM tdb_truth.alerts WHERE dataset_id = (SELECT dataset_id FROM this_run)
    RETURNING *
),
recorded AS (
    INSERT INTO tdb_truth.alerts (
        dataset_id, kind, source_id, message, baseline_run_id, since_run_id
    )
    SELECT
        this_run.dataset_id, found.kind, found.source_id, found.message, found.baseline_run_id,
        coalesce(standing.since_run_id, run)
    FROM this_run
    CROSS JOIN found
    LEFT JOIN standing
        ON (found.kind, coalesce(found.source_id::text, found.message))
        = (standing.kind, coalesce(standing.source_id::text, standing.message))
    RETURNING *
),
news AS (
    SELECT message, row_number() OVER (ORDER BY kind, source_id) AS place, count(*) OVER () AS total
    FROM recorded WHERE since_run_id = run
)

SELECT CASE
    WHEN place <= 10 THEN 'Alert: ' || message
    ELSE format('`tdb show alerts` lists %s more.', tdb_truth.with_commas(total - 10))
END
FROM news
WHERE place <= 11
ORDER BY place
$$;

CREATE OR REPLACE VIEW tdb.alerts AS
SELECT
    datasets.name AS dataset,
    alerts.kind,
    sources.name AS source,
    alerts.message,
    current_runs.run_id,
    alerts.since_run_id,
    runs.finished_at AS since
FROM tdb_truth.alerts
INNER JOIN tdb_truth.datasets USING (dataset_id)
INNER JOIN tdb_truth.current_runs USING (dataset_id)
LEFT JOIN tdb_truth.sources USING (dataset_id, source_id)
LEFT JOIN tdb_truth.runs ON alerts.since_run_id = runs.run_id;

COMMENT ON VIEW tdb.alerts IS 'What looked broken to the current run.';
COMMENT ON COLUMN tdb.alerts.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.alerts.kind IS
'collapsed (a source''s reliability), isolated (a source that hardly ever agrees), silent (a '
'source), pin (its sources have changed their claims since) or overturned'
' (unusually many answers).';
COMMENT ON COLUMN tdb.alerts.source IS 'The source, if it is about one.';
COMMENT ON COLUMN tdb.alerts.message IS 'What was seen, with the figures.';
COMMENT ON COLUMN tdb.alerts.run_id IS 'The current run.';
COMMENT ON COLUMN tdb.alerts.since_run_id IS 'The run that first raised it.';
COMMENT ON COLUMN tdb.alerts.since IS 'When that run was published.';
