"""Save a whole database to a file with pg_dump, and bring it back with pg_restore."""

import os
import subprocess
import tempfile
from pathlib import Path

from psycopg.sql import SQL, Identifier

from tdb import sql
from tdb.db import Connection, TdbError, binaries, locks, schema
from tdb.db.connection import session

STEPS = sql.queries("admin/restore")

# Roles differ from server to server.
PORTABLE = ["--no-owner", "--no-privileges"]


def backup(file: str | os.PathLike[str], *, db: str | None = None) -> None:
    """Write a consistent snapshot to a new file. Loads, runs and readers carry on meanwhile."""
    path = Path(file)
    if path.exists():
        raise TdbError(f"{path} exists already. Name a new file.")
    if not path.parent.is_dir():
        raise TdbError(f"There is no folder {path.parent}. Create it first.")
    # The schema is left as it is, so that a backup can precede an upgrade.
    with session(db) as conn, tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, "backup")
        draft.touch(mode=0o600)
        options = ["--format=custom", "--compress=1", "--exclude-table=tdb_meta.reader"]
        _run(conn, "pg_dump", *options, f"--file={draft}", conn.info.dsn)
        draft.rename(path)


def restore(file: str | os.PathLike[str], *, db: str | None = None) -> None:
    """Fill an empty database from a backup, all or nothing, and upgrade it if it is older."""
    path = Path(file).resolve(strict=True)
    with session(db) as conn, locks.exclusive(conn, "schema", "tdb"):
        contents = _run(conn, "pg_restore", "--list", str(path)).splitlines(keepends=True)
        if not any(" SCHEMA - tdb_meta " in entry for entry in contents):
            raise TdbError(f"{file} holds no tdb database. Name a file from `tdb db backup`.")
        _refuse_unless_empty(conn)
        conn.execute(STEPS["drop_schemas"])
        with tempfile.NamedTemporaryFile("w") as chosen:
            # An extension that an administrator installed is not ours to comment on.
            chosen.writelines(entry for entry in contents if " COMMENT - EXTENSION " not in entry)
            chosen.flush()
            options = [*PORTABLE, "--single-transaction", f"--use-list={chosen.name}"]
            _run(conn, "pg_restore", *options, f"--dbname={conn.info.dsn}", str(path))
        conn.execute(sql.queries("admin/upgrade")["show_versions"])
        schema.ensure_current(conn)
        conn.execute("ANALYZE")


def _refuse_unless_empty(conn: Connection) -> None:
    for namespace, name, holds_data, is_foreign in conn.execute(STEPS["relations"]).fetchall():
        any_row = SQL(STEPS["any_row"]).format(relation=Identifier(namespace, name))
        if is_foreign or (holds_data and conn.execute(any_row).rowcount):
            raise TdbError(
                f"The database is not empty: it holds {namespace}.{name}. "
                "Restore into a new one, named by --db or by another TDB_HOME."
            )


def _run(conn: Connection, program: str, *args: str) -> str:
    """Run the program of the server's own major version. The password stays out of `args`."""
    environment = os.environ | {
        "PGPASSWORD": conn.info.password,
        # pgvector before 0.8.2 can corrupt an index that it builds in parallel.
        "PGOPTIONS": "-c max_parallel_maintenance_workers=0",
    }
    command = [str(binaries.bin_folder(conn.info.server_version // 10_000) / program), "-w", *args]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    if result.returncode:
        raise TdbError(result.stderr.strip().partition("\n")[0] or f"{program} was interrupted.")
    return result.stdout
