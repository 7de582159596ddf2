-- What the Python verbs call.

-- name: open
SELECT * FROM tdb_truth.open_load(%(dataset)s, %(kind)s, %(files)s::text[], %(has_times)s);

-- name: time_column
SELECT max(time_column) FROM tdb_truth.datasets
WHERE name = %(dataset)s;

-- name: query_columns
SELECT tdb_meta.query_columns(%(query)s);

-- name: run_query
CALL tdb_meta.run_query(
    tdb_truth.create_queried(), %(query)s, %(source)s, %(object)s::text[], %(attribute)s,
    %(values)s::text[], %(wide)s, %(source_columns)s, %(time)s
);

-- name: stage_query
CALL tdb_truth.stage_query(%(is_composite)s);

-- name: count_empty
CALL tdb_truth.tally('empty', %(count)s::bigint);

-- name: note
CALL tdb_truth.note(%(message)s);

-- name: merge_claims
SELECT * FROM tdb_truth.merge_claims(
    %(replace)s, %(force)s, %(compare)s::text[], %(tolerance)s::text[], %(missing)s::text[],
    %(date_order)s::text[], %(decimal)s::text[], %(without_attribute)s, %(time)s
);

-- name: merge_answers
SELECT * FROM tdb_truth.merge_answers(
    %(replace)s, %(date_order)s::text[], %(decimal)s::text[], %(without_attribute)s
);

-- name: merge_aliases
SELECT * FROM tdb_truth.merge_aliases(%(aliases)s::json, %(replace)s);

-- name: suggest_aliases
SELECT * FROM tdb_truth.suggest_aliases(%(dataset)s);

-- name: drop_source
SELECT * FROM tdb_truth.drop_source(%(dataset)s, %(source)s);

-- name: drop_dataset
CALL tdb_truth.drop_dataset(%(dataset)s);

-- name: exists
SELECT FROM tdb_truth.datasets
WHERE name = %(dataset)s;

-- name: set_rule
CALL tdb.set_rule(%(dataset)s, %(rule)s, %(value)s, %(attribute)s, %(source)s);
