"""Find a dataset, and present its claims to the workspace."""

import logging
from collections.abc import Mapping
from typing import NamedTuple

from tdb import sql
from tdb.db import Connection, TdbError
from tdb.truth.solver import Workspace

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
    row = conn.execute(sql.queries("truth/dataset")["find"], {"name": name}).fetchone()
    if row is None:
        from tdb.loaders.claims.dataset import unknown  # slow to import

        raise unknown(conn, name)
    return Dataset(name, *row)


def published(conn: Connection, name: str) -> Dataset:
    """A dataset that has results, with a notice if they are older than its claims."""
    dataset = find(conn, name)
    if dataset.run_id is None:
        raise TdbError(f"Dataset {name!r} has no results yet. Run `tdb iterate` on it.")
    if dataset.stale:
        log.info("The claims have changed since these results. `tdb iterate` updates them.")
    return dataset


def stage(
    work: Workspace, dataset: Dataset, *, per_attribute: bool, priors: Mapping[str, float]
) -> None:
    """Create the views `input_fact` and `input_source`."""
    steps = sql.queries("truth/dataset")
    given = {
        "dataset_id": dataset.dataset_id,
        "per_attribute": per_attribute,
        "names": list(priors),
        "priors": list(priors.values()),
    }
    [(has_claims, strangers)] = work.execute(steps["check"], given)
    if not has_claims:
        raise TdbError(f"Dataset {dataset.name!r} has no claims. Load some with `tdb load claims`.")
    if strangers:
        raise TdbError(
            f"The priors name {strangers[0]!r}, which is not a source of {dataset.name!r}. "
            "Spell it as the claims do, or remove it."
        )
    work.execute(steps["stage"], given)
