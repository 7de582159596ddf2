-- The claims as they stand now. Results, which change only with a run, are in other views.

CREATE OR REPLACE VIEW tdb.claims AS
SELECT
    datasets.name AS dataset,
    sources.name AS source,
    objects.name AS object,
    attributes.name AS attribute,
    facts.value,
    spellings.raw_value,
    claims.observed_at,
    files.load_id,
    files.name AS file,
    claims.line
FROM tdb_truth.objects  -- First, so that its dataset_id picks the partitions of the outer joins.
INNER JOIN tdb_truth.datasets USING (dataset_id)
INNER JOIN tdb_truth.facts USING (dataset_id, object_id)
CROSS JOIN LATERAL unnest(facts.sources) AS supporter (source_id)
-- Outer joins, which the planner leaves out when a query asks for none of their columns. Nor can it
-- pair every source with every object first, as it would where it takes both for a few rows.
LEFT JOIN tdb_truth.attributes USING (dataset_id, attribute_id)
LEFT JOIN tdb_truth.sources USING (dataset_id, source_id)
LEFT JOIN tdb_truth.claims USING (dataset_id, object_id, source_id)
LEFT JOIN tdb_truth.spellings USING (dataset_id, spelling_id)
LEFT JOIN tdb_truth.files USING (file_id)
WHERE objects.dataset = datasets.name;

COMMENT ON VIEW tdb.claims IS 'What each source says now about each object and attribute.';
COMMENT ON COLUMN tdb.claims.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.claims.source IS 'Who makes the claim.';
COMMENT ON COLUMN tdb.claims.object IS 'What the claim is about.';
COMMENT ON COLUMN tdb.claims.attribute IS 'Which property of the object; NULL if there is one.';
COMMENT ON COLUMN tdb.claims.value IS 'The fact claimed, in its commonest spelling.';
COMMENT ON COLUMN tdb.claims.raw_value IS 'The value as this source wrote it.';
COMMENT ON COLUMN tdb.claims.observed_at IS 'The row''s time, if the load had a time column.';
COMMENT ON COLUMN tdb.claims.load_id IS 'The load that brought the claim.';
COMMENT ON COLUMN tdb.claims.file IS 'The file that holds the claim.';
COMMENT ON COLUMN tdb.claims.line IS 'Its line or row in that file.';
