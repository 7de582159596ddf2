-- Propose each attribute's unit, comparison and last year from its evidence. These functions only
-- return rows, each with its reason.

-- The unit is of the dimension that most rows may be in, once some spelling can hardly be anything
-- else or the user has said that the values are numbers. It is the unit in the attribute's name, or
-- else the one in which bare numbers agree with the measures beside them, or else the commonest.
CREATE OR REPLACE FUNCTION tdb_truth.inferred_unit(counts jsonb, name text, is_numeric boolean)
RETURNS TABLE (value text, reason text)
LANGUAGE plpgsql STABLE ROWS 1 SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN QUERY SELECT symbol, 'It is in the attribute''s name.' FROM tdb_truth.column_unit(name);
    IF FOUND THEN
        RETURN;
    ELSIF NOT counts ? 'measure' THEN
        RETURN QUERY SELECT '°', 'Some values have a compass point.' WHERE counts ? 'sure °';
        RETURN;
    END IF;
    RETURN QUERY
    WITH shown AS (
        SELECT
            symbol, coalesce(tdb_truth.find_unit(symbol) ->> 'base', symbol) AS base,
            tdb_truth.count_of(counts, trait) AS row_count,
            tdb_truth.count_of(counts, 'agrees ' || symbol) AS agreements,
            counts ? ('sure ' || symbol) OR (symbol = '°' AND counts ? 'negative') AS is_sure
        FROM jsonb_object_keys(counts) AS trait, substr(trait, 6) AS symbol
        WHERE trait LIKE 'unit %'
    ),
    dimension AS (
        SELECT base FROM shown GROUP BY base
        HAVING CASE base
            -- Among codes that start with a digit, 5K is one more.
            WHEN '1' THEN tdb_truth.is_enough(tdb_truth.count_of(counts, 'sure 1'), sum(row_count))
                AND tdb_truth.count_of(counts, 'number') + tdb_truth.count_of(counts, 'measure')
                >= tdb_truth.count_of(counts, 'numeral')
            ELSE (bool_or(is_sure) OR is_numeric)
                AND tdb_truth.count_of(counts, 'measure')
                >= 0.75 * tdb_truth.count_of(counts, 'numeral')
                -- Any word may be a unit, but one that tdb does not know has to be the usual.
                AND (base = '°' OR tdb_truth.find_unit(base) IS NOT NULL
                    OR sum(row_count) > greatest(
                        tdb_truth.count_of(counts, 'number'),
                        0.75 * (SELECT sum(row_count) FROM shown)
                    ))
        END
        ORDER BY bool_or(is_sure) DESC, sum(row_count) DESC, base = '1', base <> '°',
            base COLLATE "C"
        LIMIT 1
    )
    SELECT
        CASE base WHEN '1' THEN 'amount' ELSE coalesce(named.symbol, shown.symbol) END,
        CASE
            WHEN base = '1' THEN 'Other values are sums, so 350K is 350,000 and (30) is -30.'
            WHEN named.symbol IS NOT NULL THEN 'It is in the attribute''s name.'
            WHEN agreements > 0 THEN 'In it, bare numbers agree with the measures beside them.'
            ELSE 'It is the commonest.'
        END
    FROM shown
    INNER JOIN dimension USING (base)
    LEFT JOIN tdb_truth.unit_in_name(name) AS named USING (base)
    ORDER BY agreements DESC, row_count DESC, shown.symbol COLLATE "C" LIMIT 1;
END
$$;

-- The first of these comparisons whose condition holds.
CREATE OR REPLACE FUNCTION tdb_truth.inferred_comparison(counts jsonb, has_unit boolean)
RETURNS TABLE (value text, reason text)
LANGUAGE plpgsql IMMUTABLE ROWS 1 SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    total numeric := tdb_truth.count_of(counts, 'any');
    numbers numeric := tdb_truth.count_of(counts, 'number')
        + tdb_truth.count_of(counts, CASE WHEN has_unit THEN 'measure' END);
    dates numeric := tdb_truth.count_of(counts, 'date');
    versions numeric := tdb_truth.count_of(counts, 'version');
    bits numeric := tdb_truth.count_of(counts, 'bit');
    answers numeric := tdb_truth.count_of(counts, 'true') + tdb_truth.count_of(counts, 'false');
BEGIN
    RETURN QUERY
    SELECT comparison, why FROM (
        VALUES
            -- A source may give one member alone, or a delimited cell, beside others' arrays.
            (1, 'set', 'A tenth of the values or more are arrays.',
                counts ? 'set' AND tdb_truth.count_of(counts, 'array') >= 0.1 * total),
            (2, 'boolean', 'All values say yes or no.', answers > 0 AND answers + bits = total),
            -- Beside other labels, both answers must occur as words: M and F are not booleans.
            (3, 'boolean', 'Half of the values or more say yes or no.',
                counts ?& '{true,false}' AND answers + bits >= 0.5 * total AND numbers = bits),
            (4, 'text', 'No value is a number or a date.',
                numbers + dates = 0 AND NOT counts ? 'set'),
            (5, 'text', 'A tenth of the values or more are versions, such as 3.2.1.',
                versions >= 0.1 * total AND versions > dates),
            (6, 'text', 'A source writes the likes of both 1.1 and 1.10, so those are versions.',
                counts ? 'padded twice'),
            (7, 'date', 'The numbers among the dates are days, as one of them confirms.',
                counts ? 'confirmed day'),
            (8, 'number', 'Half of the values or more are numbers.',
                numbers >= 0.5 * total AND dates <= 0.05 * numbers),
            (9, 'date', 'Half of the values or more are dates or times.',
                dates >= 0.5 * total AND numbers <= 0.05 * dates AND NOT counts ? 'day'),
            (10, 'mixed', 'The values are of several kinds.', TRUE)
    ) AS cases (place, comparison, why, holds)
    WHERE holds ORDER BY place LIMIT 1;
END
$$;

-- A year of two digits is from 1969 to 2068, unless another century holds more of the years written
-- in full. Then it is in the middle one of the best. A date or two do not move many short years.
CREATE OR REPLACE FUNCTION tdb_truth.inferred_last_year(counts jsonb)
RETURNS TABLE (value text, reason text)
LANGUAGE sql IMMUTABLE ROWS 1 AS $$
    WITH centuries AS (
        SELECT last_decade, sum(tdb_truth.count_of(counts, 'year ' || decade)) AS held
        FROM generate_series(1900, 2180, 10) AS last_decade,
            generate_series(last_decade - 90, last_decade, 10) AS decade
        WHERE counts ? 'short year' GROUP BY last_decade
    )
    SELECT
        (percentile_disc(0.5) WITHIN GROUP (ORDER BY best.last_decade) + 9)::text,
        'Most of the years written in full are in the century that it ends.'
    FROM centuries AS best, centuries AS usual
    WHERE best.held = (SELECT max(held) FROM centuries) AND usual.last_decade = 2060
    HAVING tdb_truth.is_enough(min(best.held - usual.held), (counts -> 'short year')::numeric)
$$;

-- Each attribute's counts of traits, and with them what only a comparison of its rows can show.
-- That is sought only where it could decide.
CREATE OR REPLACE FUNCTION tdb_truth.evidence(
    id integer, row_counts integer[], unsure_ids integer[]
)
RETURNS TABLE (attribute_id integer, counts jsonb)
LANGUAGE sql STABLE AS $$
    WITH counted AS MATERIALIZED (SELECT * FROM tdb_truth.trait_counts(id, row_counts, unsure_ids)),
    compared AS (
        SELECT attribute_id, 'padded twice' AS trait, 1 AS count
        FROM tdb_truth.with_versions(id, array(
            SELECT attribute_id FROM counted WHERE counts ? 'padded' AND NOT counts ? 'cents'
        )) AS attribute_id
        UNION ALL
        SELECT attribute_id, 'confirmed day', 1
        FROM tdb_truth.with_day_numbers(id, array(
            SELECT attribute_id FROM counted
            WHERE counts ? 'date' AND counts -> 'day' = counts -> 'number'
        )) AS attribute_id
        UNION ALL
        SELECT attribute_id, 'agrees ' || symbol, agreements
        FROM tdb_truth.unit_agreements(id, array(
            SELECT attribute_id
            FROM counted,
                tdb_truth.inferred_unit(counts, NULL, attribute_id IN (
                    SELECT attribute_id FROM tdb_truth.set_rules(id) WHERE rule = 'compare'
                )),
                jsonb_object_keys(counts) AS trait
            WHERE counts ? 'number' AND value <> 'amount' AND trait LIKE 'unit %'
            GROUP BY attribute_id HAVING count(*) > 1
        ))
    )
    SELECT attribute_id, counts || coalesce(more, '{}')
    FROM counted
    LEFT JOIN (
        SELECT attribute_id, jsonb_object_agg(trait, count) AS more FROM compared GROUP BY 1
    ) AS further USING (attribute_id)
$$;

-- The rules that the evidence calls for, where none is set.
CREATE OR REPLACE FUNCTION tdb_truth.inferred_readings(
    id integer, row_counts integer[], unsure_ids integer[]
) RETURNS TABLE (attribute_id integer, rule text, value text, reason text)
LANGUAGE sql STABLE AS $$
    SELECT attribute_id, proposed.*
    FROM tdb_truth.evidence(id, row_counts, unsure_ids)
    INNER JOIN tdb_truth.attributes USING (attribute_id)
    LEFT JOIN (
        SELECT attribute_id, jsonb_object_agg(rule, value) AS rules FROM tdb_truth.set_rules(id)
        GROUP BY attribute_id
    ) AS given USING (attribute_id)
    LEFT JOIN tdb_truth.inferred_unit(counts, name, rules ? 'compare') AS unit ON TRUE
    CROSS JOIN tdb_truth.inferred_comparison(
        counts, coalesce(rules ->> 'unit', unit.value, 'none') <> 'none'
    ) AS chosen
    CROSS JOIN LATERAL (
        SELECT 'compare', chosen.*
        UNION ALL
        SELECT 'unit', unit.*
        WHERE coalesce(rules ->> 'compare', chosen.value) IN ('number', 'quantity', 'mixed')
        UNION ALL
        SELECT 'last_year', * FROM tdb_truth.inferred_last_year(counts)
        WHERE coalesce(rules ->> 'compare', chosen.value) IN ('date', 'mixed')
    ) AS proposed (rule, value, reason)
    WHERE dataset_id = id AND proposed.value IS NOT NULL AND (rules ? proposed.rule) IS NOT TRUE
$$;
