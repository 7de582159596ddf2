-- name: server
-- Each row is a check, its status, what was found, and the fix if the status is not 'ok'.
WITH extension AS (
    SELECT
        max(installed_version) AS installed,
        max(default_version) AS available
    FROM pg_available_extensions
    WHERE name = 'vector'
),

invalid AS (
    SELECT string_agg(indexrelid::regclass::text, ', ') AS names
    FROM pg_index
    WHERE NOT indisvalid
),

-- A publication keeps these tables from being updated. tdb's own ones are so only if altered.
keyless AS (
    SELECT string_agg(DISTINCT pg_class.oid::regclass::text, ', ') AS names
    FROM pg_publication_tables
    INNER JOIN pg_namespace ON schemaname = nspname
    INNER JOIN pg_class ON (pg_namespace.oid, tablename) = (relnamespace, relname)
    WHERE
        schemaname IN ('tdb_meta', 'tdb_truth', 'tdb_wiki') AND relkind = 'r'
        AND relreplident <> 'f' AND pg_get_replica_identity_index(pg_class.oid) IS NULL
),

checks (name, status, finding, fix) AS (
    SELECT
        'durability' AS name,
        CASE
            WHEN current_setting('fsync')::bool AND current_setting('full_page_writes')::bool
                THEN 'ok'
            WHEN %(local)s THEN 'problem'
            ELSE 'note'
        END AS status,
        concat(
            'fsync ', current_setting('fsync'),
            ', full_page_writes ', current_setting('full_page_writes')
        ) AS finding,
        CASE
            WHEN %(local)s THEN 'Turn both on, or a power cut can destroy the database.'
            ELSE 'Turn both on, unless the provider makes storage durable in another way.'
        END AS fix
    UNION ALL
    SELECT
        'time limits' AS name,
        CASE WHEN count(*) = 0 THEN 'ok' ELSE 'note' END AS status,
        coalesce(string_agg(name || ' ' || current_setting(name), ', '), 'none') AS finding,
        'A large load or run may need more: ALTER ROLE CURRENT_USER SET ' || min(name) || ' = 0'
            AS fix
    FROM pg_settings
    WHERE
        name ~ '^(statement|lock|transaction|idle_session|idle_in_transaction_session)_timeout$'
        AND setting <> '0'
    UNION ALL
    SELECT
        'locale' AS name,
        CASE
            WHEN length(to_tsvector('simple', 'zürich—town')) = 2 THEN 'ok' ELSE 'problem'
        END AS status,
        datctype AS finding,
        'Search splits words wrongly. Restore a backup into a database with a UTF-8 locale.' AS fix
    FROM pg_database
    WHERE datname = current_database()
    UNION ALL
    SELECT
        'pgvector' AS name,
        CASE
            WHEN string_to_array(coalesce(installed, available), '.')::int[] >= '{0,8}' THEN 'ok'
            WHEN installed IS NULL THEN 'note'
            ELSE 'problem'
        END AS status,
        coalesce(installed, available || ', enabled by tdb embed', 'not on this server') AS finding,
        CASE
            WHEN installed IS NULL THEN 'Only tdb embed needs it. Install pgvector 0.8 or later.'
            ELSE 'Install pgvector 0.8 or later, then run ALTER EXTENSION vector UPDATE.'
        END AS fix
    FROM extension
    UNION ALL
    SELECT
        'indexes' AS name,
        CASE WHEN names IS NULL THEN 'ok' ELSE 'problem' END AS status,
        coalesce('invalid: ' || names, 'all valid') AS finding,
        'Run REINDEX INDEX on each.' AS fix
    FROM invalid
    UNION ALL
    SELECT
        'publications' AS name,
        'problem' AS status,
        'published without a replica identity: ' || names AS finding,
        'Run ALTER TABLE ... REPLICA IDENTITY FULL on each.' AS fix
    FROM keyless
    WHERE names IS NOT NULL
)

SELECT
    name,
    status,
    finding,
    CASE WHEN status <> 'ok' THEN fix END AS fix
FROM checks;

-- name: missing_views
SELECT name
FROM unnest(%(views)s::text[]) AS name
WHERE name NOT IN (SELECT schemaname || '.' || viewname FROM pg_views);

-- name: embeddings
-- A later load, or an interrupted `tdb embed`, leaves sentences that dense search cannot find.
SELECT
    'vectors' AS name,
    CASE WHEN complete THEN 'ok' WHEN in_use OR finished_at IS NULL THEN 'problem' ELSE 'note' END
        AS status,
    concat(corpus, ', ', model, CASE WHEN NOT complete THEN ': unfinished' END) AS finding,
    CASE
        WHEN NOT complete
            THEN format('Run tdb embed --corpus %L --model %L --context %s', corpus, model, context)
    END AS fix
FROM tdb.embeddings
ORDER BY corpus, model, context;

-- name: unfinished_loads
SELECT
    'loads' AS subject,
    'note' AS status,
    format('%s: %s cited sentences cannot be found yet', name, sum(documents)) AS finding,
    'Wait for the load, or run it again.' AS fix
FROM tdb_wiki.queued_totals
INNER JOIN tdb_wiki.corpora USING (corpus_id)
WHERE documents > 0
GROUP BY name
ORDER BY name;

-- name: unfinished_drops
SELECT
    'drops' AS subject,
    'note' AS status,
    format(
        '%s %s is dropped, but still takes %s', kind, name,
        pg_size_pretty(coalesce(sum(pg_total_relation_size(to_regclass(relation))), 0))
    ) AS finding,
    format('Run tdb drop %s %L again.', kind, name) AS fix
FROM tdb_meta.dropped_tables
GROUP BY kind, name
ORDER BY kind, name;

-- name: size
SELECT pg_database_size(current_database());
