"""Start, stop and locate the database."""

from tdb.db import connect, upgrading
from tdb.db.connection import chosen_url, local_session
from tdb.db.server import LocalServer
from tdb.rows import Rows


def url(*, db: str | None = None) -> str:
    """The URL of a database that is ready for use, password included."""
    with connect(db):
        return chosen_url(db) or LocalServer().url()


def start() -> Rows:
    """Start the local server, and return its status."""
    with local_session() as conn:
        upgrading.ensure_current(conn)
    return status()


def stop() -> bool:
    """Stop the local server, and say whether it was running."""
    return LocalServer().stop()


def status() -> Rows:
    """Whether the local server runs, and where."""
    server = LocalServer()
    state, port, major = "not created", None, None
    if server.cluster.path.exists():
        state = "running" if server.is_running() else "stopped"
        port, major = server.port, server.cluster.major
    return Rows(["state", "port", "postgresql", "home"], [(state, port, major, str(server.home))])
