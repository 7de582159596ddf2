"""Write a dataset's current run as one self-contained HTML page."""

import logging
import os
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import psycopg

from tdb import sql
from tdb.db import TdbError, connect
from tdb.pages import template
from tdb.rows import Rows
from tdb.truth import datasets
from tdb.truth.scoring import evaluate

log = logging.getLogger("tdb")

PLOT_WIDTH, PLOT_HEIGHT = 560, 300
_LETTER_WIDTH, _LINE_HEIGHT, _LONGEST_LABEL = 6.5, 13, 24


def report(dataset: str, file: str | os.PathLike[str], *, db: str | None = None) -> None:
    """Alerts, reliability, close calls, likely copiers, changes, accuracy and calibration."""
    with connect(db) as conn:
        conn.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ  # all parts show one run
        with conn.transaction():
            found = datasets.published(conn, dataset)
            asked = {"dataset": dataset, "dataset_id": found.dataset_id, "run_id": found.run_id}
            parts = {
                name: Rows.fetch(conn, query, asked).dicts()
                for name, query in sql.queries("truth/report").items()
            }
    by_attribute = sorted(parts["heat_map"], key=itemgetter("attribute_id"))
    page = template(Path(__file__).with_name("report.html")).render(
        parts,
        dataset=dataset,
        previous=found.previous_run_id,
        scores=_scores(dataset, db) if parts["gold"] and not found.stale else [],
        points=list(_points(parts["sources"])),
        heat_attributes=list(dict.fromkeys(cell["attribute"] for cell in by_attribute)),
        heat_rows={
            source: {cell["attribute"]: cell for cell in cells}
            for source, cells in groupby(parts["heat_map"], itemgetter("source"))
        },
        width=PLOT_WIDTH,
        height=PLOT_HEIGHT,
    )
    Path(file).write_text(page, encoding="utf-8")


def _scores(dataset: str, db: str | None) -> list[dict[str, Any]]:
    try:
        return evaluate(dataset, db=db).dicts()
    except TdbError as error:
        log.info("The report shows no accuracy. %s", error)
        return []


def _points(sources: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Place each rated source in the plot, with its name where that covers no other name."""
    taken: list[tuple[float, float, float]] = []
    for source in sorted(sources, key=lambda source: -source["claims"]):
        if source["reliability"] is None:
            continue
        name = " · ".join(filter(None, (source["source"], source["attribute"])))
        label = name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…"
        x, y = source["coverage"] * PLOT_WIDTH, (1 - source["reliability"]) * PLOT_HEIGHT
        end = x + 8 + len(label) * _LETTER_WIDTH
        free = all(
            abs(y - row) > _LINE_HEIGHT or end < left or right < x for left, right, row in taken
        )
        if free:
            taken.append((x, end, y))
        yield source | {"x": x, "y": y, "name": name, "label": label if free else None}
