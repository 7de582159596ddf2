-- Let trusted sources decide the objects on which they speak.

DO $$
BEGIN
    CREATE TYPE tdb_truth.trust AS (attribute_id integer, source_ids integer[]);
EXCEPTION WHEN duplicate_object THEN
    NULL;
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.trusted(run tdb_truth.runs) RETURNS tdb_truth.trust[]
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN array(
        SELECT (attribute_id, array_agg(source_id))::tdb_truth.trust
        FROM tdb_truth.trust_entries(run.dataset_id, run.options)
        GROUP BY attribute_id
    );
END
$$;

-- The fact that most trusted sources claim is true, and as likely as the share of them that give
-- it. If several are level, the method chooses among them. A pin outranks them all.
CREATE OR REPLACE FUNCTION tdb_truth.with_trust(
    patterns tdb_truth.pattern[], sets tdb_truth.source_set[], trusted tdb_truth.trust[]
) RETURNS tdb_truth.pattern[]
LANGUAGE plpgsql IMMUTABLE SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    IF cardinality(trusted) = 0 THEN
        RETURN patterns;
    END IF;
    RETURN array(
        WITH fact AS (
            SELECT
                pattern_id, fact_number,
                (SELECT count(*) FROM unnest(sources) AS id WHERE id = any(source_ids)) AS backing
            FROM (
                SELECT
                    pattern_id, attribute_id, unnest(source_sets) AS source_set_id,
                    generate_subscripts(source_sets, 1) AS fact_number
                FROM unnest(patterns) WHERE NOT is_pinned
            ) AS listed
            INNER JOIN unnest(trusted) AS trust USING (attribute_id)
            INNER JOIN unnest(sets) AS claimed USING (source_set_id)
            OFFSET 0
        ),

        compared AS (
            SELECT
                *, max(backing) OVER (PARTITION BY pattern_id) AS most,
                count(*) OVER (PARTITION BY pattern_id, backing) AS level
            FROM fact
        ),

        decided AS (
            SELECT
                pattern_id, max(backing)::float8 / sum(backing) AS share,
                array_agg(
                    CASE WHEN backing < most THEN FALSE WHEN level = 1 THEN TRUE END
                    ORDER BY fact_number
                ) AS known
            FROM compared
            WHERE most > 0
            GROUP BY pattern_id
        )

        SELECT (
            pattern_id, attribute_id, objects, source_sets, coalesce(decided.known, given.known),
            is_pinned, share, labels, numbers
        )::tdb_truth.pattern
        FROM unnest(patterns) AS given LEFT JOIN decided USING (pattern_id)
    );
END
$$;
