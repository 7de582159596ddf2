-- name: server_process
SELECT pg_backend_pid();

-- name: configure
-- JIT compilation costs tdb's statements more than it saves. The others fix how values and strings
-- are written on the wire. The time zone, the order of day and month and the search path remain the
-- user's, whose own queries may count on them.
SET jit = off;
SET datestyle = iso;
SET intervalstyle = postgres;
SET extra_float_digits = 1;
SET standard_conforming_strings = on;

-- name: stop_with_client
-- A query then stops soon after its client dies, and so frees its locks.
SET client_connection_check_interval = '500ms';

-- name: send_progress
SET LOCAL client_min_messages = debug1;
