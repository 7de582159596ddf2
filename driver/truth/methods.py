"""List the methods of truth discovery."""

from tdb import sql
from tdb.db import Connection


def names(conn: Connection, *, takes_scores: bool = False) -> list[str]:
    """Every method that can be asked for, or only those whose scoring rule can be replaced."""
    found = conn.execute(sql.queries("truth/running")["methods"], {"takes_scores": takes_scores})
    return [name for (name,) in found]
