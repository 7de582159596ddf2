-- name: configure
-- A query stops soon after its client dies, and so frees its locks. JIT compilation costs tdb's
-- statements more than it saves.
SELECT
    set_config('client_connection_check_interval', '500ms', FALSE) AS check_interval,
    set_config('jit', 'off', FALSE) AS jit;

-- name: send_progress
SET LOCAL client_min_messages = debug1;

-- name: lock_for_transaction
SELECT tdb_meta.lock(%(kind)s, %(name)s);

-- name: try_lock
SELECT pg_try_advisory_lock(hashtextextended(%(key)s, 0));

-- name: lock
SELECT pg_advisory_lock(hashtextextended(%(key)s, 0));

-- name: unlock
SELECT pg_advisory_unlock(hashtextextended(%(key)s, 0));
