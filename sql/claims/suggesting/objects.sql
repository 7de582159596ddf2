-- Choose the pairs of objects to point out. They are never joined without an alias.

-- The pairs that could be one object, with the name that more sources use as `other`. A source that
-- gives both a value for one attribute rules a pair out. Under a match, so does any common source.
CREATE OR REPLACE FUNCTION tdb_truth.joinable_pairs(id integer, pairs tdb_truth.pair[])
RETURNS TABLE (
    one text, other text, doubt integer, reason text, subjects text[], other_subjects text[]
)
LANGUAGE sql STABLE AS $$
WITH used AS (
    SELECT
        name, count(DISTINCT source_id) AS users,
        array_agg(DISTINCT concat_ws(
            ' ', source_id, CASE WHEN NOT (SELECT tdb_truth.is_matched(id)) THEN attribute_id END
        )) AS subjects
    FROM tdb_truth.named_facts, unnest(sources) AS source_id
    WHERE dataset_id = id AND name IN (SELECT one FROM unnest(pairs))
    GROUP BY name
)

SELECT DISTINCT ON (one, other) one, other, doubt, reason, rarer.subjects, commoner.subjects
FROM unnest(pairs)
INNER JOIN used AS rarer ON one = rarer.name
INNER JOIN used AS commoner ON other = commoner.name
WHERE
    NOT rarer.subjects && commoner.subjects
    AND (rarer.users, other COLLATE "C") < (commoner.users, one COLLATE "C")
ORDER BY one, other, doubt
$$;

CREATE OR REPLACE FUNCTION tdb_truth.object_names(id integer) RETURNS text[]
LANGUAGE sql STABLE AS $$
SELECT array_agg(DISTINCT name COLLATE "C") FROM tdb_truth.named_facts WHERE dataset_id = id
$$;

-- Each object with the one that it most likely is. Where the names are alike, that is half of the
-- score. A pair that rests on values alone must score a half, and gives way to a better one that
-- it would clash with.
CREATE OR REPLACE FUNCTION tdb_truth.lookalike_objects(id integer)
RETURNS TABLE (alias text, name text, reason text, score float8)
LANGUAGE plpgsql STABLE AS $$
#variable_conflict use_column
DECLARE
    pairs tdb_truth.pair[];
BEGIN
    IF tdb_truth.is_matched(id) THEN
        pairs := array(SELECT pair FROM tdb_truth.objects_sharing_words(id) AS pair);
    ELSE
        pairs := array(
            SELECT tdb_truth.names_spelled_alike(tdb_truth.object_names(id), seeks_slips => TRUE)
            UNION ALL
            SELECT tdb_truth.names_of_one_date(tdb_truth.object_names(id))
            UNION ALL
            SELECT tdb_truth.objects_sharing_values(id)
        );
    END IF;

    RETURN QUERY
    WITH RECURSIVE joinable AS (SELECT * FROM tdb_truth.joinable_pairs(id, pairs)),
    by_values AS (
        SELECT scored.*
        FROM (SELECT array_agg(one) AS ones, array_agg(other) AS others FROM joinable) AS listed,
            tdb_truth.score_pairs(id, ones, others) AS scored
    ),
    scored AS (
        SELECT
            one, other, doubt, reason, subjects, other_subjects,
            CASE WHEN doubt < 5 THEN (1 + coalesce(score, 1)) / 2 ELSE score END AS score
        FROM joinable LEFT JOIN by_values USING (one, other)
    ),
    best AS (
        SELECT DISTINCT ON (one) * FROM scored WHERE doubt < 5 OR score >= 0.5
        ORDER BY one, doubt, score DESC, other COLLATE "C"
    ),
    -- Aliases follow each other, so the objects that end at one name must not clash either.
    chain AS (
        SELECT one, other AS final, other_subjects AS taken FROM best
        WHERE other NOT IN (SELECT one FROM best)
        UNION ALL
        SELECT best.one, final, taken FROM best INNER JOIN chain ON best.other = chain.one
    ),
    clashing AS (
        SELECT one FROM (
            SELECT one, subject = any(taken) AS is_taken, row_number() OVER (
                PARTITION BY final, subject ORDER BY doubt, score DESC, one COLLATE "C"
            ) AS place
            FROM best INNER JOIN chain USING (one) CROSS JOIN unnest(subjects) AS subject
        ) AS placed
        WHERE is_taken OR place > 1
    )
    SELECT one, other, reason, score FROM best WHERE doubt < 5 OR one NOT IN (TABLE clashing);
END
$$;

-- What a load says of names that look alike. It seeks slips only among a few thousand names.
CREATE OR REPLACE FUNCTION tdb_truth.lookalike_notice(id integer) RETURNS SETOF text
LANGUAGE plpgsql STABLE SET enable_nestloop = off AS $$
DECLARE
    names text[];
    pairs tdb_truth.pair[];
BEGIN
    IF tdb_truth.is_matched(id) THEN
        RETURN;
    END IF;
    names := array(SELECT DISTINCT name COLLATE "C" FROM tdb_truth.objects WHERE dataset_id = id);
    pairs := array(SELECT tdb_truth.names_spelled_alike(names, cardinality(names) <= 5000));
    RETURN QUERY
    SELECT format(
        '''%s'' and ''%s'' may be one object%s. --suggest-aliases FILE writes such pairs for '
        '`tdb load aliases`.',
        one, min(other COLLATE "C"),
        ', and so may ' || tdb_truth.with_commas(nullif(count(*) OVER () - 1, 0)) || ' more'
    )
    FROM tdb_truth.joinable_pairs(id, pairs)
    WHERE pairs <> '{}'
    GROUP BY one ORDER BY one COLLATE "C" LIMIT 1;
END
$$;
