-- What the rows that stand show of each attribute. Nothing here depends on an inferred rule, on an
-- alias or on the order of the loads.

-- A text that starts with a number has `unit kg` for each unit that it may be in, and `sure kg` if
-- it can hardly be anything else.
CREATE OR REPLACE FUNCTION tdb_truth.unit_traits(value text) RETURNS text[]
LANGUAGE plpgsql STABLE PARALLEL SAFE SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN '{numeral}' || array(
        SELECT DISTINCT unnest(ARRAY[
            'measure', 'unit ' || symbol, CASE WHEN is_sure THEN 'sure ' || symbol END
        ])
        FROM tdb_truth.units_shown(value) ORDER BY 1
    );
END
$$;

-- A `day` could be a spreadsheet's day number or 20240131, and a `padded` number a version, unless
-- others have `cents`. The unit 1 is that of amounts, such as money and large round sums.
CREATE OR REPLACE FUNCTION tdb_truth.number_traits(key text, value text, currency text)
RETURNS text[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ARRAY[
    CASE WHEN key IN ('0', '1') THEN 'bit' WHEN key LIKE '-%' THEN 'negative' END,
    CASE
        WHEN currency IS NOT NULL OR value COLLATE "C" ~ '\.(?:0\d|99)$' THEN 'cents'
        WHEN value <> key AND value COLLATE "C" ~ '^\d+\.\d*[1-9]0+$' THEN 'padded'
        WHEN value COLLATE "C" ~ '^(?:[1-7]\d{4}(?:\.\d+)?|(?:19|20)\d{6})$' THEN 'day'
    END,
    CASE
        WHEN value = key AND value NOT LIKE '%000' THEN NULL
        WHEN currency IS NOT NULL OR value COLLATE "C" ~ '[,.]\d+[)-]$' THEN 'sure 1'
        WHEN value COLLATE "C" ~ '[1-9]\d*,\d{3}$|\d[,.]\d{3}[,.]\d|^\d{3,}000$' THEN 'sure 1'
        WHEN value COLLATE "C" ~ '^[NSEW] ?\d|[\d°''"] ?[NSEW]$' THEN 'sure °'
    END
];

-- A date shows its decade, unless its year has two digits. Programs write 1900-01-01 for no date.
CREATE OR REPLACE FUNCTION tdb_truth.date_trait(key text, value text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN key COLLATE "C" !~ '^(?:19|20)\d\d-' OR key LIKE '1900-01-01%' THEN NULL
    WHEN strpos(value, left(key, 4)) > 0 THEN 'year ' || left(key, 3) || '0'
    ELSE 'short year'
END;

-- What a spelling looks like, from its reading under the comparison `mixed`. The first trait is its
-- kind.
CREATE OR REPLACE FUNCTION tdb_truth.traits(
    raw text, kind text, key text, value text, currency text
) RETURNS text[]
LANGUAGE sql STABLE PARALLEL SAFE
RETURN array_remove(
    ARRAY[kind, CASE WHEN tdb_truth.is_array(raw) THEN 'array' END] || CASE
        WHEN kind = 'number' THEN tdb_truth.number_traits(key, value, currency)
        WHEN kind = 'date' THEN ARRAY[tdb_truth.date_trait(key, value)]
        WHEN value COLLATE "C" ~* '^v?\d+(?:\.\d+){2,3}$' THEN '{version}'
        WHEN value COLLATE "C" ~ '^[-+.−(]?[0-9¼-¾]|^[NSEW] \d' THEN tdb_truth.unit_traits(value)
        ELSE ARRAY[tdb_truth.read_boolean(key)]
    END,
    NULL
);

-- The rows that stand in the claims of these attributes, as they were written.
CREATE OR REPLACE FUNCTION tdb_truth.standing_rows(id integer, attribute_ids integer[])
RETURNS TABLE (
    attribute_id integer, object_id integer, source_id integer, raw_value text, written_as text,
    traits text[]
)
LANGUAGE sql STABLE AS $$
    SELECT attribute_id, written_object_id, written_source_id, raw_value, written_as, traits
    FROM tdb_truth.loaded_rows
    INNER JOIN tdb_truth.spellings ON spellings.spelling_id = written_spelling_id
    WHERE loaded_rows.dataset_id = id AND spellings.dataset_id = id AND stands AND source_id > 0
        AND attribute_ids <> '{}' AND attribute_id = any(attribute_ids)
$$;

-- The attributes in which one source writes the likes of both 1.1 and 1.10.
CREATE OR REPLACE FUNCTION tdb_truth.with_versions(id integer, attribute_ids integer[])
RETURNS SETOF integer
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    SELECT DISTINCT attribute_id FROM tdb_truth.standing_rows(id, attribute_ids)
    WHERE written_as = 'text' AND raw_value COLLATE "C" ~ '^\d+\.\d*[1-9]0*$'
    GROUP BY attribute_id, source_id, rtrim(raw_value, '0') HAVING min(raw_value) <> max(raw_value);
END
$$;

-- The attributes in which a number, read as a day, is the very date that another row gives its
-- object.
CREATE OR REPLACE FUNCTION tdb_truth.with_day_numbers(id integer, attribute_ids integer[])
RETURNS SETOF integer
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN QUERY
    WITH said AS MATERIALIZED (
        SELECT attribute_id, raw_value, traits[1] AS look, array_agg(object_id) AS object_ids
        FROM tdb_truth.standing_rows(id, attribute_ids) WHERE traits[1] IN ('number', 'date')
        GROUP BY attribute_id, raw_value, look
    )
    SELECT DISTINCT attribute_id
    FROM said, tdb_truth.readings(raw_value, 'text', 'date', NULL), unnest(object_ids) AS object_id
    GROUP BY attribute_id, object_id, key HAVING min(look) <> max(look);
END
$$;

-- How often a bare number comes within a twentieth of a measure of its object, if it is taken to be
-- in each unit that the attribute has. It looks at one pair for each of 1,000 objects.
CREATE OR REPLACE FUNCTION tdb_truth.unit_agreements(id integer, attribute_ids integer[])
RETURNS TABLE (attribute_id integer, symbol text, agreements bigint)
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH said AS MATERIALIZED (SELECT * FROM tdb_truth.standing_rows(id, attribute_ids)),
    pairs AS MATERIALIZED (
        SELECT *, row_number() OVER (PARTITION BY attribute_id ORDER BY bare, measure) AS place
        FROM (
            SELECT
                attribute_id,
                min(raw_value COLLATE "C") FILTER (WHERE traits[1] = 'number') AS bare,
                min(raw_value COLLATE "C") FILTER (WHERE 'measure' = any(traits)) AS measure
            FROM said GROUP BY attribute_id, object_id
        ) AS paired
        WHERE bare IS NOT NULL AND measure IS NOT NULL
    ),
    units AS MATERIALIZED (
        SELECT DISTINCT attribute_id, substr(trait, 6) AS symbol
        FROM said, unnest(traits) AS trait WHERE 'measure' = any(traits) AND trait LIKE 'unit %'
    )
    SELECT attribute_id, symbol, count(*)
    FROM pairs INNER JOIN units USING (attribute_id),
        tdb_truth.readings(bare, 'text', 'number', NULL) AS plain,
        tdb_truth.readings(measure, 'text', 'number', symbol) AS measured
    WHERE place <= 1000
        AND abs(measured.value_number - plain.value_number) < 0.05 * abs(plain.value_number)
    GROUP BY attribute_id, symbol;
END
$$;

-- For each attribute, the number of its distinct spellings that have each trait, and of all under
-- `any`. A unit counts its rows instead. Texts that may mean no value are left out.
CREATE OR REPLACE FUNCTION tdb_truth.trait_counts(
    id integer, row_counts integer[], unsure_ids integer[]
) RETURNS TABLE (attribute_id integer, counts jsonb)
LANGUAGE sql STABLE AS $$
    SELECT attribute_id, jsonb_object_agg(trait, count)
    FROM (
        SELECT
            attribute_id, trait,
            sum(CASE WHEN trait LIKE 'unit %' THEN row_count ELSE spelling_count END) AS count
        FROM (
            SELECT
                attribute_id, traits, count(*) AS spelling_count,
                sum(row_counts[spelling_id]) AS row_count
            FROM tdb_truth.spellings
            WHERE dataset_id = id AND row_counts[spelling_id] > 0 AND traits IS NOT NULL
                AND spelling_id <> ALL(unsure_ids)
            GROUP BY attribute_id, traits
        ) AS alike, unnest(traits || '{any}') AS trait
        GROUP BY attribute_id, trait
    ) AS each_trait
    GROUP BY attribute_id
$$;

CREATE OR REPLACE FUNCTION tdb_truth.count_of(counts jsonb, trait text) RETURNS numeric
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce((counts -> trait)::numeric, 0);

-- One value does not overturn many. It takes three, or one for every ten that they would change.
CREATE OR REPLACE FUNCTION tdb_truth.is_enough(telling numeric, doubtful numeric) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN telling >= 3 OR 10 * telling >= doubtful;
