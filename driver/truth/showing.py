"""List a dataset's rows in one of the public views, or its answers as a wide table."""

import logging
import os
from difflib import get_close_matches
from pathlib import Path

import psycopg

from tdb import sql
from tdb.db import Connection, TdbError, connect
from tdb.db.errors import first_line
from tdb.rows import Rows, writing
from tdb.truth import datasets, workbook

log = logging.getLogger("tdb")

MAX_COLUMNS = 1_600


def show(
    view: str,
    dataset: str | None = None,
    *,
    wide: bool = False,
    output: str | os.PathLike[str] | None = None,
    db: str | None = None,
) -> Rows:
    """The rows of a public view for one dataset. `datasets` needs no name.

    `wide` gives the truths a typed column for each attribute. `output` is a .csv, .xlsx or .parquet
    file to write the rows to. A workbook of close calls is a form, for `load_pins` once filled in.
    """
    views, view = sql.queries("truth/show"), view.replace("-", "_")
    if view not in views:
        guess = "".join(f" Did you mean {near}?" for near in get_close_matches(view, views, n=1))
        raise TdbError(f"There is no view called {view!r}.{guess} Choose from: {', '.join(views)}.")
    if dataset is None and view != "datasets":
        raise TdbError(f"Name a dataset: `tdb show {view} DATASET`.")
    if wide and view != "truths":
        raise TdbError("Only truths can be shown --wide.")
    if output:
        writing.writer_for(output)  # A wrong extension is refused before the query runs.
    with connect(db) as conn:
        if dataset is not None:
            needs_no_run = view in (
                "agreement",
                "datasets",
                "runs",
                "rules",
                "matches",
                "decisions",
            )
            (datasets.find if needs_no_run else datasets.published)(conn, dataset)
        asked = {"dataset": dataset}
        rows = _wide_truths(conn, asked) if wide else Rows.fetch(conn, views[view], asked)
        if dataset and output and (view, Path(output).suffix.lower()) == ("close_calls", ".xlsx"):
            workbook.save(conn, dataset, rows, output)
        elif output:
            rows.save(output)
    return rows


def create_wide_view(dataset: str, view_name: str, *, db: str | None = None) -> None:
    """Create a view with a typed column for each attribute, which follows the current run."""
    with connect(db) as conn:
        datasets.published(conn, dataset)
        asked = {"dataset": dataset, "view_name": view_name}
        try:
            conn.execute(sql.queries("truth/wide")["create_view"], asked)
        except (psycopg.ProgrammingError, psycopg.DataError, psycopg.InternalError) as error:
            raise TdbError(f"Cannot create the view: {first_line(error).rstrip('.')}.") from error


def _wide_truths(conn: Connection, asked: dict[str, str | None]) -> Rows:
    queries = sql.queries("truth/wide")
    [(query, names)] = conn.execute(queries["query"], asked)
    if len(names) > MAX_COLUMNS:
        raise TdbError(f"A wide table has at most {MAX_COLUMNS:,} columns. Leave out --wide.")
    for attribute, unit in conn.execute(queries["units"], asked):
        log.info("The unit of %s is %s.", attribute, unit)
    return Rows(names, conn.execute(f"{query} ORDER BY 1").fetchall() if names[1:] else [])
