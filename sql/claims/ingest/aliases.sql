-- A load of aliases.

-- The given aliases, tidied. Each is an object with its place, and the columns of tdb.aliases, of
-- tdb.matches, or of Splink's table of clusters.
CREATE OR REPLACE FUNCTION tdb_truth.given_aliases(id integer, given jsonb)
RETURNS TABLE (
    place text, kind text, alias text, name text, attribute text, attribute_id integer,
    source text, match text, number bigint
)
LANGUAGE sql STABLE AS $$
    WITH written AS (
        SELECT cells ->> 'place' AS place, number, CASE
            WHEN cells ? 'cluster_id' AND cells ? 'unique_id' THEN ARRAY[
                CASE WHEN cells ? 'source_dataset' THEN 'record' ELSE 'object' END,
                cells ->> 'unique_id', cells ->> 'cluster_id', NULL, cells ->> 'source_dataset'
            ]
            WHEN cells ? 'record' AND NOT cells ? 'kind' THEN ARRAY[
                'record', cells ->> 'record', cells ->> 'object', NULL, cells ->> 'source'
            ]
            ELSE ARRAY[
                tdb_truth.fold(cells ->> 'kind'), cells ->> 'alias', cells ->> 'name',
                cells ->> 'attribute', cells ->> 'source'
            ]
        END AS fields
        FROM jsonb_array_elements(given) WITH ORDINALITY AS item (cells, number)
    ),
    tidied AS MATERIALIZED (
        SELECT
            place, number, fields[1] AS kind, tdb_truth.as_name(fields[2]) AS alias,
            tdb_truth.as_name(fields[3]) AS name, tdb_truth.as_name(fields[4]) AS attribute,
            CASE fields[1] WHEN 'record' THEN tdb_truth.as_name(fields[5]) END AS source
        FROM written
    )
    SELECT
        place, kind, tdb_truth.short_name(alias), tdb_truth.short_name(name), attribute,
        CASE WHEN attribute <> '' THEN tdb_truth.find_attribute(id, attribute) END, source,
        tdb_truth.alias_key(kind, alias), number
    FROM tidied
$$;

CREATE OR REPLACE PROCEDURE tdb_truth.check_aliases(id integer, given jsonb)
LANGUAGE plpgsql AS $$
DECLARE
    flaw record;
BEGIN
    SELECT * INTO flaw FROM (
        SELECT place, number, CASE
            WHEN (kind IN ('source', 'object', 'value', 'record')) IS NOT TRUE
                THEN format(
                    'the kind is ''%s''. Write source, object, value or record', left(kind, 40)
                )
            WHEN alias IS NULL OR name IS NULL THEN 'it needs both an alias and a name'
            WHEN attribute IS NOT NULL AND kind IN ('source', 'record')
                THEN format('a %s has no attribute', kind)
            WHEN kind = 'record' AND source IS NULL THEN 'a record needs its source'
            WHEN attribute IS NOT NULL AND attribute_id IS NULL THEN format(
                'there is no attribute ''%s'', only: %s', attribute, tdb_truth.list_attributes(id)
            )
            WHEN name <> first_value(name) OVER same_alias THEN format(
                '''%s'' is already an alias of ''%s''. Keep one', alias,
                first_value(name) OVER same_alias
            )
        END AS reason
        FROM tdb_truth.given_aliases(id, given)
        WINDOW same_alias AS (PARTITION BY kind, attribute_id, source, match ORDER BY number)
    ) AS checked
    WHERE reason IS NOT NULL ORDER BY number LIMIT 1;
    IF FOUND THEN
        RAISE '%: %.', flaw.place, flaw.reason;
    END IF;
END
$$;

-- Store the aliases, and derive all objects anew. An alias whose name is itself undoes an earlier
-- one. Gives whether anything changed.
CREATE OR REPLACE FUNCTION tdb_truth.merge_aliases(load tdb_truth.load_state, options jsonb)
RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
    given jsonb := options -> 'rows';
    own_name text := tdb_truth.dataset_name(id);
    replaces boolean := options @> '{"replace": true}';
    counts jsonb;
    sources text[];
    circular text;
BEGIN
    CALL tdb_truth.check_aliases(id, given);
    WITH compared AS MATERIALIZED (
        SELECT
            alias_id, kind, new.alias, new.name, new.attribute_id, new.source,
            ARRAY[new.alias, new.name, old.alias, old.name] AS names,
            CASE
                WHEN new.alias IS NULL THEN CASE WHEN replaces THEN 'withdrawn' END
                WHEN new.name = coalesce(old.name, new.alias) THEN 'unchanged'
                WHEN old.alias IS NULL AND new.name = matched.object THEN 'unchanged'
                WHEN old.alias IS NULL THEN 'added'
                ELSE 'changed'
            END AS outcome
        FROM (
            SELECT DISTINCT ON (kind, scope, match) *
            FROM tdb_truth.given_aliases(id, given), concat(attribute_id, source) AS scope
        ) AS new
        FULL JOIN (
            SELECT
                *, concat(attribute_id, source) AS scope, tdb_truth.alias_key(kind, alias) AS match
            FROM tdb_truth.aliases WHERE dataset_id = id
        ) AS old USING (kind, scope, match)
        -- A row that only repeats a rule's match is not stored, so the rules go on applying to it.
        LEFT JOIN (
            SELECT * FROM tdb.matches
            WHERE dataset = own_name AND (rule = 'alias' AND replaces) IS NOT TRUE
        ) AS matched ON (matched.source, matched.record) = (new.source, new.alias)
    ),
    removed AS (
        DELETE FROM tdb_truth.aliases
        WHERE alias_id IN (SELECT alias_id FROM compared WHERE outcome IN ('changed', 'withdrawn'))
    ),
    added AS (
        INSERT INTO tdb_truth.aliases (dataset_id, kind, alias, name, attribute_id, source)
        SELECT id, kind, alias, name, attribute_id, source FROM compared
        WHERE outcome IN ('added', 'changed') AND alias <> name
    )
    SELECT
        jsonb_object_agg(outcome, count),
        array(SELECT unnest(names) FROM compared WHERE kind = 'source' AND outcome <> 'unchanged')
    INTO counts, sources
    FROM (
        SELECT outcome, count(*) FROM compared WHERE outcome IS NOT NULL GROUP BY outcome
        UNION ALL
        SELECT 'repeated', jsonb_array_length(given) - count(alias) FROM compared
    ) AS counted;
    CALL tdb_truth.tally(load.load_id, counts);

    PERFORM tdb_truth.note(
        'No claim has these names yet: '
        || tdb_truth.abridged(array_agg(quote_literal(alias) ORDER BY number)) || '.'
    )
    FROM (
        SELECT named.kind, named.alias, min(number) AS number
        FROM tdb_truth.given_aliases(id, given) AS written, LATERAL (
            VALUES (replace(written.kind, 'record', 'object'), written.alias), ('source', source)
        ) AS named (kind, alias)
        GROUP BY named.kind, named.alias
    ) AS new
    WHERE kind <> 'value' AND alias IS NOT NULL AND NOT EXISTS (
        SELECT FROM (
            SELECT 'source' AS kind, name FROM tdb_truth.sources WHERE dataset_id = id
            UNION ALL
            SELECT 'object', name FROM tdb_truth.objects WHERE dataset_id = id
        ) AS known
        WHERE (known.kind, known.name) = (new.kind, new.alias)
    );
    IF NOT counts ?| '{added,changed,withdrawn}' THEN
        RETURN FALSE;
    END IF;

    FOR circular IN
        SELECT alias
        FROM unnest('{source,object,value}'::text[]) AS kind, tdb_truth.followed_aliases(id, kind)
        WHERE is_circular ORDER BY alias
    LOOP
        RAISE 'The aliases of ''%'' lead back to it.', circular
        USING HINT = 'Choose one name to keep.';
    END LOOP;
    CALL tdb_truth.add_meant_sources(id);
    CALL tdb_truth.derive(load, NULL);
    CALL tdb_truth.date_joined_sources(id, sources);
    RETURN TRUE;
END
$$;

-- A source has been seen whenever one of its aliases was. Of the sources with these names, one that
-- has no claims, such as one that only an alias made, no longer counts.
CREATE OR REPLACE PROCEDURE tdb_truth.date_joined_sources(id integer, names text[])
LANGUAGE plpgsql AS $$
DECLARE
    seen record;
BEGIN
    FOR seen IN
        SELECT has_times, array_agg(meant_id) AS sources, array_agg(moment) AS moments
        FROM tdb_truth.aliased_sources(id)
        INNER JOIN tdb_truth.sources ON (dataset_id, source_id) = (id, written_id)
        CROSS JOIN unnest(ARRAY[first_seen, last_seen]) AS moment
        WHERE moment IS NOT NULL GROUP BY has_times ORDER BY has_times DESC
    LOOP
        CALL tdb_truth.date_sources(id, seen.sources, seen.moments, seen.has_times);
    END LOOP;
    UPDATE tdb_truth.sources
    SET is_dropped = source_id NOT IN (
        SELECT DISTINCT source_id FROM tdb_truth.claims WHERE dataset_id = id
    )
    WHERE dataset_id = id AND name = any(names);
END
$$;
