-- The methods of truth discovery. `auto` is not one of them: it chooses among them.
--
--   routine         the method's function, which solver/loop.sql describes
--   scores          S&F's points for each place. NULL means Borda's
--   normalisation   what S&F divides a source's points by
--   epsilon         it stops when the reliabilities move no further than this
--   distance        how that movement is measured
--   first_test      the first iteration that can be the last. A method that starts from beliefs has
--                   no reliabilities to compare before its second
--   reads           what it needs to know: who agrees with whom, labels, or each object's values
--   shown_as        the name that users see
--   is_trial        it only prepares another solve, and so reports no progress

CREATE OR REPLACE VIEW tdb_truth.methods AS
WITH named (
    name, routine, scores, normalisation, epsilon, max_iterations, distance, first_test, reads
) AS (
    VALUES
        ('plurality', 'sf', '{1}', 'overlap', 0, 100, 'euclidean', 1, 'votes'),
        ('plurality-a', 'sf', '{1}', 'A', 0, 100, 'euclidean', 1, 'votes'),
        ('plurality-c', 'sf', '{1}', 'C', 0, 100, 'euclidean', 1, 'votes'),
        ('borda-a', 'sf', NULL, 'A', 0, 100, 'euclidean', 1, 'votes'),
        ('borda-c', 'sf', NULL, 'C', 0, 100, 'euclidean', 1, 'votes'),
        -- A vote is the first iteration of S&F.
        ('voting', 'sf', '{1}', 'A', 0, 100, 'none', 1, 'votes'),
        ('truthfinder', 'truthfinder', NULL, NULL, 1e-3, 100, 'euclidean', 1, 'votes'),
        ('hubs-authorities', 'hubs_authorities', NULL, NULL, 1e-6, 100, 'euclidean', 2, 'votes'),
        ('sums', 'sums', NULL, NULL, 1e-6, 100, 'euclidean', 2, 'votes'),
        ('unbounded-sums', 'unbounded_sums', NULL, NULL, 0, 100, 'order', 2, 'votes'),
        ('average-log', 'average_log', NULL, NULL, 1e-6, 100, 'euclidean', 2, 'votes'),
        ('investment', 'investment', NULL, NULL, 1e-6, 20, 'euclidean', 2, 'votes'),
        ('pooled-investment', 'pooled_investment', NULL, NULL, 1e-6, 20, 'euclidean', 2, 'votes'),
        ('one-coin', 'one_coin', NULL, NULL, 1e-3, 100, 'rms', 2, 'votes'),
        ('accu', 'accu', NULL, NULL, 1e-3, 100, 'rms', 2, 'votes'),
        ('dawid-skene', 'dawid_skene', NULL, NULL, 1e-3, 100, 'rms', 2, 'labels'),
        ('quantity', 'quantity', NULL, NULL, 0, 1, 'none', 1, 'values'),
        ('set', NULL, NULL, NULL, 2e-3, 30, 'rms', 2, 'values')
),

-- A variant is one of those with other limits. `auto` and `accu` run them.
variant (name, original, epsilon, max_iterations, first_test, is_trial) AS (
    VALUES
        ('opening-of-accu', 'plurality-a', 0, 30, 1, TRUE),
        ('accu-on-sample', 'accu', 0.01, 100, 2, TRUE),
        -- Reliabilities that stay within the sample's own error need no further step.
        ('accu-after-sample', 'accu', 0.02, 100, 1, FALSE),
        -- Five steps are all that it is meant to take, so it counts as settled after them.
        ('cautious-dawid-skene', 'dawid-skene', 1, 5, 5, FALSE),
        -- Its reliability is a share of the source's own claims, as plurality's is.
        ('vote-of-a-panel', 'voting', 0, 100, 1, FALSE)
)

SELECT
    name, routine, scores::numeric[] AS scores, normalisation, epsilon::float8 AS epsilon,
    max_iterations, distance, first_test, reads, shown_as, is_trial,
    row_number() OVER () AS position
FROM (
    SELECT *, name AS shown_as, FALSE AS is_trial FROM named
    UNION ALL
    SELECT
        variant.name, routine, scores,
        CASE WHEN original = 'voting' THEN 'overlap' ELSE normalisation END,
        variant.epsilon, variant.max_iterations, distance,
        variant.first_test, reads, original, is_trial
    FROM variant INNER JOIN named ON variant.original = named.name
) AS listed;

-- The methods that can be asked for. Only `auto` knows which attributes hold quantities or sets.
CREATE OR REPLACE VIEW tdb_truth.method_names AS
SELECT name, routine = 'sf' AND distance <> 'none' AS takes_scores, position
FROM tdb_truth.methods
WHERE reads <> 'values' AND name = shown_as
UNION ALL
SELECT 'auto', FALSE, max(position) + 1 FROM tdb_truth.methods;

-- A method, with any options of the user's in place of its own.
CREATE OR REPLACE FUNCTION tdb_truth.find_method(wanted text, options jsonb DEFAULT '{}')
RETURNS tdb_truth.methods
LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN (
        SELECT jsonb_populate_record(methods, options) FROM tdb_truth.methods WHERE name = wanted
    );
END
$$;
