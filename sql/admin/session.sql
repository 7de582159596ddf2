-- name: server_process
SELECT pg_backend_pid();

-- name: avoid_jit
-- JIT compilation costs tdb's statements more than it saves.
SET jit = off;

-- name: stop_with_client
-- A query then stops soon after its client dies, and so frees its locks.
SET client_connection_check_interval = '500ms';

-- name: send_progress
SET LOCAL client_min_messages = debug1;
