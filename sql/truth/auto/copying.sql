-- Is there copying enough to call for `accu`?

-- Judged by the view `chance`, the share of each graph's claims that come from near copies, and the
-- largest share that one source and its near copies hold together.
CREATE OR REPLACE FUNCTION tdb_truth.near_copies()
RETURNS TABLE (graph integer, copied float8, largest_family float8)
LANGUAGE plpgsql AS $$
#variable_conflict use_column
BEGIN
    CALL tdb_truth.suspect_shared_errors();

    RETURN QUERY
    WITH shares AS (
        SELECT graph, source_id, claims / sum(claims) OVER (PARTITION BY graph)::float8 AS share
        FROM source
        WHERE claims > 0
    ),

    related AS (
        SELECT copier_id AS source_id, original_id AS other_id, TRUE AS copies FROM copying
        WHERE is_near_copy
        UNION ALL
        SELECT original_id, copier_id, FALSE FROM copying
        WHERE is_near_copy
    ),

    family AS (
        SELECT one.graph, one.share, bool_or(copies) AS copies, one.share + sum(other.share) AS total
        FROM related
        INNER JOIN shares AS one USING (source_id)
        INNER JOIN shares AS other ON other_id = other.source_id
        GROUP BY one.graph, one.source_id, one.share
    )

    SELECT graph, sum(share * copies::integer), max(total) FROM family GROUP BY graph;
END
$$;

-- Sources seldom share a wrong name or time unless one copies, so a tenth of the claims is evidence.
-- They often share a wrong label by chance. There one family has to hold a quarter of the claims,
-- both by a first vote and by accu's own answers.
CREATE OR REPLACE PROCEDURE tdb_truth.judge_copying()
LANGUAGE plpgsql AS $$
BEGIN
    CALL tdb_truth.compare_sources();
    CALL tdb_truth.suspect_lookalikes();
    CALL tdb_truth.discount_copies();
    CALL tdb_truth.restart(NULL);
    CREATE VIEW chance AS SELECT *, coalesce(known::integer, share) AS chance FROM vote;
    CREATE UNLOGGED TABLE suspected AS
    SELECT graph, copied, has_labels
    FROM tdb_truth.near_copies() INNER JOIN choice USING (graph)
    WHERE may_copy AND CASE WHEN has_labels THEN largest_family >= 0.25 ELSE copied >= 0.1 END;
    DROP VIEW chance;

    IF EXISTS (SELECT FROM suspected WHERE has_labels) THEN
        CALL tdb_truth.solve_once('accu');
        CREATE VIEW chance AS SELECT *, confidence AS chance FROM belief;
        DELETE FROM suspected
        WHERE has_labels
            AND graph NOT IN (SELECT graph FROM tdb_truth.near_copies() WHERE largest_family >= 0.25);
        DROP VIEW chance;
    END IF;

    UPDATE choice
    SET method = 'accu', reason = format(
        '%s%% of claims come from sources that repeat another''s errors, a sign of copying',
        round(100 * copied)
    )
    FROM suspected
    WHERE choice.graph = suspected.graph;
END
$$;

CREATE OR REPLACE PROCEDURE tdb_truth.test_for_copying()
LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM choice WHERE may_copy) THEN
        RETURN;
    END IF;
    CALL tdb_truth.size_sample();
    IF (SELECT sum(claims * share) > sum(claims) / 3 FROM sampling) THEN
        CALL tdb_truth.judge_copying();
    ELSE
        CALL tdb_truth.open_sample();
        CALL tdb_truth.judge_copying();
        CALL tdb_truth.close_sample();
    END IF;
END
$$;
