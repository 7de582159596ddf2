"""Store a run as ranks over vote patterns, with its options and the answers that it replaced."""

from alembic import op

revision = "0009"
down_revision = "0008"

TABLES = """
ALTER TABLE tdb_truth.run_facts SET SCHEMA tdb_retired;
DROP FUNCTION IF EXISTS tdb_truth.delete_run_facts CASCADE;
ALTER VIEW IF EXISTS tdb_truth.published_objects SET SCHEMA tdb_retired;

ALTER TABLE tdb_truth.runs
    ADD options jsonb,
    ADD objects integer, ADD contested integer, ADD ties integer, ADD overturned integer;
ALTER TABLE tdb_truth.current_runs ADD first_run_id integer;
ALTER TABLE tdb_truth.run_sources RENAME attribute_id TO graph;
ALTER TABLE tdb_truth.run_sources ADD evidence integer;

CREATE TABLE tdb_truth.former_answers (
    dataset_id integer,
    object_id integer,
    run_id integer,
    key text COLLATE "C",
    value text,
    value_number numeric,
    value_time timestamptz,
    PRIMARY KEY (dataset_id, object_id, run_id)
);

CREATE TABLE tdb_truth.alerts (
    dataset_id integer NOT NULL REFERENCES tdb_truth.datasets ON DELETE CASCADE,
    kind text NOT NULL,
    source_id integer,
    message text NOT NULL,
    since_run_id integer NOT NULL,
    baseline_run_id integer
);
CREATE INDEX alerts_dataset_id_idx ON tdb_truth.alerts (dataset_id);

CREATE TABLE tdb_truth.run_attributes (
    run_id integer,
    attribute_id integer,
    graph integer NOT NULL,
    method text NOT NULL,
    reason text,
    PRIMARY KEY (run_id, attribute_id)
);

CREATE TABLE tdb_truth.run_ranks (
    run_id integer,
    pattern_id integer,
    place integer,
    fact_number integer NOT NULL,
    rank integer NOT NULL,
    confidence float8 NOT NULL,
    probability float8,
    known boolean,
    PRIMARY KEY (run_id, pattern_id, place)
);

CREATE TABLE tdb_truth.run_objects (
    run_id integer,
    object_id integer,
    pattern_id integer NOT NULL,
    pinned boolean NOT NULL,
    estimate float8,
    low float8,
    high float8,
    PRIMARY KEY (run_id, object_id)
);

CREATE TABLE tdb_truth.run_added_facts (
    run_id integer,
    object_id integer,
    fact_number integer,
    key text COLLATE "C" NOT NULL,
    value text NOT NULL,
    value_number numeric,
    value_time timestamptz,
    PRIMARY KEY (run_id, object_id, fact_number)
);

CREATE TABLE tdb_truth.run_weights (
    run_id integer,
    object_id integer,
    source_id integer,
    weight float8 NOT NULL,
    PRIMARY KEY (run_id, object_id, source_id)
);

CREATE TABLE tdb_truth.run_members (
    run_id integer,
    object_id integer,
    member_number integer,
    key text COLLATE "C" NOT NULL,
    member text NOT NULL,
    chosen boolean NOT NULL,
    probability float8 NOT NULL,
    PRIMARY KEY (run_id, object_id, member_number)
);
"""

OPTIONS = """
UPDATE tdb_truth.runs SET options = jsonb_build_object('method', method);
UPDATE tdb_truth.current_runs SET first_run_id = coalesce(previous_run_id, run_id);
ALTER TABLE tdb_truth.runs ALTER options SET NOT NULL;
ALTER TABLE tdb_truth.current_runs ALTER first_run_id SET NOT NULL;

UPDATE tdb_truth.run_sources
SET evidence = CASE
    WHEN settings ->> 'normalisation' = 'A' THEN round(claims / nullif(coverage, 0))
    WHEN settings ->> 'normalisation' = 'C' THEN claims
    WHEN chosen_method IN ('plurality', 'one-coin', 'accu', 'dawid-skene') THEN overlapping_claims
END
FROM tdb_truth.runs
WHERE runs.run_id = run_sources.run_id;
"""

# This runs once migration 0008 has stored the facts again. Each object becomes its own pattern.
FINISH = """
CREATE PROCEDURE tdb_retired.finish_0009() LANGUAGE plpgsql SET enable_nestloop = off AS $$
BEGIN
    CREATE TABLE tdb_retired.matched AS
    SELECT
        runs.dataset_id, old.*, facts.fact_number IS NULL AS is_added,
        coalesce(
            facts.fact_number, old.place + count(*) OVER (PARTITION BY old.run_id, old.object_id)
        ) AS fact_number
    FROM tdb_truth.current_runs
    INNER JOIN tdb_truth.runs USING (run_id)
    INNER JOIN tdb_retired.run_facts AS old USING (run_id)
    LEFT JOIN tdb_truth.facts
        ON facts.dataset_id = runs.dataset_id AND facts.object_id = old.object_id
        AND facts.key = old.key
        AND since_revision <= revision AND coalesce(until_revision > revision, true);

    CREATE TABLE tdb_retired.typed_keys AS
    SELECT dataset_id, attribute_id, key, min(value_number) AS number, min(value_time) AS moment
    FROM tdb_truth.spellings
    WHERE kind IN ('number', 'date')
    GROUP BY dataset_id, attribute_id, key
    HAVING NOT bool_and(is_ambiguous);
    ANALYZE tdb_retired.matched, tdb_retired.typed_keys;

    INSERT INTO tdb_truth.run_ranks
    SELECT
        run_id, object_id, place, fact_number, rank, confidence,
        CASE WHEN pinned THEN 1 END,
        CASE WHEN bool_or(pinned) OVER (PARTITION BY run_id, object_id) THEN pinned END
    FROM tdb_retired.matched;

    INSERT INTO tdb_truth.run_objects
    SELECT run_id, object_id, object_id, pinned FROM tdb_retired.matched WHERE place = 1;

    INSERT INTO tdb_truth.run_added_facts
    SELECT run_id, object_id, fact_number, key, value, number, moment
    FROM tdb_retired.matched
    INNER JOIN tdb_truth.objects USING (dataset_id, object_id)
    LEFT JOIN tdb_retired.typed_keys USING (dataset_id, attribute_id, key)
    WHERE is_added;

    INSERT INTO tdb_truth.run_attributes
    SELECT
        run_id, attribute_id,
        CASE WHEN (settings -> 'per_attribute')::boolean THEN attribute_id ELSE 0 END,
        chosen_method, reason
    FROM tdb_truth.current_runs
    INNER JOIN tdb_truth.runs USING (dataset_id, run_id)
    INNER JOIN tdb_truth.attributes USING (dataset_id);

    WITH earlier AS (
        SELECT kept.dataset_id, kept.run_id, object_id, key, value
        FROM tdb_truth.current_runs AS kept
        INNER JOIN tdb_retired.run_facts AS old ON old.run_id = kept.previous_run_id AND place = 1
    ),
    later AS (
        SELECT dataset_id, run_id, object_id, value AS new_value
        FROM tdb_retired.matched
        INNER JOIN tdb_truth.current_runs USING (dataset_id, run_id)
        WHERE place = 1 AND previous_run_id IS NOT NULL
    )
    INSERT INTO tdb_truth.former_answers
    SELECT dataset_id, object_id, run_id, key, value, number, moment
    FROM earlier
    FULL JOIN later USING (dataset_id, run_id, object_id)
    INNER JOIN tdb_truth.objects USING (dataset_id, object_id)
    LEFT JOIN tdb_retired.typed_keys USING (dataset_id, attribute_id, key)
    WHERE value IS DISTINCT FROM new_value;

    UPDATE tdb_truth.runs
    SET objects = counted.objects, contested = counted.contested, ties = counted.ties
    FROM (
        SELECT
            run_id,
            count(*) FILTER (WHERE place = 1) AS objects,
            count(*) FILTER (WHERE place = 2 AND sources <> '{}') AS contested,
            count(*) FILTER (WHERE place = 2 AND rank = 1) AS ties
        FROM tdb_retired.run_facts
        GROUP BY run_id
    ) AS counted
    WHERE runs.run_id = counted.run_id;

    -- A dataset keeps its last run's options: those of its settings that are not the method's own.
    UPDATE tdb_truth.runs
    SET options = options || jsonb_strip_nulls(jsonb_build_object(
        'per_attribute', nullif(settings -> 'per_attribute', 'false'),
        'scores', nullif(settings -> 'scores', to_jsonb(own.scores)),
        'epsilon', nullif(settings -> 'epsilon', to_jsonb(own.epsilon)),
        'max_iterations', nullif(settings -> 'max_iterations', to_jsonb(own.max_iterations)),
        'priors', (
            SELECT jsonb_object_agg(sources.name, prior)
            FROM tdb_truth.run_sources AS rated INNER JOIN tdb_truth.sources USING (source_id)
            WHERE rated.run_id = runs.run_id AND dataset_id = runs.dataset_id AND prior IS NOT NULL
        )
    ))
    FROM tdb_truth.methods AS own
    WHERE own.name = chosen_method AND run_id IN (SELECT run_id FROM tdb_truth.current_runs);

    CALL tdb_truth.analyze_results();
END
$$;
"""


def upgrade() -> None:
    for script in (TABLES, OPTIONS, FINISH):
        op.get_context().impl.static_output(script)
