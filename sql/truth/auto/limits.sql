-- The limits against which `auto` holds its measurements. docs/methods.md explains them.
CREATE OR REPLACE VIEW tdb_truth.choice_limits AS
SELECT
    -- The objects with several sources that any test needs.
    30 AS least_objects,

    -- The sample on which copying is judged, and the largest share that is worth drawing.
    1e5::float8 AS sample_claims,
    1e3::float8 AS sample_claims_of_a_source,
    1 / 3::float8 AS largest_sample,

    -- Copying: how often some pair has to agree, and the shares that `measure_dependence` gives.
    5 AS least_agreements,
    0.1 AS least_copied,
    0.25 AS least_family,
    0.25 AS most_dependent,

    -- What it takes to learn confusion matrices.
    50 AS least_labelled_objects,
    500 AS least_labelled_claims,
    2.5 AS least_claims_per_object,
    2 AS least_claims_per_cell,
    2 AS sources_per_label,

    -- Whether they are called for, and to be believed.
    0.5 AS most_one_label,
    3 AS least_bias,
    2 AS most_misfit,

    8 AS largest_panel;

-- Whether a few sources choose between two labels. All their errors then agree, so a clique of poor
-- sources looks just like one of good sources.
CREATE OR REPLACE FUNCTION tdb_truth.is_binary_panel(part tdb_truth.part, g tdb_truth.graph)
RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN coalesce(cardinality(part.labels) = 2, FALSE) AND (
        SELECT count(*) FROM tdb_truth.sources_of(g) WHERE overlapping_claims > 0
    ) <= (SELECT largest_panel FROM tdb_truth.choice_limits);
END
$$;
