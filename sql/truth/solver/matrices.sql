-- Arithmetic on matrices, which are arrays of two dimensions with a column for each class.

-- SQL has no arithmetic on arrays, and a row for each claim and class would be several times
-- slower. So a statement about classes is written out for as many as there are. With three,
-- `{odds[k] + ...}` becomes `odds[1] + odds[2] + odds[3]`, and `{odds[k], ...}` a list.
CREATE OR REPLACE FUNCTION tdb_truth.written_out(statement text, classes integer) RETURNS text
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    series text[];
BEGIN
    FOR series IN SELECT regexp_matches(statement, '(\{([^{}]+)([,+]) \.\.\.\})', 'g') LOOP
        statement := replace(statement, series[1], (
            SELECT string_agg(regexp_replace(series[2], '\mk\M', k::text, 'g'), series[3] || ' ')
            FROM generate_series(1, classes) AS k
        ));
    END LOOP;
    RETURN statement;
END
$$;

-- As `sum_by`, where each amount is a row of the matrix times a weight. NULL weights are 1.
CREATE OR REPLACE FUNCTION tdb_truth.sum_rows_by(
    keys integer[], matrix float8[], row_numbers integer[], weights float8[], size integer
) RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    sums float8[];
BEGIN
    EXECUTE tdb_truth.written_out($sql$
        SELECT array_agg(coalesce(sums, ARRAY[{0::float8, ...}]) ORDER BY key)
        FROM generate_series(1, $5) AS key
        LEFT JOIN (
            SELECT key, ARRAY[{sum(weight * one_row[1][k]), ...}] AS sums
            FROM (
                SELECT key, $2[i:i] AS one_row, coalesce(weight, 1) AS weight
                FROM (SELECT unnest($1) AS key, unnest($3) AS i, unnest($4) AS weight) AS listed
                OFFSET 0
            ) AS picked
            GROUP BY key
        ) AS summed USING (key)
    $sql$, array_length(matrix, 2)) INTO sums USING keys, matrix, row_numbers, weights, size;
    RETURN sums;
END
$$;

-- Bayes's rule for each row of log likelihoods, given the log prior of each class. Odds are taken
-- relative to the best, and floored, to stay within a float's range.
CREATE OR REPLACE FUNCTION tdb_truth.posteriors(likelihoods float8[], priors float8[])
RETURNS float8[]
LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    posteriors float8[];
BEGIN
    EXECUTE tdb_truth.written_out($sql$
        WITH picked AS (SELECT $1[i:i] AS one_row FROM generate_subscripts($1, 1) AS i OFFSET 0),
        joint AS (SELECT ARRAY[{one_row[1][k] + $2[k], ...}] AS logs FROM picked OFFSET 0),
        compared AS (SELECT logs, greatest({logs[k], ...}) AS best FROM joint OFFSET 0),
        weighed AS (
            SELECT ARRAY[{exp(greatest(logs[k] - best, -600)), ...}] AS odds FROM compared OFFSET 0
        ),
        summed AS (SELECT odds, {odds[k] + ...} AS total FROM weighed OFFSET 0)

        SELECT array_agg(ARRAY[{odds[k] / total, ...}]) FROM summed
    $sql$, cardinality(priors)) INTO posteriors USING likelihoods, priors;
    RETURN posteriors;
END
$$;
