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

    -- Whether they are called for, and to be believed.
    0.5 AS most_one_label,
    3 AS least_bias,
    0.06 AS most_correlated,
    0.02 AS least_overruled,
    0.25 AS most_overruled;
