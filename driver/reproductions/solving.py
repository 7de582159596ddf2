"""Run a method on graphs that belong to no dataset, many at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from psycopg import ClientCursor
from psycopg.rows import TupleRow
from psycopg.types.json import Jsonb

from tdb import sql
from tdb.db import Connection

Workspace = ClientCursor[TupleRow]
"""Binds parameters on the client, so that one query may hold several statements."""


class Method(NamedTuple):
    """A method's name, and the options that replace its own."""

    name: str
    epsilon: float | None = None
    max_iterations: int | None = None
    scores: Sequence[float] | None = None


@contextmanager
def workspace(conn: Connection) -> Iterator[Workspace]:
    """A transaction for working tables, which is then rolled back."""
    with conn.transaction(force_rollback=True), ClientCursor(conn) as work:
        work.execute(sql.queries("reproductions/solving")["open"])
        yield work


def solve(work: Workspace, method: Method) -> None:
    """Fill the views `result_fact` and `result_source` from `input_fact` and `input_source`."""
    given = {"name": method.name, "options": Jsonb(method._asdict())}
    work.execute(sql.queries("reproductions/solving")["solve"], given)
