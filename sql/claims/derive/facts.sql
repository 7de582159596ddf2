-- Derive facts from claims, and group them for runs.

-- The sources that give each object each spelling. Claims are narrow rows, which parallel workers
-- can sort and hand over for less than the planner assumes, and for less than an index would take.
CREATE OR REPLACE FUNCTION tdb_truth.spelled_claims(id integer, object_ids integer[])
RETURNS TABLE (object_id integer, spelling_id integer, sources integer[])
LANGUAGE plpgsql STABLE ROWS 100000
SET parallel_tuple_cost = 0.002 SET enable_indexscan = off AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT object_id, spelling_id, array_agg(source_id ORDER BY source_id) FROM tdb_truth.claims
    WHERE dataset_id = id AND tdb_truth.is_among(object_id, object_ids)
    GROUP BY object_id, spelling_id;
END
$$;

-- A fact is an object's claims with one key. It is shown in its commonest spelling, and among
-- equals in the plainest: 2024-02-01 before 01.02.2024. It has no typed value while all its claims
-- are in doubt.
CREATE OR REPLACE FUNCTION tdb_truth.derived_facts(id integer, object_ids integer[])
RETURNS TABLE (
    object_id integer, attribute_id integer, sources integer[], key text, value text,
    value_number numeric, value_time timestamptz
)
LANGUAGE sql STABLE AS $$
    WITH spelled AS MATERIALIZED (
        SELECT
            object_id, attribute_id, spelling_id, sources, kind, key, is_ambiguous,
            coalesce(shown, value) AS value, value_number, value_time
        FROM tdb_truth.spelled_claims(id, object_ids)
        INNER JOIN tdb_truth.spellings USING (spelling_id)
        WHERE dataset_id = id
    ),
    -- In all other objects, each spelling is a fact as it stands.
    intricate AS MATERIALIZED (
        SELECT DISTINCT object_id FROM spelled GROUP BY object_id, key
        HAVING count(*) > 1 OR bool_or(is_ambiguous OR attribute_id IN (
            SELECT attribute_id FROM tdb_truth.attributes WHERE dataset_id = id AND tolerance > 0
        ))
    ),
    variants AS MATERIALIZED (
        SELECT spelled.*, coalesce(untyped.claims < cardinality(sources), TRUE) AS is_typed
        FROM spelled
        INNER JOIN intricate USING (object_id)
        LEFT JOIN (
            SELECT object_id, spelling_id, count(*) AS claims FROM tdb_truth.doubts(id, object_ids)
            WHERE source_id > 0 AND NOT is_typed GROUP BY object_id, spelling_id
        ) AS untyped USING (object_id, spelling_id)
    ),
    -- Under a tolerance a number takes its anchor's key. The most claimed have the first turns.
    numbers AS MATERIALIZED (
        SELECT
            object_id, key, tolerance, tolerance_is_relative, min(value_number) AS number,
            sum(cardinality(sources)) AS claims,
            row_number() OVER (PARTITION BY object_id ORDER BY min(value_number)) AS place
        FROM variants INNER JOIN tdb_truth.attributes USING (attribute_id)
        WHERE dataset_id = id AND tolerance > 0 AND value_number IS NOT NULL
        GROUP BY object_id, key, tolerance, tolerance_is_relative
    ),
    anchored AS MATERIALIZED (
        SELECT object_id, own_key AS key, anchor.key AS anchor_key
        FROM (
            SELECT
                object_id, unnest(array_agg(key ORDER BY place)) AS own_key,
                unnest(tdb_truth.anchors(
                    array_agg(number ORDER BY place), array_agg(place ORDER BY claims DESC, place),
                    tolerance, tolerance_is_relative
                )) AS place
            FROM numbers GROUP BY object_id, tolerance, tolerance_is_relative
        ) AS placed
        INNER JOIN numbers AS anchor USING (object_id, place)
    ),
    keyed AS NOT MATERIALIZED (
        SELECT variants.*, coalesce(anchor_key, key) AS fact_key
        FROM variants LEFT JOIN anchored USING (object_id, key)
    ),
    respelled AS MATERIALIZED (
        SELECT * FROM keyed WHERE (object_id, fact_key) IN (
            SELECT object_id, fact_key FROM keyed GROUP BY object_id, fact_key HAVING count(*) > 1
        )
    ),
    united AS MATERIALIZED (
        SELECT
            object_id, fact_key, array_agg(source_id ORDER BY source_id) AS sources,
            bool_or(is_typed) AS is_typed,
            (array_agg(spelling_id ORDER BY
                key <> fact_key, cardinality(sources) DESC,
                kind IN ('number', 'date') AND value = key DESC, is_ambiguous, value COLLATE "C"
            ))[1] AS shown_id
        FROM respelled, unnest(sources) AS source_id GROUP BY object_id, fact_key
    ),
    -- Where 01/02/2024 could be read as a rival fact's day, the day that is meant is shown.
    misleading AS MATERIALIZED (
        SELECT DISTINCT own.object_id, own.spelling_id
        FROM variants AS own
        INNER JOIN tdb_truth.spellings AS other ON other.spelling_id = -own.spelling_id
        INNER JOIN variants AS rival ON (rival.object_id, rival.key) = (own.object_id, other.key)
        WHERE dataset_id = id AND own.is_ambiguous AND other.is_ambiguous
    )
    SELECT object_id, attribute_id, sources, key, value, value_number, value_time FROM spelled
    WHERE NOT EXISTS (SELECT FROM intricate WHERE intricate.object_id = spelled.object_id)
    UNION ALL
    SELECT
        object_id, attribute_id, coalesce(united.sources, keyed.sources), fact_key,
        CASE WHEN misleading.spelling_id IS NULL THEN value ELSE key END,
        CASE WHEN coalesce(united.is_typed, keyed.is_typed) THEN value_number END,
        CASE WHEN coalesce(united.is_typed, keyed.is_typed) THEN value_time END
    FROM keyed
    LEFT JOIN united USING (object_id, fact_key)
    LEFT JOIN misleading USING (object_id, spelling_id)
    WHERE coalesce(shown_id = spelling_id, TRUE)
$$;

-- Store the facts of these objects from this revision on, with their source sets and vote patterns.
-- An object whose facts are as they were is left alone. Gives whether any changed.
CREATE OR REPLACE FUNCTION tdb_truth.store_facts(id integer, revision integer, object_ids integer[])
RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
    own_name text := tdb_truth.dataset_name(id);
    last_set integer := (
        SELECT coalesce(max(source_set_id), 0) FROM tdb_truth.source_sets WHERE dataset_id = id
    );
    last_pattern integer := (
        SELECT coalesce(max(pattern_id), 0) FROM tdb_truth.vote_patterns WHERE dataset_id = id
    );
    has_changed boolean;
BEGIN
    WITH derived AS MATERIALIZED (SELECT * FROM tdb_truth.derived_facts(id, object_ids)),
    sets AS MATERIALIZED (
        SELECT
            sources,
            coalesce(source_set_id, last_set + count(*) FILTER (WHERE source_set_id IS NULL)
                OVER (ROWS UNBOUNDED PRECEDING)::integer) AS source_set_id
        FROM (SELECT DISTINCT sources FROM derived) AS used
        LEFT JOIN (SELECT * FROM tdb_truth.source_sets WHERE dataset_id = id) AS known
            USING (sources)
    ),
    new AS MATERIALIZED (
        SELECT
            object_id, attribute_id, (row_number() OVER by_value)::integer AS fact_number,
            source_set_id, key, value, value_number, value_time
        FROM derived INNER JOIN sets USING (sources)
        WINDOW by_value AS (PARTITION BY object_id ORDER BY value COLLATE "C", key COLLATE "C")
    ),
    old AS MATERIALIZED (
        SELECT * FROM tdb_truth.facts
        WHERE dataset_id = id AND tdb_truth.is_among(object_id, object_ids)
            AND until_revision IS NULL
    ),
    kept AS MATERIALIZED (
        SELECT object_id FROM old FULL JOIN new USING (object_id, fact_number)
        WHERE last_pattern > 0 GROUP BY object_id
        HAVING every((old.source_set_id, old.key, old.value, old.value_number, old.value_time)
            IS NOT DISTINCT FROM (
                new.source_set_id, new.key, new.value, new.value_number, new.value_time
            ))
    ),
    ended AS (
        UPDATE tdb_truth.facts SET until_revision = revision
        WHERE dataset_id = id AND tdb_truth.is_among(object_id, object_ids)
            AND until_revision IS NULL
            AND NOT EXISTS (SELECT FROM kept WHERE kept.object_id = facts.object_id)
        RETURNING pattern_id, fact_number
    ),
    divided AS MATERIALIZED (
        SELECT
            object_id, min(attribute_id) AS attribute_id,
            array_agg(source_set_id ORDER BY fact_number) AS source_sets
        FROM new WHERE NOT EXISTS (SELECT FROM kept WHERE kept.object_id = new.object_id)
        GROUP BY object_id
    ),
    patterns AS MATERIALIZED (
        SELECT
            coalesce(pattern_id, last_pattern + count(*) FILTER (WHERE pattern_id IS NULL)
                OVER (ROWS UNBOUNDED PRECEDING)::integer) AS pattern_id,
            attribute_id, source_sets, members
        FROM (
            SELECT attribute_id, source_sets, array_agg(object_id) AS members
            FROM divided GROUP BY source_sets, attribute_id
        ) AS used
        LEFT JOIN (SELECT * FROM tdb_truth.vote_patterns WHERE dataset_id = id) AS known
            USING (source_sets, attribute_id)
    ),
    added_sets AS (
        INSERT INTO tdb_truth.source_sets (dataset_id, dataset, sources, source_set_id)
        SELECT id, own_name, * FROM sets WHERE source_set_id > last_set
    ),
    added_patterns AS (
        INSERT INTO tdb_truth.vote_patterns (
            dataset_id, dataset, pattern_id, attribute_id, source_sets, object_count
        )
        SELECT id, own_name, pattern_id, attribute_id, source_sets, cardinality(members)
        FROM patterns WHERE pattern_id > last_pattern
    ),
    recounted AS (
        UPDATE tdb_truth.vote_patterns SET object_count = object_count + gain
        FROM (
            SELECT pattern_id, sum(gain) AS gain FROM (
                SELECT pattern_id, cardinality(members) AS gain FROM patterns
                WHERE pattern_id <= last_pattern
                UNION ALL
                SELECT pattern_id, -1 FROM ended WHERE fact_number = 1
            ) AS moves GROUP BY pattern_id
        ) AS moved
        WHERE (dataset_id, vote_patterns.pattern_id) = (id, moved.pattern_id)
    ),
    added AS (
        INSERT INTO tdb_truth.facts (
            dataset_id, dataset, object_id, since_revision, fact_number, pattern_id, source_set_id,
            key, value, value_number, value_time
        )
        SELECT
            id, own_name, object_id, revision, fact_number, pattern_id, source_set_id, key, value,
            value_number, value_time
        FROM new
        INNER JOIN (SELECT pattern_id, unnest(members) AS object_id FROM patterns) AS placed
            USING (object_id)
    )
    SELECT EXISTS (TABLE patterns) OR EXISTS (TABLE ended) INTO has_changed;
    DELETE FROM tdb_truth.vote_patterns WHERE dataset_id = id AND object_count = 0;
    RETURN has_changed;
END
$$;

-- A number's key leaves out its currency, so two sums in different ones would pass for one fact.
CREATE OR REPLACE PROCEDURE tdb_truth.refuse_mixed_currencies(id integer, object_ids integer[])
LANGUAGE plpgsql AS $$
DECLARE
    suspects integer[] := array(
        SELECT attribute_id FROM tdb_truth.spellings WHERE dataset_id = id AND currency IS NOT NULL
        GROUP BY attribute_id HAVING NOT tdb_truth.is_one_currency(array_agg(DISTINCT currency))
    );
    mixed record;
BEGIN
    FOR mixed IN
        WITH supporters AS MATERIALIZED (
            SELECT object_id, key AS fact_key, unnest(sources) AS source_id
            FROM tdb_truth.facts INNER JOIN tdb_truth.source_sets USING (dataset_id, source_set_id)
            WHERE dataset_id = id AND tdb_truth.is_among(object_id, object_ids)
                AND until_revision IS NULL AND key <> '0'
        )
        SELECT object_id, attribute_id, array_agg(value ORDER BY currency) AS sums
        FROM tdb_truth.claims
        INNER JOIN tdb_truth.spellings USING (dataset_id, spelling_id)
        INNER JOIN supporters USING (object_id, source_id)
        WHERE dataset_id = id AND tdb_truth.is_among(object_id, object_ids)
            AND attribute_id = any(suspects) AND currency IS NOT NULL AND suspects <> '{}'
        GROUP BY object_id, attribute_id, fact_key
        HAVING min(currency) <> max(currency) AND NOT tdb_truth.is_one_currency(array_agg(currency))
        ORDER BY object_id LIMIT 1
    LOOP
        RAISE '''%'' is given as both % and %.',
            (
                SELECT name FROM tdb_truth.objects
                WHERE (dataset_id, object_id) = (id, mixed.object_id)
            ),
            mixed.sums[1], mixed.sums[cardinality(mixed.sums)]
        USING HINT = format(
            'Convert them to one currency. Or set the rule compare with %s, to keep them apart.',
            tdb_truth.comparison_option(id, mixed.attribute_id, 'text')
        );
    END LOOP;
END
$$;

-- Delete the facts that ended by this revision, and the source sets that no other fact has.
CREATE OR REPLACE PROCEDURE tdb_truth.forget_facts_before(id integer, revision integer)
LANGUAGE plpgsql SET search_path = tdb_truth, pg_temp SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    suspects integer[];
BEGIN
    WITH ended AS (
        DELETE FROM facts WHERE dataset_id = id AND until_revision <= revision
        RETURNING source_set_id
    )
    SELECT array_agg(DISTINCT source_set_id) INTO suspects FROM ended;
    IF suspects IS NOT NULL THEN
        DELETE FROM source_sets WHERE dataset_id = id AND source_set_id IN (
            SELECT unnest(suspects) EXCEPT SELECT source_set_id FROM facts WHERE dataset_id = id
        );
    END IF;
END
$$;
