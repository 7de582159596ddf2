-- Make the incoming observations into claims, and keep what they displace.

-- Take back the claims made under these names that are neither incoming nor `restated`. Gives their
-- number.
CREATE OR REPLACE FUNCTION tdb_truth.withdraw(source_ids integer[], load integer) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
    withdrawn bigint;
BEGIN
    WITH removed AS (
        DELETE FROM claim_rows AS claims
        WHERE coalesce(written_source_id, source_id) = any(source_ids) AND NOT EXISTS (
            SELECT FROM incoming
            WHERE (incoming.object_id, incoming.source_id) = (claims.object_id, claims.source_id)
        ) AND NOT EXISTS (
            SELECT FROM restated
            WHERE (restated.object_id, restated.source_id) = (claims.object_id, claims.source_id)
        )
        RETURNING *
    ),
    noted AS (INSERT INTO touched SELECT object_id FROM removed)
    INSERT INTO inactive_rows SELECT *, 'withdrawn', load FROM removed;
    GET DIAGNOSTICS withdrawn = ROW_COUNT;
    RETURN withdrawn;
END
$$;

-- Put in `news` the incoming observations that say something new. One that repeats its claim at a
-- later time confirms it. Under an alias, one that repeats it by another name renames it. A row in
-- the future does not displace a dated claim, nor does one with no time unless the load is forced.
CREATE OR REPLACE PROCEDURE tdb_truth.compare_with_claims(
    is_forced boolean, keep_unchanged boolean
) LANGUAGE plpgsql AS $$
DECLARE
    speakers integer[] := array(SELECT DISTINCT source_id FROM incoming);
BEGIN
    CALL tdb_truth.empty('news');
    INSERT INTO news
    SELECT * FROM (
        SELECT
            new.*,
            CASE
                WHEN old.object_id IS NULL THEN 'added'
                WHEN CASE
                    WHEN new.observed_at IS NULL
                        THEN old.observed_at IS NOT NULL AND new.spelling_id <> old.spelling_id
                        AND NOT is_forced
                    WHEN tdb_truth.is_future(new.observed_at)
                        <> tdb_truth.is_future(old.observed_at)
                        THEN tdb_truth.is_future(new.observed_at)
                    ELSE new.observed_at < old.observed_at
                END THEN 'outdated'
                WHEN new.spelling_id <> old.spelling_id THEN 'changed'
                WHEN (new.written_object_id, new.written_source_id)
                    IS DISTINCT FROM (old.written_object_id, old.written_source_id) THEN 'renamed'
                WHEN new.observed_at IS DISTINCT FROM old.observed_at
                    AND new.observed_at IS NOT NULL
                    THEN 'confirmed'
                ELSE 'unchanged'
            END AS outcome
        FROM incoming AS new
        LEFT JOIN (SELECT * FROM claims WHERE source_id = any(speakers)) AS old
            USING (object_id, source_id)
    ) AS compared
    WHERE outcome <> 'unchanged' OR keep_unchanged;
    ANALYZE news (object_id, source_id, outcome);
END
$$;

CREATE OR REPLACE PROCEDURE tdb_truth.merge_news(load integer)
LANGUAGE plpgsql AS $$
BEGIN
    WITH displaced AS (
        DELETE FROM claim_rows AS claims USING news
        WHERE
            outcome IN ('changed', 'renamed')
            AND (claims.object_id, claims.source_id) = (news.object_id, news.source_id)
        RETURNING claims.*
    )
    INSERT INTO inactive_rows SELECT *, 'replaced', load FROM displaced;

    INSERT INTO claim_rows
    SELECT
        object_id, source_id, spelling_id, file_id, line, observed_at, first_observed_at,
        written_object_id, written_source_id
    FROM news WHERE outcome IN ('added', 'changed', 'renamed')
    ORDER BY object_id, source_id;

    -- Only the time moves, so a feed that repeats itself takes no more room.
    UPDATE claims SET
        observed_at = news.observed_at,
        first_observed_at = least(claims.first_observed_at, claims.observed_at, news.observed_at)
    FROM news
    WHERE
        outcome = 'confirmed'
        AND (claims.object_id, claims.source_id) = (news.object_id, news.source_id);

    INSERT INTO touched SELECT object_id FROM news WHERE outcome IN ('added', 'changed');
    INSERT INTO passed_over SELECT * FROM news WHERE outcome IN ('outdated', 'unchanged');
END
$$;

CREATE OR REPLACE PROCEDURE tdb_truth.store_passed_over()
LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO inactive_rows
    SELECT
        object_id, source_id, spelling_id, file_id, line, observed_at, first_observed_at,
        written_object_id, written_source_id, reason
    FROM passed_over WHERE reason <> 'members';
END
$$;
