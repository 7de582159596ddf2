-- Point out what a load could not line up. None of this changes a claim.

-- A source that shares no object probably writes their names in another way, such as dates in
-- another format. In a crowd that may happen by chance.
CREATE OR REPLACE FUNCTION tdb_truth.isolation_notice(id integer, newcomers integer[])
RETURNS SETOF text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    loners integer[] := array(
        SELECT unnest(newcomers) WHERE (
            SELECT count(*) BETWEEN 2 AND 50 FROM tdb_truth.sources
            WHERE dataset_id = id AND NOT is_dropped
        )
        EXCEPT
        SELECT unnest(sources) FROM tdb_truth.source_sets
        WHERE dataset_id = id AND cardinality(sources) > 1
            AND cardinality(newcomers) BETWEEN 1 AND 50
    );
BEGIN
    RETURN QUERY
    SELECT format(
        'No other source speaks of the same objects and attributes as %s, such as ''%s''. '
        'Check that it names them as they do, or try --suggest-aliases FILE.',
        sources.name, left(objects.name, 60)
    )
    FROM (
        SELECT dataset_id, source_id, min(object_id) AS object_id
        FROM tdb_truth.claims
        INNER JOIN (
            SELECT object_id, count(*) AS speakers FROM tdb_truth.claims WHERE dataset_id = id
            GROUP BY object_id
        ) AS counted USING (object_id)
        WHERE dataset_id = id AND loners <> '{}' AND source_id = any(loners)
        GROUP BY dataset_id, source_id HAVING max(speakers) = 1 AND count(*) > 1
        ORDER BY source_id DESC LIMIT 1
    ) AS isolated
    INNER JOIN tdb_truth.sources USING (dataset_id, source_id)
    INNER JOIN tdb_truth.objects USING (dataset_id, object_id)
    WHERE dataset_id = id AND loners <> '{}';
END
$$;

-- Numbers that keep differing by 100 or 1,000 are percentages beside shares, or sums in thousands.
-- This looks at the facts of the latest revision.
CREATE OR REPLACE FUNCTION tdb_truth.scale_notices(id integer) RETURNS SETOF text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    latest integer := (SELECT revision FROM tdb_truth.datasets WHERE dataset_id = id);
BEGIN
    RETURN QUERY
    WITH disputed AS (
        SELECT object_id, min(abs(value_number)) AS low, max(abs(value_number)) AS high
        FROM tdb_truth.facts WHERE dataset_id = id AND since_revision = latest AND value_number <> 0
        GROUP BY object_id HAVING count(*) > 1
    ),
    factors AS (
        SELECT attribute_id, low, count(*) OVER (PARTITION BY attribute_id) AS disputes, CASE
            WHEN high BETWEEN 90 * low AND 110 * low THEN 100
            WHEN high BETWEEN 900 * low AND 1100 * low THEN 1000
            WHEN high BETWEEN 9e5 * low AND 11e5 * low THEN 1000000
        END AS factor
        FROM disputed INNER JOIN tdb_truth.objects USING (object_id) WHERE dataset_id = id
    )
    SELECT format(
        'In %s, sources mostly differ by a factor of %s. Check that they use one unit.',
        tdb_truth.list_attributes(id, ARRAY[attribute_id]), tdb_truth.with_commas(factor)
    )
    FROM factors WHERE factor IS NOT NULL
    GROUP BY attribute_id, factor
    HAVING count(DISTINCT low) > 1 AND count(*) > 0.5 * min(disputes)
    ORDER BY attribute_id LIMIT 5;
END
$$;
