"""Let one command at a time change a dataset, a corpus or the schema."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus

from tdb import sql

log = logging.getLogger("tdb")


@contextmanager
def exclusive(conn: psycopg.Connection[Any], kind: str, name: str) -> Iterator[None]:
    """Hold an advisory lock. Readers never take it, and it ends with the session at the latest."""
    session, key = sql.queries("admin/session"), {"key": f"tdb {kind} {name}"}
    if conn.execute(session["try_lock"], key).fetchone() != (True,):
        log.info("Waiting for another command that is changing %s %s.", kind, name)
        conn.execute(session["lock"], key)
    try:
        yield
    finally:
        if conn.info.transaction_status in (TransactionStatus.IDLE, TransactionStatus.INTRANS):
            conn.execute(session["unlock"], key)


@contextmanager
def transaction(conn: psycopg.Connection[Any], kind: str, name: str) -> Iterator[None]:
    """A transaction that holds `tdb_meta.lock`. It works through any pooler."""
    with conn.transaction():
        query = sql.queries("admin/session")["lock_for_transaction"]
        conn.execute(query, {"kind": kind, "name": name})
        yield
