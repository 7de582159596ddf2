-- Tell numbers that measure something from codes, ids and numbered classes.

CREATE OR REPLACE FUNCTION tdb_truth.is_named_like_a_code(name text) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN regexp_like(
    tdb_truth.fold(regexp_replace(coalesce(name, ''), '([a-z])([A-Z])', '\1 \2', 'g')) COLLATE "C",
    '(?x) (?:^|[^a-z])
    (?: id|key|code|zip|zipcode|postcode|phone|fax|calling|isbn|sku|ean|upc|version|class|label
      | category|year|number|no|nr|ref|gtin|plz|postal|tel|telephone|mobile|account ) \.?$'
);

-- The numbers claimed on up to 2,000 objects of each attribute that could be a quantity. `place`
-- numbers an attribute's objects, in an order that has no meaning.
CREATE OR REPLACE FUNCTION tdb_truth.sampled_numbers(id integer)
RETURNS TABLE (attribute_id integer, place bigint, x numeric, votes integer, has_unit boolean)
LANGUAGE sql STABLE AS $$
WITH candidate AS (
    SELECT attribute_id FROM tdb_truth.attributes
    WHERE dataset_id = id AND comparison = 'number' AND NOT tdb_truth.is_named_like_a_code(name)
    -- Sums in different currencies have no mean.
    EXCEPT
    SELECT attribute_id FROM tdb_truth.spellings
    WHERE dataset_id = id AND currency IS NOT NULL
    GROUP BY attribute_id
    HAVING NOT tdb_truth.is_one_currency(array_agg(DISTINCT currency))
),

shuffled AS (
    SELECT
        object_id, attribute_id,
        row_number() OVER (PARTITION BY attribute_id ORDER BY hashtext(name)) AS place
    FROM tdb_truth.objects INNER JOIN candidate USING (attribute_id)
    WHERE dataset_id = id
)

SELECT
    attribute_id, place, value_number, cardinality(sources),
    value <> key AND (value ~ '[%a-df-zA-DF-Z]' OR tdb_truth.currency_spelling(value) IS NOT NULL)
FROM tdb_truth.facts
INNER JOIN shuffled USING (object_id)
INNER JOIN tdb_truth.source_sets USING (dataset_id, source_set_id)
WHERE
    dataset_id = id AND until_revision IS NULL AND place <= 2000
    AND value_number IS NOT NULL AND sources <> '{}'
$$;

CREATE OR REPLACE FUNCTION tdb_truth.quantity_attributes(id integer)
RETURNS TABLE (attribute_id integer, reason text)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_custom_plan SET enable_nestloop = off AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT attribute_id, 'it was loaded as a quantity'
    FROM tdb_truth.attributes
    WHERE dataset_id = id AND comparison = 'quantity';
    IF NOT EXISTS (
        SELECT FROM tdb_truth.attributes WHERE dataset_id = id AND comparison = 'number'
    ) THEN
        RETURN;
    END IF;

    RETURN QUERY
    WITH sampled AS MATERIALIZED (SELECT * FROM tdb_truth.sampled_numbers(id)),

    -- Among many numbers, the commonest may be a filler such as 0, if it is on a fifth of the
    -- objects. It would hide how the others lie.
    filler AS (
        SELECT attribute_id, mode() WITHIN GROUP (ORDER BY x) AS x, max(place) AS objects
        FROM sampled
        GROUP BY attribute_id
        HAVING count(DISTINCT x) > 11
    ),

    claimed AS MATERIALIZED (
        SELECT * FROM sampled
        WHERE (attribute_id, x) NOT IN (
            SELECT attribute_id, x FROM sampled INNER JOIN filler USING (attribute_id, x)
            GROUP BY attribute_id, x, objects
            HAVING count(*) >= greatest(5, objects / 5)
        )
    ),

    -- Each object's most claimed number, and that of an unrelated object.
    leaders AS (
        SELECT *, lead(leader) OVER (PARTITION BY attribute_id ORDER BY place) AS stranger
        FROM (
            SELECT DISTINCT ON (attribute_id, place)
                attribute_id, place, x AS leader,
                2 * votes > sum(votes) OVER whole AS has_majority,
                sum(votes) OVER whole > 1 AS is_shared
            FROM claimed
            WINDOW whole AS (PARTITION BY attribute_id, place)
            ORDER BY attribute_id, place, votes DESC, hash_numeric(x)
        ) AS best
    ),

    -- A wrong measure is nearer to its object's leader than to a stranger. A wrong code is nearer
    -- only half of the time.
    evidence AS (
        SELECT
            attribute_id,
            count(DISTINCT x) AS numbers,
            count(*) FILTER (WHERE x = leader) AS objects,
            min(x) AS lowest,
            max(abs(x)) > 10 * min(abs(x)) FILTER (WHERE x != 0) AS has_many_sizes,
            avg(has_unit::integer) AS units,
            avg((x % 1 != 0)::integer) AS fractions,
            avg((x % 5 = 0)::integer) FILTER (WHERE x != 0) AS round_numbers,
            avg((NOT has_majority)::integer) FILTER (WHERE x = leader AND is_shared) AS undecided,
            count(stranger) FILTER (WHERE x != leader) AS rivals,
            avg((sign(abs(x - stranger) - abs(x - leader)) + 1) / 2) FILTER (WHERE x != leader)
                AS nearer
        FROM claimed INNER JOIN leaders USING (attribute_id, place)
        GROUP BY attribute_id
    ),

    judged AS (
        SELECT
            attribute_id,
            CASE
                -- A vote serves a few objects that each have a majority.
                WHEN objects < 20 AND coalesce(undecided, 0) = 0 THEN NULL
                WHEN unit = '1' THEN 'its numbers are rounded to thousands or millions'
                WHEN units >= 0.1 OR unit IS NOT NULL THEN 'its numbers have units'
                WHEN fractions >= 0.05 AND (objects < 20 OR numbers > 10)
                    AND (rivals < 20 OR nearer >= 0.65)
                    THEN 'its numbers have decimals'
                WHEN numbers < 8 THEN NULL
                -- Years and codes have near misses too. But they are long, of one size, and mostly
                -- have a majority. A few objects that mostly have one are also left to S&F, which
                -- knows the sources from their other attributes.
                WHEN nearer >= 0.5 + greatest(0.2, 1 / sqrt(rivals + 1))
                    AND (
                        (lowest < 100 OR has_many_sizes) AND (objects >= 20 OR undecided > 0.5)
                        OR undecided >= least(0.5 + 1 / sqrt(objects), 1)
                    )
                    THEN 'where sources differ, their numbers are mostly close'
                WHEN round_numbers BETWEEN 0.6 AND 0.99 AND has_many_sizes AND rivals >= objects
                    AND rivals >= 20
                    THEN 'its numbers are mostly round, as guesses and ratings are'
            END AS reason
        FROM evidence INNER JOIN tdb_truth.attributes USING (attribute_id)
        WHERE dataset_id = id
    )

    SELECT attribute_id, reason FROM judged WHERE reason IS NOT NULL;
END
$$;
