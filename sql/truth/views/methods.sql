-- The methods of truth discovery. `auto` is not one of them: it chooses among them.
--
--   routine         the prefix of the method's three procedures, which solver/loop.sql describes
--   scores          S&F's points for each place. NULL means Borda's
--   normalisation   what S&F divides a source's points by
--   epsilon         it stops when the reliabilities move no further than this
--   distance        how that movement is measured
--   first_test      the first iteration that can be the last. A method that starts from beliefs has
--                   no reliabilities to compare before its second
--   reads           what it needs to know: who agrees with whom, labels, or each object's values
--   starts_as       the prefix of the first procedure, which a method may borrow from another
--   finishes_as     likewise of the last

CREATE OR REPLACE VIEW tdb_truth.methods AS
SELECT
    name, routine, scores::numeric[] AS scores, normalisation, epsilon::float8 AS epsilon,
    max_iterations, distance, first_test, reads, row_number() OVER () AS position,
    CASE
        WHEN name IN ('hubs-authorities', 'average-log') THEN 'sums'
        WHEN name = 'unbounded-sums' THEN 'unbounded_sums'
        ELSE routine
    END AS starts_as,
    CASE
        WHEN routine IN ('truthfinder', 'sums', 'average_log', 'investment') THEN 'support'
        WHEN routine = 'accu' THEN 'one_coin'
        ELSE routine
    END AS finishes_as
FROM (
    VALUES
        ('plurality', 'sf', '{1}', 'overlap', 0, 100, 'euclidean', 1, 'votes'),
        ('plurality-a', 'sf', '{1}', 'A', 0, 100, 'euclidean', 1, 'votes'),
        ('plurality-c', 'sf', '{1}', 'C', 0, 100, 'euclidean', 1, 'votes'),
        ('borda-a', 'sf', NULL, 'A', 0, 100, 'euclidean', 1, 'votes'),
        ('borda-c', 'sf', NULL, 'C', 0, 100, 'euclidean', 1, 'votes'),
        -- A vote is the first iteration of S&F.
        ('voting', 'sf', '{1}', 'A', 0, 100, 'none', 1, 'votes'),
        ('truthfinder', 'truthfinder', NULL, NULL, 1e-3, 100, 'euclidean', 1, 'votes'),
        ('hubs-authorities', 'hubs', NULL, NULL, 1e-6, 100, 'euclidean', 2, 'votes'),
        ('sums', 'sums', NULL, NULL, 1e-6, 100, 'euclidean', 2, 'votes'),
        ('unbounded-sums', 'sums', NULL, NULL, 0, 100, 'order', 2, 'votes'),
        ('average-log', 'average_log', NULL, NULL, 1e-6, 100, 'euclidean', 2, 'votes'),
        ('investment', 'investment', NULL, NULL, 1e-6, 20, 'euclidean', 2, 'votes'),
        ('pooled-investment', 'pooled_investment', NULL, NULL, 1e-6, 20, 'euclidean', 2, 'votes'),
        ('one-coin', 'one_coin', NULL, NULL, 1e-3, 100, 'rms', 2, 'votes'),
        ('accu', 'accu', NULL, NULL, 1e-3, 100, 'rms', 2, 'votes'),
        ('dawid-skene', 'dawid_skene', NULL, NULL, 1e-3, 100, 'rms', 2, 'labels'),
        ('quantity', 'quantity', NULL, NULL, 0, 1, 'none', 1, 'values'),
        ('set', 'set', NULL, NULL, 2e-3, 30, 'rms', 2, 'values')
) AS listed (
    name, routine, scores, normalisation, epsilon, max_iterations, distance, first_test, reads
);

-- The methods that can be asked for. Only `auto` knows which attributes hold quantities or sets.
CREATE OR REPLACE VIEW tdb_truth.method_names AS
SELECT name, routine = 'sf' AND distance <> 'none' AS takes_scores, position
FROM tdb_truth.methods
WHERE reads <> 'values'
UNION ALL
SELECT 'auto', FALSE, max(position) + 1 FROM tdb_truth.methods;

CREATE OR REPLACE FUNCTION tdb_truth.find_method(wanted text) RETURNS tdb_truth.methods
LANGUAGE sql STABLE
RETURN (
    SELECT methods FROM tdb_truth.methods
    WHERE name = wanted
);
