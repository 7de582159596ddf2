-- The rules that a dataset can have.

-- `scope` is the narrowest thing that a rule can be set for. A rule that `adds` has a row for each
-- of its values. `governs` is the first step that has to be taken again when the rule changes:
-- reading spellings, choosing claims, or a run. The rules of times hold only for later loads. A
-- value has to match `pattern`.
CREATE OR REPLACE VIEW tdb_truth.rule_kinds (rule, scope, adds, governs, pattern, advice) AS
VALUES
    ('compare', 'attribute', FALSE, 'reading', tdb_truth.comparisons(), NULL),
    ('unit', 'attribute', FALSE, 'reading', '.+', 'a unit such as kg, or amount, or none'),
    ('last_year', 'attribute', FALSE, 'reading', '[1-9]\d{3}', 'a year such as 2030'),
    ('missing', 'attribute', TRUE, 'reading', '.*', 'a text that means no value'),
    ('literal', 'attribute', TRUE, 'reading', '.+', 'a text that is a value'),
    ('date_order', 'source', FALSE, 'claims', 'mdy|dmy', NULL),
    ('decimal', 'source', FALSE, 'claims', 'point|comma', NULL),
    (
        'tolerance', 'attribute', FALSE, 'claims', '\d*\.?\d+(e[+-]?\d\d?)? ?%?',
        'a number such as 0.5, or 1%'
    ),
    ('time_order', 'source', FALSE, 'times', 'mdy|dmy', NULL),
    ('time_unit', 'dataset', FALSE, 'times', 'years|days|steps', NULL),
    ('skip', 'attribute', TRUE, 'claims', '.+', 'the name of an object'),
    ('match', 'dataset', FALSE, 'claims', '.+', 'attributes, as in title,year; title'),
    ('trust', 'attribute', FALSE, 'runs', '.+', 'sources, as in erp,crm'),
    ('prefer', 'attribute', FALSE, 'runs', '.+', 'sources in order, as in erp,crm'),
    ('keep', 'attribute', FALSE, 'runs', 'best|latest|longest|shortest|min|max|all', NULL),
    ('together', 'attribute', FALSE, 'runs', '.+', 'a name for the group'),
    ('stale', 'attribute', FALSE, 'runs', 'yes|no', NULL),
    ('half_life', 'dataset', FALSE, 'runs', '0|.*\d.*[a-z:].*', 'a length of time, as in 7d');

-- The rules that hold for each attribute: its own, and those that were set for the whole dataset
-- unless one that was set for it takes their place. An empty source stands for all.
CREATE OR REPLACE VIEW tdb_truth.attribute_rules AS
SELECT dataset_id, attribute_id, rule, source, value, is_inferred
FROM tdb_truth.attributes
INNER JOIN tdb_truth.rules USING (dataset_id)
WHERE rules.attribute = coalesce(attributes.name, '')
UNION ALL
SELECT dataset_id, attribute_id, rule, source, value, is_inferred
FROM tdb_truth.attributes
INNER JOIN tdb_truth.rules USING (dataset_id)
INNER JOIN tdb_truth.rule_kinds USING (rule)
WHERE
    rules.attribute = '' AND attributes.name IS NOT NULL AND NOT is_inferred AND NOT EXISTS (
        SELECT FROM tdb_truth.rules AS own
        WHERE
            (own.dataset_id, own.rule, own.attribute, own.source)
            = (rules.dataset_id, rules.rule, attributes.name, rules.source)
            AND NOT rule_kinds.adds AND NOT own.is_inferred
    );

-- The names in a rule's value, which are parted by commas, or else written as a JSON array.
CREATE OR REPLACE FUNCTION tdb_truth.listed(value text) RETURNS text[]
LANGUAGE sql STABLE PARALLEL SAFE
RETURN array(
    SELECT tdb_truth.as_name(item)
    FROM unnest(CASE
        WHEN tdb_truth.is_array(value) THEN tdb_truth.written_members(value, 'text')
        ELSE string_to_array(value, ',')
    END) AS item
);

-- The rules that the user set, for each attribute.
CREATE OR REPLACE FUNCTION tdb_truth.set_rules(id integer) RETURNS SETOF tdb_truth.attribute_rules
LANGUAGE sql STABLE AS $$
    SELECT * FROM tdb_truth.attribute_rules WHERE dataset_id = id AND NOT is_inferred
$$;

-- The attributes that were given a comparison under which it does not matter what their values
-- look like.
CREATE OR REPLACE FUNCTION tdb_truth.fixed_comparisons(id integer)
RETURNS TABLE (attribute_id integer, comparison text)
LANGUAGE sql STABLE AS $$
    SELECT attribute_id, value FROM tdb_truth.set_rules(id)
    WHERE rule = 'compare' AND value NOT IN ('number', 'quantity', 'date', 'mixed')
$$;
