"""Let one command at a time change a dataset or a corpus. No reader can hold these locks.

The two kinds do not exclude each other, so each thing is always locked in the same way.
"""

import logging
import random
import secrets
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus

from tdb import sql
from tdb.db import poolers

STEPS = sql.queries("admin/locks")

log = logging.getLogger("tdb")


@contextmanager
def transaction(conn: psycopg.Connection[Any], kind: str, name: str) -> Iterator[None]:
    """A transaction that holds `tdb_meta.lock`. It works through any pooler."""
    with conn.transaction():
        conn.execute(STEPS["lock_for_transaction"], {"kind": kind, "name": name})
        yield


def exclusive(conn: psycopg.Connection[Any], kind: str, name: str) -> AbstractContextManager[None]:
    """A lock for a command of several transactions. It ends with the session at the latest."""
    return _held(conn, kind, name, shared=False)


def shared(conn: psycopg.Connection[Any], kind: str, name: str) -> AbstractContextManager[None]:
    """A lock that keeps out only those who want the exclusive one."""
    return _held(conn, kind, name, shared=True)


@contextmanager
def attempt(
    conn: psycopg.Connection[Any], kind: str, name: str, *, shared: bool = False
) -> Iterator[bool]:
    """Try once for a session's lock, and say whether it is held.

    Any login can take any advisory lock, so nobody waits for one. Each command takes a fresh one
    that bears the name, and then looks whether a role that may write holds another.
    """
    lock = {"key": f"tdb {kind} {name}", "ticket": secrets.randbits(31), "shared": shared}
    conn.execute(STEPS["take"], lock)
    try:
        yield not conn.execute(STEPS["rivals"], lock).rowcount
    finally:
        if conn.info.transaction_status in (TransactionStatus.IDLE, TransactionStatus.INTRANS):
            conn.execute(STEPS["release"], lock)


def pause() -> None:
    """Wait before another attempt, for a random time so that two rivals fall out of step."""
    time.sleep(random.uniform(0.05, 0.25))


@contextmanager
def _held(conn: psycopg.Connection[Any], kind: str, name: str, *, shared: bool) -> Iterator[None]:
    poolers.require_session(conn)
    conn.execute(STEPS["stay_connected"])
    announced = False
    while True:
        with attempt(conn, kind, name, shared=shared) as held:
            if held:
                yield
                return
        if not announced:
            log.info("Waiting for another command that is changing %s %s.", kind, name)
            announced = True
        pause()
