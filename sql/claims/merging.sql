-- Make the incoming observations into claims. What else is new among them is set aside, with why.

-- name: create_tables
CREATE TEMPORARY TABLE incoming (
    object_id integer NOT NULL,
    source_id integer NOT NULL,
    spelling_id integer NOT NULL,
    file_id integer NOT NULL,
    line integer NOT NULL,
    observed_at timestamptz
) ON COMMIT DROP;
CREATE TEMPORARY TABLE unread (
    spelling_id integer, attribute_id integer, raw_value text
) ON COMMIT DROP;
CREATE TEMPORARY TABLE touched (object_id integer) ON COMMIT DROP;

-- name: set_aside_missing
WITH removed AS (
    DELETE FROM {incoming} AS incoming
    USING {spellings} AS spellings
    WHERE incoming.spelling_id = spellings.spelling_id AND spellings.key IS NULL
    RETURNING incoming.*
)

INSERT INTO {set_aside} (object_id, source_id, spelling_id, file_id, line, observed_at, reason)
SELECT object_id, source_id, spelling_id, file_id, line, observed_at, 'missing' FROM removed;

-- name: keep_one_each
-- Of a source's values for one object, the latest stays, and of those the first by key. Neither
-- the order of the rows nor their number matters.
WITH suspects AS (
    -- One bit for each source clears most objects, several times faster than count(DISTINCT).
    SELECT object_id FROM {incoming}
    GROUP BY object_id
    HAVING count(*) > bit_count(bit_or(1::bigint << (source_id & 63))::bit(64))
),

several AS (
    SELECT object_id, source_id FROM {incoming}
    INNER JOIN suspects USING (object_id)
    GROUP BY object_id, source_id
    HAVING count(*) > 1
),

ranked AS (
    SELECT
        incoming.ctid AS address,
        row_number() OVER preference AS place,
        CASE
            WHEN spellings.key = first_value(spellings.key) OVER preference THEN 'repeated'
            WHEN spellings.key = lag(spellings.key) OVER preference THEN 'repeated'
            ELSE 'contradicted'
        END AS reason
    FROM {incoming} AS incoming
    INNER JOIN several USING (object_id, source_id)
    INNER JOIN {spellings} AS spellings USING (spelling_id)
    WINDOW preference AS (
        PARTITION BY incoming.object_id, incoming.source_id
        ORDER BY
            incoming.observed_at DESC NULLS LAST,
            spellings.key ASC,
            spellings.raw_value COLLATE "C" ASC,
            incoming.file_id ASC,
            incoming.line ASC
    )
),

removed AS (
    DELETE FROM {incoming} AS incoming
    USING ranked
    WHERE incoming.ctid = ranked.address AND ranked.place > 1
    RETURNING incoming.*, ranked.reason
),

kept AS (
    INSERT INTO {set_aside} (object_id, source_id, spelling_id, file_id, line, observed_at, reason)
    SELECT object_id, source_id, spelling_id, file_id, line, observed_at, reason FROM removed
)

SELECT reason, count(*) FROM removed
GROUP BY reason;

-- name: count
SELECT count(*) FROM {incoming};

-- name: unparsed
SELECT count(*), min(spellings.value COLLATE "C") AS example
FROM {incoming}
INNER JOIN {spellings} AS spellings USING (spelling_id)
WHERE
    spellings.kind = 'text'
    -- Not a join, since the planner takes new attributes for one and scans the load for each.
    AND spellings.attribute_id = any(array(
        SELECT attributes.attribute_id FROM tdb_truth.attributes
        WHERE attributes.dataset_id = %(dataset_id)s AND attributes.comparison IN ('number', 'date')
    ));

-- name: withdraw
WITH removed AS (
    DELETE FROM {claims} AS claims
    WHERE
        claims.source_id = any(%(sources)s::integer[])
        AND NOT EXISTS (
            SELECT FROM {incoming} AS incoming
            WHERE incoming.object_id = claims.object_id AND incoming.source_id = claims.source_id
        )
    RETURNING claims.*
),

noted AS (
    INSERT INTO touched SELECT object_id FROM removed
)

INSERT INTO {set_aside} (
    object_id, source_id, spelling_id, file_id, line, observed_at, reason, stood_until
)
SELECT object_id, source_id, spelling_id, file_id, line, observed_at, 'withdrawn', %(load_id)s
FROM removed;

-- name: merge
-- An observation takes the place of the source's claim, unless it is older or says nothing new.
WITH compared AS (
    SELECT
        incoming.*,
        claims.spelling_id AS old_spelling_id,
        claims.file_id AS old_file_id,
        claims.line AS old_line,
        claims.observed_at AS old_observed_at,
        CASE
            WHEN claims.object_id IS NULL THEN 'added'
            WHEN incoming.observed_at < claims.observed_at THEN 'outdated'
            WHEN incoming.spelling_id != claims.spelling_id THEN 'changed'
            WHEN incoming.observed_at > coalesce(claims.observed_at, '-infinity') THEN 'confirmed'
            ELSE 'unchanged'
        END AS outcome
    FROM {incoming} AS incoming
    LEFT JOIN {claims} AS claims USING (object_id, source_id)
),

news AS MATERIALIZED (
    SELECT * FROM compared
    WHERE outcome != 'unchanged' OR %(keep_unchanged)s
),

added AS (
    INSERT INTO {claims} (object_id, source_id, spelling_id, file_id, line, observed_at)
    SELECT object_id, source_id, spelling_id, file_id, line, observed_at FROM news
    WHERE outcome = 'added'
    ORDER BY object_id, source_id
),

updated AS (
    UPDATE {claims} AS claims
    SET
        spelling_id = news.spelling_id,
        file_id = news.file_id,
        line = news.line,
        observed_at = news.observed_at
    FROM news
    WHERE
        news.outcome IN ('changed', 'confirmed')
        AND claims.object_id = news.object_id
        AND claims.source_id = news.source_id
),

kept AS (
    INSERT INTO {set_aside} (
        object_id, source_id, spelling_id, file_id, line, observed_at, reason, stood_until
    )
    SELECT object_id, source_id, spelling_id, file_id, line, observed_at, outcome, NULL FROM news
    WHERE outcome IN ('outdated', 'unchanged')
    UNION ALL
    SELECT
        object_id,
        source_id,
        old_spelling_id,
        old_file_id,
        old_line,
        old_observed_at,
        'replaced',
        %(load_id)s
    FROM news
    WHERE outcome IN ('changed', 'confirmed')
),

noted AS (
    INSERT INTO touched
    SELECT DISTINCT object_id FROM news
    WHERE outcome IN ('added', 'changed')
)

SELECT outcome, count(*) FROM news
GROUP BY outcome;

-- name: keep_rivalled
-- A value that repeats the claim is worth storing only where the source's last stored word
-- includes another value, which would take the claim's place under other rules.
CREATE TEMPORARY TABLE rivals ON COMMIT DROP AS
SELECT object_id, source_id, max(files.load_id) AS load_id
FROM {set_aside} AS set_aside
INNER JOIN tdb_truth.files USING (file_id)
WHERE set_aside.reason NOT IN ('replaced', 'withdrawn')
GROUP BY object_id, source_id
HAVING max(files.load_id) = max(files.load_id) FILTER (WHERE set_aside.reason != 'unchanged');

ANALYZE rivals;

INSERT INTO {set_aside} (object_id, source_id, spelling_id, file_id, line, observed_at, reason)
SELECT incoming.*, 'unchanged'
FROM rivals
INNER JOIN {incoming} AS incoming USING (object_id, source_id)
INNER JOIN {claims} AS claims USING (object_id, source_id)
INNER JOIN tdb_truth.files AS origin ON claims.file_id = origin.file_id
WHERE
    incoming.file_id != claims.file_id
    AND (incoming.observed_at < claims.observed_at) IS NOT TRUE
    AND rivals.load_id >= origin.load_id;
