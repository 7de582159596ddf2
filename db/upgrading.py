"""Create or upgrade the schema in one transaction, while dashboards go on reading."""

import logging
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import psycopg
from psycopg import errors
from psycopg.sql import SQL

from tdb import sql
from tdb.db import locks, logins, messages, schema
from tdb.db.errors import TdbError, UpgradeRefusedError

if TYPE_CHECKING:
    from tdb.db.migrations import Migration

STEPS = sql.queries("admin/upgrade")

QUIET_SECONDS = 1  # A shorter wait is not announced.

log = logging.getLogger("tdb")


class _BusyError(Exception):
    """This attempt has to give way."""


def ensure_current(conn: psycopg.Connection[Any]) -> None:
    """Create or upgrade the schema if it needs that, and mend rights that a restore has lost."""
    if not schema.is_current(schema.installed(conn)):
        _upgrade(conn)
    if any(may_close for _, may_close in logins.open_routines(conn)):
        with locks.transaction(conn, "login", "reader"):
            _set_rights(conn)
        log.info("tdb's procedures were open to every role, as after a restore. They are closed.")


def upgrade_if_allowed(conn: psycopg.Connection[Any]) -> None:
    """Go on with the old schema if the user has to remove something before an upgrade."""
    try:
        ensure_current(conn)
    except UpgradeRefusedError as refusal:
        log.warning("%s", refusal)


def _upgrade(conn: psycopg.Connection[Any]) -> None:
    """Try until an attempt gets every lock that it needs. Between attempts it holds none."""
    from tdb.db import migrations  # Alembic is slow to import.

    waiting = _Waiting()
    while not schema.is_current(state := schema.installed(conn)):
        is_behind = state.revision != schema.revisions()[-1]
        pending = migrations.rendered(state.revision) if is_behind else []
        views = schema.views_in(schema.changed_definitions(state))
        scope = {"everything": is_behind, "views": views}
        try:
            with conn.transaction():
                if not conn.execute(STEPS["take_turn"]).rowcount:
                    waiting.announce("Waiting for another command that is upgrading the database.")
                    raise _BusyError
                if schema.installed(conn) != state:
                    raise _BusyError
                _lock(conn, scope, waiting)
                _apply(conn, state, pending)
            return
        except _BusyError:
            locks.pause()
        except (errors.LockNotAvailable, errors.DeadlockDetected) as error:
            waiting.miss(error.diag.table_name)
            locks.pause()
        except (errors.DependentObjectsStillExist, errors.FeatureNotSupported) as error:
            raise _refusal(error.diag.message_detail or str(error)) from error
        except psycopg.Error as error:
            if conn.broken:
                raise
            cause = messages.explained(error)
            raise TdbError(f"Cannot bring the database up to {sql.VERSION}. {cause}") from error


class _Waiting:
    """Remembers who was in the way at the last attempt, and what the user has been told."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._users: set[tuple[str, int, str]] = set()
        self._told: set[str] = set()
        self._missed: dict[str | None, float] = {}

    def miss(self, relation: str | None) -> None:
        """Its reader may have been waiting for one that we had locked, so next it comes first."""
        self._missed[relation] = time.monotonic()
        self.announce("The upgrade is waiting for a gap between queries.")

    def missed_at(self, relation: str) -> float:
        return self._missed.get(relation, 0)

    def give_way(self, users: set[tuple[str, int, str]]) -> None:
        """Give way to a transaction that lasts, since readers would queue behind us for nothing."""
        earlier, self._users = {user[0] for user in self._users}, users
        lasting = [(pid, who) for id, pid, who in users if id in earlier]
        for pid, who in lasting:
            self.announce(
                f"The upgrade is waiting for connection {pid} ({who}). "
                f"Let it finish, or end it with SELECT pg_terminate_backend({pid})."
            )
        if lasting or (users and not earlier):
            raise _BusyError

    def announce(self, text: str) -> None:
        if text not in self._told and time.monotonic() > self._started + QUIET_SECONDS:
            self._told.add(text)
            log.info("%s", text)


def _lock(conn: psycopg.Connection[Any], scope: dict[str, Any], waiting: _Waiting) -> None:
    """Take all locks before any work, so that the work never waits while it keeps readers out."""
    relations = [name for (name,) in conn.execute(STEPS["relations"], scope)]
    relations.sort(key=waiting.missed_at, reverse=True)
    waiting.give_way(set(conn.execute(STEPS["users"], scope | {"relations": relations})))
    conn.execute(STEPS["lift_time_limits"])
    if scope["everything"]:
        _run_on(conn, "stop_autovacuum", relations)
    conn.execute(STEPS["list_relations"], {"relations": relations})
    conn.execute(STEPS["lock"])


def _apply(
    conn: psycopg.Connection[Any], state: schema.Installed, pending: list["Migration"]
) -> None:
    def report(text: str) -> None:
        if state.revision and pending:
            log.info("%s", text)

    [(size,)] = conn.execute(STEPS["size"])
    report(f"Upgrading the database ({size}) to {sql.VERSION}. An interruption changes nothing.")
    steps = len(pending) + 1
    conn.execute(STEPS["prepare"])
    if pending:
        conn.execute(STEPS["identify_rows"])
    for number, migration in enumerate(pending, 1):
        report(f"Step {number} of {steps}: {migration.title}")
        migration.apply(conn)
        conn.execute(STEPS["identify_rows"])
    report(f"Step {steps} of {steps}: Views, functions, and the data that they derive.")
    for file, digest in schema.changed_definitions(state).items():
        conn.execute(sql.definitions()[file])
        conn.execute(STEPS["record"], {"file": file, "digest": digest, "release": schema.RELEASE})
    conn.execute(STEPS["finish"])
    if dependents := [name for (name,) in conn.execute(STEPS["dependents"])]:
        raise _refusal(", ".join(dependents))
    conn.execute(STEPS["drop_retired"])
    _set_rights(conn)
    logins.limit(conn)
    if state.revision and pending:
        _run_on(conn, "analyze", [name for (name,) in conn.execute(STEPS["without_statistics"])])


def _set_rights(conn: psycopg.Connection[Any]) -> None:
    logins.close_routines(conn)
    conn.execute(STEPS["show_versions"])
    logins.grant_views(conn)


def _run_on(conn: psycopg.Connection[Any], step: str, relations: Sequence[str]) -> None:
    """The names come quoted from the server."""
    if relations:
        conn.execute(SQL(STEPS[step]).format(relations=SQL(", ").join(map(SQL, relations))))


def _refusal(dependents: str) -> UpgradeRefusedError:
    return UpgradeRefusedError(
        f"The upgrade to {sql.VERSION} changed nothing, because it replaces private parts of tdb "
        f"that you have built on: {'; '.join(dependents.splitlines())}. "
        "With `tdb sql`, drop that or rebuild it on the views in the schema tdb."
    )
