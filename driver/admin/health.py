"""Check a database without changing it, and name the fix for each finding."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from psycopg.errors import InsufficientPrivilege
from rich.filesize import decimal

from tdb import sql
from tdb.db import Connection, TdbError, logins, poolers, schema
from tdb.db.connection import chosen_url, session
from tdb.db.server import LocalServer
from tdb.rows import Rows

CHECKS = sql.queries("admin/doctor")

LEAST_FREE_BYTES = 2 * 10**9


class Finding(NamedTuple):
    """The status is `ok`, `note` or `problem`."""

    check: str
    status: str
    finding: str
    fix: str | None = None


def doctor(*, db: str | None = None) -> Rows:
    """One row for each check."""
    local = chosen_url(db) is None
    with session(db) as conn:
        release = conn.info.parameter_status("server_version")
        findings = [
            Finding("server", "ok", f"PostgreSQL {release} at {conn.info.host}:{conn.info.port}"),
            *_pooler(conn),
            *conn.execute(CHECKS["server"], {"local": local}),
            _disk(conn, local),
            *_rights(conn),
            *_schema(conn),
        ]
    return Rows(Finding._fields, findings)


def _pooler(conn: Connection) -> Iterator[Finding]:
    if poolers.pools_transactions(conn):
        fix = "Corpus loads, embed, drop and backup need a direct connection or session mode."
        yield Finding("pooler", "note", "transaction mode", fix)
    elif poolers.is_pooled(conn):
        yield Finding("pooler", "ok", "session mode")


def _disk(conn: Connection, local: bool) -> Finding:
    [(size,)] = conn.execute(CHECKS["size"])
    if not local:
        fix = "SQL cannot see free space. Check it on the server."
        return Finding("disk", "note", f"{decimal(size)} used", fix)
    home = LocalServer().home
    free = shutil.disk_usage(home).free
    finding = f"{decimal(size)} used, {decimal(free)} free"
    if free < LEAST_FREE_BYTES:
        return Finding("disk", "problem", finding, f"Free space under {home}, or use tdb drop.")
    return Finding("disk", "ok", finding)


def _rights(conn: Connection) -> Iterator[Finding]:
    if routines := [name.partition("(")[0] for name, _ in logins.open_routines(conn)]:
        fix = "Run any other tdb command as the owner, which closes them."
        yield Finding("rights", "problem", f"any role may call {', '.join(routines)}", fix)


def _schema(conn: Connection) -> Iterator[Finding]:
    try:
        state = schema.installed(conn)
    except TdbError:
        yield Finding("schema", "problem", "written by a newer tdb", "Upgrade tdb.")
        return
    if not schema.is_current(state):
        finding = f"older, at revision {state.revision}" if state.revision else "not created"
        yield Finding("schema", "note", finding, "Any other tdb command brings it up to date.")
        return
    views = schema.views_in(sql.definitions())
    if missing := [name for (name,) in conn.execute(CHECKS["missing_views"], {"views": views})]:
        fix = 'Run tdb sql "DELETE FROM tdb_meta.definitions", then any tdb command.'
        yield Finding("schema", "problem", f"missing: {', '.join(missing)}", fix)
        return
    yield Finding("schema", "ok", f"revision {state.revision}")
    yield from map(Finding._make, conn.execute(CHECKS["embeddings"]))
    with suppress(InsufficientPrivilege):  # Only the owner sees these.
        yield from map(Finding._make, conn.execute(CHECKS["unfinished_loads"]))
        yield from map(Finding._make, conn.execute(CHECKS["unfinished_drops"]))
