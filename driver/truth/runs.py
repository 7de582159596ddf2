"""Call `tdb.iterate`, and show its progress."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from psycopg.types.json import Jsonb

from tdb import sql
from tdb.db import Connection, TdbError, connect
from tdb.db.messages import watching
from tdb.truth.priors import Priors, read_priors

Watcher = Callable[[int, float], None]
"""Called after each iteration with its number and how far the reliabilities moved."""

Trust = str | Sequence[str] | Mapping[str, str]
"""Sources, each perhaps as ATTRIBUTE=SOURCE, or a mapping from attributes to sources."""


@dataclass(frozen=True)
class Run:
    """A published run. `contested` and `ties` count objects."""

    dataset: str
    run_id: int
    method: str
    chosen_method: str
    reason: str | None
    iterations: int
    converged: bool
    objects: int
    contested: int
    ties: int
    sources: int
    summary: str = field(repr=False)

    def __str__(self) -> str:
        return self.summary


def iterate(
    dataset: str,
    *,
    method: str | None = None,
    epsilon: float | None = None,
    max_iterations: int | None = None,
    scores: Sequence[float] | None = None,
    per_attribute: bool | None = None,
    priors: Priors | None = None,
    trust: Trust | None = None,
    half_life: str | timedelta | None = None,
    defaults: bool = False,
    watch: Watcher | None = None,
    db: str | None = None,
) -> Run:
    """Find a dataset's answers and its sources' reliabilities, and publish them in one step.

    An option that is not given keeps the last run's setting, unless `defaults` is true.
    """
    steps = sql.queries("truth/running")
    given = _arguments(
        dataset,
        method=method,
        epsilon=epsilon,
        max_iterations=max_iterations,
        scores=scores,
        per_attribute=per_attribute,
        priors=priors,
        trust=trust,
        half_life=half_life,
        defaults=defaults,
    )
    with connect(db) as conn, _watched(conn, watch):
        conn.execute(steps["iterate"], given)
        [row] = conn.execute(steps["summary"], {"dataset": dataset})
    return Run(*row)


@contextmanager
def trial(conn: Connection, dataset: str, **options: Any) -> Iterator[None]:
    """Within the block, this connection's views show a run that is then discarded.

    The options are those of `iterate`.
    """
    with conn.transaction(force_rollback=True):
        conn.execute(sql.queries("truth/running")["try"], _arguments(dataset, **options))
        yield


def _arguments(
    dataset: str,
    *,
    scores: Sequence[float] | None = None,
    priors: Priors | None = None,
    trust: Trust | None = None,
    half_life: str | timedelta | None = None,
    **others: object,
) -> dict[str, object]:
    # PostgreSQL would take a bare number for seconds.
    if half_life is not None and not re.fullmatch(r"0|.*\d.*[a-z:].*", str(half_life), re.I):
        raise TdbError(f"--half-life is {half_life!r}. Give a number and a unit, as in 7d or 12h.")
    if isinstance(trust, str):
        trust = [trust]
    elif isinstance(trust, Mapping):
        trust = [f"{attribute}={source}" for attribute, source in trust.items()]
    return {
        **dict.fromkeys(["method", "epsilon", "max_iterations", "per_attribute"]),
        "defaults": False,
        **others,
        "dataset": dataset,
        "half_life": None if half_life is None else str(half_life),
        "scores": None if scores is None else list(map(str, scores)),
        "priors": None if priors is None else Jsonb(read_priors(priors)),
        "trust": None if trust is None else [str(name) for name in trust if name != ""],
    }


@contextmanager
def _watched(conn: Connection, watch: Watcher | None) -> Iterator[None]:
    """A transaction that reports each iteration, and is rolled back if `watch` raises."""
    raised: list[BaseException] = []

    def report(message: str) -> None:
        if watch and not raised:
            progress = json.loads(message)
            try:
                watch(progress["iteration"], float(progress["distance"]))
            except BaseException as error:  # psycopg would swallow it
                raised.append(error)
                conn.cancel_safe()

    with watching(conn, report):
        try:
            yield
        finally:
            if raised:
                raise raised[0] from None
