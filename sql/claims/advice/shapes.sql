-- Point out rows and cells that may be something else than they were taken for. None of this
-- changes a claim.

-- Whether a name is the label of a row of totals. Total is also a company, and a field of an
-- invoice.
CREATE OR REPLACE FUNCTION tdb_truth.is_total(name text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN length(name) <= 20 AND name COLLATE "C" !~ '[0-9]'
AND btrim(tdb_truth.fold(name), '|') COLLATE "C" ~ '(?x) ^(?:
        (?:grand\ |sub[\ -]?|sous[\ -])? (?:totals?|totale|totaal) (?:\ g[eé]n[eé]rale?)?
        | (?:gesamt|zwischen)?summe | (?:ins)?gesamt | gesamtergebnis | sum|summ?a | razem | celkem
        | toplam | итого | всего | 合計 | 合计 | 小計 | 小计 | 総計 | 总计 | 합계
    ) \ ?:? $';

-- The objects after `last_object`, and the new sources, that are labelled as totals.
CREATE OR REPLACE FUNCTION tdb_truth.total_notices(
    id integer, last_object integer, newcomers integer[]
) RETURNS SETOF text
LANGUAGE sql STABLE AS $$
    (
        SELECT DISTINCT format(
            '''%s'' was loaded as an object. If it is a row of totals, leave it out with %s.',
            name, tdb_truth.set_command(id, 'skip', name, NULL)
        )
        FROM tdb_truth.objects
        WHERE dataset_id = id AND object_id > last_object AND tdb_truth.is_total(name)
            AND name NOT IN (
                SELECT value FROM tdb_truth.rules WHERE (dataset_id, rule) = (id, 'skip')
            )
        LIMIT 3
    )
    UNION ALL
    SELECT format(
        '''%s'' was loaded as a source. If it holds totals, remove it with `tdb drop source`.', name
    )
    FROM tdb_truth.sources
    WHERE dataset_id = id AND source_id IN (SELECT unnest(newcomers)) AND tdb_truth.is_total(name)
$$;

-- The attributes after `last_attribute` whose texts look like lists. They are not made sets
-- unasked, since the order of a route or a ranking matters. In a list, unlike in an address or in
-- "Knuth, Donald", the same member may come first in one cell and last in another.
CREATE OR REPLACE FUNCTION tdb_truth.list_notice(id integer, last_attribute integer) RETURNS text
LANGUAGE sql STABLE AS $$
    WITH delimited AS (
        SELECT attribute_id, value, row_number() OVER (PARTITION BY attribute_id) AS place
        FROM tdb_truth.spellings INNER JOIN tdb_truth.attributes USING (dataset_id, attribute_id)
        WHERE
            dataset_id = id AND attribute_id > last_attribute AND inferred AND kind = 'text'
            AND comparison IN ('text', 'mixed') AND length(value) < 200
            AND value COLLATE "C" ~ '[,;|\n]' AND value NOT LIKE '[%'
    ),
    ends AS (
        SELECT attribute_id, count(DISTINCT is_first) = 2 AS is_at_both
        FROM delimited, tdb_truth.written_members(value, 'text') AS members, LATERAL (
            VALUES (members[1], TRUE), (members[cardinality(members)], FALSE)
        ) AS outer_members (member, is_first)
        WHERE place <= 200 AND cardinality(members) > 1
        GROUP BY attribute_id, tdb_truth.member_key(member)
    )
    SELECT 'Some cells look like lists. If their order does not matter, give '
        || string_agg(
            tdb_truth.comparison_option(id, attribute_id, 'set'), ' ' ORDER BY attribute_id
        )
        || '.'
    FROM (
        SELECT attribute_id FROM ends GROUP BY attribute_id
        HAVING count(*) FILTER (WHERE is_at_both) >= greatest(2, 0.05 * count(*))
    ) AS lists
$$;

-- Where a twentieth of an attribute's rows contradict others, they may be members or a series.
CREATE OR REPLACE FUNCTION tdb_truth.contradiction_notices(load tdb_truth.load_state)
RETURNS SETOF text
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF (SELECT contradicted = 0 FROM tdb_truth.loads WHERE load_id = load.load_id) THEN
        RETURN;
    END IF;
    RETURN NEXT 'Where a source contradicts itself, tdb.contradictions shows what was kept.';
    RETURN QUERY
    SELECT format(
        'Many objects have several rows from one source. If those are members of a list, give %s. '
        'If they are from different times, give --time.',
        tdb_truth.comparison_option(load.dataset_id, attribute_id, 'set')
    )
    FROM tdb_truth.loaded_rows INNER JOIN tdb_truth.spellings USING (dataset_id, spelling_id)
    WHERE (dataset_id, load_id) = (load.dataset_id, load.load_id)
    GROUP BY attribute_id
    HAVING count(*) FILTER (WHERE status = 'contradicted') >= greatest(2, count(*) / 21.0)
    ORDER BY attribute_id LIMIT 1;
END
$$;
