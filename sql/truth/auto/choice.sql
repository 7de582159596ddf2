-- `auto` runs S&F's plurality, unless the claims give clear evidence for another method. One that
-- is considered and turned down leaves a solution without a method, and at most a reason.

CREATE OR REPLACE FUNCTION tdb_truth.choose(
    run tdb_truth.runs, part tdb_truth.part, g tdb_truth.graph
) RETURNS tdb_truth.solution
LANGUAGE plpgsql STABLE AS $$
DECLARE
    s tdb_truth.solution;
    reason text := 'the claims show no copying, and no label confusions that it could learn';
    errs_together boolean;
    plurality tdb_truth.methods := tdb_truth.find_method('plurality', run.options);
    is_small boolean := (
        SELECT coalesce(sum(objects), 0) FROM tdb_truth.patterns_of(g) WHERE claims > 1
    ) < (SELECT least_objects FROM tdb_truth.choice_limits);
    taught record;
BEGIN
    IF is_small THEN
        reason := 'too few objects have several sources to learn more from';
    ELSIF NOT tdb_truth.is_binary_panel(part, g) THEN
        s := tdb_truth.consider_accu(run, part, g);
        reason := coalesce(s.reason, reason);
    END IF;
    IF s.method IS NULL AND part.labels IS NOT NULL AND NOT is_small THEN
        s := tdb_truth.consider_dawid_skene(run, part, g);
        reason := coalesce(s.reason, reason);
        errs_together := s.errs_together;
    END IF;
    IF s.method IS NULL THEN
        s := CASE
            WHEN TRUE = any(g.is_pinned) AND NOT is_small
                THEN tdb_truth.sf_apart_from_pins(g, plurality)
            ELSE tdb_truth.sf(g, plurality)
        END;
    END IF;

    taught := tdb_truth.learn_from_pins(g, s);
    s := taught.s;
    s.errs_together := errs_together;
    s.reason := concat_ws('; ', reason, taught.remark);
    RETURN s;
END
$$;
