"""Make the read-only login that BI tools use."""

import secrets

import psycopg
from psycopg.sql import SQL, Identifier

from tdb import sql
from tdb.db import Connection, Rows, TdbError, connect, locks
from tdb.db.cluster import DATABASE

STEPS = sql.queries("admin/reader")


def reader(*, rotate: bool = False, db: str | None = None) -> Rows:
    """A login that can read the `tdb` schema. It stays the same until `rotate` replaces it."""
    with connect(db) as conn, locks.exclusive(conn, "login", "reader"):
        name = conn.info.dbname
        # Roles belong to the whole server, and each database has a reader of its own.
        role = "tdb_reader" if name == DATABASE else f"tdb_reader_{name}"
        conn.execute(STEPS["prepare"])
        if rotate:
            conn.execute(STEPS["forget_password"])
        [(password,)] = conn.execute(STEPS["password"], {"password": secrets.token_hex(16)})
        if not conn.execute(STEPS["role_exists"], {"role": role}).rowcount:
            _set_login(conn, "create_role", role, password)
        conn.execute(SQL(STEPS["grant"]).format(name=Identifier(name), reader=Identifier(role)))
        if not _can_log_in(conn, role, password):
            _set_login(conn, "set_password", role, password)
        login = (conn.info.host, conn.info.port, name, role, password)
    return Rows(["host", "port", "database", "user", "password"], [login])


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


def _can_log_in(conn: Connection, role: str, password: str) -> bool:
    try:
        psycopg.connect(conn.info.dsn, user=role, password=password).close()
    except psycopg.OperationalError:
        return False
    return True
