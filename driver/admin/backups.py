"""Save a whole database to a file with pg_dump, and bring it back with pg_restore."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from psycopg.sql import SQL, Identifier

from tdb import sql
from tdb.admin.programs import address, output_of
from tdb.admin.readers import keeping_login
from tdb.admin.scripts import run_script
from tdb.db import Connection, TdbError, binaries, dropping, schema, upgrading
from tdb.db.connection import session

STEPS = sql.queries("admin/restore")
UPGRADE = sql.queries("admin/upgrade")

DUMP_OPTIONS = [
    "--no-password",
    "--format=custom",
    "--compress=1",
    "--exclude-table=tdb_meta.reader",
]
# Roles and tablespaces differ from server to server.
RESTORE_OPTIONS = ["--no-owner", "--no-tablespaces", "--single-transaction", "--file=-"]

_REVOCATION = re.compile(rb"REVOKE ALL ON (FUNCTION|PROCEDURE) (?!pg_catalog\.).+ FROM PUBLIC;\n")


def backup(file: str | os.PathLike[str], *, db: str | None = None) -> None:
    """Write a consistent snapshot to a new file. Loads, runs and readers carry on meanwhile."""
    path = Path(file)
    if path.exists():
        raise TdbError(f"{path} exists already. Name a new file.")
    if not path.parent.is_dir():
        raise TdbError(f"There is no folder {path.parent}. Create it first.")
    # The schema is left as it is, so that a backup can precede an upgrade.
    with session(db) as conn:
        if not conn.execute(UPGRADE["is_installed"]).rowcount:
            raise TdbError(
                f"The database {conn.info.dbname} at {conn.info.host}:{conn.info.port} holds "
                "nothing of tdb's. Check --db, TDB_DATABASE_URL and TDB_HOME."
            )
        with (
            dropping.keeping_tables(conn),
            _whole_or_absent(path) as draft,
            output_of(conn, "pg_dump", *DUMP_OPTIONS, address(conn)) as archive,
        ):
            shutil.copyfileobj(archive, draft)


def restore(file: str | os.PathLike[str], *, db: str | None = None) -> None:
    """Fill an empty database from a backup, all or nothing, and upgrade it if it is older.

    pg_restore only prints SQL, so that one transaction can hold the restore and the upgrade.
    """
    if not Path(file).is_file():
        raise TdbError(f"There is no file {file}. Name one from `tdb db backup`.")
    path = str(Path(file).resolve())
    with session(db) as conn:
        with output_of(conn, "pg_restore", "--list", path) as listing:
            contents = listing.read().decode().splitlines()
        if not any(" SCHEMA - tdb_meta " in entry for entry in contents):
            raise TdbError(f"{file} holds no tdb database. Name a file from `tdb db backup`.")

        with conn.transaction():
            conn.execute(UPGRADE["lift_time_limits"])
            conn.execute(STEPS["begin"])
            _refuse_unless_empty(conn)
            with keeping_login(conn):
                conn.execute(STEPS["drop_schemas"])
                with _script(conn, path, _wanted(conn, contents), "--no-acl") as script:
                    run_script(conn, script)
                _close_routines(conn, path, contents)
                conn.execute(STEPS["end"])
                conn.execute(UPGRADE["lift_time_limits"])
                conn.execute(UPGRADE["show_versions"])
                upgrading.upgrade_if_allowed(conn)


@contextmanager
def _script(conn: Connection, path: str, entries: list[str], *options: str) -> Iterator[IO[bytes]]:
    """The SQL for these entries of the archive."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as chosen:
        print(*entries, sep="\n", file=chosen, flush=True)
        arguments = [*RESTORE_OPTIONS, *options, f"--use-list={chosen.name}", path]
        with output_of(conn, "pg_restore", *arguments) as script:
            yield script


def _close_routines(conn: Connection, path: str, contents: list[str]) -> None:
    """Anyone may call a new routine, so of the rights in a backup, those taken away must stay."""
    with _script(conn, path, [entry for entry in contents if " 0 0 ACL " in entry]) as script:
        for statement in filter(_REVOCATION.fullmatch, script):
            conn.execute(statement)


def _refuse_unless_empty(conn: Connection) -> None:
    own = {"views": schema.views_in(sql.definitions())}
    for namespace, name, holds_data, is_foreign in conn.execute(STEPS["relations"], own).fetchall():
        if is_foreign or (holds_data and _has_rows(conn, Identifier(namespace, name))):
            raise TdbError(
                f"The database is not empty: it holds {namespace}.{name}. "
                "Restore into a new one, named by --db or by another TDB_HOME."
            )


def _has_rows(conn: Connection, relation: Identifier) -> bool:
    conn.execute(SQL(STEPS["stop_writers"]).format(relation=relation))
    return bool(conn.execute(SQL(STEPS["any_row"]).format(relation=relation)).rowcount)


def _wanted(conn: Connection, contents: list[str]) -> list[str]:
    """Leave alone the schemas and extensions that an administrator has made."""
    present = [" COMMENT - EXTENSION "]
    for (name,) in conn.execute(STEPS["schemas"]):
        present += [f" SCHEMA - {name} ", f" COMMENT - SCHEMA {name} "]
    return [entry for entry in contents if not any(part in entry for part in present)]


@contextmanager
def _whole_or_absent(path: Path) -> Iterator[IO[bytes]]:
    """The draft's name is fixed, so that a rerun takes over what a killed backup left."""
    binaries.require_unix()
    import fcntl

    draft = path.with_name(f"{path.name}.partial")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, 0o600), "wb") as stream:
        try:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise TdbError(f"Another backup is writing {path}. Name a new file.") from None
        try:
            stream.truncate()
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
            draft.rename(path)
        finally:
            draft.unlink(missing_ok=True)
