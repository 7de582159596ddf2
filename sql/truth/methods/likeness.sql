-- Before any value is known to be false, discount the sources that agree suspiciously often.
-- Otherwise a majority of copies makes its errors look true, and is never found out.

-- name: start
-- An object with hundreds of sources would give most of the pairs, and says little about any one.
CREATE TEMP VIEW comparable AS
SELECT split_id, camp_id, objects FROM candidate
WHERE voices BETWEEN 2 AND 200;

-- The planner cannot see how few the pairs are, and would sort all their meetings to count them.
SET LOCAL enable_sort = off;

-- Only sources that have agreed twice can be copies. Those that never meet cost nothing.
CREATE TEMP TABLE pair AS
WITH shared AS (
    SELECT camp_id, sum(objects)::integer AS objects
    FROM comparable
    GROUP BY camp_id
),

agreement AS (
    SELECT one.source_id, other.source_id AS other_id, sum(shared.objects) AS agreed
    FROM shared
    INNER JOIN member AS one USING (camp_id)
    INNER JOIN member AS other USING (camp_id)
    WHERE one.source_id < other.source_id
    GROUP BY one.source_id, other.source_id
    HAVING sum(shared.objects) > 1
),

audience AS (
    SELECT array_agg(member.source_id ORDER BY member.source_id) AS sources, min(objects) AS objects
    FROM comparable
    INNER JOIN member USING (camp_id)
    GROUP BY comparable.split_id
),

-- Each distinct audience is paired up once.
seat AS (
    SELECT sources, sum(objects)::integer AS objects, generate_subscripts(sources, 1) AS i
    FROM audience
    GROUP BY sources
),

meeting AS (SELECT sources[i] AS source_id, unnest(sources[i + 1:]) AS other_id, objects FROM seat)

SELECT source_id, other_id, agreement.agreed, sum(meeting.objects) AS overlap
FROM meeting
INNER JOIN agreement USING (source_id, other_id)
GROUP BY source_id, other_id, agreement.agreed;
ANALYZE pair (source_id, other_id);
RESET enable_sort;

-- The chance that a claim which the two share was copied. Of the two, the original is the one with
-- more claims. Independent sources that are right 80 times in 100 agree 64 times.
CREATE TEMP TABLE copying AS
SELECT
    CASE WHEN one.claims < other.claims THEN one.source_id ELSE other.source_id END AS copier_id,
    CASE WHEN one.claims < other.claims THEN other.source_id ELSE one.source_id END AS original_id,
    (pair.agreed::float8 / (pair.overlap + 2) - 0.64) / (1 - 0.64) AS rate
FROM pair
INNER JOIN source AS one USING (source_id)
INNER JOIN source AS other ON pair.other_id = other.source_id
WHERE pair.agreed > 0.64 * (pair.overlap + 2);
ANALYZE copying;

-- A claim counts as far as it was copied from none of the sources that make it too.
CREATE TEMP VIEW discount AS
SELECT
    copier.camp_id,
    copier.source_id,
    exp(greatest(sum(ln(1 - least(copying.rate, 0.999))), -50)) AS independence
FROM member AS copier
INNER JOIN copying ON copier.source_id = copying.copier_id
INNER JOIN member AS original
    ON copier.camp_id = original.camp_id AND copying.original_id = original.source_id
GROUP BY copier.camp_id, copier.source_id;

UPDATE member SET independence = discount.independence
FROM discount
WHERE member.camp_id = discount.camp_id AND member.source_id = discount.source_id;
