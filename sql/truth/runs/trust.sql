-- Let trusted sources decide the objects on which they speak.

DO $$
BEGIN
    CREATE TYPE tdb_truth.trust AS (attribute_id integer, source_ids integer[]);
EXCEPTION WHEN duplicate_object THEN
    NULL;
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.source_names(id integer) RETURNS SETOF text
LANGUAGE sql STABLE AS $$
SELECT name FROM tdb_truth.sources WHERE dataset_id = id AND NOT is_dropped
$$;

CREATE OR REPLACE FUNCTION tdb_truth.not_a_source(id integer, given text) RETURNS text
LANGUAGE sql STABLE AS $$
SELECT format('''%s'', which is not a source of ''%s''', given, name)
FROM tdb_truth.datasets WHERE dataset_id = id
$$;

-- What an entry of --trust names: a source, or else ATTRIBUTE=SOURCE. Names may hold a `=`, and the
-- case of an attribute does not matter. An empty attribute stands for all.
CREATE OR REPLACE FUNCTION tdb_truth.read_trust_entry(id integer, entry text)
RETURNS TABLE (attribute text, source text)
LANGUAGE sql STABLE AS $$
SELECT '', source FROM tdb_truth.source_names(id) AS source WHERE source = normalize(entry)
UNION ALL
SELECT name, source
FROM tdb_truth.source_names(id) AS source, tdb_truth.attributes
WHERE
    dataset_id = id AND right(normalize(entry), length(source)) = source
    AND lower(left(normalize(entry), -length(source))) = lower(name || '=')
$$;

-- Replace the dataset's trust rules. An attribute's rule takes the place of the whole dataset's, so
-- it repeats that one's sources.
CREATE OR REPLACE PROCEDURE tdb_truth.write_trust(id integer, entries jsonb)
LANGUAGE plpgsql AS $$
DECLARE
    listed record;
BEGIN
    FOR listed IN
        SELECT entry FROM jsonb_array_elements_text(entries) AS entry
        WHERE NOT EXISTS (SELECT FROM tdb_truth.read_trust_entry(id, entry))
    LOOP
        RAISE invalid_parameter_value USING
            MESSAGE = format(
                '--trust names %s, nor ATTRIBUTE=SOURCE.', tdb_truth.not_a_source(id, listed.entry)
            ),
            HINT = 'Spell it as the claims do, or remove it.';
    END LOOP;

    DELETE FROM tdb_truth.rules WHERE dataset_id = id AND rule = 'trust';
    FOR listed IN
        WITH named AS (
            SELECT attribute, source
            FROM jsonb_array_elements_text(entries) AS entry, tdb_truth.read_trust_entry(id, entry)
        )

        SELECT own.attribute, CASE
            WHEN bool_or(named.source ~* ',|^\[|^auto$') THEN jsonb_agg(DISTINCT named.source)::text
            ELSE string_agg(DISTINCT named.source, ',')
        END AS sources
        FROM named AS own INNER JOIN named ON named.attribute IN (own.attribute, '')
        GROUP BY own.attribute
    LOOP
        CALL tdb_truth.write_rule(id, 'trust', listed.sources, listed.attribute, '', '--trust');
    END LOOP;
END
$$;

-- The trust rules as the entries that --trust would take, or NULL if there are none.
CREATE OR REPLACE FUNCTION tdb_truth.trust_as_option(id integer) RETURNS jsonb
LANGUAGE sql STABLE AS $$
SELECT jsonb_agg(
    concat(nullif(attribute, '') || '=', name) ORDER BY attribute COLLATE "C", name COLLATE "C"
)
FROM tdb_truth.rules, unnest(tdb_truth.listed(value)) AS name
WHERE dataset_id = id AND rule = 'trust'
$$;

-- A trusted source may since have been dropped, or not yet have been loaded.
CREATE OR REPLACE PROCEDURE tdb_truth.check_trust(id integer)
LANGUAGE plpgsql AS $$
DECLARE
    stray text;
BEGIN
    FOR stray IN
        SELECT unnest(tdb_truth.listed(value)) FROM tdb_truth.rules
        WHERE dataset_id = id AND rule = 'trust'
        EXCEPT
        SELECT * FROM tdb_truth.source_names(id)
    LOOP
        RAISE NOTICE 'The rule trust names %. It is ignored.', tdb_truth.not_a_source(id, stray);
    END LOOP;
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.trusted(run tdb_truth.runs) RETURNS tdb_truth.trust[]
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF NOT run.options ? 'trust' THEN
        RETURN '{}'::tdb_truth.trust[];
    END IF;
    RETURN array(
        SELECT (attribute_id, array_agg(source_id))::tdb_truth.trust
        FROM (
            SELECT attribute_id, unnest(tdb_truth.listed(value)) AS name
            FROM tdb_truth.attribute_rules WHERE dataset_id = run.dataset_id AND rule = 'trust'
        ) AS named
        INNER JOIN tdb_truth.sources USING (name)
        WHERE dataset_id = run.dataset_id AND NOT is_dropped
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
