-- Tell whether values are labels: a few that recur from object to object.

-- How often each value is claimed. Of an attribute with many objects, about 2,000 are looked at.
CREATE OR REPLACE PROCEDURE tdb_truth.count_values(attribute_ids integer[])
LANGUAGE plpgsql AS $$
BEGIN
    CREATE UNLOGGED TABLE value_count AS
    WITH sampled AS (
        SELECT
            pattern_id, attribute_id,
            (sum(object_count) OVER (PARTITION BY attribute_id))::integer / 2000 + 1 AS one_in
        FROM vote_patterns
        WHERE attribute_id = any(attribute_ids)
    )

    SELECT
        attribute_id, key,
        sum(one_in) AS objects, sum(one_in::bigint * cardinality(sources)) AS claims
    FROM facts
    INNER JOIN sampled USING (pattern_id)
    INNER JOIN source_sets USING (source_set_id)
    WHERE until_revision IS NULL AND hashint4(object_id) % one_in = 0
    GROUP BY attribute_id, key;
    ANALYZE value_count (attribute_id);
    UPDATE run SET lasting = lasting || 'value_count'::name;
END
$$;

-- A graph's labels are the 20 commonest values among those claimed on at least 5 objects. Its
-- values count as labels if these cover 90% of its claims.
CREATE OR REPLACE PROCEDURE tdb_truth.find_labels()
LANGUAGE plpgsql AS $$
BEGIN
    CREATE VIEW counted_value AS
    SELECT
        graph, key, sum(claims) AS claims,
        CASE WHEN sum(objects) >= 5 THEN row_number() OVER (
            PARTITION BY graph ORDER BY sum(objects) >= 5 DESC, sum(claims) DESC, key ASC
        ) END AS label
    FROM value_count INNER JOIN part USING (attribute_id)
    GROUP BY graph, key;

    INSERT INTO label SELECT graph, label, key FROM counted_value WHERE label <= 20;

    CREATE UNLOGGED TABLE label_coverage AS
    SELECT *, share >= 0.9 AS has_labels
    FROM (
        SELECT
            graph,
            sum(claims) AS claims,
            count(*) FILTER (WHERE label <= 20) AS labels,
            coalesce(sum(claims) FILTER (WHERE label <= 20) / nullif(sum(claims), 0), 0) AS share
        FROM counted_value
        GROUP BY graph
    ) AS counted;
END
$$;
