-- The options of a load set rules.

-- An option's settings, each written as SETTING for all or as NAME=SETTING. The last one counts.
CREATE OR REPLACE FUNCTION tdb_truth.scoped(given text[])
RETURNS TABLE (scope text, setting text)
LANGUAGE sql IMMUTABLE ROWS 1 AS $$
    SELECT DISTINCT ON (1) nullif(part[1], ''), lower(btrim(part[2]))
    FROM unnest(given) WITH ORDINALITY AS written (item, place),
        regexp_match(item, '^(?:(.*)=)?([^=]*)$') AS part
    ORDER BY 1, place DESC
$$;

-- The settings of one option. `options` has an array for each, under the name of its rule.
CREATE OR REPLACE FUNCTION tdb_truth.option(options jsonb, rule text) RETURNS text[]
LANGUAGE sql IMMUTABLE
RETURN array_remove(array(SELECT jsonb_array_elements_text(nullif(options -> rule, 'null'))), NULL);

-- A setting without a name is for each attribute that there is now, and not for later ones.
CREATE OR REPLACE PROCEDURE tdb_truth.write_attribute_option(
    id integer, rule text, option text, given text[]
) LANGUAGE plpgsql AS $$
DECLARE
    asked record;
    name text;
BEGIN
    FOR asked IN SELECT * FROM tdb_truth.scoped(given) ORDER BY scope NULLS FIRST LOOP
        IF asked.scope IS NOT NULL AND tdb_truth.find_attribute(id, asked.scope) IS NULL THEN
            RAISE '% names ''%'', but the attributes are: %.',
                option, asked.scope, tdb_truth.list_attributes(id);
        END IF;
        FOR name IN
            SELECT asked.scope WHERE asked.scope IS NOT NULL OR asked.setting = 'auto'
            UNION ALL
            SELECT attributes.name FROM tdb_truth.attributes
            WHERE dataset_id = id AND asked.scope IS NULL
        LOOP
            CALL tdb_truth.write_rule(id, rule, asked.setting, name, NULL, option);
        END LOOP;
    END LOOP;
END
$$;

CREATE OR REPLACE PROCEDURE tdb_truth.write_reading_options(id integer, options jsonb)
LANGUAGE plpgsql AS $$
DECLARE
    match text := array_to_string(tdb_truth.option(options, 'match'), '; ');
    missing text;
BEGIN
    CALL tdb_truth.write_attribute_option(
        id, 'compare', '--as', tdb_truth.option(options, 'compare')
    );
    CALL tdb_truth.write_attribute_option(
        id, 'tolerance', '--tolerance', tdb_truth.option(options, 'tolerance')
    );
    IF match <> '' THEN
        CALL tdb_truth.write_rule(id, 'match', match, NULL, NULL, '--match');
    END IF;
    FOR missing IN SELECT unnest(tdb_truth.option(options, 'missing')) ORDER BY 1 LOOP
        IF missing = '' THEN
            DELETE FROM tdb_truth.rules WHERE (dataset_id, rule) = (id, 'missing');
        END IF;
        CALL tdb_truth.write_rule(id, 'missing', missing, NULL, NULL, '--missing');
    END LOOP;
END
$$;

-- A setting without a name is for each of the load's sources, unless its values in the load show
-- the other format. In a load without rows, it is for all that were loaded.
CREATE OR REPLACE PROCEDURE tdb_truth.write_format_options(
    load tdb_truth.load_state, options jsonb, source_ids integer[], spelling_ids integer[]
) LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
    asked record;
    source text;
BEGIN
    FOR asked IN
        SELECT rule, '--' || replace(rule, '_', '-') AS option, scope, setting
        FROM unnest('{date_order,decimal}'::text[]) AS rule,
            tdb_truth.scoped(tdb_truth.option(options, rule))
        ORDER BY scope NULLS FIRST
    LOOP
        PERFORM tdb_truth.checked_value(rule_kinds, asked.setting, asked.option)
        FROM tdb_truth.rule_kinds WHERE rule = asked.rule;
        IF asked.scope IS NOT NULL AND NOT EXISTS (
            SELECT FROM tdb_truth.sources WHERE (dataset_id, name) = (id, asked.scope)
        ) THEN
            RAISE '% names ''%'', which is no source.', asked.option, asked.scope
            USING HINT = 'Check its spelling.';
        END IF;
        FOR source IN
            SELECT name FROM tdb_truth.speakers
            WHERE dataset_id = id AND CASE
                WHEN asked.scope IS NOT NULL THEN name = asked.scope
                WHEN load.has_files AND source_id <> ALL(source_ids) THEN FALSE
                ELSE (load.has_files OR source_id > 0) AND source_id NOT IN (
                    SELECT DISTINCT written_source_id FROM tdb_truth.loaded_rows
                    WHERE dataset_id = id AND stands AND written_spelling_id IN (
                        SELECT spelling_id FROM tdb_truth.spellings
                        WHERE dataset_id = id AND tdb_truth.is_among(spelling_id, spelling_ids)
                            AND NOT is_ambiguous AND format <> asked.setting
                            AND tdb_truth.rule_of_format(format) = asked.rule
                            AND asked.setting <> 'auto'
                    )
                )
            END
        LOOP
            CALL tdb_truth.write_rule(id, asked.rule, asked.setting, NULL, source, asked.option);
        END LOOP;
    END LOOP;
END
$$;

-- A tolerance has no effect on anything but numbers, so an option that meets none is a mistake.
CREATE OR REPLACE PROCEDURE tdb_truth.check_tolerances(id integer, options jsonb)
LANGUAGE plpgsql AS $$
DECLARE
    named text;
BEGIN
    SELECT scope INTO named FROM tdb_truth.scoped(tdb_truth.option(options, 'tolerance'))
    WHERE setting <> 'auto' AND NOT EXISTS (
        SELECT FROM tdb_truth.attributes
        WHERE dataset_id = id AND comparison IN ('number', 'quantity', 'mixed')
            AND (scope IS NULL OR attribute_id = tdb_truth.find_attribute(id, scope))
    );
    IF FOUND THEN
        RAISE '--tolerance is for numbers, and % compared as one.',
            coalesce(named || ' is not', 'no attribute is')
        USING HINT = format('Add --as %s=number.', coalesce(named, 'ATTRIBUTE'));
    END IF;
END
$$;
