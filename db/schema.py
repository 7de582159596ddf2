"""Compare a database's tables, views and functions with this release's."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import psycopg

from tdb import sql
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
    steps = sql.queries("admin/upgrade")
    if not conn.execute(steps["is_installed"]).rowcount:
        return Installed(None, {}, None)
    state = Installed(*conn.execute(steps["installed"]).fetchall()[0])
    if state.revision not in revisions() or (state.release or RELEASE) > RELEASE:
        raise TdbError(
            f"A newer tdb wrote this database, and this is {sql.VERSION}. Upgrade tdb to open it."
        )
    return state


def is_current(state: Installed) -> bool:
    """Whether there is nothing to upgrade."""
    return state.revision == revisions()[-1] and not changed_definitions(state)


def views_in(files: Iterable[str]) -> list[str]:
    """The views that these files of definitions make."""
    text = "".join(sql.definitions()[file] for file in files)
    return re.findall(r"^CREATE OR REPLACE VIEW ([\w.]+)", text.replace('"', ""), re.MULTILINE)


def closed_routines() -> list[str]:
    """The routines that only the owner, and roles with a grant, may call."""
    text = "".join(sql.definitions().values())
    lists = re.findall(r"^REVOKE ALL ON \w+\s([^;]+?)\sFROM public;", text, re.MULTILINE)
    return re.findall(r"\btdb\w*\.\w+", " ".join(lists))


def changed_definitions(state: Installed) -> dict[str, str]:
    """Replacing a view waits for its readers, so only the files that changed are applied."""
    digests = {
        file: hashlib.sha256(text.encode()).hexdigest() for file, text in sql.definitions().items()
    }
    return {file: digest for file, digest in digests.items() if state.digests.get(file) != digest}
