"""Run the user's own SQL."""

from collections.abc import Mapping, Sequence
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus

from tdb.db import TdbError, messages, upgrading
from tdb.db.connection import session
from tdb.db.errors import first_line
from tdb.rows import Rows


def query(
    sql: str, params: Mapping[str, Any] | Sequence[Any] | None = None, *, db: str | None = None
) -> Rows:
    """Run SQL and return the last statement's rows. `params` fill `%s` or `%(name)s`."""
    with session(db) as conn:
        upgrading.upgrade_if_allowed(conn)
        try:
            return Rows.fetch(conn, sql.encode(), params)
        except psycopg.Error as error:
            if conn.broken or messages.limit_reached(error) or messages.is_raised(error.diag):
                raise
            if conn.info.transaction_status == TransactionStatus.ACTIVE:
                conn.close()
                raise TdbError(
                    "COPY to or from the client needs psql. A SELECT with --format csv gives CSV."
                ) from error
            hint = error.diag.message_hint or ""
            raise TdbError(f"The query failed: {first_line(error)}. {hint}".strip()) from error
