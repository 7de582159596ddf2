"""Find a dataset and its current run."""

import logging
from typing import NamedTuple

from tdb import sql
from tdb.db import Connection, TdbError

log = logging.getLogger("tdb")


class Dataset(NamedTuple):
    """A dataset and its current run, if it has one."""

    name: str
    dataset_id: int
    revision: int
    run_id: int | None
    previous_run_id: int | None
    method: str | None
    stale: bool | None


def find(conn: Connection, name: str) -> Dataset:
    """The dataset of that name."""
    [row] = conn.execute(sql.queries("truth/running")["find"], {"name": name})
    return Dataset(name, *row)


def published(conn: Connection, name: str) -> Dataset:
    """A dataset that has results, with a notice if they are older than its claims."""
    dataset = find(conn, name)
    if dataset.run_id is None:
        raise TdbError(f"Dataset {name!r} has no results yet. Run `tdb iterate` on it.")
    if dataset.stale:
        log.info("The claims have changed since these results. `tdb iterate` updates them.")
    return dataset
