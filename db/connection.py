"""Open a connection to the user's database or the local one."""

import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from tdb import sql
from tdb.db import messages, poolers, upgrading
from tdb.db.errors import TdbError, first_line
from tdb.db.server import LocalServer

Connection = psycopg.Connection[tuple[Any, ...]]

OLDEST_SERVER = 15


def chosen_url(db: str | None) -> str | None:
    """The URL that the user gave, or None for the local server."""
    if db == "":  # A script's unset variable must not send a drop to another database.
        raise TdbError("The database URL is empty. Give one, or leave out --db.")
    url = db or os.environ.get("TDB_DATABASE_URL")
    if not url:
        return None
    url = re.sub(r"^postgresql\+\w+://", "postgresql://", url)  # SQLAlchemy spells it so.
    # libpq quotes the pieces of a URL that it misreads, and those may hold the password.
    try:
        parts = conninfo_to_dict(url)
        readable = not any("@" in str(parts.get(part)) for part in ("host", "port", "dbname"))
    except psycopg.ProgrammingError:
        readable = False
    if not readable:
        raise TdbError(
            "The database URL is malformed. Write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
            "with any @, / or % in the password as %40, %2F or %25."
        )
    return url


def session(db: str | None = None) -> AbstractContextManager[Connection]:
    """An autocommit connection that leaves the schema as it finds it."""
    url = chosen_url(db)
    return _configured(_open(url)) if url else local_session()


def local_session() -> AbstractContextManager[Connection]:
    """A session on the local server, whatever TDB_DATABASE_URL says."""
    return _configured(LocalServer().connect())


@contextmanager
def connect(db: str | None = None) -> Iterator[Connection]:
    """An autocommit connection to a database whose schema is up to date."""
    with session(db) as conn:
        upgrading.ensure_current(conn)
        yield conn


def _open(url: str) -> Connection:
    try:
        return psycopg.connect(
            url, autocommit=True, client_encoding="utf8", fallback_application_name="tdb"
        )
    except psycopg.Error as error:
        raise TdbError(
            f"Cannot reach the database: {first_line(error)}. Check --db or TDB_DATABASE_URL."
        ) from None


@contextmanager
def _configured(conn: Connection) -> Iterator[Connection]:
    try:
        with conn:
            _check_server(conn)
            _configure(conn)
            yield conn
    except psycopg.Error as error:
        raise messages.explained(error) from error


def _check_server(conn: Connection) -> None:
    if (major := conn.info.server_version // 10_000) < OLDEST_SERVER:
        raise TdbError(f"The server runs PostgreSQL {major}. tdb needs {OLDEST_SERVER} or later.")
    if (encoding := conn.info.parameter_status("server_encoding")) != "UTF8":
        raise TdbError(f"The database's encoding is {encoding}. Create one with ENCODING 'UTF8'.")


def _configure(conn: Connection) -> None:
    conn.add_notice_handler(messages.log_notice)
    # Whatever the server's default, a writer must see what was committed while it waited.
    conn.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
    if poolers.is_pooled(conn):
        conn.prepare_threshold = None  # The next transaction may reach another server process.
    settings = sql.queries("admin/session")
    conn.execute(settings["configure"])
    with suppress(psycopg.errors.InvalidParameterValue):  # A server on Windows cannot do this.
        conn.execute(settings["stop_with_client"])
