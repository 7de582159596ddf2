-- `auto` runs S&F's plurality, unless the claims give clear evidence for another method.

DO $$
BEGIN
    -- A method that was considered and turned down leaves at most a reason.
    CREATE TYPE tdb_truth.choice AS (
        method text, reason text, solution tdb_truth.solution, errs_together boolean
    );
EXCEPTION WHEN duplicate_object THEN
    NULL;
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.choose(
    run tdb_truth.runs, part tdb_truth.part, g tdb_truth.graph
) RETURNS tdb_truth.choice
LANGUAGE plpgsql STABLE AS $$
DECLARE
    choice tdb_truth.choice;
    reason text := 'the claims show no copying, and no label confusions that it could learn';
    plurality tdb_truth.methods := tdb_truth.find_method('plurality', run.options);
    is_small boolean := (
        SELECT coalesce(sum(objects), 0) FROM tdb_truth.patterns_of(g) WHERE claims > 1
    ) < (SELECT least_objects FROM tdb_truth.choice_limits);
    taught record;
BEGIN
    IF is_small THEN
        reason := 'too few objects have several sources to learn more from';
    ELSE
        IF NOT tdb_truth.is_binary_panel(part, g) THEN
            choice := tdb_truth.consider_accu(run, part, g);
        END IF;
        IF choice.method IS NULL AND part.labels IS NOT NULL THEN
            reason := coalesce(choice.reason, reason);
            choice := tdb_truth.consider_dawid_skene(run, part, g);
        END IF;
    END IF;

    IF choice.method IS NULL THEN
        choice.method := 'plurality';
        choice.reason := coalesce(choice.reason, reason);
        choice.solution := CASE
            WHEN TRUE = any(g.is_pinned) AND NOT is_small
                THEN tdb_truth.sf_apart_from_pins(g, plurality)
            ELSE tdb_truth.sf(g, plurality)
        END;
    END IF;

    taught := tdb_truth.learn_from_pins(g, choice.solution);
    choice.solution := taught.s;
    choice.solution.errs_together := choice.errs_together;
    choice.reason := concat_ws('; ', choice.reason, taught.remark);
    RETURN choice;
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.choose_and_run(run tdb_truth.runs, parts tdb_truth.part[])
RETURNS SETOF tdb_truth.outcome
LANGUAGE plpgsql AS $$
DECLARE
    read record;
    choice tdb_truth.choice;
BEGIN
    FOR read IN SELECT * FROM tdb_truth.read_graphs(run, parts) LOOP
        choice := tdb_truth.choose(run, read.part, read.g);
        RETURN NEXT tdb_truth.store_solution(
            run, read.part, read.g, tdb_truth.find_method(choice.method), choice.solution,
            choice.reason
        );
    END LOOP;
END
$$;

CREATE OR REPLACE FUNCTION tdb_truth.run_quantities(run tdb_truth.runs)
RETURNS SETOF tdb_truth.outcome
LANGUAGE plpgsql AS $$
DECLARE
    method tdb_truth.methods := tdb_truth.find_method('quantity', run.options);
    attribute_ids integer[];
    reasons text[];
    read record;
BEGIN
    SELECT array_agg(attribute_id), array_agg(reason) INTO attribute_ids, reasons
    FROM tdb_truth.quantity_attributes(run.dataset_id);
    FOR read IN
        SELECT * FROM tdb_truth.read_graphs(run, tdb_truth.each_apart(attribute_ids), TRUE)
    LOOP
        RETURN NEXT tdb_truth.store_solution(
            run, read.part, read.g, method, tdb_truth.solve(read.g, method),
            reasons[array_position(attribute_ids, (read.part).graph)]
        );
    END LOOP;
END
$$;

-- Quantities, sets and each sizeable attribute of labels are solved apart. The other attributes are
-- solved together, so that what a source shows on one counts on all.
CREATE OR REPLACE FUNCTION tdb_truth.run_auto(run tdb_truth.runs) RETURNS SETOF tdb_truth.outcome
LANGUAGE plpgsql AS $$
DECLARE
    unsolved integer[];
    counts tdb_truth.value_count[];
BEGIN
    RETURN QUERY SELECT * FROM tdb_truth.run_quantities(run);
    RETURN QUERY SELECT * FROM tdb_truth.run_sets(run);

    unsolved := tdb_truth.unsolved_attributes(run);
    counts := tdb_truth.count_values(run.dataset_id, unsolved);
    IF cardinality(unsolved) > 1 THEN
        RETURN QUERY SELECT * FROM tdb_truth.choose_and_run(run, array(
            SELECT part
            FROM unnest(tdb_truth.with_labels(tdb_truth.each_apart(unsolved), counts)) AS part
            WHERE labels IS NOT NULL AND graph IN (
                SELECT attribute_id FROM unnest(counts)
                GROUP BY attribute_id
                HAVING sum(claims) >= (SELECT least_labelled_claims FROM tdb_truth.choice_limits)
            )
        ));
    END IF;
    RETURN QUERY SELECT * FROM tdb_truth.choose_and_run(
        run, tdb_truth.with_labels(tdb_truth.remaining_parts(run), counts)
    );
END
$$;
