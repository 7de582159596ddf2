-- Dawid and Skene (1979): each source has its own chance of saying each label when each label is
-- true. Values too rare to be labels form one class, 0.

-- name: start
CREATE TEMP TABLE class AS
SELECT graph, label, count(*) OVER (PARTITION BY graph) AS classes FROM camp
GROUP BY graph, label;

CREATE TEMP TABLE saying AS
SELECT camp_id, source_id, label AS said FROM member INNER JOIN camp USING (camp_id);
ANALYZE class, saying;

CREATE TEMP TABLE truth AS
WITH voted AS (
    SELECT split_id, label, sum(probability) AS probability
    FROM chance
    INNER JOIN camp USING (camp_id)
    GROUP BY split_id, label
)

-- The chance of each class for each split. A claim that stands alone teaches nothing.
SELECT
    graph,
    split_id,
    label,
    whole.objects * (whole.voices > 1)::integer AS weight,
    whole.pinned,
    coalesce(voted.probability, 0) AS probability
FROM (
    SELECT graph, split_id, objects, voices, max(label) FILTER (WHERE pin = 1) AS pinned
    FROM candidate
    GROUP BY graph, split_id, objects, voices
) AS whole
INNER JOIN class USING (graph)
LEFT JOIN voted USING (split_id, label);
ANALYZE truth (graph, split_id, label);

CREATE TEMP TABLE inferred (LIKE truth);

-- name: step
WITH per_camp AS (
    SELECT camp_id, truth.label, sum(truth.weight * truth.probability) AS times
    FROM candidate INNER JOIN truth USING (split_id)
    GROUP BY camp_id, truth.label
),

-- How often each source said each label while each label was true.
seen AS (
    SELECT counted.*, source.graph, class.classes
    FROM (
        SELECT source_id, said, label, sum(times) AS times
        FROM per_camp INNER JOIN saying USING (camp_id)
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
),

confusion AS (
    SELECT
        source_id, said, label,
        ln((times + classes * chance) / (sum(times) OVER (PARTITION BY source_id, label) + classes))
            AS log_chance
    FROM expected
),

evidence AS (
    SELECT camp_id, confusion.label, sum(confusion.log_chance) AS total
    FROM saying INNER JOIN confusion USING (source_id, said)
    GROUP BY camp_id, confusion.label
),

likelihood AS (
    SELECT candidate.split_id, evidence.label, sum(evidence.total) AS total
    FROM candidate
    INNER JOIN evidence USING (camp_id)
    GROUP BY candidate.split_id, evidence.label
),

frequency AS (
    SELECT graph, label, ln(sum(weight * probability) + 1) AS log_count
    FROM truth
    GROUP BY graph, label
),

joint AS (
    SELECT truth.*, coalesce(likelihood.total, 0) + frequency.log_count AS total
    FROM truth
    INNER JOIN frequency USING (graph, label)
    LEFT JOIN likelihood USING (split_id, label)
),

relative AS (
    SELECT *, exp(greatest(total - max(total) OVER (PARTITION BY split_id), -600)) AS odds
    FROM joint
)

INSERT INTO inferred
SELECT
    graph, split_id, label, weight, pinned,
    coalesce((label = pinned)::integer, odds / sum(odds) OVER (PARTITION BY split_id))
FROM relative;

TRUNCATE truth, posterior;
INSERT INTO truth SELECT * FROM inferred;
TRUNCATE inferred;

-- Rare values share their class's chance by their votes.
INSERT INTO posterior
SELECT
    candidate.graph, split_id, camp_id, objects, pin, supporters, voices,
    truth.probability * coalesce(
        supporters::float8 / nullif(sum(supporters) OVER (PARTITION BY split_id, label), 0), 1
    )
FROM candidate
INNER JOIN truth USING (split_id, label);
