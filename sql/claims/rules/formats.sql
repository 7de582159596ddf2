-- Find each source's date order and decimal mark, for the values that can be read in two ways.

CREATE OR REPLACE FUNCTION tdb_truth.rule_of_format(format text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN format IN ('mdy', 'dmy') THEN 'date_order' ELSE 'decimal' END;

-- What each source's standing values show in each attribute. The format is NULL for those that can
-- be read in two ways, and `earlier_count` has their rows from before this load.
CREATE OR REPLACE FUNCTION tdb_truth.format_evidence(load tdb_truth.load_state)
RETURNS TABLE (
    attribute_id integer, source_id integer, rule text, format text, row_count numeric,
    earlier_count numeric, spelling_count bigint, example text
)
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_column
DECLARE
    -- A decimal point is the default, so where nothing else occurs there is nothing to find.
    rules text[] := array(
        SELECT DISTINCT tdb_truth.rule_of_format(format) FROM tdb_truth.spellings
        WHERE dataset_id = load.dataset_id AND spelling_id > 0
            AND (is_ambiguous OR format <> 'point')
    );
BEGIN
    RETURN QUERY
    SELECT
        attribute_id, source_id, tdb_truth.rule_of_format(format),
        CASE WHEN NOT is_ambiguous THEN format END, sum(standing), sum(earlier),
        count(*) FILTER (WHERE standing > 0), min(value COLLATE "C") FILTER (WHERE standing > 0)
    FROM (
        SELECT
            written_source_id AS source_id, written_spelling_id AS spelling_id,
            count(*) FILTER (WHERE stands) AS standing,
            count(*) FILTER (WHERE stands AND load_id < load.load_id) AS earlier
        FROM tdb_truth.loaded_rows
        WHERE dataset_id = load.dataset_id AND withdrawn_by IS NULL AND rules <> '{}'
        GROUP BY 1, 2
    ) AS used
    INNER JOIN tdb_truth.spellings USING (spelling_id)
    WHERE dataset_id = load.dataset_id AND key IS NOT NULL AND format IS NOT NULL
        AND tdb_truth.rule_of_format(format) = any(rules)
    GROUP BY 1, 2, 3, 4;
END
$$;

-- The format of each source in each attribute where it matters. It is the one set for the source,
-- or else the one that nine in ten of its telling values show, or else the one set for all. Values
-- in other attributes tell only if there are three, and one value does not decide for over ten. A
-- decimal point changes no reading, so any value will do for it. One that only outdated rows need
-- has no reason, and is not listed.
CREATE OR REPLACE FUNCTION tdb_truth.source_formats_now(load tdb_truth.load_state)
RETURNS TABLE (
    attribute_id integer, source_id integer, rule text, format text, is_inferred boolean,
    reason text, doubtful numeric, earlier numeric, example text
)
LANGUAGE sql STABLE AS $$
    WITH evidence AS MATERIALIZED (
        SELECT evidence.*, coalesce(meant_id, source_id) AS meant_id
        FROM tdb_truth.format_evidence(load) AS evidence
        LEFT JOIN tdb_truth.aliased_sources(load.dataset_id) ON written_id = source_id
    ),
    needed AS MATERIALIZED (
        SELECT
            attribute_id, source_id, meant_id, rule,
            coalesce(sum(row_count) FILTER (WHERE format IS NULL), 0) AS doubtful,
            sum(earlier_count) FILTER (WHERE format IS NULL) AS earlier,
            min(example) FILTER (WHERE format IS NULL) AS example,
            bool_or(row_count > 0 AND format IS DISTINCT FROM 'point') AS stands
        FROM evidence GROUP BY attribute_id, source_id, meant_id, rule
        HAVING bool_or(format IS NULL OR (format <> 'point' AND row_count > 0))
    ),
    own AS (
        SELECT *, sum(row_count) OVER (PARTITION BY attribute_id, source_id, rule) AS telling
        FROM evidence WHERE format IS NOT NULL AND row_count > 0
    ),
    pooled AS (
        SELECT
            meant_id, rule, format, sum(row_count) AS row_count, min(example) AS example,
            sum(spelling_count) AS spelling_count,
            sum(sum(row_count)) OVER (PARTITION BY meant_id, rule) AS telling
        FROM evidence WHERE format IS NOT NULL AND row_count > 0 GROUP BY meant_id, rule, format
    ),
    given AS MATERIALIZED (
        SELECT attribute_id, source_id, rule, value, rules.source = '' AS is_for_all
        FROM tdb_truth.set_rules(load.dataset_id) AS rules
        LEFT JOIN tdb_truth.speakers
            ON (speakers.dataset_id, name) = (load.dataset_id, rules.source)
        WHERE rule IN ('date_order', 'decimal')
            AND attribute_id IN (SELECT attribute_id FROM needed)
    ),
    offered (attribute_id, source_id, rule, priority, format, shown_by) AS (
        SELECT attribute_id, source_id, rule, 1, value, NULL FROM given WHERE NOT is_for_all
        UNION ALL
        SELECT attribute_id, needed.source_id, rule, 2, value, NULL
        FROM needed INNER JOIN given USING (attribute_id, rule) WHERE given.source_id = meant_id
        UNION ALL
        SELECT attribute_id, source_id, rule, 3, format, own.example
        FROM needed INNER JOIN own USING (attribute_id, source_id, rule)
        WHERE row_count >= 0.9 * telling
            AND (format = 'point' OR spelling_count >= 3 OR 10 * row_count >= doubtful)
        UNION ALL
        SELECT attribute_id, source_id, rule, 4, format, pooled.example
        FROM needed INNER JOIN pooled USING (meant_id, rule)
        WHERE row_count >= 0.9 * telling
            AND (format = 'point' OR (spelling_count >= 3 AND 10 * row_count >= doubtful))
        UNION ALL
        SELECT attribute_id, needed.source_id, rule, 5, value, NULL
        FROM needed INNER JOIN given USING (attribute_id, rule) WHERE is_for_all
    )
    SELECT DISTINCT ON (attribute_id, source_id, rule)
        attribute_id, source_id, rule, format, coalesce(priority IN (3, 4), TRUE),
        CASE WHEN stands THEN 'Its values show it, as ''' || left(shown_by, 60) || ''' does.' END,
        doubtful, earlier, example
    FROM needed LEFT JOIN offered USING (attribute_id, source_id, rule)
    ORDER BY attribute_id, source_id, rule, priority
$$;

-- Stop where rows that were loaded earlier would mean something else, or a date would lose its
-- order, and the user has not just asked for that.
CREATE OR REPLACE FUNCTION tdb_truth.refuse_other_format(
    id integer, attribute integer, source integer, rule text, old text, new text, example text
) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
DECLARE
    source_name text := (
        SELECT name FROM tdb_truth.speakers WHERE (dataset_id, source_id) = (id, source)
    );
BEGIN
    RAISE '% ''%'' in % would be read as %, and not as %.', source_name || ':', example,
        tdb_truth.list_attributes(id, ARRAY[attribute]), coalesce(new, 'unknown'), old
    USING HINT = format(
        'If %s is right, first run %s%s.', old,
        tdb_truth.set_command(id, rule, old, tdb_truth.attribute_name(id, attribute), source_name),
        '. If not, set ' || new || ' in that way'
    );
END
$$;

-- Store the formats, and list as rules those that were inferred. Gives the attributes in which the
-- reading of some source has changed.
CREATE OR REPLACE FUNCTION tdb_truth.settle_formats(load tdb_truth.load_state)
RETURNS integer[]
LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
    changed integer[];
BEGIN
    WITH new AS MATERIALIZED (SELECT * FROM tdb_truth.source_formats_now(load)),
    compared AS MATERIALIZED (
        SELECT
            attribute_id, source_id, rule, new.format, new.is_inferred, example, doubtful,
            -- A number in doubt is read with a decimal point. A date in doubt has no meaning yet.
            coalesce(old.format, CASE rule WHEN 'decimal' THEN 'point' END) AS was,
            coalesce(new.format, CASE rule WHEN 'decimal' THEN 'point' END) AS is_now,
            CASE WHEN new.format IS NULL THEN doubtful ELSE earlier END > 0 AS has_earlier_rows,
            load.kind = 'rules' OR NOT load.has_files
            OR (NOT new.is_inferred AND old.is_inferred IS NOT FALSE) AS is_asked
        FROM new FULL JOIN (SELECT * FROM tdb_truth.source_formats WHERE dataset_id = id) AS old
            USING (attribute_id, source_id, rule)
        WHERE (new.rule, new.format, new.is_inferred)
            IS DISTINCT FROM (old.rule, old.format, old.is_inferred)
    ),
    removed AS (
        DELETE FROM tdb_truth.source_formats
        WHERE dataset_id = id AND (attribute_id, source_id, rule) IN (
            SELECT attribute_id, source_id, rule FROM compared WHERE is_inferred IS NULL
        )
    ),
    stored AS (
        INSERT INTO tdb_truth.source_formats (
            dataset_id, attribute_id, source_id, rule, format, is_inferred
        )
        SELECT id, attribute_id, source_id, rule, format, is_inferred FROM compared
        WHERE is_inferred IS NOT NULL
        ON CONFLICT (dataset_id, attribute_id, source_id, rule)
        DO UPDATE SET format = excluded.format, is_inferred = excluded.is_inferred
    ),
    listed AS (
        INSERT INTO tdb_truth.rules (
            dataset_id, rule, attribute, source, value, is_inferred, reason
        )
        SELECT id, rule, coalesce(attributes.name, ''), speakers.name, format, TRUE, reason
        FROM new
        INNER JOIN tdb_truth.attributes USING (attribute_id)
        INNER JOIN tdb_truth.speakers USING (dataset_id, source_id)
        WHERE dataset_id = id AND reason IS NOT NULL
    )
    SELECT array_agg(DISTINCT attribute_id) INTO changed FROM compared
    WHERE CASE
        WHEN was IS NOT NULL AND was IS DISTINCT FROM is_now AND has_earlier_rows AND NOT is_asked
            THEN tdb_truth.refuse_other_format(
                id, attribute_id, source_id, rule, was, is_now, example
            )
        ELSE TRUE
    END;
    RETURN coalesce(changed, '{}');
END
$$;
