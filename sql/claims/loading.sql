-- What the Python verbs call.

-- name: open
SELECT * FROM tdb_truth.open_load(%(dataset)s, %(kind)s, %(files)s::text[], %(has_times)s);

-- name: usual_columns
-- The column of the dataset's times, and the attributes of each rule that it is matched by.
WITH known AS (
    SELECT max(time_column) AS time_column, max(dataset_id) AS id FROM tdb_truth.datasets
    WHERE name = %(dataset)s
)

SELECT
    time_column,
    array(
        SELECT to_json(attributes) FROM tdb_truth.match_rules(nullif(coalesce(
            nullif(array_to_string(%(match)s::text[], ';'), ''), tdb_truth.match_setting(id)
        ), 'auto'))
    )
FROM known;

-- name: query_columns
SELECT tdb_meta.query_columns(%(query)s);

-- name: with_decision
SELECT tdb_meta.with_decision(%(query)s, %(names)s::text[]);

-- name: run_query
CALL tdb_meta.run_query(
    tdb_truth.create_queried(), %(query)s, %(source)s, %(object)s::text[], %(attribute)s,
    %(values)s::text[], %(wide)s, %(source_columns)s, %(time)s, %(units)s::text[]
);

-- name: stage_query
CALL tdb_truth.stage_query(%(load_id)s, %(table)s::regclass, %(has_times)s, %(is_composite)s);

-- name: tally
CALL tdb_truth.tally(%(load_id)s, %(counts)s);

-- name: note
SELECT tdb_truth.note(%(message)s);

-- name: finish
SELECT * FROM tdb_truth.finish_load(%(load_id)s, %(options)s);

-- name: load_at_once
SELECT * FROM tdb_truth.load_at_once(%(dataset)s, %(kind)s, %(files)s::text[], %(options)s);

-- name: set_rule
CALL tdb.set_rule(%(dataset)s, %(rule)s, %(value)s, %(attribute)s, %(source)s);

-- name: drop_dataset
CALL tdb_truth.drop_dataset(%(dataset)s);

-- name: exists
SELECT FROM tdb_truth.datasets
WHERE name = %(dataset)s;
