-- Who spoke in a load, when, and whether their feeds look whole.

-- Bring the sources up to date with the times at which they spoke. A source that has ever had times
-- is dated by those alone, and any other by its loads.
CREATE OR REPLACE PROCEDURE tdb_truth.date_sources(
    id integer, source_ids integer[], moments timestamptz[], are_timed boolean
) LANGUAGE plpgsql SET plan_cache_mode = auto AS $$
BEGIN
    UPDATE tdb_truth.sources
    SET has_times = TRUE, first_seen = NULL, last_seen = NULL, longest_gap = NULL
    WHERE dataset_id = id AND are_timed AND NOT has_times
        AND source_id IN (SELECT unnest(source_ids));
    WITH steps AS (
        SELECT
            source_id, seen_at,
            seen_at - greatest(
                last_seen, lag(seen_at) OVER (PARTITION BY source_id ORDER BY seen_at)
            ) AS gap
        FROM unnest(source_ids, moments) AS seen (source_id, seen_at)
        INNER JOIN tdb_truth.sources USING (source_id)
        WHERE dataset_id = id AND has_times = are_timed
    )
    UPDATE tdb_truth.sources SET
        first_seen = least(first_seen, earliest),
        last_seen = greatest(last_seen, latest),
        longest_gap = greatest(longest_gap, gap)
    FROM (
        SELECT source_id, min(seen_at) AS earliest, max(seen_at) AS latest, max(gap) AS gap
        FROM steps GROUP BY source_id
    ) AS seen
    WHERE (dataset_id, sources.source_id) = (id, seen.source_id);
END
$$;

-- What a load says of its sources: which are new, which look alike, and which no longer come.
CREATE OR REPLACE FUNCTION tdb_truth.source_notices(
    load tdb_truth.load_state, speakers integer[], newcomers integer[], replaces boolean
) RETURNS SETOF text
LANGUAGE sql STABLE AS $$
    WITH own AS MATERIALIZED (
        SELECT *, source_id = any(speakers) AS speaks, source_id = any(newcomers) AS is_new
        FROM tdb_truth.sources
        WHERE dataset_id = load.dataset_id AND (source_id = any(speakers) OR NOT is_dropped)
    )
    -- A misspelt source would vote twice.
    SELECT format(
        'Sources new to %s: %s.', load.dataset, tdb_truth.abridged(array_agg(name ORDER BY name))
    )
    FROM own WHERE is_new HAVING count(*) > 0 AND (replaces OR load.last_spelling > 0)
    UNION ALL (
        SELECT format(
            '''%s'' and ''%s'' count as two sources. If they are one, see `tdb load aliases`.',
            min(name), max(name)
        )
        FROM own GROUP BY rtrim(tdb_truth.fold(name), '.,;:')
        HAVING count(*) > 1 AND bool_or(is_new) ORDER BY max(source_id) DESC LIMIT 1
    )
    UNION ALL
    SELECT format(
        'Loaded with these sources last time, but absent now: %s. '
        'Their claims still count, until `tdb drop source` removes them.',
        tdb_truth.abridged(array_agg(name ORDER BY name))
    )
    FROM own WHERE replaces AND NOT speaks AND loaded_at IN (SELECT loaded_at FROM own WHERE speaks)
    HAVING count(*) > 0
$$;

-- Date the sources of a load. Gives the new ones.
CREATE OR REPLACE FUNCTION tdb_truth.register_sources(
    load tdb_truth.load_state, source_ids integer[], moments timestamptz[], replaces boolean
) RETURNS integer[]
LANGUAGE plpgsql AS $$
DECLARE
    id integer := load.dataset_id;
    arrival timestamptz := clock_timestamp();
    speakers integer[] := tdb_truth.meant_sources(id, source_ids);
    newcomers integer[] := array(
        SELECT source_id FROM tdb_truth.sources
        WHERE dataset_id = id AND source_id = any(speakers) AND (is_dropped OR first_seen IS NULL)
    );
    timed record;
BEGIN
    PERFORM tdb_truth.note(tdb_truth.source_notices(load, speakers, newcomers, replaces));
    SELECT array_agg(coalesce(meant_id, source_id)) AS sources, array_agg(observed_at) AS moments
    INTO timed
    FROM (
        SELECT DISTINCT source_id, observed_at
        FROM tdb_truth.incoming(NULL, source_ids, NULL, moments)
        WHERE cardinality(moments) > 0 AND NOT tdb_truth.is_future(observed_at)
    ) AS seen
    LEFT JOIN tdb_truth.aliased_sources(id) ON written_id = source_id;
    CALL tdb_truth.date_sources(id, timed.sources, timed.moments, are_timed => TRUE);
    CALL tdb_truth.date_sources(
        id, speakers, array_fill(arrival, ARRAY[cardinality(speakers)]), are_timed => FALSE
    );
    UPDATE tdb_truth.sources SET is_dropped = FALSE, loaded_at = arrival
    WHERE dataset_id = id AND source_id = any(speakers);
    RETURN newcomers;
END
$$;

-- The numbers of sources in different units would be compared as if they were in one. Capitals
-- alone, as in Dealer (MI), are more likely a place or a grade.
CREATE OR REPLACE PROCEDURE tdb_truth.refuse_sources_in_units()
LANGUAGE plpgsql AS $$
DECLARE
    names text[];
BEGIN
    SELECT array_agg(name ORDER BY code) INTO names
    FROM tdb_truth.staged_sources, tdb_truth.unit_in_name(name)
    WHERE
        right(name, 1) IN (')', ']') AND name COLLATE "C" !~ '[(\[][A-Z]+.$'
        AND symbol NOT IN ('K', '°C', '°F')
    GROUP BY base HAVING min(symbol) <> max(symbol);
    IF FOUND THEN
        RAISE 'The names of these sources give different units: %.', tdb_truth.abridged(names)
        USING HINT = 'Write the unit in each cell instead, or convert the numbers to one unit.';
    END IF;
END
$$;

-- The number of claims of each of these sources, by its id.
CREATE OR REPLACE FUNCTION tdb_truth.claim_counts(id integer, source_ids integer[]) RETURNS jsonb
LANGUAGE plpgsql STABLE AS $$
DECLARE
    speakers integer[] := tdb_truth.meant_sources(id, source_ids);
BEGIN
    RETURN jsonb_object_agg(source_id, count) FROM (
        SELECT source_id, count(*) FROM tdb_truth.claims
        WHERE dataset_id = id AND source_id = any(speakers) GROUP BY source_id
    ) AS counted;
END
$$;

-- A feed that has lost most of its rows is more likely cut off than changed, and one whose rows are
-- mostly old was more likely sent by mistake.
CREATE OR REPLACE PROCEDURE tdb_truth.refuse_lost_claims(
    load tdb_truth.load_state, source_ids integer[], claims_before jsonb, is_old boolean
) LANGUAGE plpgsql AS $$
DECLARE
    lost bigint := (SELECT withdrawn FROM tdb_truth.loads WHERE load_id = load.load_id);
    claims_now jsonb := tdb_truth.claim_counts(load.dataset_id, source_ids) WHERE lost > 0;
    shrunken text[] := array(
        SELECT format(
            '%s had %s claims and now gives %s',
            name, tdb_truth.with_commas(had), tdb_truth.with_commas(gives)
        )
        FROM tdb_truth.sources, CAST(claims_before -> source_id::text AS bigint) AS had,
            coalesce((claims_now -> source_id::text)::bigint, 0) AS gives
        WHERE dataset_id = load.dataset_id AND lost > 0 AND had >= 20 AND 2 * gives < had
        ORDER BY name
    );
BEGIN
    IF shrunken <> '{}' THEN
        RAISE 'This would withdraw most of a source: %.', tdb_truth.abridged(shrunken)
        USING HINT = 'Check that its rows are all there, or give --force.';
    ELSIF is_old AND lost > 0 THEN
        RAISE 'Most of these rows are older than the claims, yet they would withdraw %.',
            tdb_truth.with_commas(lost)
        USING HINT = 'Leave out --replace for an old file, or give --force.';
    END IF;
END
$$;

-- Nothing shows whether a file without times is later than the claims that it would change.
CREATE OR REPLACE PROCEDURE tdb_truth.refuse_undated_changes(
    load tdb_truth.load_state, touched integer[]
) LANGUAGE plpgsql AS $$
DECLARE
    change record;
BEGIN
    SELECT tdb_truth.place_of(new.file_id, new.line) AS place, claims.observed_at INTO change
    FROM tdb_truth.loaded_rows AS new
    INNER JOIN tdb_truth.claims USING (dataset_id, object_id, source_id)
    WHERE
        (SELECT outdated > 0 FROM tdb_truth.loads WHERE load_id = load.load_id)
        AND (dataset_id, load_id, status) = (load.dataset_id, load.load_id, 'outdated')
        AND object_id = any(touched) AND claims.object_id = any(touched)
        AND claims.observed_at IS NOT NULL AND new.spelling_id <> claims.spelling_id
        AND new.file_id <> ALL(array(
            SELECT DISTINCT file_id FROM tdb_truth.staged_rows WHERE time_code IS NOT NULL
        ))
    ORDER BY new.file_id, new.line LIMIT 1;
    IF FOUND THEN
        RAISE 'A row without a time (%) would replace a claim of %.',
            change.place, to_char(change.observed_at, 'YYYY-MM-DD')
        USING HINT = 'Name its time column with --time, or give --force if it is the latest.';
    END IF;
END
$$;
