"""Store a run as one row for each vote pattern, and two of its options as rules."""

from alembic import op

revision = "0017"
down_revision = "0016"

TABLES = """
CREATE TABLE tdb_truth.run_patterns (
    run_id integer,
    pattern_id integer,
    winner integer NOT NULL,
    runner_up integer,
    tied boolean NOT NULL,
    known boolean NOT NULL,
    margin float8,
    probability float8,
    standings float8[] NOT NULL,
    confidences float8[] NOT NULL,
    PRIMARY KEY (run_id, pattern_id)
);

ALTER TABLE tdb_truth.run_members SET SCHEMA tdb_retired;
CREATE TABLE tdb_truth.run_members (
    run_id integer,
    object_id integer,
    keys text[] NOT NULL,
    members text[] NOT NULL,
    probabilities float8[] NOT NULL,
    PRIMARY KEY (run_id, object_id)
);
INSERT INTO tdb_truth.run_members
SELECT run_id, object_id, array_agg(key), array_agg(member), array_agg(probability)
FROM tdb_retired.run_members
GROUP BY run_id, object_id;

ALTER TABLE tdb_truth.run_objects ADD rule text, ADD source_id integer;
ALTER TABLE tdb_truth.run_added_facts ALTER key DROP NOT NULL, ALTER value DROP NOT NULL;
ALTER TABLE tdb_truth.alerts ADD alert_id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY;

ALTER VIEW IF EXISTS tdb_truth.methods SET SCHEMA tdb_retired;
ALTER VIEW IF EXISTS tdb_truth.choice_limits SET SCHEMA tdb_retired;
ALTER VIEW IF EXISTS tdb_truth.published_objects SET SCHEMA tdb_retired;
ALTER VIEW IF EXISTS tdb_truth.ranked_facts SET SCHEMA tdb_retired;
ALTER VIEW IF EXISTS tdb_truth.object_answers SET SCHEMA tdb_retired;
ALTER VIEW IF EXISTS tdb_truth.answers SET SCHEMA tdb_retired;
ALTER VIEW IF EXISTS tdb_truth.graded_facts SET SCHEMA tdb_retired;
DELETE FROM tdb_meta.definitions WHERE file LIKE 'truth/%';
"""

# An attribute's own rule repeats the sources that are trusted on all attributes.
RULES = """
WITH remembered AS (
    SELECT dataset_id, options
    FROM tdb_truth.current_runs INNER JOIN tdb_truth.runs USING (dataset_id, run_id)
),
trusted AS (
    SELECT dataset_id, coalesce(attributes.name, '') AS attribute, sources.name AS source
    FROM remembered
    CROSS JOIN jsonb_array_elements_text(options -> 'trust') AS entry
    INNER JOIN tdb_truth.sources USING (dataset_id)
    LEFT JOIN LATERAL (
        SELECT name FROM tdb_truth.attributes
        WHERE dataset_id = sources.dataset_id
            AND lower(left(normalize(entry), -length(sources.name))) = lower(name || '=')
    ) AS attributes ON true
    WHERE right(normalize(entry), length(sources.name)) = sources.name
        AND (normalize(entry) = sources.name OR attributes.name IS NOT NULL)
)
INSERT INTO tdb_truth.rules (dataset_id, rule, attribute, source, value, reason, is_inferred)
SELECT
    dataset_id, 'trust', own.attribute, '', jsonb_agg(DISTINCT trusted.source)::text,
    'Set by --trust.', false
FROM trusted AS own INNER JOIN trusted USING (dataset_id)
WHERE trusted.attribute IN (own.attribute, '')
GROUP BY dataset_id, own.attribute
UNION ALL
SELECT dataset_id, 'half_life', '', '', options ->> 'half_life', 'Set by --half-life.', false
FROM remembered
WHERE options ? 'half_life';
"""

SOLVER = """
    accu_start accu_step analyze_results as_share attainable average_log_step build_graphs
    calibration cautious_finish cautious_start check_against_known check_named_sources
    check_options choose_and_run choose_panel classify_claims clear_bias clear_workspace
    close_sample closeness compare_sources compute_run conclude_run configured count_agreements
    count_claims_in_full count_known_facts count_pairs count_values create_copying
    create_loop_tables create_posterior dawid_skene_finish dawid_skene_start dawid_skene_step
    describe_options describe_run discount_copies estimate_probabilities expect_facts
    expect_reliabilities false_values find_labels find_method forget_results grade_on_pins
    group_singled_facts hubs_finish hubs_step informed_accu_start investment_start investment_step
    is_in_sample judge_dawid_skene keep_former_answers learn_confusions list_candidates
    list_sources measure_bias measure_correlation measure_dependence measure_movement
    one_coin_finish one_coin_start one_coin_step open_choice open_investments open_part
    open_sample options_in_force plan_for_whole_tables point_at_run pool_sources
    pooled_investment_finish pooled_investment_start pooled_investment_step present_part
    publish_run quantity_attributes quantity_finish quantity_start quantity_step
    rank_claimed_numbers reasons reinvest restart rule_out_labelling_rules run_auto run_method
    run_part scale_to_largest set_finish set_start set_step sf_finish sf_start sf_step
    single_out_facts size_sample solve solve_for_auto solve_once store_part store_sources
    sum_beliefs sums_start sums_step support_finish suspect_lookalikes suspect_shared_errors
    suspects_answers test_against_pins test_for_confusions test_for_copying thorough_accu_step
    trusted truthfinder_start truthfinder_step try_dawid_skene try_run unbounded_sums_start
    unsolved_attributes weigh_claims weigh_favourites weigh_source_sets weighted_medians
    workspace_contents written_out
"""

DROP_SOLVER = f"""
DO $$
DECLARE
    routines text := (
        SELECT string_agg(oid::regprocedure::text, ', ') FROM pg_proc
        WHERE pronamespace = 'tdb_truth'::regnamespace AND proname = ANY(ARRAY{SOLVER.split()})
    );
BEGIN
    IF routines IS NOT NULL THEN
        EXECUTE 'DROP ROUTINE ' || routines || ' CASCADE';
    END IF;
END
$$;
"""

# An upgrade from 0.1.0 fills run_ranks in finish_0009, so the table has to stay until then.
FINISH = """
CREATE PROCEDURE tdb_retired.finish_0017() LANGUAGE plpgsql SET enable_nestloop = off AS $$
BEGIN
    INSERT INTO tdb_truth.run_patterns
    SELECT
        run_id, pattern_id,
        min(fact_number) FILTER (WHERE place = 1),
        min(fact_number) FILTER (WHERE place = 2),
        count(*) FILTER (WHERE rank = 1) > 1,
        bool_or(known IS TRUE),
        CASE
            WHEN count(*) FILTER (WHERE rank = 1) > 1 THEN 0
            WHEN count(known) FILTER (WHERE place <= 2) = 0
                THEN min(confidence) FILTER (WHERE place = 1)
                - coalesce(min(confidence) FILTER (WHERE place = 2), 0)
        END,
        min(probability),
        array_agg(-rank ORDER BY fact_number),
        array_agg(confidence ORDER BY fact_number)
    FROM (
        SELECT run_id, pattern_id, generate_series(1, max(fact_number)) AS fact_number
        FROM tdb_truth.run_ranks
        GROUP BY run_id, pattern_id
    ) AS numbered
    LEFT JOIN tdb_truth.run_ranks USING (run_id, pattern_id, fact_number)
    GROUP BY run_id, pattern_id;

    ALTER TABLE tdb_truth.run_ranks SET SCHEMA tdb_retired;
    ANALYZE tdb_truth.run_patterns;
END
$$;
"""


def upgrade() -> None:
    for script in (DROP_SOLVER, TABLES, RULES, FINISH):
        op.get_context().impl.static_output(script)
