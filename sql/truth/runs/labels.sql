-- Tell whether values are labels: a few that recur from object to object.

DO $$
BEGIN
    CREATE TYPE tdb_truth.value_count AS (
        attribute_id integer, key text COLLATE "C", objects bigint, claims bigint
    );
EXCEPTION WHEN duplicate_object THEN
    NULL;
END
$$;

-- A number from 0 to 1 by which samples are drawn. It depends on names, and not on the order of
-- loading.
CREATE OR REPLACE FUNCTION tdb_truth.lot(object text, attribute text) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (hashtextextended(object, hashtext(coalesce(attribute, ''))) & 16777215) / 16777216::float8;

-- How often each value is claimed. Of an attribute with many objects, about 2,000 are looked at.
CREATE OR REPLACE FUNCTION tdb_truth.count_values(id integer, attribute_ids integer[])
RETURNS tdb_truth.value_count[]
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan AS $$
BEGIN
    RETURN array(
        WITH sampling AS MATERIALIZED (
            SELECT attribute_id, name AS attribute, sum(object_count)::integer / 2000 + 1 AS one_in
            FROM tdb_truth.vote_patterns
            INNER JOIN tdb_truth.attributes USING (dataset_id, attribute_id)
            WHERE dataset_id = id AND attribute_id = any(attribute_ids)
            GROUP BY attribute_id, name
        ),

        sampled AS MATERIALIZED (
            SELECT object_id, attribute_id, one_in
            FROM tdb_truth.objects INNER JOIN sampling USING (attribute_id)
            WHERE dataset_id = id AND tdb_truth.lot(name, attribute) * one_in < 1
        )

        SELECT (
            attribute_id, key, sum(one_in), sum(one_in::bigint * cardinality(sources))
        )::tdb_truth.value_count
        FROM tdb_truth.facts
        INNER JOIN sampled USING (object_id)
        INNER JOIN tdb_truth.source_sets USING (dataset_id, source_set_id)
        WHERE dataset_id = id AND until_revision IS NULL
        GROUP BY attribute_id, key
    );
END
$$;

-- The labels are the 20 commonest values among those claimed on at least 5 objects. There are none
-- unless they cover 90% of the claims.
CREATE OR REPLACE FUNCTION tdb_truth.labels_among(counts tdb_truth.value_count[]) RETURNS text[]
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN array_agg(key ORDER BY claims DESC, key) FROM (
        SELECT key, sum(claims) AS claims FROM unnest(counts)
        GROUP BY key HAVING sum(objects) >= 5
        ORDER BY claims DESC, key LIMIT 20
    ) AS label
    HAVING sum(claims) >= 0.9 * (SELECT sum(claims) FROM unnest(counts));
END
$$;
