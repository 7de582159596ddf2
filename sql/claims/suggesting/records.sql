-- Pair objects by their values, and measure how alike they are.

-- The facts as they stand, under the names of their objects.
CREATE OR REPLACE VIEW tdb_truth.named_facts AS
SELECT
    dataset_id, objects.name, attribute_id, object_id, key, value, value_number, value_time,
    source_sets.sources
FROM tdb_truth.facts
INNER JOIN tdb_truth.objects USING (dataset_id, object_id)
INNER JOIN tdb_truth.source_sets USING (dataset_id, source_set_id)
WHERE until_revision IS NULL;

-- Objects that share two values which hardly any other has. One is enough if it identifies, as a
-- code does: its sources almost never give two objects the same.
CREATE OR REPLACE FUNCTION tdb_truth.objects_sharing_values(id integer)
RETURNS SETOF tdb_truth.pair
LANGUAGE sql STABLE AS $$
WITH identifying AS (
    SELECT attribute_id
    FROM tdb_truth.named_facts, unnest(sources) AS source_id
    WHERE dataset_id = id
    GROUP BY attribute_id
    HAVING
        count(DISTINCT (source_id, key)) >= 0.95 * count(*) AND count(DISTINCT key) >= 20
        AND count(value_number) + count(value_time) = 0
),

sharing AS (
    SELECT array_agg(name) AS names, attribute_id IN (TABLE identifying) AS identifies
    FROM tdb_truth.named_facts
    WHERE dataset_id = id
    GROUP BY attribute_id, key
    HAVING count(*) BETWEEN 2 AND 5
)

SELECT one, other, 5, 'shared values'
FROM sharing, unnest(names) AS one, unnest(names) AS other
WHERE one <> other
GROUP BY one, other
HAVING count(*) >= 2 OR bool_or(identifies)
$$;

-- For each matched object, the three that share most of its rare words and none of its sources. A
-- word is rare if at most 20 objects have it, so the work grows only in step with the objects. A
-- whole value counts as a word too, since a name made of common words may still be rare.
CREATE OR REPLACE FUNCTION tdb_truth.objects_sharing_words(id integer)
RETURNS SETOF tdb_truth.pair
LANGUAGE sql STABLE AS $$
WITH fact AS (
    SELECT name, attribute_id, key, sources, value_number, value_time
    FROM tdb_truth.named_facts
    WHERE dataset_id = id
),

held AS (
    SELECT name, array_agg(DISTINCT source_id) AS held_sources
    FROM fact, unnest(sources) AS source_id
    GROUP BY name
),

unfinished AS (
    SELECT * FROM held
    WHERE cardinality(held_sources) < (
        SELECT count(DISTINCT source_id) FROM held, unnest(held_sources) AS source_id
    )
),

rare AS (
    SELECT attribute_id, word, name, held_sources, users
    FROM (
        SELECT *, count(*) OVER (PARTITION BY attribute_id, word) AS users
        FROM (
            SELECT DISTINCT attribute_id, word COLLATE "C", name, held_sources
            FROM fact
            INNER JOIN unfinished USING (name)
            CROSS JOIN LATERAL (
                SELECT key
                UNION ALL
                SELECT tdb_truth.words_of(key) WHERE value_number IS NULL AND value_time IS NULL
            ) AS words (word)
        ) AS used
    ) AS counted
    WHERE users BETWEEN 2 AND 20
),

shared AS (
    SELECT
        ours.name AS one, theirs.name AS other,
        row_number() OVER (
            PARTITION BY ours.name ORDER BY sum(1000 / ours.users) DESC, theirs.name COLLATE "C" ASC
        ) AS place
    FROM rare AS ours
    INNER JOIN rare AS theirs USING (attribute_id, word)
    WHERE NOT ours.held_sources && theirs.held_sources
    GROUP BY ours.name, theirs.name
)

SELECT unnest(ARRAY[one, other]), unnest(ARRAY[other, one]), 5, 'similar values'
FROM shared
WHERE place <= 3
$$;

-- The runs of three letters in the first words of a text.
CREATE OR REPLACE FUNCTION tdb_truth.trigrams(folded text) RETURNS text[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
SELECT array_agg(DISTINCT substr(' ' || word || ' ', place, 3) COLLATE "C")
FROM tdb_truth.words_of(left(folded, 200)) AS word, generate_series(1, length(word)) AS place
$$;

-- The cosine of two sets of trigrams, from 0 to 1.
CREATE OR REPLACE FUNCTION tdb_truth.likeness(one text[], other text[]) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE AS $$
SELECT coalesce(count(*) / sqrt(cardinality(one) * cardinality(other)), 0)
FROM unnest(one) AS trigram
WHERE trigram = any(other)
$$;

-- How alike each pair of objects is, from 0 to 1: the mean over the attributes that both have,
-- in which an attribute with many values counts for more. Numbers and dates are alike in so far as
-- their gap is less than a quarter of the attribute's standard deviation.
CREATE OR REPLACE FUNCTION tdb_truth.score_pairs(id integer, ones text[], others text[])
RETURNS TABLE (one text, other text, score float8)
LANGUAGE sql STABLE AS $$
WITH fact AS (
    SELECT name, attribute_id, key, coalesce(value_number, extract(EPOCH FROM value_time)) AS amount
    FROM tdb_truth.named_facts
    WHERE dataset_id = id
),

attribute AS (
    SELECT attribute_id, ln(1 + count(DISTINCT key)) AS weight, stddev_pop(amount) / 4 AS reach
    FROM fact
    GROUP BY attribute_id
),

cell AS MATERIALIZED (
    SELECT *, tdb_truth.trigrams(key) AS trigrams FROM fact
    WHERE name IN (SELECT unnest(ones || others))
),

compared AS (
    SELECT
        pair.one, pair.other, weight,
        max(CASE
            WHEN ours.key = theirs.key THEN 1
            WHEN ours.amount + theirs.amount IS NOT NULL
                THEN greatest(0, 1 - abs(ours.amount - theirs.amount) / nullif(reach, 0))
            ELSE tdb_truth.likeness(ours.trigrams, theirs.trigrams)
        END) AS likeness
    FROM unnest(ones, others) AS pair (one, other)
    INNER JOIN cell AS ours ON pair.one = ours.name
    INNER JOIN cell AS theirs
        ON (pair.other, ours.attribute_id) = (theirs.name, theirs.attribute_id)
    INNER JOIN attribute ON ours.attribute_id = attribute.attribute_id
    GROUP BY pair.one, pair.other, attribute.attribute_id, weight
)

SELECT one, other, sum(weight * likeness) / sum(weight) FROM compared GROUP BY one, other
$$;
