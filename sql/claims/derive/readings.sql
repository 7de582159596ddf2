-- Give spellings their meanings under their attributes' rules. Each distinct one is parsed once.

-- All that each attribute's spellings are read by. `digest` changes when any of it does.
CREATE OR REPLACE FUNCTION tdb_truth.reading_rules(id integer)
RETURNS TABLE (
    attribute_id integer, comparison text, unit text, last_year integer, missing text[],
    literal text[], aliases jsonb, digest text
)
LANGUAGE sql STABLE AS $$
    WITH given AS (
        SELECT
            attribute_id,
            min(value) FILTER (WHERE rule = 'compare') AS compare,
            min(value) FILTER (WHERE rule = 'unit' AND value <> 'none') AS named_unit,
            min(value) FILTER (WHERE rule = 'last_year') AS year,
            array_agg(tdb_truth.fold(value) ORDER BY value)
                FILTER (WHERE rule = 'missing' AND value <> '') AS missing,
            array_agg(value ORDER BY value) FILTER (WHERE rule = 'literal') AS literal
        FROM tdb_truth.attribute_rules WHERE dataset_id = id GROUP BY attribute_id
    ),
    followed AS MATERIALIZED (
        SELECT attribute_id, jsonb_object_agg(alias, name) AS names
        FROM tdb_truth.followed_aliases(id, 'value') GROUP BY attribute_id
    )
    SELECT attribute_id, rules.*, md5(rules::text)
    FROM tdb_truth.attributes
    LEFT JOIN given USING (attribute_id)
    LEFT JOIN followed USING (attribute_id)
    CROSS JOIN LATERAL (
        SELECT
            coalesce(compare, 'mixed'),
            CASE WHEN coalesce(compare, 'mixed') IN ('number', 'quantity', 'mixed') THEN
                CASE named_unit WHEN 'amount' THEN '1' ELSE named_unit END
            END,
            coalesce(year::integer, 2068), given.missing, coalesce(given.literal, '{}'),
            nullif(
                coalesce((SELECT names FROM followed WHERE attribute_id IS NULL), '{}')
                || coalesce(names, '{}'), '{}'
            )
    ) AS rules (comparison, unit, last_year, missing, literal, aliases)
    WHERE dataset_id = id
$$;

-- A set's members as a JSON array, with names in place of their aliases.
CREATE OR REPLACE FUNCTION tdb_truth.unaliased_members(raw text, written_as text, aliases jsonb)
RETURNS text
LANGUAGE sql STABLE
RETURN to_json(array(
    SELECT coalesce(aliases ->> tdb_truth.fold(member), member)
    FROM unnest(tdb_truth.written_members(tdb_truth.trimmed(raw), written_as)) AS member
))::text;

-- The spellings to read, each as the text and type to parse. They are all of an attribute whose
-- rules have changed, and those new ones for which what they look like is not the last word.
CREATE OR REPLACE FUNCTION tdb_truth.unread_spellings(id integer, last_read integer)
RETURNS TABLE (
    spelling_id integer, attribute_id integer, cell text, cell_type text, is_missing boolean,
    comparison text, unit text, last_year integer, missing_keys text[]
)
LANGUAGE sql STABLE AS $$
    WITH rules AS MATERIALIZED (
        SELECT
            now.*, digest IS DISTINCT FROM read_under AS has_changed,
            -- Among numbers, naming -1 names -1.0 too.
            array(
                SELECT key
                FROM unnest(missing) AS item, tdb_truth.readings(item, 'text', 'mixed', NULL)
                WHERE kind <> 'text' AND format IS DISTINCT FROM 'comma'
            ) AS missing_keys
        FROM tdb_truth.reading_rules(id) AS now INNER JOIN tdb_truth.attributes USING (attribute_id)
        WHERE dataset_id = id
    ),
    named AS (
        SELECT
            spellings.*, comparison, unit, last_year, missing, literal, aliases, missing_keys,
            CASE WHEN aliases IS NOT NULL THEN aliases ->> tdb_truth.fold(raw_value) END AS name
        FROM tdb_truth.spellings INNER JOIN rules USING (attribute_id)
        WHERE dataset_id = id AND spelling_id > 0 AND (spelling_id > last_read OR has_changed)
    ),
    judged AS (
        SELECT
            *, comparison = 'set' AND aliases IS NOT NULL AS has_members,
            traits[1] = 'number' AND column_unit NOT IN ('', unit) AND unit <> '1' AS converts,
            missing IS NOT NULL AND tdb_truth.fold(coalesce(name, raw_value)) = any(missing)
            AND tdb_truth.trimmed(raw_value) <> ALL(literal) AS is_missing
        FROM named
    )
    SELECT
        spelling_id, attribute_id,
        CASE
            WHEN has_members THEN tdb_truth.unaliased_members(raw_value, written_as, aliases)
            WHEN name IS NOT NULL THEN name
            WHEN converts AND written_as = 'number' THEN raw_value::numeric || ' ' || column_unit
            WHEN converts THEN tdb_truth.trimmed(raw_value) || ' ' || column_unit
            ELSE raw_value
        END,
        CASE WHEN has_members THEN 'array' WHEN name IS NOT NULL THEN 'text' ELSE written_as END,
        is_missing, comparison, unit, last_year, missing_keys
    FROM judged
    WHERE
        spelling_id <= last_read OR has_members OR name IS NOT NULL OR converts OR is_missing
        OR key = any(missing_keys) OR (is_ambiguous AND missing_keys <> '{}') OR CASE
            WHEN traits IS NULL THEN kind = 'unread'
            WHEN kind = 'date' AND (last_year <> 2068 OR unit IS NOT NULL) THEN TRUE
            WHEN unit IS NOT NULL AND (unit = '°' OR 'sure °' = any(traits)) THEN TRUE
            WHEN comparison = 'mixed' THEN kind = 'text' AND unit IS NOT NULL
            ELSE kind <> replace(comparison, 'quantity', 'number')
        END
$$;

-- Read the spellings after `last_read`, and all of the attributes whose rules have changed. Gives
-- those attributes. A spelling that can be read in two ways has its second reading under the
-- negative of its id.
CREATE OR REPLACE FUNCTION tdb_truth.read_spellings(id integer, last_read integer) RETURNS integer[]
LANGUAGE plpgsql AS $$
DECLARE
    changed integer[];
BEGIN
    INSERT INTO tdb_truth.spellings AS old (
        dataset_id, dataset, spelling_id, attribute_id, raw_value, written_as, column_unit,
        is_ambiguous, kind, key, format, value, value_number, value_time, currency
    )
    SELECT
        id, dataset, CASE row_number() OVER spelling WHEN 1 THEN 1 ELSE -1 END * spelling_id,
        own.attribute_id, raw_value, written_as, column_unit, count(*) OVER spelling = 2,
        CASE WHEN is_void THEN 'missing' ELSE new.kind END, CASE WHEN NOT is_void THEN new.key END,
        new.format, new.value, new.value_number, new.value_time, new.currency
    FROM tdb_truth.unread_spellings(id, last_read)
    INNER JOIN tdb_truth.spellings AS own USING (spelling_id)
    CROSS JOIN tdb_truth.readings(cell, cell_type, comparison, unit, last_year) AS new
    CROSS JOIN LATERAL (
        SELECT is_missing OR (new.kind IN ('number', 'date') AND new.key = any(missing_keys))
    ) AS judged (is_void)
    WHERE dataset_id = id
    WINDOW spelling AS (
        PARTITION BY spelling_id ORDER BY new.format IN ('dmy', 'comma')
        ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
    )
    ON CONFLICT (spelling_id, dataset_id) DO UPDATE
    SET (is_ambiguous, kind, key, format, value, value_number, value_time, currency) = (
        excluded.is_ambiguous, excluded.kind, excluded.key, excluded.format, excluded.value,
        excluded.value_number, excluded.value_time, excluded.currency
    )
    WHERE (
        old.is_ambiguous, old.kind, old.key, old.format, old.value, old.value_number,
        old.value_time, old.currency
    ) IS DISTINCT FROM (
        excluded.is_ambiguous, excluded.kind, excluded.key, excluded.format, excluded.value,
        excluded.value_number, excluded.value_time, excluded.currency
    );

    -- Runs and views read an attribute's main rules from its own row.
    WITH now AS MATERIALIZED (
        SELECT
            attribute_id, comparison, unit, digest, coalesce(inferred, TRUE) AS inferred,
            coalesce(trim_scale(rtrim(tolerance, ' %')::numeric
                * CASE WHEN tolerance LIKE '%\%' THEN 0.01 ELSE 1 END), 0) AS tolerance,
            coalesce(tolerance LIKE '%\%', FALSE) AS is_relative
        FROM tdb_truth.reading_rules(id)
        LEFT JOIN (
            SELECT attribute_id, FALSE AS inferred
            FROM tdb_truth.set_rules(id) WHERE rule = 'compare'
        ) AS compare USING (attribute_id)
        LEFT JOIN (
            SELECT attribute_id AS owner, value AS tolerance FROM tdb_truth.set_rules(id)
            WHERE rule = 'tolerance'
        ) AS given ON owner = attribute_id AND comparison IN ('number', 'quantity', 'mixed')
    ),
    updated AS (
        UPDATE tdb_truth.attributes AS own
        SET (comparison, unit, read_under, inferred, tolerance, tolerance_is_relative)
            = (now.comparison, now.unit, digest, now.inferred, now.tolerance, is_relative)
        FROM now
        WHERE (dataset_id, own.attribute_id) = (id, now.attribute_id)
            AND (read_under, own.inferred, own.tolerance, tolerance_is_relative)
            IS DISTINCT FROM (digest, now.inferred, now.tolerance, is_relative)
        RETURNING own.attribute_id
    )
    SELECT array(TABLE updated) INTO changed;
    RETURN changed;
END
$$;

-- Labels are shown in one spelling throughout an attribute, so that they can be grouped by: the
-- commonest, and among equals the shortest. Gives these objects, and those of the labels that are
-- now shown otherwise.
CREATE OR REPLACE FUNCTION tdb_truth.respell(id integer, row_counts integer[], object_ids integer[])
RETURNS integer[]
LANGUAGE plpgsql AS $$
DECLARE
    changed_ids integer[];
BEGIN
    WITH labels AS NOT MATERIALIZED (
        SELECT spelling_id, attribute_id, kind, key, value COLLATE "C" FROM tdb_truth.spellings
        WHERE dataset_id = id AND (
            kind IN ('text', 'boolean', 'names', 'set')
            -- A small whole number without a currency or a unit is likely a grade.
            OR (kind = 'number' AND length(key) <= 2 AND value COLLATE "C" ~ '^[][\d.*`"+-]+$')
        )
    ),
    usual AS (
        SELECT DISTINCT ON (attribute_id, kind, key) attribute_id, kind, key, value AS best
        FROM labels
        WHERE row_counts[spelling_id] > 0 AND (attribute_id, kind, key) IN (
            SELECT attribute_id, kind, key FROM labels
            GROUP BY attribute_id, kind, key HAVING min(value) <> max(value)
        )
        GROUP BY attribute_id, kind, key, value
        ORDER BY attribute_id, kind, key, sum(row_counts[spelling_id]) DESC, length(value), value
    ),
    chosen AS (
        SELECT spelling_id AS chosen_id, max(best) AS best FROM (
            SELECT spelling_id, best FROM labels INNER JOIN usual USING (attribute_id, kind, key)
            WHERE best <> value
            UNION ALL
            SELECT spelling_id, NULL FROM tdb_truth.spellings
            WHERE dataset_id = id AND shown IS NOT NULL
        ) AS old_and_new GROUP BY spelling_id
    ),
    changed AS (
        UPDATE tdb_truth.spellings SET shown = best FROM chosen
        WHERE (dataset_id, spelling_id) = (id, chosen_id) AND shown IS DISTINCT FROM best
        RETURNING spelling_id
    )
    SELECT array(TABLE changed) INTO changed_ids;
    RETURN tdb_truth.together_with(object_ids, array(
        SELECT DISTINCT object_id FROM tdb_truth.claims
        WHERE dataset_id = id AND spelling_id = any(changed_ids)
            AND object_ids IS NOT NULL AND changed_ids <> '{}'
    ));
END
$$;
