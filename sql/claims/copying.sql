-- How Python fills the staging tables.

-- name: first_rows
-- The partition is new in the transaction, so its rows can be frozen at once, which spares their
-- first reader from writing every page again.
COPY {staging_table} (object_id, source_id, spelling_id, file_id, line)
FROM STDIN WITH (FORMAT "binary", FREEZE);

-- name: rows
COPY tdb_truth.staged_rows (object_id, source_id, spelling_id, file_id, line)
FROM STDIN WITH (FORMAT "binary");

-- name: timed_rows
COPY tdb_truth.staged_rows FROM STDIN WITH (FORMAT "binary");

-- name: sources
COPY tdb_truth.staged_sources FROM STDIN;

-- name: attributes
COPY tdb_truth.staged_attributes FROM STDIN;

-- name: objects
COPY tdb_truth.staged_objects FROM STDIN WITH (FORMAT "binary");

-- name: values
COPY tdb_truth.staged_values FROM STDIN WITH (FORMAT "binary");

-- name: times
COPY tdb_truth.staged_times (code, raw_value, written_as) FROM STDIN;

-- name: rejections
COPY tdb_truth.staged_rejections FROM STDIN;
