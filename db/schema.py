"""Bring a database's tables, views and functions up to this release."""

import hashlib
from pathlib import Path
from typing import Any, NamedTuple

import psycopg

from tdb import sql
from tdb.db import locks
from tdb.db.errors import TdbError

MIGRATIONS = Path(__file__).parent / "migrations"
RELEASE = [int(part) for part in sql.VERSION.split(".")]


class Installed(NamedTuple):
    """What a database holds."""

    revision: str | None
    digests: dict[str, str]
    release: list[int] | None


def revisions() -> list[str]:
    """The table revisions, oldest first. Read from file names, since Alembic is slow to import."""
    return sorted(path.name[:4] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def installed(conn: psycopg.Connection[Any]) -> Installed:
    """Read what the database holds, and refuse it if a newer tdb wrote it."""
    try:
        state = Installed(*conn.execute(sql.queries("admin/upgrade")["installed"]).fetchall()[0])
    except psycopg.errors.UndefinedTable:
        return Installed(None, {}, None)
    if state.revision not in revisions() or (state.release or RELEASE) > RELEASE:
        raise TdbError(
            f"A newer tdb wrote this database, and this is {sql.VERSION}. Upgrade tdb to open it."
        )
    return state


def is_current(state: Installed) -> bool:
    """Whether there is nothing to upgrade."""
    return state.revision == revisions()[-1] and not _changed_definitions(state)


def ensure_current(conn: psycopg.Connection[Any]) -> None:
    """Create or upgrade the schema in one transaction, if it needs that."""
    if is_current(installed(conn)):
        return
    from tdb.db.migrations import migrate

    steps = sql.queries("admin/upgrade")
    with locks.exclusive(conn, "schema", "tdb"):
        state = installed(conn)  # whoever held the lock may have done the work
        if is_current(state):
            return
        with conn.transaction():
            conn.execute(steps["prepare"])
            migrate(conn, since=state.revision)
            for file, digest in _changed_definitions(state).items():
                conn.execute(sql.definitions()[file])
                conn.execute(steps["record"], {"file": file, "digest": digest, "release": RELEASE})
            conn.execute(steps["finish"])
            conn.execute(steps["show_versions"])


def _changed_definitions(state: Installed) -> dict[str, str]:
    """Replacing a view waits for its readers, so only the files that changed are applied."""
    digests = {
        file: hashlib.sha256(text.encode()).hexdigest() for file, text in sql.definitions().items()
    }
    return {file: digest for file, digest in digests.items() if state.digests.get(file) != digest}
