-- Average a model's probabilities with the shares of the vote, two to one. A model that takes
-- errors to be independent is too sure of itself. So it needs a clear lead to overrule a majority.

-- name: start
CREATE OR REPLACE TEMP VIEW belief AS
WITH hedged AS (
    SELECT
        *,
        CASE
            WHEN pin <> 0 THEN probability
            ELSE (2 * probability + supporters::float8 / greatest(voices, 1)) / 3
        END AS score
    FROM chance
)

SELECT graph, split_id, camp_id, objects, pin, supporters, score, score AS confidence FROM hedged;
