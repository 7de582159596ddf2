"""Run one of the papers' experiments by name, and store what it measured."""

import inspect
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from tdb import sql
from tdb.db import Connection, Progress, TdbError, connect
from tdb.reproductions import limits
from tdb.reproductions.results import Chart, Setup, Table
from tdb.rows import Rows


class Experiment(NamedTuple):
    """A function in this package that takes a `Setup` and returns a `Table`."""

    module: str
    function: str
    title: str
    chart: Chart | None = None


EXPERIMENTS = {
    # Sources and Facts
    "sf-figure-1": Experiment("examples", "figure_1", "The capitals, iteration by iteration"),
    "sf-example-1": Experiment("examples", "example_1", "Borda's scores for tied facts"),
    "sf-table-1": Experiment("table_1", "table_1", "Which properties each method satisfies"),
    "sf-table-2": Experiment("real", "table_2", "Eleven methods on Book"),
    "sf-table-3": Experiment("real", "table_3", "Eleven methods on Flight"),
    "sf-table-4": Experiment("synthetic", "table_4", "True and estimated reliabilities at 37%"),
    "sf-figure-2": Experiment(
        "synthetic", "figure_2", "Finding the true facts in synthetic graphs", Chart("CSI (%)")
    ),
    "sf-figure-3": Experiment(
        "synthetic",
        "figure_3",
        "Estimating reliability in synthetic graphs",
        Chart("Mean difference from the true reliability"),
    ),
    # Finding Reliable Sources
    "frs-table-2": Experiment("frs", "table_2", "The size of the corpus"),
    "frs-table-3": Experiment("frs", "table_3", "Finding sources with each representation"),
    "frs-table-4": Experiment("frs", "table_4", "Finding sources with each variant of context"),
    "frs-figure-2": Experiment(
        "frs", "figure_2", "Finding sources with more neighbours", Chart("score at 10", log_x=True)
    ),
}

FIGURE_FORMATS = (".png", ".svg", ".pdf")


@dataclass(frozen=True)
class Reproduction:
    """A stored reproduction. The view `tdb.reproductions` holds the same."""

    name: str
    reproduction_id: int
    settings: Mapping[str, object]
    table: Table
    figure: Path | None


def experiments() -> Rows:
    """What can be reproduced."""
    return Rows(("name", "shows"), [(name, each.title) for name, each in EXPERIMENTS.items()])


def reproduce(
    name: str,
    *,
    figure: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    db: str | None = None,
    **options: object,
) -> Reproduction:
    """Measure a paper's table or figure again, and store it beside the published values.

    The options are those of `tdb reproduce`. A figure is drawn to NAME.png unless told otherwise.
    """
    if name not in EXPERIMENTS:
        raise TdbError(f"There is nothing called {name!r}. Choose from {', '.join(EXPERIMENTS)}.")
    experiment = EXPERIMENTS[name]
    run = getattr(import_module(f"{__package__}.{experiment.module}"), experiment.function)
    options = _settled(name, run, options)
    limits.check(**options)
    path = _figure_path(name, figure)
    with connect(db) as conn:
        table = run(Setup(conn, db, progress or (lambda done, total: None)), **options)
        settings = {**options, **table.settings}
        reproduction_id = _store(conn, name, settings, table)
    if path and experiment.chart:
        from tdb.reproductions.figures import draw

        draw(table, experiment.chart, experiment.title, path)
    return Reproduction(name, reproduction_id, settings, table, path)


def _settled(
    name: str, run: Callable[..., Table], options: Mapping[str, object]
) -> dict[str, object]:
    """The options that were given, and the experiment's defaults for the others."""
    _, *parameters = inspect.signature(run).parameters.values()
    defaults = {parameter.name: parameter.default for parameter in parameters}
    given = {option: value for option, value in options.items() if value is not None}
    if strangers := [option for option in given if option not in defaults]:
        known = ", ".join(map(_flag, defaults)) or "no options"
        raise TdbError(f"{_flag(strangers[0])} does not apply to {name}, which takes {known}.")
    return defaults | given


def _flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def _figure_path(name: str, figure: str | PathLike[str] | None) -> Path | None:
    """Checked first, since the drawing comes after minutes of work."""
    if not EXPERIMENTS[name].chart:
        if figure:
            raise TdbError(f"{name} draws no figure. Leave out --figure.")
        return None
    path = Path(figure or f"{name}.png")
    if path.suffix.lower() not in FIGURE_FORMATS:
        raise TdbError(f"Cannot draw to {path}. End its name with {', '.join(FIGURE_FORMATS)}.")
    if not path.parent.is_dir():
        raise TdbError(f"There is no folder {path.parent}. Create it first.")
    return path


def _store(conn: Connection, name: str, settings: Mapping[str, object], table: Table) -> int:
    values = {
        "name": name,
        "settings": json.dumps(settings, default=str),
        "data_hashes": json.dumps(table.data_hashes),
        "cells": json.dumps(table.rows().dicts(), default=float),
        "version": sql.VERSION,
    }
    reproduction_id: int = conn.execute(sql.read("reproductions/store"), values).fetchall()[0][0]
    return reproduction_id
