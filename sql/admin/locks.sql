-- name: lock_for_transaction
SELECT tdb_meta.lock(%(kind)s, %(name)s);

-- name: stay_connected
-- The session that holds a lock may be idle while others do the work.
SET idle_session_timeout = 0;

-- name: take
SELECT
    CASE
        WHEN %(shared)s THEN pg_advisory_lock_shared(hashtext(%(key)s), %(ticket)s)
        ELSE pg_advisory_lock(hashtext(%(key)s), %(ticket)s)
    END;

-- name: rivals
-- The other sessions that hold a lock of this name, and whose roles may write here.
SELECT pid
FROM pg_locks AS held
INNER JOIN pg_stat_activity AS holder USING (pid)
WHERE
    held.locktype = 'advisory'
    AND held.classid = hashtext(%(key)s)::oid
    AND (held.mode = 'ExclusiveLock' OR NOT %(shared)s)
    AND pid <> pg_backend_pid()
    AND holder.datname = current_database()
    AND (
        holder.usename = session_user
        OR has_database_privilege(holder.usesysid, holder.datid, 'CREATE')
    );

-- name: release
SELECT
    CASE
        WHEN %(shared)s THEN pg_advisory_unlock_shared(hashtext(%(key)s), %(ticket)s)
        ELSE pg_advisory_unlock(hashtext(%(key)s), %(ticket)s)
    END;
