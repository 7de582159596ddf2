-- Dawid and Skene (1979): each source has its own chance of saying each label when each label is
-- true. Values too rare to be labels form one class, 0.

CREATE OR REPLACE PROCEDURE tdb_truth.dawid_skene_start()
LANGUAGE plpgsql AS $$
BEGIN
    CALL tdb_truth.one_coin_start();

    CREATE UNLOGGED TABLE class AS
    SELECT graph, label, count(*) OVER (PARTITION BY graph) AS classes FROM candidate
    GROUP BY graph, label;

    CREATE UNLOGGED TABLE saying AS
    SELECT pattern_id, source_id, label AS said, weight
    FROM candidate INNER JOIN supporter USING (source_set_id);
    ANALYZE class, saying (pattern_id, source_id, said);

    -- Each class that may be the true one of each pattern. A lone claim teaches nothing.
    CREATE UNLOGGED TABLE hypothesis AS
    SELECT graph, pattern_id, label, examples, label = known_label AS known
    FROM (
        SELECT
            graph, pattern_id, min(objects * is_shared::integer) AS examples,
            min(label) FILTER (WHERE known) AS known_label
        FROM candidate
        GROUP BY graph, pattern_id
    ) AS whole
    INNER JOIN class USING (graph)
    ORDER BY pattern_id;

    -- `expected` is the number of the pattern's objects that are thought to be of the class.
    CREATE UNLOGGED TABLE truth AS
    SELECT graph, pattern_id, label, probability, examples * coalesce(probability, 0) AS expected
    FROM hypothesis
    LEFT JOIN (
        SELECT pattern_id, label, sum(chance) AS probability FROM chance GROUP BY pattern_id, label
    ) AS voted USING (pattern_id, label);
    ANALYZE hypothesis (graph, pattern_id, label), truth (graph, pattern_id, label);

    CREATE UNLOGGED TABLE frequency (graph integer, label integer, log_count float8);
    CREATE UNLOGGED TABLE confusion (
        source_id integer, said integer, label integer, log_chance float8
    );
END
$$;

CREATE OR REPLACE PROCEDURE tdb_truth.learn_confusions()
LANGUAGE plpgsql AS $$
BEGIN
    TRUNCATE frequency, confusion;
    INSERT INTO frequency
    SELECT graph, label, ln(sum(expected) + 1) FROM truth GROUP BY graph, label;

    -- How often each source said each label while each label was true.
    WITH seen AS (
        SELECT counted.*, graph, classes
        FROM (
            SELECT source_id, said, label, sum(expected) AS times
            FROM saying INNER JOIN truth USING (pattern_id)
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
    likely AS (
        SELECT
            *,
            CASE WHEN said = label THEN skill ELSE 1 END * share / (1 + recall * (skill - 1))
                AS chance
        FROM (
            SELECT *, reliability / (1 - reliability) / odds AS skill
            FROM seen
            INNER JOIN everyone USING (graph, said, label)
            INNER JOIN estimate USING (source_id)
        ) AS skilled
    )

    INSERT INTO confusion
    SELECT
        source_id, said, label,
        ln((times + classes * chance) / (sum(times) OVER (PARTITION BY source_id, label) + classes))
    FROM likely;
    ANALYZE frequency (graph, label), confusion (source_id, said, label);
END
$$;

CREATE OR REPLACE PROCEDURE tdb_truth.dawid_skene_step(iteration integer)
LANGUAGE plpgsql AS $$
BEGIN
    CALL tdb_truth.expect_reliabilities();
    CALL tdb_truth.learn_confusions();
    TRUNCATE truth, posterior;

    WITH likelihood AS (
        SELECT pattern_id, label, sum(weight * log_chance) AS total
        FROM saying INNER JOIN confusion USING (source_id, said)
        GROUP BY pattern_id, label
    ),

    joint AS (
        SELECT hypothesis.*, coalesce(total, 0) + log_count AS total
        FROM hypothesis
        INNER JOIN frequency USING (graph, label)
        LEFT JOIN likelihood USING (pattern_id, label)
    ),

    relative AS (
        SELECT *, exp(greatest(total - max(total) OVER (PARTITION BY pattern_id), -600)) AS odds
        FROM joint
    )

    INSERT INTO truth
    SELECT
        graph, pattern_id, label, odds / sum(odds) OVER whole,
        examples * coalesce(known::integer, odds / sum(odds) OVER whole)
    FROM relative
    WINDOW whole AS (PARTITION BY pattern_id);

    -- Rare values share their class's chance by their votes.
    INSERT INTO posterior
    SELECT
        candidate.*,
        probability * coalesce(supporters::float8 / nullif(sum(supporters) OVER per_class, 0), 1)
    FROM candidate INNER JOIN truth USING (pattern_id, label)
    WINDOW per_class AS (PARTITION BY pattern_id, label);
END
$$;

CREATE OR REPLACE PROCEDURE tdb_truth.dawid_skene_finish()
LANGUAGE plpgsql AS $$
BEGIN
    CALL tdb_truth.one_coin_finish();
END
$$;
