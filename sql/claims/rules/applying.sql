-- Store the inferred rules in place of the earlier ones, and say what has changed.

-- An attribute whose columns came in several units is named after one of those that stand: the base
-- unit, or else the first in byte order. A unit that the user has set keeps the name as it is.
CREATE OR REPLACE PROCEDURE tdb_truth.name_by_unit(load tdb_truth.load_state, row_counts integer[])
LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
    met record;
BEGIN
    FOR met IN
        SELECT DISTINCT ON (attribute_id)
            attribute_id, name, symbol, column_unit,
            regexp_replace(name, '[^][()（）]+(?=[])）]$)', column_unit) AS new_name
        FROM tdb_truth.attributes CROSS JOIN tdb_truth.column_unit(name)
        INNER JOIN (
            SELECT DISTINCT attribute_id, column_unit FROM tdb_truth.spellings
            WHERE dataset_id = id AND column_unit <> '' AND row_counts[spelling_id] > 0
        ) AS standing USING (attribute_id)
        WHERE dataset_id = id AND attribute_id NOT IN (
            SELECT attribute_id FROM tdb_truth.set_rules(id) WHERE rule = 'unit'
        )
        ORDER BY attribute_id, tdb_truth.find_unit(column_unit) ->> 'base' <> column_unit,
            column_unit COLLATE "C"
    LOOP
        CONTINUE WHEN met.column_unit = met.symbol;
        UPDATE tdb_truth.attributes SET name = met.new_name
        WHERE (dataset_id, attribute_id) = (id, met.attribute_id);
        UPDATE tdb_truth.rules SET attribute = met.new_name
        WHERE (dataset_id, attribute) = (id, met.name) AND rule NOT IN (
            SELECT rule FROM tdb_truth.rules WHERE (dataset_id, attribute) = (id, met.new_name)
        );
        PERFORM tdb_truth.note(format('%s is now %s, in that unit.', met.name, met.new_name));
    END LOOP;
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.refuse_placeholder(attribute text, cell text) RETURNS text
LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'In %, ''%'' may be a label, or may mean that there is no value.',
        coalesce(attribute, 'values'), cell
    USING HINT = format(
        'Set the rule missing: give --missing=%s if it is no value, or --missing '''' to take '
        'every text as one.', tdb_truth.as_word(cell)
    );
END
$$;

CREATE OR REPLACE PROCEDURE tdb_truth.infer_rules(
    id integer, row_counts integer[], unsure_ids integer[]
) LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM tdb_truth.rules USING tdb_truth.rule_kinds AS kinds
    WHERE dataset_id = id AND is_inferred AND rules.rule = kinds.rule AND governs <> 'times';
    -- A spelling has no traits yet if it came under a comparison that did not need them.
    UPDATE tdb_truth.spellings SET traits = (
        SELECT tdb_truth.traits(
            raw_value, reading.kind, reading.key, reading.value, reading.currency
        )
        FROM tdb_truth.readings(raw_value, written_as, 'mixed', NULL) AS reading LIMIT 1
    )
    WHERE dataset_id = id AND traits IS NULL AND spelling_id > 0
        AND attribute_id NOT IN (SELECT attribute_id FROM tdb_truth.fixed_comparisons(id));

    INSERT INTO tdb_truth.rules (dataset_id, rule, attribute, source, value, is_inferred, reason)
    SELECT id, rule, coalesce(name, ''), '', value, TRUE, reason
    FROM tdb_truth.inferred_readings(id, row_counts, unsure_ids)
    INNER JOIN tdb_truth.attributes USING (attribute_id)
    WHERE dataset_id = id;

    INSERT INTO tdb_truth.rules (dataset_id, rule, attribute, source, value, is_inferred, reason)
    SELECT
        id, coalesce(rule, tdb_truth.refuse_placeholder(name, value)), coalesce(name, ''), '',
        value, TRUE, reason
    FROM tdb_truth.inferred_placeholders(id, unsure_ids)
    INNER JOIN tdb_truth.attributes USING (attribute_id)
    WHERE dataset_id = id;
END
$$;

-- The rules that a load has changed. One that is gone has no `value`, and a new one no `was`.
CREATE OR REPLACE FUNCTION tdb_truth.changed_rules(load tdb_truth.load_state)
RETURNS TABLE (
    rule text, attribute text, source text, value text, was text, is_inferred boolean,
    was_inferred boolean, reason text, governs text
)
LANGUAGE sql STABLE AS $$
    WITH either AS MATERIALIZED (
        SELECT *, CASE WHEN adds THEN value ELSE '' END AS item
        FROM (
            SELECT *, TRUE AS is_new FROM tdb_truth.rules WHERE dataset_id = load.dataset_id
            UNION ALL
            SELECT *, FALSE FROM unnest(load.earlier_rules)
        ) AS listed
        INNER JOIN tdb_truth.rule_kinds USING (rule)
    )
    SELECT
        rule, attribute, source, new.value, old.value, new.is_inferred, old.is_inferred, new.reason,
        governs
    FROM (SELECT * FROM either WHERE is_new) AS new
    FULL JOIN (SELECT * FROM either WHERE NOT is_new) AS old
        USING (rule, attribute, source, item, governs)
    WHERE (new.value, new.is_inferred) IS DISTINCT FROM (old.value, old.is_inferred)
$$;

-- Stop where an inferred unit or last year has changed, so that a number or a date which was loaded
-- earlier would mean another. The spellings still have their earlier readings.
CREATE OR REPLACE PROCEDURE tdb_truth.refuse_other_meanings(load tdb_truth.load_state)
LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
    change record;
    example text;
BEGIN
    FOR change IN
        SELECT
            rule, attribute, coalesce(was, '2068') AS was, coalesce(value, '2068') AS value,
            now.*,
            tdb_truth.find_unit(was) -> 'base' = tdb_truth.find_unit(value) -> 'base' AS converts
        FROM tdb_truth.changed_rules(load)
        INNER JOIN tdb_truth.reading_rules(id) AS now
            ON attribute_id = tdb_truth.find_attribute(id, attribute)
        WHERE coalesce(is_inferred, was_inferred) AND was_inferred IS NOT FALSE
            AND (rule = 'last_year' OR (rule = 'unit' AND value <> was))
    LOOP
        SELECT min(old.value COLLATE "C") INTO example
        FROM tdb_truth.spellings AS old
        WHERE (dataset_id, attribute_id, column_unit) = (id, change.attribute_id, '')
            AND kind = CASE change.rule WHEN 'unit' THEN 'number' ELSE 'date' END
            AND spelling_id IN (
                SELECT written_spelling_id FROM tdb_truth.loaded_rows
                WHERE dataset_id = id AND stands AND load_id < load.load_id
            )
            AND CASE
                -- A bare number is in the attribute's unit, whichever that is.
                WHEN traits[1] = 'number' AND change.rule = 'unit'
                    THEN 'amount' NOT IN (change.was, change.value)
                WHEN change.converts THEN FALSE
                ELSE (
                    SELECT every(new.kind = old.kind AND new.key <> old.key)
                    FROM tdb_truth.readings(
                        raw_value, written_as, change.comparison, change.unit, change.last_year
                    ) AS new
                )
            END;
        IF example IS NOT NULL THEN
            RAISE 'The rule % of % would change from % to %, and so would the meaning of ''%''.',
                change.rule, coalesce(nullif(change.attribute, ''), 'the values'), change.was,
                change.value, example
            USING HINT = format(
                'If %s is right, first run %s. If not, set %s in that way.', change.value,
                tdb_truth.set_command(id, change.rule, change.value, change.attribute), change.was
            );
        END IF;
    END LOOP;
END
$$;

-- Say what was inferred for the first time, and which inferred rules have changed.
CREATE OR REPLACE PROCEDURE tdb_truth.note_rules(load tdb_truth.load_state)
LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
BEGIN
    PERFORM tdb_truth.note(message) FROM (
        WITH changes AS MATERIALIZED (
            SELECT *, coalesce(nullif(attribute, ''), 'values') AS name
            FROM tdb_truth.changed_rules(load) WHERE value IS DISTINCT FROM was
        )
        (
            SELECT format(
                'Comparing %s as %s.', tdb_truth.list_attributes(id, array_agg(attribute_id)),
                concat_ws(' in ', comparison, nullif(unit, '1'))
            ) AS message
            FROM tdb_truth.attributes
            WHERE dataset_id = id AND coalesce(name, '') IN (
                SELECT attribute FROM changes WHERE rule IN ('compare', 'unit')
            )
            GROUP BY comparison, nullif(unit, '1') ORDER BY min(attribute_id)
        )
        UNION ALL
        SELECT format(
            'Taken to mean no value: %s. With --missing '''', every text is a value.',
            tdb_truth.abridged(array_agg(DISTINCT format('''%s''', value)))
        )
        FROM changes WHERE is_inferred AND rule = 'missing' HAVING count(*) > 0
        UNION ALL
        (
            SELECT format(
                'In %s, the rule %s%s is now %s%s. %s', name, rule, ' of ' || nullif(source, ''),
                value, ', and was ' || was, reason
            )
            FROM changes
            WHERE is_inferred AND (
                was IS NOT NULL OR rule = 'last_year'
                OR (value IN ('dmy', 'comma') AND governs <> 'times')
                OR (rule = 'literal' AND (attribute, value) IN (
                    SELECT attribute, was FROM changes WHERE rule = 'missing'
                ))
            )
            ORDER BY was IS NULL, name, rule, source LIMIT 5
        )
    ) AS notes;
END
$$;
