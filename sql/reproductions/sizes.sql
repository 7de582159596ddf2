-- The sources, facts and objects of a dataset that have a claim.

WITH claimed AS (
    SELECT object_id, sources
    FROM tdb_truth.facts
    INNER JOIN tdb_truth.source_sets USING (dataset, dataset_id, source_set_id)
    WHERE
        dataset = %(dataset)s AND dataset_id = tdb_truth.find_dataset(%(dataset)s)
        AND until_revision IS NULL AND sources <> '{}'
),

speakers AS (SELECT DISTINCT unnest(sources) FROM claimed)

SELECT
    (SELECT count(*) FROM speakers) AS sources,
    count(*) AS facts,
    count(DISTINCT object_id) AS objects
FROM claimed;
