-- The rule `match`, whose value lists its rules in order, as in `title,year; title`.

CREATE OR REPLACE FUNCTION tdb_truth.match_rules(value text)
RETURNS TABLE (number bigint, attributes text[])
LANGUAGE sql STABLE AS $$
SELECT row_number() OVER (ORDER BY place), array_remove(tdb_truth.listed(rule), NULL)
FROM string_to_table(value, ';') WITH ORDINALITY AS written (rule, place)
WHERE btrim(rule, ', ') <> ''
$$;

CREATE OR REPLACE FUNCTION tdb_truth.match_setting(id integer) RETURNS text
LANGUAGE sql STABLE AS $$
SELECT value FROM tdb_truth.rules
WHERE dataset_id = id AND rule = 'match'
$$;

CREATE OR REPLACE FUNCTION tdb_truth.is_matched(id integer) RETURNS boolean
LANGUAGE sql STABLE AS $$
SELECT tdb_truth.match_setting(id) IS NOT NULL
$$;

-- A later source may bring an attribute that a rule names. But if no rule can be used at all, the
-- name is more likely misspelt.
CREATE OR REPLACE PROCEDURE tdb_truth.check_match(id integer)
LANGUAGE plpgsql AS $$
DECLARE
    unknown text;
    is_useless boolean;
BEGIN
    SELECT min(lacking), count(lacking) = count(*) INTO unknown, is_useless
    FROM tdb_truth.match_rules(tdb_truth.match_setting(id)), LATERAL (
        SELECT min(name) AS lacking FROM unnest(attributes) AS name
        WHERE tdb_truth.find_attribute(id, name) IS NULL
    ) AS sought;
    IF NOT is_useless THEN
        PERFORM tdb_truth.note('No claim has the attribute ''' || unknown || ''' to match on yet.');
    ELSIF EXISTS (SELECT FROM tdb_truth.attributes WHERE dataset_id = id) THEN
        RAISE invalid_parameter_value USING MESSAGE = format(
            'There is no attribute ''%s'' to match on, only: %s.', unknown,
            tdb_truth.list_attributes(id)
        );
    END IF;
END
$$;
