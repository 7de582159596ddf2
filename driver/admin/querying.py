"""Run the user's own SQL."""

from collections.abc import Mapping, Sequence
from typing import Any

import psycopg

from tdb.db import Rows, TdbError, connect
from tdb.db.errors import first_line


def query(
    sql: str, params: Mapping[str, Any] | Sequence[Any] | None = None, *, db: str | None = None
) -> Rows:
    """Run SQL and return the last statement's rows. `params` fill `%s` or `%(name)s`."""
    with connect(db) as conn:
        try:
            return Rows.fetch(conn, sql.encode(), params)
        except psycopg.Error as error:
            if conn.broken:
                raise
            hint = error.diag.message_hint or ""
            raise TdbError(f"The query failed: {first_line(error)}. {hint}".strip()) from error
