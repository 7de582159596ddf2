-- The suggested aliases, with what a person needs to judge them.

CREATE OR REPLACE FUNCTION tdb_truth.source_names(id integer, source_ids integer[]) RETURNS text
LANGUAGE sql STABLE AS $$
SELECT tdb_truth.abridged(array_agg(name ORDER BY name COLLATE "C"))
FROM tdb_truth.sources
WHERE dataset_id = id AND source_id = any(source_ids)
$$;

-- Each of these objects in a line: its sources, and the commonest value of each attribute.
CREATE OR REPLACE FUNCTION tdb_truth.described_objects(id integer, names text[])
RETURNS TABLE (object text, description text)
LANGUAGE sql STABLE AS $$
WITH fact AS (
    SELECT * FROM tdb_truth.named_facts
    WHERE dataset_id = id AND name IN (SELECT unnest(names))
),

speakers AS (
    SELECT name, tdb_truth.source_names(id, array_agg(source_id)) AS said_by
    FROM fact, unnest(sources) AS source_id
    GROUP BY name
),

cell AS (
    SELECT DISTINCT ON (object_id)
        fact.name, attribute_id, concat_ws(' = ', attributes.name, left(value, 100)) AS said
    FROM fact INNER JOIN tdb_truth.attributes USING (dataset_id, attribute_id)
    ORDER BY object_id ASC, cardinality(sources) DESC, key ASC
)

SELECT name, said_by || ': ' || left(string_agg(said, ' | ' ORDER BY attribute_id), 1000)
FROM cell INNER JOIN speakers USING (name)
GROUP BY name, said_by
$$;

CREATE OR REPLACE FUNCTION tdb.suggest_aliases(dataset text)
RETURNS TABLE (
    kind text, alias text, name text, reason text, attribute text, score float8,
    alias_record text, name_record text
)
LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET enable_nestloop = off SET jit = off AS $$
#variable_conflict use_column
DECLARE
    id integer := tdb_truth.find_dataset(dataset);
BEGIN
    RETURN QUERY
    WITH pair AS (SELECT * FROM tdb_truth.lookalike_objects(id)),
    described AS (
        SELECT *
        FROM tdb_truth.described_objects(id, array(SELECT unnest(ARRAY[alias, name]) FROM pair))
    ),
    suggestion AS (
        SELECT
            'object' AS kind, alias, name, reason, NULL AS attribute, score,
            ours.description AS alias_record, theirs.description AS name_record
        FROM pair
        INNER JOIN described AS ours ON ours.object = alias
        INNER JOIN described AS theirs ON theirs.object = name
        UNION ALL
        SELECT
            'value', alias, found.name,
            format('its rival in %s of %s disputes', meetings, disputes),
            attributes.name, score,
            tdb_truth.source_names(id, alias_sources), tdb_truth.source_names(id, name_sources)
        FROM tdb_truth.lookalike_values(id) AS found
        INNER JOIN tdb_truth.attributes USING (attribute_id)
        WHERE dataset_id = id
    )
    SELECT
        kind, alias COLLATE "default", name COLLATE "default", reason, attribute,
        round(score::numeric, 2)::float8, alias_record, name_record
    FROM suggestion
    ORDER BY kind, attribute, suggestion.score::real DESC, suggestion.alias COLLATE "C";
END
$$;

REVOKE ALL ON FUNCTION tdb.suggest_aliases FROM public;

COMMENT ON FUNCTION tdb.suggest_aliases IS
'The objects and values that probably are one, best first, as rows to review and give to '
'tdb.load_aliases. The score is from 0 to 1, and is no probability.';
