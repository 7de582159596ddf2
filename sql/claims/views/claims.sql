-- The claims as they stand now. Results, which change only with a run, are in other views.

-- Whether an outer join found a row. Unlike IS NOT NULL, this does not make it an inner join.
CREATE OR REPLACE FUNCTION tdb_truth.is_found(cell anyelement) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS 'SELECT (cell IS NULL) IS FALSE';

-- A column of an outer join, as it is. A filter on the bare column would make the join inner.
CREATE OR REPLACE FUNCTION tdb_truth.or_null(cell anyelement) RETURNS anyelement
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS 'SELECT CASE WHEN cell IS NOT NULL THEN cell END';

-- Views start from the objects and reach all else by outer joins on keys. The planner leaves those
-- out when a query asks for none of their columns. Nor can it take the result for a few rows, and
-- then pair every source with every object. A dropped dataset's partitions may linger for a while.
CREATE OR REPLACE VIEW tdb_truth.live_objects AS
SELECT
    objects.dataset, dataset_id, objects.object_id, objects.global_id, objects.name, attribute_id,
    attributes.name AS attribute
FROM tdb_truth.objects
LEFT JOIN tdb_truth.attributes USING (dataset_id, attribute_id)
WHERE tdb_truth.is_found(attributes.attribute_id);

CREATE OR REPLACE VIEW tdb.claims AS
WITH current_facts AS (
    SELECT * FROM tdb_truth.facts
    WHERE until_revision IS NULL
)

SELECT
    objects.dataset,
    sources.name AS source,
    objects.name AS object,
    objects.attribute,
    facts.value,
    spellings.raw_value,
    claims.observed_at,
    files.load_id,
    files.name AS file,
    claims.line,
    objects.global_id AS object_id,
    facts.value_number,
    facts.value_time,
    (facts.value_time AT TIME ZONE 'UTC')::date AS value_date
FROM tdb_truth.live_objects AS objects
LEFT JOIN current_facts AS facts USING (dataset, dataset_id, object_id)
LEFT JOIN tdb_truth.source_sets USING (dataset, dataset_id, source_set_id)
CROSS JOIN LATERAL unnest(source_sets.sources) AS supporter (source_id)
LEFT JOIN tdb_truth.sources USING (dataset_id, source_id)
LEFT JOIN tdb_truth.claims USING (dataset, dataset_id, object_id, source_id)
LEFT JOIN tdb_truth.spellings USING (dataset, dataset_id, spelling_id)
LEFT JOIN tdb_truth.files USING (file_id);

COMMENT ON VIEW tdb.claims IS 'What each source says now about each object and attribute.';
COMMENT ON COLUMN tdb.claims.value IS 'The fact claimed, in its commonest spelling.';
COMMENT ON COLUMN tdb.claims.raw_value IS 'The value as this source wrote it.';
COMMENT ON COLUMN tdb.claims.observed_at IS
'The time of the latest row that said so, if it had one.';
COMMENT ON COLUMN tdb.claims.value_date IS
'The day of value_time in UTC, which no time zone moves.';
CALL tdb_meta.describe_columns('tdb.claims');
