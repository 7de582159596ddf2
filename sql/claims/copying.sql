-- How Python fills the staging tables. The first is new in the transaction, so its rows can be
-- frozen at once, which spares their first reader from writing every page again.

-- name: observations
COPY {staging_table} (object_id, source_id, spelling_id, file_id, line)
FROM STDIN WITH (FORMAT "binary", FREEZE);

-- name: timed_observations
COPY {staging_table} (object_id, source_id, spelling_id, file_id, line, time_code)
FROM STDIN WITH (FORMAT "binary", FREEZE);

-- name: sources
COPY staged_sources (code, name) FROM STDIN;

-- name: attributes
COPY staged_attributes (code, name) FROM STDIN;

-- name: objects
COPY staged_objects (code, attribute_code, name, parts) FROM STDIN WITH (FORMAT "binary");

-- name: values
COPY staged_values (code, attribute_code, raw_value, written_as) FROM STDIN WITH (FORMAT "binary");

-- name: times
COPY staged_times (code, raw_value, written_as) FROM STDIN;

-- name: rejections
COPY staged_rejections (file_id, line, reason, content) FROM STDIN;
