-- Make the incoming observations into claims, and keep what they displace.

-- Take back the claims of these sources that are neither incoming nor `restated`. Gives their
-- number.
CREATE OR REPLACE FUNCTION tdb_truth.withdraw(source_ids integer[], load integer) RETURNS bigint
LANGUAGE plpgsql AS $$
DECLARE
    withdrawn bigint;
BEGIN
    WITH removed AS (
        DELETE FROM claim_rows AS claims
        WHERE source_id = any(source_ids) AND NOT EXISTS (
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
-- later time confirms it. Under an alias, one that repeats it by another name renames it.
CREATE OR REPLACE PROCEDURE tdb_truth.compare_with_claims(keep_unchanged boolean)
LANGUAGE plpgsql AS $$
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
                WHEN new.observed_at < old.observed_at
                    AND tdb_truth.is_future(new.observed_at) = tdb_truth.is_future(old.observed_at)
                    THEN 'outdated'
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

-- Decide which repeats are worth storing. What matters is what a replay under other rules needs.
CREATE OR REPLACE PROCEDURE tdb_truth.sift_repeats(load integer, replaces boolean)
LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (
        SELECT FROM inactive_observations WHERE reason NOT IN ('replaced', 'withdrawn')
    ) THEN
        RETURN;
    END IF;
    -- Where a source's last stored word on an object holds more than its claim.
    CREATE UNLOGGED TABLE last_words AS
    SELECT
        object_id, source_id, load_id, count(*) AS size,
        bool_or(reason <> 'unchanged') AS has_rival,
        min(file_id) AS file_id, min(spelling_id) AS spelling_id, max(stood_until) AS stood_until
    FROM (
        SELECT *, max(load_id) OVER (PARTITION BY object_id, source_id) AS last_load_id
        FROM inactive_observations INNER JOIN tdb_truth.files USING (file_id)
        WHERE reason NOT IN ('replaced', 'withdrawn', 'outdated')
    ) AS stored
    WHERE load_id = last_load_id
    GROUP BY object_id, source_id, load_id;
    ANALYZE last_words;
    DELETE FROM last_words USING claims INNER JOIN tdb_truth.files USING (file_id)
    WHERE
        (claims.object_id, claims.source_id) = (last_words.object_id, last_words.source_id)
        AND files.load_id > last_words.load_id;

    -- A value that repeats the claim is stored where a rival would otherwise take the claim's
    -- place.
    INSERT INTO passed_over
    SELECT incoming.*, 'unchanged'
    FROM incoming
    INNER JOIN last_words USING (object_id, source_id)
    WHERE has_rival AND NOT EXISTS (
        SELECT FROM news
        WHERE
            (news.object_id, news.source_id) = (incoming.object_id, incoming.source_id)
            AND outcome <> 'confirmed'
    );

    -- A lone placeholder that the source has given all along is not stored again.
    WITH replaced AS (
        SELECT unnest(replaced_sources) AS source_id, load_id FROM tdb_truth.loads
        WHERE dataset_id = (SELECT dataset_id FROM this_load) AND load_id < load
    ),
    lone AS (
        SELECT
            object_id, source_id, min(spelling_id) AS spelling_id, max(observed_at) AS observed_at
        FROM passed_over
        WHERE NOT EXISTS (
            SELECT FROM incoming
            WHERE (incoming.object_id, incoming.source_id)
                = (passed_over.object_id, passed_over.source_id)
        )
        GROUP BY object_id, source_id HAVING count(*) = 1
    ),
    standing AS (
        UPDATE inactive_observations AS stored SET
            stood_until = CASE WHEN replaces THEN load + 1 ELSE stored.stood_until END,
            observed_at = greatest(stored.observed_at, lone.observed_at)
        FROM lone
        INNER JOIN last_words AS word USING (object_id, source_id, spelling_id)
        LEFT JOIN (
            SELECT source_id, max(load_id) AS replaced_by FROM replaced GROUP BY source_id
        ) AS latest USING (source_id)
        WHERE
            size = 1 AND coalesce(replaced_by, 0) < greatest(word.stood_until, word.load_id + 1)
            AND (stored.object_id, stored.source_id, stored.file_id)
            = (word.object_id, word.source_id, word.file_id)
        RETURNING stored.object_id, stored.source_id
    )
    DELETE FROM passed_over WHERE (object_id, source_id) IN (SELECT * FROM standing);

    -- Nor is a row of a series that is sent whole each time.
    DELETE FROM passed_over AS new USING inactive_observations AS old
    WHERE
        new.reason = 'outdated' AND new.observed_at
        BETWEEN coalesce(old.first_observed_at, old.observed_at) AND old.observed_at
        AND (new.object_id, new.source_id, new.spelling_id)
        = (old.object_id, old.source_id, old.spelling_id);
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
