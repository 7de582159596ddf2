-- Dawid and Skene (1979): each source has its own chance of saying each label when each label is
-- true. Values too rare to be labels form one class, 0.

-- name: start
CREATE TEMP TABLE class AS
SELECT graph, label, count(*) OVER (PARTITION BY graph) AS classes FROM camp
GROUP BY graph, label;

CREATE TEMP TABLE saying AS
SELECT split_id, source_id, label AS said FROM member INNER JOIN candidate USING (camp_id)
ORDER BY split_id;

-- Rare values share their class's chance by their votes.
CREATE TEMP TABLE class_share AS
SELECT
    *,
    coalesce(
        supporters::float8 / nullif(sum(supporters) OVER (PARTITION BY split_id, label), 0), 1
    ) AS share
FROM candidate;
ANALYZE class, saying, class_share (split_id, label);

-- Each class that may be the true one of each split. A claim that stands alone teaches nothing.
CREATE TEMP TABLE hypothesis AS
SELECT graph, split_id, label, whole.objects * (whole.voices > 1)::integer AS weight, whole.pinned
FROM (
    SELECT graph, split_id, objects, voices, max(label) FILTER (WHERE pin = 1) AS pinned
    FROM candidate
    GROUP BY graph, split_id, objects, voices
) AS whole
INNER JOIN class USING (graph)
ORDER BY split_id;

CREATE TEMP TABLE truth AS
WITH voted AS (
    SELECT split_id, label, sum(probability) AS probability
    FROM chance
    INNER JOIN camp USING (camp_id)
    GROUP BY split_id, label
)

SELECT graph, split_id, label, weight, coalesce(voted.probability, 0) AS probability
FROM hypothesis
LEFT JOIN voted USING (split_id, label);
ANALYZE hypothesis (graph, split_id, label), truth (graph, split_id, label);

CREATE TEMP TABLE frequency (graph integer, label integer, log_count float8);
CREATE TEMP TABLE confusion (source_id integer, said integer, label integer, log_chance float8);

-- name: step
TRUNCATE frequency, confusion;

INSERT INTO frequency
SELECT graph, label, ln(sum(weight * probability) + 1) AS log_count
FROM truth
GROUP BY graph, label;

-- How often each source said each label while each label was true.
WITH seen AS (
    SELECT counted.*, source.graph, class.classes
    FROM (
        SELECT source_id, said, label, sum(weight * probability) AS times
        FROM saying INNER JOIN truth USING (split_id)
        GROUP BY source_id, said, label
    ) AS counted
    INNER JOIN source USING (source_id)
    INNER JOIN class USING (graph, label)
),

everyone AS (
    SELECT
        graph, said, label,
        (sum(times) + 1) / (sum(sum(times)) OVER per_label + classes) AS share,
        (coalesce(sum(sum(times)) FILTER (WHERE said = label) OVER per_label, 0) + 1)
        / (sum(sum(times)) OVER per_label + classes) AS recall,
        (coalesce(sum(sum(times)) FILTER (WHERE said = label) OVER per_graph, 0) + 1)
        / (coalesce(sum(sum(times)) FILTER (WHERE said <> label) OVER per_graph, 0) + 1) AS odds
    FROM seen
    GROUP BY graph, classes, said, label
    WINDOW per_graph AS (PARTITION BY graph), per_label AS (PARTITION BY graph, label)
),

-- Few sources have claims enough for a matrix of their own. Each is shrunk toward everyone's
-- matrix, with the diagonal raised or lowered by the source's overall skill.
expected AS (
    SELECT
        *,
        CASE WHEN said = label THEN skill ELSE 1 END * share / (1 + recall * (skill - 1)) AS chance
    FROM (
        SELECT *, reliability / (1 - reliability) / everyone.odds AS skill
        FROM seen
        INNER JOIN everyone USING (graph, said, label)
        INNER JOIN estimate USING (source_id)
    ) AS skilled
)

INSERT INTO confusion
SELECT
    source_id, said, label,
    ln((times + classes * chance) / (sum(times) OVER (PARTITION BY source_id, label) + classes))
        AS log_chance
FROM expected;
ANALYZE frequency (graph, label), confusion (source_id, said, label);

TRUNCATE truth, posterior;

WITH likelihood AS (
    SELECT split_id, label, sum(confusion.log_chance) AS total
    FROM saying INNER JOIN confusion USING (source_id, said)
    GROUP BY split_id, label
),

joint AS (
    SELECT hypothesis.*, coalesce(likelihood.total, 0) + frequency.log_count AS total
    FROM hypothesis
    INNER JOIN frequency USING (graph, label)
    LEFT JOIN likelihood USING (split_id, label)
),

relative AS (
    SELECT *, exp(greatest(total - max(total) OVER (PARTITION BY split_id), -600)) AS odds
    FROM joint
)

INSERT INTO truth
SELECT
    graph, split_id, label, weight,
    coalesce((label = pinned)::integer, odds / sum(odds) OVER (PARTITION BY split_id))
FROM relative;

INSERT INTO posterior
SELECT
    class_share.graph, split_id, camp_id, objects, pin, supporters, voices,
    truth.probability * class_share.share
FROM class_share
INNER JOIN truth USING (split_id, label);
