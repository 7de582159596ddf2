-- Derive facts from claims, for the objects whose claims changed, and group them for runs.

CREATE OR REPLACE FUNCTION tdb_truth.sorted(items integer[]) RETURNS integer[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN array(
    SELECT item FROM unnest(items) AS item
    ORDER BY item
);

CREATE OR REPLACE AGGREGATE tdb_truth.concatenated (anycompatiblearray)(
    sfunc = array_cat, stype = anycompatiblearray, parallel = safe
);

-- Make `touched_objects` and `touched_claims`. In a first load, they are all.
CREATE OR REPLACE PROCEDURE tdb_truth.gather_touched()
LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT is_first FROM this_load) THEN
        CREATE VIEW touched_objects AS SELECT object_id FROM objects;
        CREATE VIEW touched_claims AS TABLE claims;
    ELSE
        CREATE UNLOGGED TABLE touched_objects AS SELECT DISTINCT object_id FROM touched;
        ANALYZE touched_objects;
        CREATE UNLOGGED TABLE touched_claims AS
        SELECT object_id, source_id, spelling_id, file_id, line, written_source_id
        FROM claims INNER JOIN touched_objects USING (object_id);
        ANALYZE touched_claims (object_id, source_id, spelling_id);
    END IF;
END
$$;

-- A number's key leaves out its currency, so two sums in different ones would pass for one fact.
CREATE OR REPLACE PROCEDURE tdb_truth.refuse_mixed_currencies()
LANGUAGE plpgsql AS $$
DECLARE
    mixed record;
BEGIN
    FOR mixed IN
        SELECT object_id, attribute_id, array_agg(value ORDER BY currency) AS sums FROM spelled
        WHERE currency IS NOT NULL AND key <> '0'
        GROUP BY object_id, attribute_id, key HAVING min(currency) <> max(currency)
        ORDER BY object_id LIMIT 1
    LOOP
        RAISE '''%'' is given as both % and %.',
            (SELECT name FROM objects WHERE object_id = mixed.object_id),
            mixed.sums[1], mixed.sums[cardinality(mixed.sums)]
        USING HINT = format(
            'Convert them to one currency, or keep them apart with %s.',
            tdb_truth.comparison_option(mixed.attribute_id, 'text')
        );
    END LOOP;
END
$$;

-- A fact is an object's claims with one key. It is shown in its commonest spelling, and among equals
-- in the plainest: 2024-02-01 before 01.02.2024.
CREATE OR REPLACE PROCEDURE tdb_truth.derive_facts()
LANGUAGE plpgsql AS $$
BEGIN
    CREATE UNLOGGED TABLE spelled AS
    SELECT
        object_id, attribute_id, sources, kind, key, value, value_number, value_time, currency,
        is_ambiguous, FALSE AS is_joined
    FROM (
        SELECT object_id, spelling_id, array_agg(source_id) AS sources FROM touched_claims
        GROUP BY object_id, spelling_id
    ) AS grouped
    INNER JOIN spellings USING (spelling_id);
    IF EXISTS (SELECT FROM attributes WHERE tolerance > 0) THEN
        CALL tdb_truth.join_close_numbers();
    END IF;
    CALL tdb_truth.refuse_mixed_currencies();

    CREATE UNLOGGED TABLE derived_facts AS
    SELECT DISTINCT ON (object_id, key)
        object_id, kind, key, value, value_number, value_time,
        bool_and(is_ambiguous) OVER fact AS is_ambiguous,
        tdb_truth.concatenated(sources) OVER fact AS sources
    FROM spelled
    WINDOW fact AS (PARTITION BY object_id, key)
    ORDER BY
        object_id, key, is_joined, cardinality(spelled.sources) DESC,
        kind IN ('number', 'date') AND value = key DESC, spelled.is_ambiguous, value COLLATE "C";

    IF EXISTS (SELECT FROM spellings WHERE is_ambiguous) THEN
        ANALYZE derived_facts (object_id, key, value, is_ambiguous);
        -- Where 01/02/2024 could be read as a rival fact's day, show the day that is meant.
        UPDATE derived_facts AS shown SET value = shown.key
        FROM spellings AS reading, derived_facts AS rival
        WHERE
            reading.is_ambiguous AND shown.value = reading.value AND shown.key <> rival.key
            AND (shown.object_id, reading.key) = (rival.object_id, rival.key);
        CALL tdb_truth.hide_doubtful_readings();
    END IF;
END
$$;

-- Give `derived_facts` their numbers and source sets, as `numbered_facts`.
CREATE OR REPLACE PROCEDURE tdb_truth.group_by_sources()
LANGUAGE plpgsql AS $$
DECLARE
    last_id integer := (SELECT coalesce(max(source_set_id), 0) FROM source_sets);
BEGIN
    CREATE UNLOGGED TABLE listed_sources AS
    WITH listed AS MATERIALIZED (
        SELECT sources AS as_listed, tdb_truth.sorted(sources) AS sources
        FROM (SELECT DISTINCT sources FROM derived_facts) AS lists
    ),
    sought AS MATERIALIZED (
        SELECT listed.*, source_set_id FROM listed LEFT JOIN source_sets USING (sources)
    ),
    added AS (
        INSERT INTO source_sets (source_set_id, sources)
        SELECT last_id + row_number() OVER (), sources FROM sought
        WHERE source_set_id IS NULL GROUP BY sources
        RETURNING source_set_id, sources
    )
    SELECT as_listed, coalesce(sought.source_set_id, added.source_set_id) AS source_set_id
    FROM sought LEFT JOIN added USING (sources);
    ANALYZE listed_sources (source_set_id);

    CREATE UNLOGGED TABLE numbered_facts AS
    SELECT
        object_id, row_number() OVER by_value AS fact_number, source_set_id, key, value,
        value_number, value_time
    FROM derived_facts INNER JOIN listed_sources ON as_listed = sources
    WINDOW by_value AS (PARTITION BY object_id ORDER BY value COLLATE "C", key);
    ANALYZE numbered_facts (object_id, fact_number);
END
$$;

-- End the facts of the touched objects that now have others, and leave in `numbered_facts` only those.
CREATE OR REPLACE PROCEDURE tdb_truth.end_changed_facts(revision integer)
LANGUAGE plpgsql AS $$
BEGIN
    WITH old AS (
        SELECT facts.* FROM facts INNER JOIN touched_objects USING (object_id)
        WHERE until_revision IS NULL
    ),
    changed AS MATERIALIZED (
        SELECT DISTINCT object_id FROM old FULL JOIN numbered_facts AS new USING (object_id, fact_number)
        WHERE (old.source_set_id, old.key, old.value, old.value_number, old.value_time)
            IS DISTINCT FROM (new.source_set_id, new.key, new.value, new.value_number, new.value_time)
    ),
    unchanged AS (
        DELETE FROM numbered_facts AS new
        WHERE NOT EXISTS (SELECT FROM changed WHERE changed.object_id = new.object_id)
    ),
    ended AS (
        UPDATE facts SET until_revision = revision
        FROM changed WHERE facts.object_id = changed.object_id AND until_revision IS NULL
        RETURNING pattern_id, fact_number
    )
    UPDATE vote_patterns SET object_count = object_count - leaving.objects
    FROM (
        SELECT pattern_id, count(*) AS objects FROM ended WHERE fact_number = 1 GROUP BY pattern_id
    ) AS leaving
    WHERE vote_patterns.pattern_id = leaving.pattern_id;
END
$$;

-- Store `derived_facts` as the facts of `touched_objects` from this revision on.
CREATE OR REPLACE PROCEDURE tdb_truth.store_facts(revision integer)
LANGUAGE plpgsql AS $$
DECLARE
    last_id integer := (SELECT max(pattern_id) FROM vote_patterns);
BEGIN
    CALL tdb_truth.group_by_sources();
    IF last_id IS NOT NULL THEN
        CALL tdb_truth.end_changed_facts(revision);
    END IF;

    CREATE UNLOGGED TABLE object_patterns AS
    WITH patterns AS MATERIALIZED (
        SELECT attribute_id, source_sets, array_agg(object_id) AS object_ids
        FROM (
            SELECT object_id, array_agg(source_set_id ORDER BY fact_number) AS source_sets
            FROM numbered_facts GROUP BY object_id
        ) AS divided
        INNER JOIN objects USING (object_id)
        GROUP BY source_sets, attribute_id
    ),
    numbered AS MATERIALIZED (
        SELECT
            patterns.*, pattern_id IS NULL AS is_new,
            coalesce(pattern_id, coalesce(last_id, 0) + count(*) FILTER (WHERE pattern_id IS NULL)
                OVER (ROWS UNBOUNDED PRECEDING)::integer) AS id
        FROM patterns LEFT JOIN vote_patterns USING (source_sets, attribute_id)
    ),
    added AS (
        INSERT INTO vote_patterns (pattern_id, attribute_id, object_count, source_sets)
        SELECT id, attribute_id, cardinality(object_ids), source_sets FROM numbered WHERE is_new
    ),
    grown AS (
        UPDATE vote_patterns SET object_count = object_count + cardinality(object_ids)
        FROM numbered WHERE pattern_id = id
    )
    SELECT unnest(object_ids) AS object_id, id AS pattern_id FROM numbered;
    ANALYZE object_patterns (object_id);
    DELETE FROM vote_patterns WHERE object_count = 0;

    INSERT INTO facts (
        object_id, since_revision, fact_number, pattern_id, source_set_id, key, value, value_number,
        value_time
    )
    SELECT
        object_id, revision, fact_number, pattern_id, source_set_id, key, value, value_number,
        value_time
    FROM numbered_facts INNER JOIN object_patterns USING (object_id);
    DROP TABLE listed_sources, numbered_facts, object_patterns;
END
$$;

-- Delete the facts that ended by this revision, and the source sets that no other fact has.
CREATE OR REPLACE PROCEDURE tdb_truth.forget_facts_before(id integer, revision integer)
LANGUAGE plpgsql SET search_path = tdb_truth, pg_temp SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    suspects integer[];
BEGIN
    WITH ended AS (
        DELETE FROM facts WHERE dataset_id = id AND until_revision <= revision RETURNING source_set_id
    )
    SELECT array_agg(DISTINCT source_set_id) INTO suspects FROM ended;
    IF suspects IS NOT NULL THEN
        DELETE FROM source_sets WHERE dataset_id = id AND source_set_id IN (
            SELECT unnest(suspects) EXCEPT SELECT source_set_id FROM facts WHERE dataset_id = id
        );
    END IF;
END
$$;
