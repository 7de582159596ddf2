-- Keep the table of records, and tell the user what the rules have joined.

-- Whether an id may mean another object in one source than in the next.
CREATE OR REPLACE FUNCTION tdb_truth.has_records(id integer) RETURNS boolean
LANGUAGE sql STABLE AS $$
SELECT
    tdb_truth.is_matched(id)
    OR EXISTS (SELECT FROM tdb_truth.aliases WHERE dataset_id = id AND kind = 'record')
$$;

-- A table without ids is given ones like `(title=dune; year=2021)`. This gives the columns that
-- such an id is made of, and an empty text for a table's own id.
CREATE OR REPLACE FUNCTION tdb_truth.id_columns(record text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN CASE WHEN record LIKE '(%=%)%' THEN regexp_replace(record, '=[^;]*', '', 'g') ELSE '' END;

CREATE OR REPLACE FUNCTION tdb_truth.match_summary(id integer) RETURNS text
LANGUAGE sql STABLE AS $$
WITH own AS (SELECT * FROM tdb_truth.records WHERE dataset_id = id),

joined AS (
    SELECT tdb_truth.with_commas(count(*)) || ' joined by ' || rule AS words, count(*) AS size
    FROM own
    WHERE rule IS NOT NULL
    GROUP BY rule
)

SELECT format(
    'Matched %s records into %s objects: %s. `tdb show matches %s` lists them.',
    tdb_truth.with_commas(count(*)), tdb_truth.with_commas(count(DISTINCT object COLLATE "C")),
    (SELECT coalesce(string_agg(words, ', ' ORDER BY size DESC, words), 'none joined') FROM joined),
    tdb_truth.as_word(tdb_truth.dataset_name(id))
)
FROM own
HAVING count(*) > 0
$$;

-- Bring the table of records up to date. Gives the objects that hold rows of a record which has
-- to move. That is of no use, and so left out, if all objects are being derived.
--
-- A record must not come again under another kind of id, as it would if its table has no ids and
-- the rules have changed. It would be its own rival, and neither would match anything.
CREATE OR REPLACE FUNCTION tdb_truth.match_records(id integer, object_ids integer[])
RETURNS integer[]
LANGUAGE plpgsql AS $$
DECLARE
    leaving integer[];
    has_changed boolean;
    doubled text[];
BEGIN
    IF tdb_truth.is_matched(id) THEN
        CALL tdb_truth.check_match(id);
    END IF;
    WITH compared AS MATERIALIZED (
        SELECT
            source_id, record, title, new.object, new.rule, old.object AS was,
            (new.object, new.rule) IS DISTINCT FROM (old.object, old.rule) AS differs
        FROM (SELECT * FROM tdb_truth.named_records(id) WHERE tdb_truth.has_records(id)) AS new
        FULL JOIN (SELECT * FROM tdb_truth.records WHERE dataset_id = id) AS old
            USING (source_id, record)
    ),
    removed AS (
        DELETE FROM tdb_truth.records AS old USING compared
        WHERE (dataset_id, old.source_id, old.record) = (id, compared.source_id, compared.record)
            AND compared.object IS NULL
    ),
    stored AS (
        INSERT INTO tdb_truth.records (dataset_id, source_id, record, object, rule)
        SELECT id, source_id, record, object, rule FROM compared
        WHERE differs AND object IS NOT NULL
        ORDER BY source_id, record COLLATE "C"
        ON CONFLICT (dataset_id, source_id, record) DO UPDATE
        SET (object, rule) = (excluded.object, excluded.rule)
    ),
    twins AS (
        SELECT source_id, old.record AS one, new.record AS other
        FROM (
            SELECT DISTINCT ON (source_id, title) * FROM compared
            WHERE was IS NOT NULL
                AND NOT EXISTS (SELECT FROM tdb_truth.staged_objects WHERE name = record)
        ) AS old
        INNER JOIN compared AS new USING (source_id, title)
        WHERE new.was IS NULL
            AND EXISTS (SELECT FROM tdb_truth.staged_objects WHERE name = new.record)
            AND tdb_truth.id_columns(old.record) <> tdb_truth.id_columns(new.record)
    )
    SELECT
        array(
            SELECT DISTINCT own.object_id
            FROM compared
            INNER JOIN tdb_truth.objects ON (objects.dataset_id, name) = (id, record)
            INNER JOIN tdb_truth.loaded_rows AS own
                ON (own.dataset_id, written_object_id, own.source_id)
                = (id, objects.object_id, compared.source_id)
            WHERE object_ids IS NOT NULL AND object <> was
        ),
        EXISTS (SELECT FROM compared WHERE differs),
        (
            SELECT ARRAY[name, one, other] FROM twins INNER JOIN tdb_truth.sources USING (source_id)
            WHERE dataset_id = id ORDER BY name, one LIMIT 1
        )
    INTO leaving, has_changed, doubled;

    IF doubled IS NOT NULL THEN
        RAISE '% would have one record twice, as ''%'' and ''%''.',
            doubled[1], doubled[2], doubled[3]
        USING HINT = 'Give --replace, since the ids of its rows have changed.';
    ELSIF has_changed THEN
        CALL tdb_truth.analyze_if_grown('tdb_truth.records');
        PERFORM tdb_truth.note(tdb_truth.match_summary(id));
    END IF;
    RETURN leaving;
END
$$;
