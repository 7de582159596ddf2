-- Log odds, and the interval around a share.

CREATE OR REPLACE FUNCTION tdb_truth.logit(chance float8) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ln(chance / (1 - chance));

CREATE OR REPLACE FUNCTION tdb_truth.logistic(log_odds float8) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (1 + tanh(log_odds / 2)) / 2;

-- One end of Wilson's interval for a share of n cases, z standard deviations from its middle.
CREATE OR REPLACE FUNCTION tdb_truth.wilson(share float8, n integer, z float8) RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (n * share + z * z / 2 + z * sqrt(n * share * (1 - share) + z * z / 4)) / (n + z * z);

-- The 90% interval of a reliability. `evidence` is the number of claims of which it is a share, or
-- NULL where it is no share.
CREATE OR REPLACE FUNCTION tdb_truth.reliability_low(reliability float8, evidence integer)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN reliability + evidence IS NOT NULL
        THEN greatest(0, least(reliability, tdb_truth.wilson(reliability, evidence, -1.645)))
END;

CREATE OR REPLACE FUNCTION tdb_truth.reliability_high(reliability float8, evidence integer)
RETURNS float8
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN reliability + evidence IS NOT NULL
        THEN least(1, greatest(reliability, tdb_truth.wilson(reliability, evidence, 1.645)))
END;
