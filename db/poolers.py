"""Tell whether a pooler such as PgBouncer stands before the server, and in which mode."""

from typing import Any

import psycopg

from tdb import sql
from tdb.db.errors import TdbError


def is_pooled(conn: psycopg.Connection[Any]) -> bool:
    """A pooler greets its client with a process id of its own making."""
    return _server_process(conn) != conn.info.backend_pid


def pools_transactions(conn: psycopg.Connection[Any]) -> bool:
    """Whether clients share server processes, so that nothing outlasts a transaction.

    Such a pooler either lends this connection's process to a second one, or gives this one another.
    """
    if not is_pooled(conn):
        return False
    first = _server_process(conn)
    with psycopg.connect(conn.info.dsn, password=conn.info.password) as second:
        return _server_process(second) == first or _server_process(conn) != first


def require_session(conn: psycopg.Connection[Any]) -> None:
    """Refuse a connection that cannot keep locks and settings between transactions."""
    if pools_transactions(conn):
        raise TdbError(
            "This command cannot work through a pooler in transaction mode, and changed nothing. "
            "Connect directly, or through a pooler in session mode."
        )


def _server_process(conn: psycopg.Connection[Any]) -> int:
    [(pid,)] = conn.execute(sql.queries("admin/session")["server_process"])
    return int(pid)
