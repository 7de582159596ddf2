"""Reach PostgreSQL: the local server, connections, and the schema."""

from collections.abc import Callable

from tdb.db.connection import Connection, connect
from tdb.db.errors import TdbError

Progress = Callable[[int, int | None], None]
"""Called with the work done so far and, where it is known, the total."""

__all__ = ["Connection", "Progress", "TdbError", "connect"]
