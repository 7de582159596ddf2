-- What each load did, and the rules that it followed.

CREATE OR REPLACE VIEW tdb.loads AS
SELECT
    datasets.name AS dataset,
    loads.load_id,
    loads.kind,
    loads.loaded_at,
    (
        SELECT string_agg(files.name, ', ' ORDER BY files.file_id) FROM tdb_truth.files
        WHERE files.load_id = loads.load_id
    ) AS files,
    loads.total,
    loads.added,
    loads.changed,
    loads.unchanged,
    loads.outdated,
    loads.repeated,
    loads.contradicted,
    loads.empty,
    loads.missing,
    loads.rejected,
    loads.withdrawn,
    loads.unparsed,
    loads.members
FROM tdb_truth.loads
INNER JOIN tdb_truth.datasets USING (dataset_id);

COMMENT ON VIEW tdb.loads IS 'Each load that brought something new, and what became of its values.';
COMMENT ON COLUMN tdb.loads.load_id IS 'Later loads have greater numbers.';
COMMENT ON COLUMN tdb.loads.kind IS 'claims, truth, pins, aliases or rules.';
COMMENT ON COLUMN tdb.loads.loaded_at IS 'When the load began.';
COMMENT ON COLUMN tdb.loads.files IS 'What it read; NULL if it read nothing.';
COMMENT ON COLUMN tdb.loads.total IS
'Values read: the sum of the columns from added to rejected, and members.';
COMMENT ON COLUMN tdb.loads.added IS 'New claims.';
COMMENT ON COLUMN tdb.loads.changed IS 'Claims that now have another value or spelling.';
COMMENT ON COLUMN tdb.loads.unchanged IS 'What the source already said.';
COMMENT ON COLUMN tdb.loads.outdated IS 'Older, by the time column, than the source''s claim.';
COMMENT ON COLUMN tdb.loads.repeated IS 'The same as another row of this load.';
COMMENT ON COLUMN tdb.loads.contradicted IS 'Lost to another value from its source in this load.';
COMMENT ON COLUMN tdb.loads.empty IS 'Empty cells.';
COMMENT ON COLUMN tdb.loads.missing IS
'No value by the rules missing or compare, or left out by the rule skip.';
COMMENT ON COLUMN tdb.loads.rejected IS 'Rows in tdb.rejected_rows.';
COMMENT ON COLUMN tdb.loads.withdrawn IS 'Earlier claims that --replace took back.';
COMMENT ON COLUMN tdb.loads.unparsed IS 'Kept as text, in an attribute of numbers or dates.';
COMMENT ON COLUMN tdb.loads.members IS 'Rows that added a member to another row''s set.';

CREATE OR REPLACE VIEW tdb.rejected_rows AS
SELECT
    datasets.name AS dataset,
    files.load_id,
    files.name AS file,
    rejected_rows.line,
    rejected_rows.reason,
    rejected_rows.content
FROM tdb_truth.rejected_rows
INNER JOIN tdb_truth.files USING (file_id)
INNER JOIN tdb_truth.loads USING (load_id)
INNER JOIN tdb_truth.datasets USING (dataset_id);

COMMENT ON VIEW tdb.rejected_rows IS 'The rows that a load could not use.';
COMMENT ON COLUMN tdb.rejected_rows.reason IS 'What is wrong with it.';
COMMENT ON COLUMN tdb.rejected_rows.content IS
'Its cells in the columns that were loaded, up to 2,000 characters. NULL for files of 0.1.0.';

CREATE OR REPLACE VIEW tdb.attributes AS
SELECT
    datasets.name AS dataset,
    attributes.name AS attribute,
    attributes.comparison,
    attributes.inferred,
    attributes.tolerance,
    attributes.tolerance_is_relative,
    (
        SELECT coalesce(string_agg(DISTINCT tdb_truth.fold(rules.value), ', '), '')
        FROM tdb_truth.rules
        WHERE
            (rules.dataset_id, rules.rule, rules.attribute) = (datasets.dataset_id, 'missing', '')
            AND rules.value <> '' AND NOT rules.is_inferred
    ) AS missing,
    nullif(attributes.unit, '1') AS unit
FROM tdb_truth.attributes
INNER JOIN tdb_truth.datasets USING (dataset_id);

COMMENT ON VIEW tdb.attributes IS 'How each attribute''s values are compared.';
COMMENT ON COLUMN tdb.attributes.attribute IS 'NULL where the claims name none.';
COMMENT ON COLUMN tdb.attributes.comparison IS
'exact, text, number, quantity, date, mixed, time, names, boolean or set.';
COMMENT ON COLUMN tdb.attributes.inferred IS 'Whether tdb chose it, and not --as.';
COMMENT ON COLUMN tdb.attributes.tolerance IS 'Numbers this close are one fact.';
COMMENT ON COLUMN tdb.attributes.tolerance_is_relative IS
'Whether the tolerance is a share of the value.';
COMMENT ON COLUMN tdb.attributes.missing IS 'The values that --missing named.';
COMMENT ON COLUMN tdb.attributes.unit IS 'The unit of value_number, if the values have units.';

CREATE OR REPLACE VIEW tdb.aliases AS
SELECT
    datasets.name AS dataset, aliases.kind, aliases.alias, aliases.name,
    attributes.name AS attribute, aliases.source
FROM tdb_truth.aliases
INNER JOIN tdb_truth.datasets USING (dataset_id)
LEFT JOIN tdb_truth.attributes USING (dataset_id, attribute_id);

COMMENT ON VIEW tdb.aliases IS 'The names and values that stand for others.';
COMMENT ON COLUMN tdb.aliases.kind IS 'source, object, value or record.';
COMMENT ON COLUMN tdb.aliases.alias IS 'What some rows say.';
COMMENT ON COLUMN tdb.aliases.name IS 'What that stands for.';
COMMENT ON COLUMN tdb.aliases.attribute IS 'Where it holds. NULL for every attribute.';
COMMENT ON COLUMN tdb.aliases.source IS 'For a record, whose id the alias is.';
CALL tdb_meta.describe_columns('tdb.loads', 'tdb.rejected_rows', 'tdb.attributes', 'tdb.aliases');
