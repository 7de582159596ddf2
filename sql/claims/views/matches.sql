-- Which records are one object, and why.

CREATE OR REPLACE VIEW tdb.matches AS
WITH RECURSIVE renamed AS (
    SELECT dataset_id, alias, name, 1 AS steps FROM tdb_truth.aliases
    WHERE kind = 'object' AND attribute_id IS NULL
    UNION ALL
    SELECT renamed.dataset_id, renamed.alias, next.name, steps + 1
    FROM renamed
    INNER JOIN tdb_truth.aliases AS next
        ON (renamed.dataset_id, renamed.name) = (next.dataset_id, next.alias)
    WHERE next.kind = 'object' AND next.attribute_id IS NULL
),

final AS (
    SELECT DISTINCT ON (dataset_id, alias) * FROM renamed
    ORDER BY dataset_id ASC, alias ASC, steps DESC
)

SELECT
    datasets.name AS dataset,
    coalesce(final.name, records.object) AS object,
    sources.name AS source,
    records.record COLLATE "default" AS record,
    CASE WHEN final.name IS NULL THEN records.rule ELSE 'alias' END AS rule
FROM tdb_truth.records
INNER JOIN tdb_truth.datasets USING (dataset_id)
LEFT JOIN tdb_truth.sources USING (dataset_id, source_id)
LEFT JOIN final ON (records.dataset_id, records.object) = (final.dataset_id, final.alias);

COMMENT ON VIEW tdb.matches IS 'The records of a matched dataset, each with its object.';
COMMENT ON COLUMN tdb.matches.record IS
'Its id as written. In a table without ids, the values that it is matched on.';
COMMENT ON COLUMN tdb.matches.rule IS
'The attributes on which it agreed with another record, or alias. NULL if nothing joined it.';
CALL tdb_meta.describe_columns('tdb.matches');
