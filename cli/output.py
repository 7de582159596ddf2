"""Print rows to stdout, and notices and progress to stderr."""

import csv
import json
import math
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING

from tdb.cli.options import FormatName

if TYPE_CHECKING:
    from tdb.db import Progress, Rows

TABLE_ROWS = 1_000

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FORMULA = re.compile(r"(?!-+\Z|[+-][\d.,]+(?:[eE][+-]?\d+)?\Z)\s*[=+@-]")


def printable(text: str) -> str:
    """Text with the characters that would steer a terminal spelled out."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def notice(text: str) -> None:
    """Tell the user something that is not a result."""
    print(printable(text), file=sys.stderr)


def print_rows(rows: "Rows", format: FormatName = "table") -> None:
    """Print rows for a person, a spreadsheet or a program."""
    if rows.columns:
        {"table": _print_table, "csv": _print_csv, "json": _print_json}[format](rows)


@contextmanager
def progress_bar(description: str) -> Iterator["Progress"]:
    """A bar that shows only on a terminal, and leaves no trace."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich import console, progress

    stderr = console.Console(stderr=True)
    with progress.Progress(console=stderr, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _print_table(rows: "Rows") -> None:
    from tdb.cli.tables import print_table

    print_table(rows.columns, rows.rows[:TABLE_ROWS])
    if len(rows) > TABLE_ROWS:
        notice(f"The first {TABLE_ROWS:,} of {len(rows):,} rows. --format csv prints them all.")


def _print_csv(rows: "Rows") -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(_inert, rows.columns))
    writer.writerows(map(_inert, row) for row in rows)


def _inert(cell: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe leads it."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _print_json(rows: "Rows") -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    print("[" + ",\n ".join(encode(_jsonable(row)) for row in rows.dicts()) + "]")


def _jsonable(cell: object) -> object:
    match cell:
        case None | str() | int():
            return cell
        case float() | Decimal() if not math.isfinite(cell):
            return str(Decimal(cell))  # JSON has no NaN or Infinity, so text, as in PostgreSQL
        case float():
            return cell
        case Decimal():
            return int(cell) if cell == int(cell) else float(cell)
        case dict():
            return {name: _jsonable(value) for name, value in cell.items()}
        case list() | tuple():
            return list(map(_jsonable, cell))
        case _:
            return cell.isoformat() if isinstance(cell, date) else str(cell)
