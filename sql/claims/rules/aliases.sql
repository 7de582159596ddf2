-- Aliases join sources, objects or values.

-- The form in which a name is matched. Case does not count in a value's.
CREATE OR REPLACE FUNCTION tdb_truth.alias_key(kind text, name text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE kind WHEN 'value' THEN tdb_truth.fold(name) ELSE name END;

-- Where each alias of one kind leads in the end.
CREATE OR REPLACE FUNCTION tdb_truth.followed_aliases(id integer, wanted text)
RETURNS TABLE (attribute_id integer, alias text, name text, is_circular boolean)
LANGUAGE sql STABLE AS $$
    WITH RECURSIVE link AS MATERIALIZED (
        SELECT
            attribute_id, name, tdb_truth.alias_key(kind, alias) AS alias,
            tdb_truth.alias_key(kind, name) AS target
        FROM tdb_truth.aliases WHERE dataset_id = id AND kind = wanted
    ),
    -- An alias for all attributes may go on by one for a single attribute, which then narrows it.
    chain AS (
        SELECT *, ARRAY[alias] AS path, FALSE AS is_narrowed FROM link
        UNION ALL
        SELECT
            coalesce(chain.attribute_id, link.attribute_id), link.name, chain.alias, link.target,
            path || link.alias,
            is_narrowed OR (chain.attribute_id IS NULL AND link.attribute_id IS NOT NULL)
        FROM chain INNER JOIN link ON link.alias = chain.target
        WHERE link.alias <> ALL(path) AND coalesce(link.attribute_id = chain.attribute_id, TRUE)
    )
    SELECT DISTINCT ON (alias, attribute_id)
        attribute_id, alias, name, target = any(path[:cardinality(path) - 1])
    FROM chain ORDER BY alias, attribute_id, is_narrowed, cardinality(path) DESC
$$;

CREATE OR REPLACE FUNCTION tdb_truth.aliased_sources(id integer)
RETURNS TABLE (written_id integer, meant_id integer)
LANGUAGE sql STABLE AS $$
    SELECT written.source_id, meant.source_id
    FROM tdb_truth.followed_aliases(id, 'source') AS followed
    INNER JOIN tdb_truth.sources AS written ON (written.dataset_id, written.name) = (id, alias)
    INNER JOIN tdb_truth.sources AS meant ON (meant.dataset_id, meant.name) = (id, followed.name)
$$;

CREATE OR REPLACE FUNCTION tdb_truth.meant_sources(id integer, source_ids integer[])
RETURNS integer[]
LANGUAGE sql STABLE
RETURN array(
    SELECT DISTINCT coalesce(meant_id, written_id) FROM unnest(source_ids) AS written_id
    LEFT JOIN tdb_truth.aliased_sources(id) USING (written_id)
);

-- The source that an alias leads to may be new. The alias itself no longer counts as one.
CREATE OR REPLACE PROCEDURE tdb_truth.add_meant_sources(id integer)
LANGUAGE plpgsql AS $$
DECLARE
    last_id integer := (SELECT max(source_id) FROM tdb_truth.sources WHERE dataset_id = id);
BEGIN
    WITH joined AS (
        UPDATE tdb_truth.sources SET is_dropped = TRUE
        FROM tdb_truth.followed_aliases(id, 'source') AS followed
        WHERE (dataset_id, sources.name) = (id, alias)
        RETURNING followed.name
    )
    INSERT INTO tdb_truth.sources (dataset_id, source_id, name)
    SELECT id, last_id + row_number() OVER (), name
    FROM (TABLE joined EXCEPT SELECT name FROM tdb_truth.sources WHERE dataset_id = id) AS unknown;
END
$$;
