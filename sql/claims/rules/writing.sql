-- Check and store the rules that a user sets. Nothing here applies them.

-- A rule's value as it is stored, or an error that says what it may be.
CREATE OR REPLACE FUNCTION tdb_truth.checked_value(
    kind tdb_truth.rule_kinds, given text, called text
) RETURNS text
LANGUAGE plpgsql STABLE AS $$
DECLARE
    value text := coalesce(tdb_truth.as_name(given), '');
    is_valid boolean;
BEGIN
    IF kind.pattern NOT IN ('.+', '.*') OR lower(value) = 'auto' THEN
        value := lower(value COLLATE "C");
    END IF;
    IF kind.rule = 'stale' THEN
        value := coalesce('{"true": "yes", "false": "no"}'::json ->> value, value);
    END IF;
    is_valid := value ~ format('^(%s)$', kind.pattern) AND octet_length(value) <= 1000;
    IF value = 'auto' THEN
        RETURN value;
    ELSIF kind.rule = 'unit' AND value NOT IN ('amount', 'none', '°') THEN
        value := coalesce(tdb_truth.find_unit(value), tdb_truth.own_unit(value)) ->> 'symbol';
        is_valid := value IS NOT NULL;
    ELSIF kind.rule = 'half_life' AND is_valid THEN
        BEGIN
            is_valid := value::interval >= '0';
        EXCEPTION WHEN data_exception THEN
            is_valid := FALSE;
        END;
    END IF;
    IF NOT is_valid THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('%s cannot be ''%s''.', called, left(given, 60)),
            HINT = coalesce(
                'Give ' || kind.advice, 'Choose from: auto, ' || replace(kind.pattern, '|', ', ')
            ) || '.';
    END IF;
    RETURN value;
END
$$;

-- Store a rule in place of the one that has the same attribute and source. The value `auto` only
-- removes that one. `set_by` is an option such as --as, or else where the rule was written.
CREATE OR REPLACE PROCEDURE tdb_truth.write_rule(
    id integer, name text, given text, attribute_name text, source_name text, set_by text
) LANGUAGE plpgsql AS $$
DECLARE
    kind tdb_truth.rule_kinds;
    setting text;
BEGIN
    SELECT * INTO kind FROM tdb_truth.rule_kinds
    WHERE rule = translate(tdb_truth.fold(name), '- ', '__');
    IF NOT FOUND THEN
        RAISE invalid_parameter_value USING
            MESSAGE = format('There is no rule called ''%s''.', left(name, 60)),
            HINT = format(
                'Choose from: %s.', (SELECT string_agg(rule, ', ') FROM tdb_truth.rule_kinds)
            );
    END IF;
    setting := tdb_truth.checked_value(
        kind, given, CASE WHEN set_by LIKE '--%' THEN set_by ELSE 'The rule ' || kind.rule END
    );
    source_name := coalesce(tdb_truth.as_name(source_name), '');
    attribute_name := coalesce(
        tdb_truth.attribute_name(id, tdb_truth.find_attribute(id, attribute_name)),
        tdb_truth.as_name(attribute_name), ''
    );
    IF (source_name <> '' AND kind.scope <> 'source')
        OR (attribute_name <> '' AND kind.scope = 'dataset')
    THEN
        RAISE invalid_parameter_value USING MESSAGE = format(
            'The rule %s cannot be set for one %s.',
            kind.rule, CASE WHEN source_name <> '' THEN 'source' ELSE 'attribute' END
        );
    END IF;

    -- A text is either missing or literal. An empty `missing` starts the list of texts afresh.
    DELETE FROM tdb_truth.rules
    WHERE (dataset_id, attribute, source) = (id, attribute_name, source_name) AND CASE
        WHEN NOT kind.adds OR setting IN ('auto', '') THEN rule = kind.rule
        WHEN kind.rule = 'skip' THEN (rule, value) = (kind.rule, setting)
        ELSE rule IN ('missing', 'literal') AND value = setting
    END;
    INSERT INTO tdb_truth.rules (dataset_id, rule, attribute, source, value, is_inferred, reason)
    SELECT id, kind.rule, attribute_name, source_name, setting, FALSE, format('Set by %s.', set_by)
    WHERE setting <> 'auto';
END
$$;
