-- What the review workbook shows beside each close call.

-- name: candidates
-- Each candidate value with its sources, best first. A pin has no source whose habits would tell
-- how to read 03/04/2024 or 1,250, so such a value is spelled in a way that has one reading.
WITH doubtful AS (
    SELECT DISTINCT
        attribute_id, key, value,
        CASE
            WHEN format IN ('mdy', 'dmy') THEN replace(key, 'T', ' ')
            WHEN (format = 'comma') = (value ~ '\d,\d{3}')
                THEN regexp_replace(value, '\d[.,]\d{3}', '\&0')
            ELSE regexp_replace(value, '(\d)[.,](\d{3})', '\1\2')
        END AS plain
    FROM tdb_truth.spellings
    WHERE dataset = %(dataset)s AND is_ambiguous
)

SELECT
    object, attribute, coalesce(plain, value) AS value,
    array(
        SELECT speaker.name FROM tdb_truth.sources AS speaker
        WHERE speaker.dataset_id = fact.dataset_id AND speaker.source_id = any(fact.sources)
    ) AS sources
FROM tdb_truth.ranked_facts AS fact
LEFT JOIN doubtful USING (attribute_id, key, value)
WHERE
    dataset = %(dataset)s AND value IS NOT NULL
    AND object_id IN (
        SELECT calls.object_id FROM tdb.close_calls AS calls
        WHERE calls.dataset = %(dataset)s
    )
ORDER BY place;
