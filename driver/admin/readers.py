"""Make the read-only login that BI tools use."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psycopg
from psycopg.sql import SQL, Identifier

from tdb import sql
from tdb.db import Connection, TdbError, connect, locks, logins
from tdb.db.errors import first_line
from tdb.rows import Rows

STEPS = sql.queries("admin/reader")


def reader(*, rotate: bool = False, db: str | None = None) -> Rows:
    """A login that can read the public views. It stays the same until `rotate` replaces it."""
    with connect(db) as conn:
        role = logins.reader_role(conn)
        # The password is committed first, since an administrator may have to set it.
        with locks.transaction(conn, "login", "reader"):
            stored = logins.stored_password(conn)
            password = stored if stored and not rotate else secrets.token_hex(16)
            _store(conn, password)
        if is_new := not conn.execute(STEPS["role_exists"], {"role": role}).rowcount:
            with suppress(psycopg.errors.DuplicateObject, psycopg.errors.UniqueViolation):
                _set_login(conn, "create_role", role, password)  # Another command may be quicker.
        with locks.transaction(conn, "login", "reader"):
            logins.grant_views(conn)
            logins.limit(conn)
        user = _user_name(conn, role)
        # A server that trusts this machine lets any password in, so a new one is always set.
        if (password != stored and not is_new) or not _can_log_in(conn, user, password):
            _set_login(conn, "set_password", role, password)
        login = (conn.info.host, conn.info.port, conn.info.dbname, user, password)
    return Rows(["host", "port", "database", "user", "password"], [login])


@contextmanager
def keeping_login(conn: Connection) -> Iterator[None]:
    """Let a login that works before tdb's schemas are replaced work afterwards."""
    password = logins.stored_password(conn)
    yield
    if password:
        _store(conn, password)
        logins.grant_views(conn)


def _store(conn: Connection, password: str) -> None:
    conn.execute(STEPS["prepare"])
    conn.execute(STEPS["store_password"], {"password": password})


def _set_login(conn: Connection, step: str, role: str, password: str) -> None:
    """The statement holds a SCRAM verifier, so neither a log nor a message shows the password."""
    verifier = conn.pgconn.encrypt_password(password.encode(), role.encode(), b"scram-sha-256")
    statement = SQL(STEPS[step]).format(reader=Identifier(role), secret=verifier.decode())
    try:
        conn.execute(statement)
    except psycopg.errors.InsufficientPrivilege as error:
        raise TdbError(
            "Your role may not manage logins. Have an administrator run this, then run "
            f"`tdb db reader` again:\n{statement.as_string(conn).strip()}"
        ) from error
    except psycopg.InternalError as error:  # Neon takes only the password itself.
        plain = SQL(STEPS[step]).format(reader=Identifier(role), secret=password)
        raise TdbError(
            f"The server refused an encrypted password: {first_line(error)}. Run this, which its "
            f"log may record, then run `tdb db reader` again:\n{plain.as_string(conn).strip()}"
        ) from error


def _user_name(conn: Connection, role: str) -> str:
    """A pooler may want more than the role's name, as Supabase's wants ROLE.PROJECT."""
    [(own_role,)] = conn.execute(STEPS["session_user"])
    given = conn.info.user
    return role + given.removeprefix(own_role) if given.startswith(own_role) else role


def _can_log_in(conn: Connection, user: str, password: str) -> bool:
    try:
        psycopg.connect(conn.info.dsn, user=user, password=password).close()
    except psycopg.OperationalError as error:
        return "too many connections for role" in str(error)  # The password has passed by then.
    return True
