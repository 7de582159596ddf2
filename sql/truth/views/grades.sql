-- The current run's answers beside the loaded truth. Pinned objects are left out.

-- How many members two sets' keys share.
CREATE OR REPLACE FUNCTION tdb_truth.shared_members(one text, other text) RETURNS bigint
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN (
    SELECT count(*) FROM jsonb_array_elements_text(one::jsonb) AS member
    WHERE other::jsonb ? member
);

-- Each fact of an object whose truth is known. The members are counted only for sets.
CREATE OR REPLACE VIEW tdb_truth.graded_facts AS
SELECT
    fact.*,
    fact.key = gold.key AS is_right,
    gold.value_number AS true_number,
    CASE
        WHEN attributes.comparison = 'set' THEN tdb_truth.shared_members(fact.key, gold.key)
    END AS right_members,
    CASE
        WHEN attributes.comparison = 'set'
            THEN jsonb_array_length(fact.key::jsonb) + jsonb_array_length(gold.key::jsonb)
    END AS members_of_both
FROM tdb_truth.ranked_facts AS fact
LEFT JOIN tdb_truth.gold ON fact.dataset_id = gold.dataset_id AND fact.local_id = gold.object_id
LEFT JOIN tdb_truth.attributes
    ON fact.dataset_id = attributes.dataset_id AND fact.attribute_id = attributes.attribute_id
WHERE tdb_truth.is_found(gold.key) AND NOT fact.has_pin;

-- The answers in ten bins of probability, with the share of each bin that is right.
CREATE OR REPLACE VIEW tdb_truth.calibration_bins AS
SELECT
    dataset,
    least(floor(10 * probability), 9)::integer AS bin,
    count(*) AS answers,
    avg(probability) AS probability,
    avg(is_right::integer)::float8 AS accuracy
FROM tdb_truth.graded_facts
WHERE place = 1
GROUP BY dataset, bin;
