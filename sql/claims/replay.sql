-- Go through a dataset's loads again, under other rules.

-- name: rewind
-- Take back every observation, and list the loads.
CREATE TEMPORARY TABLE history ON COMMIT DROP AS
SELECT observations.*, files.load_id
FROM (
    SELECT object_id, source_id, spelling_id, file_id, line, observed_at, stood_until
    FROM {set_aside}
    UNION ALL
    SELECT object_id, source_id, spelling_id, file_id, line, observed_at, %(load_id)s
    FROM {claims}
) AS observations
INNER JOIN tdb_truth.files USING (file_id);

CREATE INDEX ON history (load_id);
ANALYZE history;
CREATE TEMPORARY TABLE replayed (LIKE incoming) ON COMMIT DROP;
CREATE TEMPORARY TABLE still_said (object_id integer, source_id integer) ON COMMIT DROP;

DELETE FROM {claims};
DELETE FROM {set_aside};

SELECT load_id, replaced_sources FROM tdb_truth.loads
WHERE dataset_id = %(dataset_id)s AND kind = 'claims' AND load_id != %(load_id)s
ORDER BY load_id;

-- name: recall
TRUNCATE replayed;

INSERT INTO replayed
SELECT object_id, source_id, abs(spelling_id), file_id, line, observed_at FROM history
WHERE load_id = %(load_id)s;

ANALYZE replayed;

-- name: recall_restated
-- A claim that outlasted a load with --replace was in that load, though it was not stored again.
TRUNCATE still_said;

INSERT INTO still_said
SELECT object_id, source_id FROM replayed
UNION ALL
SELECT history.object_id, history.source_id
FROM history
INNER JOIN {spellings} AS spellings ON abs(history.spelling_id) = spellings.spelling_id
WHERE
    history.load_id < %(load_id)s
    AND history.stood_until > %(load_id)s
    AND history.source_id = any(%(sources)s::integer[])
    AND spellings.key IS NOT NULL;

ANALYZE still_said;

-- name: remember_restated
-- What the loads held stays true for the next change of rules, whatever these rules made of it.
UPDATE {set_aside} AS set_aside
SET stood_until = history.stood_until
FROM history
WHERE
    (set_aside.file_id, set_aside.line, set_aside.object_id)
    = (history.file_id, history.line, history.object_id)
    AND history.stood_until > coalesce(set_aside.stood_until, 0);
