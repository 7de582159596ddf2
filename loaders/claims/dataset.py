"""Open a dataset for one all-or-nothing change, or drop it."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import psycopg
from psycopg.sql import SQL, Composable, Composed, Identifier

from tdb import sql
from tdb.db import Connection, TdbError, locks
from tdb.loaders.tabular.batches import UNSTORABLE

log = logging.getLogger("tdb")

PARTITIONED = ("objects", "spellings", "claims", "set_aside", "facts")
PATIENCE = "3s"  # How long a drop waits for readers before it leaves its partitions behind.
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Dataset:
    """Runs the statements of `sql/claims/` on one dataset."""

    conn: Connection
    name: str
    id: int
    is_new: bool  # Its partitions then have no indexes yet, and nobody else can see them.
    tables: dict[str, Composable] = field(repr=False)
    notes: list[tuple[str, tuple[object, ...]]] = field(default_factory=list)

    def note(self, message: str, *args: object) -> None:
        """Tell the user once the change has succeeded. After a failure it would not be true."""
        self.notes.append((message, args))

    def using(self, **tables: Composable) -> "Dataset":
        """The same dataset, with more `{names}` filled in."""
        return replace(self, tables=self.tables | tables)

    def statement(self, name: str) -> Composed:
        """The statement called `file.name`."""
        file, query = name.split(".")
        return SQL(sql.queries(f"claims/{file}")[query]).format(**self.tables)

    def run(self, name: str, /, **params: Any) -> psycopg.Cursor[tuple[Any, ...]]:
        """Run one or more statements, and give the last one's result."""
        cursor = psycopg.ClientCursor(self.conn)
        cursor.execute(self.statement(name), {"dataset_id": self.id, **params})
        while cursor.nextset():
            pass
        return cursor

    def value(self, name: str, /, **params: Any) -> Any:
        """The first cell of the result."""
        return self.run(name, **params).fetchall()[0][0]

    def copy(self, name: str, rows: Iterator[Sequence[Any]] | Sequence[Sequence[Any]]) -> None:
        """Feed rows to a COPY statement."""
        with self.conn.cursor().copy(self.statement(name)) as copy:
            for row in rows:
                copy.write_row(row)


@contextmanager
def changing(conn: Connection, name: str, *, create: bool) -> Iterator[Dataset]:
    """Lock the dataset against other writers, and commit what the block did unless it fails."""
    _check_name(name)
    queries = sql.queries("claims/datasets")
    with locks.exclusive(conn, "dataset", name), conn.transaction():
        conn.execute(queries["configure"])
        found = conn.execute(queries["find"], {"name": name}).fetchone()
        if not found and not create:
            raise unknown(conn, name)
        (number,) = found or conn.execute(queries["create"], {"name": name}).fetchall()[0]
        tables: dict[str, Composable] = {
            table: Identifier("tdb_truth", f"{table}_{number}") for table in PARTITIONED
        }
        dataset = Dataset(conn, name, number, not found, tables)
        if dataset.is_new:
            _for_each_partition(dataset, "datasets.create_partition")
            dataset.run("datasets.name_objects", name=name)
        yield dataset
        if dataset.is_new:
            # Last, since attaching keeps other new datasets waiting until the commit.
            _for_each_partition(dataset, "datasets.attach_partition")
    for message, args in dataset.notes:
        log.info(message, *args)


def analyze(dataset: Dataset) -> None:
    """Tell the planner about a change that is committed."""
    with dataset.conn.transaction():
        dataset.run("datasets.analyze")
        if dataset.value("datasets.has_outgrown_statistics"):
            dataset.run("datasets.analyze_parents")


def drop(conn: Connection, name: str) -> None:
    """The dataset vanishes at once. Its partitions go when the queries that use them end."""
    _check_name(name)
    queries = sql.queries("claims/datasets")
    with locks.exclusive(conn, "dataset", name):
        if not conn.execute(queries["delete"], {"name": name}).rowcount:
            raise unknown(conn, name)
    # A table can have only one partition in the course of being detached.
    with locks.exclusive(conn, "the partitions of", "dropped datasets"):
        conn.execute(queries["limit_waiting"], {"patience": PATIENCE})
        try:
            orphans = conn.execute(queries["orphans"], {"parents": list(PARTITIONED)})
            for parent, child, state in orphans.fetchall():
                names = {
                    "parent": Identifier("tdb_truth", parent),
                    "child": Identifier("tdb_truth", child),
                }
                steps = {"attached": ["detach"], "detaching": ["finish_detach"], "detached": []}
                for step in [*steps[state], "drop_partition"]:
                    conn.execute(SQL(queries[step]).format(**names))
        except psycopg.errors.LockNotAvailable:
            log.info("A query is still reading claims, so the next drop will free the disk space.")


def _for_each_partition(dataset: Dataset, statement: str) -> None:
    for table in PARTITIONED:
        parent = Identifier("tdb_truth", table)
        dataset.using(parent=parent, child=dataset.tables[table]).run(statement)


def _check_name(name: str) -> None:
    if not name.strip() or len(name) > _LONGEST_NAME or UNSTORABLE.search(name):
        raise TdbError(f"Give the dataset a name of 1 to {_LONGEST_NAME} characters of plain text.")


def unknown(conn: Connection, name: str) -> TdbError:
    """The error for a dataset that does not exist."""
    names = [row[0] for row in conn.execute(sql.queries("claims/datasets")["names"])]
    fix = f"Choose one of: {', '.join(names)}" if names else "Load one with `tdb load claims`"
    return TdbError(f"There is no dataset called {name!r}. {fix}.")
