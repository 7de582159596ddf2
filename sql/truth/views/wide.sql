-- A dataset's answers as a table with a typed column for each attribute.
--
-- The routines run with their caller's rights and read only public views, so a wide view outlives
-- upgrades as any view of the user's does.

CREATE OR REPLACE VIEW tdb.typed_truths AS
WITH typed AS NOT MATERIALIZED (
    SELECT
        answers.*,
        CASE
            WHEN value_number IS NOT NULL THEN 'numeric'
            WHEN value_time IS NOT NULL THEN 'timestamptz'
            WHEN attributes.comparison = 'boolean' AND key IN ('true', 'false') THEN 'boolean'
            WHEN attributes.comparison = 'time' AND key ~ '^[\d:.]+$' THEN 'time'
            WHEN attributes.comparison = 'set' AND value LIKE '[%' THEN 'jsonb'
            ELSE 'text'
        END AS type
    FROM tdb_truth.answers
    LEFT JOIN tdb_truth.attributes USING (dataset_id, attribute_id)
)

SELECT
    dataset, object, attribute, value, type,
    CASE
        WHEN type = 'numeric' THEN trim_scale(value_number)::text
        WHEN type = 'timestamptz' THEN to_jsonb(value_time) #>> '{}'
        WHEN type IN ('boolean', 'time') THEN key
        ELSE value
    END AS literal,
    object_id,
    CASE
        WHEN type = 'numeric' AND value <> key
            THEN tdb_truth.currencies() ->> tdb_truth.currency_spelling(tdb_truth.lower_case(value))
    END AS currency
FROM typed;

COMMENT ON VIEW tdb.typed_truths IS 'Each answer with its SQL type. Wide views are built on this.';
COMMENT ON COLUMN tdb.typed_truths.dataset IS 'The dataset''s name.';
COMMENT ON COLUMN tdb.typed_truths.object IS 'What the claims are about.';
COMMENT ON COLUMN tdb.typed_truths.attribute IS
'The property of the object. NULL where the dataset has none.';
COMMENT ON COLUMN tdb.typed_truths.value IS 'The answer, as its sources spell it.';
COMMENT ON COLUMN tdb.typed_truths.type IS
'numeric, timestamptz, time, boolean, jsonb (for a set) or text.';
COMMENT ON COLUMN tdb.typed_truths.literal IS 'The answer as text that casts to that type.';
COMMENT ON COLUMN tdb.typed_truths.object_id IS
'A key for the object and attribute, to join views on.';
COMMENT ON COLUMN tdb.typed_truths.currency IS
'The currency that `value` names: its code, or a sign such as $ that several share.';

-- The query of a dataset's wide view, and the full names of its columns.
--
-- A column takes the type of most of its answers, and answers of other types get a second column.
-- It is text where numbers would lose something: the zeros of 007, the plus of a phone number, or
-- which of several currencies a sum is in.
CREATE OR REPLACE FUNCTION tdb_meta.wide_query(dataset text, OUT query text, OUT names text[])
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
WITH tally AS (
    SELECT
        coalesce(attribute, '') AS attribute,
        type,
        count(value) AS answers,
        min(object_id) AS first_object_id,
        bool_or(CASE type
            WHEN 'text' THEN value ~ '^\d+$|^[(+]*(?:\d[ ()/-]*){9,}$'
            WHEN 'numeric' THEN value ~ '^\+\d{9,}$'
        END) AS has_codes,
        min(replace(currency, 'USD', '$')) <> max(replace(currency, 'USD', '$')) AS has_currencies,
        bool_and(CASE
            WHEN type = 'timestamptz' THEN extract(epoch FROM literal::timestamptz) % 86400 = 0
        END) AS are_days
    FROM tdb.typed_truths
    WHERE typed_truths.dataset = wide_query.dataset
    GROUP BY 1, 2
),
chosen AS (
    SELECT
        attribute,
        CASE
            WHEN 2 * max(answers) <= sum(answers) THEN 'text'
            WHEN bool_or(has_codes OR has_currencies) THEN 'text'
            ELSE (array_agg(type ORDER BY answers DESC))[1]
        END AS type,
        count(*) FILTER (WHERE answers > 0) > 1 AS is_mixed,
        bool_and(are_days) AS are_days,
        min(first_object_id) AS first_object_id
    FROM tally
    GROUP BY attribute
),

wide_column AS (
    SELECT
        coalesce(nullif(attribute, ''), 'value') || suffix AS name,
        expression,
        1 + row_number() OVER (ORDER BY first_object_id, suffix) AS place
    FROM chosen
    CROSS JOIN format('typed ->> %L', type || ' ' || attribute) AS literal
    CROSS JOIN format('written ->> %L', attribute) AS written
    CROSS JOIN LATERAL (
        SELECT '' AS suffix, CASE
            WHEN type = 'text' THEN written
            WHEN type = 'jsonb' THEN format(
                'CASE WHEN %1$s IS NOT NULL '
                'THEN array(SELECT jsonb_array_elements_text((%1$s)::jsonb)) END',
                literal
            )
            WHEN type = 'timestamptz' AND are_days
                THEN format('((%s)::timestamptz AT TIME ZONE ''UTC'')::date', literal)
            ELSE format('(%s)::%s', literal, type)
        END AS expression
        UNION ALL
        SELECT '_text', format('CASE WHEN %s IS NULL THEN %s END', literal, written)
        WHERE is_mixed AND type <> 'text'
    ) AS cell
),

-- PostgreSQL cuts a name at 63 bytes. One that is then taken ends in its column's number.
named AS (
    SELECT
        *,
        CASE
            WHEN name <> 'object' AND row_number() OVER (PARTITION BY name::name ORDER BY place) = 1
                THEN name
            ELSE left(name, 14) || '_' || place
        END AS identifier
    FROM wide_column
)

SELECT
    format(
        $query$
        SELECT object, %s
        FROM (
            SELECT
                object,
                jsonb_object_agg(concat(attribute), value) AS written,
                jsonb_object_agg(concat(type, ' ', attribute), literal) AS typed
            FROM tdb.typed_truths WHERE dataset = %L GROUP BY object
        ) AS answers
        $query$,
        string_agg(format('%s AS %I', expression, identifier), ', ' ORDER BY place),
        dataset
    ),
    'object'::text || array_agg(name ORDER BY place)
FROM named
$$;

-- It sets no search_path, since the caller's decides where the view goes.
CREATE OR REPLACE PROCEDURE tdb.create_wide_view(dataset text, view_name text)
LANGUAGE plpgsql AS $$
DECLARE
    wide record := tdb_meta.wide_query(dataset);
    path text[] := parse_ident(view_name);
    target text := (SELECT string_agg(quote_ident(part), '.') FROM unnest(path) AS part);
    reader text;
BEGIN
    IF cardinality(wide.names) = 1 THEN
        RAISE 'No dataset called % has answers. Check the name, and run `tdb iterate` on it.',
            quote_literal(dataset);
    ELSIF cardinality(wide.names) > 1600 THEN
        RAISE 'Dataset % needs % columns, and a view has at most 1,600. Use tdb.truths.',
            quote_literal(dataset), cardinality(wide.names);
    ELSIF coalesce(path[cardinality(path) - 1], current_schema) ~ '^tdb(_(truth|wiki|meta))?$' THEN
        RAISE 'That schema is tdb''s own. Put the view in one of yours, as in public.%.',
            quote_ident(path[cardinality(path)]);
    END IF;
    IF to_regclass(target) IS NOT NULL
        AND strpos(coalesce(pg_get_viewdef(to_regclass(target)), ''), 'typed_truths') = 0 THEN
        RAISE '% exists, and is not a wide view. Choose another name.', target;
    END IF;
    BEGIN
        EXECUTE format('CREATE OR REPLACE VIEW %s AS %s', target, wide.query);
    EXCEPTION WHEN invalid_table_definition THEN
        -- A column has gone, moved or changed its type. This fails if other views depend on it.
        EXECUTE format('DROP VIEW %1$s; CREATE VIEW %1$s AS %2$s', target, wide.query);
    END;
    FOR reader IN
        SELECT CASE WHEN grantee = 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
        FROM pg_class CROSS JOIN aclexplode(relacl)
        WHERE oid = 'tdb.truths'::regclass AND privilege_type = 'SELECT'
    LOOP
        EXECUTE format('GRANT SELECT ON %s TO %s', target, reader);
    END LOOP;
END
$$;

COMMENT ON PROCEDURE tdb.create_wide_view IS
'Create a view with a typed column for each attribute, which follows the current run. Whoever may '
'read tdb.truths may read it. Call it again when the dataset gains an attribute.';
