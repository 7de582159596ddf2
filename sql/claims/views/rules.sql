-- What tdb was told about each dataset, and what it inferred.

CREATE OR REPLACE VIEW tdb.rules AS
SELECT
    datasets.name AS dataset,
    nullif(rules.attribute, '') AS attribute,
    nullif(rules.source, '') AS source,
    rules.rule,
    rules.value,
    rules.is_inferred,
    rules.reason
FROM tdb_truth.rules
INNER JOIN tdb_truth.datasets USING (dataset_id);

COMMENT ON VIEW tdb.rules IS 'Every rule that was set for a dataset, or that tdb inferred.';
COMMENT ON COLUMN tdb.rules.attribute IS 'Where it holds. NULL for every attribute.';
COMMENT ON COLUMN tdb.rules.source IS
'Whose values it holds for, which may be (truth) or (pins). NULL for every source.';
COMMENT ON COLUMN tdb.rules.rule IS 'Its name, as `tdb set` takes it.';
COMMENT ON COLUMN tdb.rules.value IS 'Its value. missing, literal and skip have a row for each.';
COMMENT ON COLUMN tdb.rules.is_inferred IS 'Whether tdb chose it, and may choose anew in a load.';
COMMENT ON COLUMN tdb.rules.reason IS 'What shows it, or how it was set.';
CALL tdb_meta.describe_columns('tdb.rules');
