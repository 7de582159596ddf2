-- What `tdb show` prints: the public views, in the order in which people read them.

-- name: truths
SELECT
    object, attribute, value, confidence, margin, tied, supporters, runner_up, pinned,
    probability, estimate, low, high, value_number, value_time
FROM tdb.truths
WHERE dataset = %(dataset)s
ORDER BY object, attribute;

-- name: facts
SELECT object, attribute, value, confidence, rank, supporters
FROM tdb.facts
WHERE dataset = %(dataset)s
ORDER BY object, attribute, rank, value;

-- name: members
SELECT object, attribute, member, chosen, probability
FROM tdb.members
WHERE dataset = %(dataset)s
ORDER BY object ASC, attribute ASC, probability DESC, member ASC;

-- name: close_calls
SELECT object, attribute, value, runner_up, probability, supporters, tied
FROM tdb.close_calls
WHERE dataset = %(dataset)s
ORDER BY priority DESC, object ASC, attribute ASC;

-- name: reliability
SELECT
    source, attribute, reliability, claims, contested_claims, coverage, low, high, last_seen,
    decides
FROM tdb.reliability
WHERE dataset = %(dataset)s
ORDER BY attribute ASC, reliability DESC NULLS LAST, source ASC;

-- name: corrections
SELECT source, object, attribute, value, answer, gap, probability
FROM tdb.corrections
WHERE dataset = %(dataset)s
ORDER BY severity DESC, probability DESC, object ASC, attribute ASC, source ASC;

-- name: agreement
SELECT attribute, alpha, objects, sources, level
FROM tdb.agreement
WHERE dataset = %(dataset)s
ORDER BY attribute;

-- name: runs
SELECT
    run_id,
    method,
    chosen_method,
    settings,
    iterations,
    converged,
    is_current,
    started_at,
    finished_at
FROM tdb.runs
WHERE dataset = %(dataset)s
ORDER BY run_id;

-- name: iterations
SELECT iteration, source, attribute, reliability
FROM tdb.iterations
WHERE
    dataset = %(dataset)s AND run_id IN (
        SELECT runs.run_id FROM tdb.runs
        WHERE runs.is_current
    )
ORDER BY attribute, iteration, source;

-- name: copiers
SELECT source, other_source, probability, shared_errors, expected_errors, overlap, agreement
FROM tdb.copiers
WHERE dataset = %(dataset)s
ORDER BY agreement DESC, shared_errors DESC, source ASC, other_source ASC;

-- name: confusions
SELECT source, attribute, truth, said, share, claims
FROM tdb.confusions
WHERE dataset = %(dataset)s
ORDER BY claims DESC, source ASC, attribute ASC, truth ASC, said ASC;

-- name: alerts
SELECT kind, source, message, since_run_id, since
FROM tdb.alerts
WHERE dataset = %(dataset)s
ORDER BY since_run_id DESC, kind ASC, source ASC;

-- name: matches
SELECT object, source, record, rule
FROM tdb.matches
WHERE dataset = %(dataset)s
ORDER BY object, source, record;

-- name: decisions
SELECT object, attribute, action, value, decided_by, decided_at, reason
FROM tdb.decisions
WHERE dataset = %(dataset)s
ORDER BY decision_id;

-- name: rules
SELECT rule, attribute, source, value, is_inferred, reason
FROM tdb.rules
WHERE dataset = %(dataset)s
ORDER BY attribute NULLS FIRST, rule, source NULLS FIRST, value;

-- name: datasets
SELECT * FROM tdb.datasets
WHERE dataset = coalesce(%(dataset)s, dataset)
ORDER BY dataset;
