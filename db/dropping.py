"""Drop the tables that `tdb_meta.drop_later` lists, once no reader or backup can need them."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial

import psycopg
from psycopg.sql import SQL

from tdb import sql
from tdb.db import Connection, locks, poolers

STEPS = sql.queries("admin/dropping")

PATIENCE = 3  # seconds to wait for a reader or a backup, at each step

log = logging.getLogger("tdb")

_LOCK = ("the", "tables")


@contextmanager
def freeing(conn: Connection, kind: str, name: str) -> Iterator[bool]:
    """Surround the deletion of a dataset or corpus, and then free its space.

    Gives whether an earlier drop of that name is unfinished.
    """
    poolers.require_session(conn)
    yield bool(conn.execute(STEPS["unfinished"], {"kind": kind, "name": name}).rowcount)
    free_space(conn)


def free_space(conn: Connection) -> None:
    """Drop every listed table, or say that a later drop will."""
    if not (tables := [table for (table,) in conn.execute(STEPS["tables"])]):
        return
    [(readers,)] = conn.execute(STEPS["older_transactions"])
    steps: list[Callable[[], bool]] = [
        lambda: not conn.execute(STEPS["still_open"], {"transactions": readers}).rowcount,
        *(partial(_try_to_drop, conn, table) for table in tables),
    ]
    if not all(map(_comes_true, steps)):
        log.info(
            "A query or a backup may still need what was dropped. "
            "The next `tdb drop`, or this one run again, frees its disk space."
        )


def keeping_tables(conn: Connection) -> AbstractContextManager[None]:
    """Put off all dropping. pg_dump fails if a table goes between its listing and its locking."""
    return locks.shared(conn, *_LOCK)


def _comes_true(step: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + PATIENCE
    while not step():
        if time.monotonic() > deadline:
            return False
        locks.pause()
    return True


def _try_to_drop(conn: Connection, table: str) -> bool:
    with locks.attempt(conn, *_LOCK) as held, suppress(psycopg.errors.LockNotAvailable):
        if held:
            with _brief_waits(conn):
                for (statement,) in conn.execute(STEPS["statements"], {"table": table}).fetchall():
                    conn.execute(SQL(statement))
            conn.execute(STEPS["forget"], {"table": table})
            return True
    return False


@contextmanager
def _brief_waits(conn: Connection) -> Iterator[None]:
    conn.execute(STEPS["wait_briefly"])
    try:
        yield
    finally:
        if not conn.broken:
            conn.execute(STEPS["wait_as_before"])
