"""Print rows to stdout, and notices and progress to stderr."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tdb.cli.options import FormatName
from tdb.cli.terminal import CONTROL
from tdb.cli.terminal import printable as printable

if TYPE_CHECKING:
    from tdb.db import Progress
    from tdb.rows import Rows

TABLE_ROWS = 1_000


def notice(text: str) -> None:
    """Tell the user something that is not a result."""
    print(printable(text), file=sys.stderr)


def print_rows(rows: "Rows", format: FormatName = "table", *, spare: Sequence[str] = ()) -> None:
    """Print rows for a person, a spreadsheet or a program. A table may omit the `spare` columns."""
    if rows.columns and format == "table":
        _print_table(rows, spare)
    elif rows.columns:
        {"csv": _print_csv, "json": _print_json}[format](rows)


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


def _print_table(rows: "Rows", spare: Sequence[str]) -> None:
    from tdb.cli.tables import print_table

    print_table(rows.columns, rows.rows[:TABLE_ROWS], spare=spare)
    if len(rows) > TABLE_ROWS:
        notice(f"The first {TABLE_ROWS:,} of {len(rows):,} rows. --format csv prints them all.")


def _print_csv(rows: "Rows") -> None:
    from tdb.rows.writing import csv_lines

    lines = csv_lines(rows.columns, rows.rows)
    sys.stdout.writelines(map(printable, lines) if sys.stdout.isatty() else lines)


def _print_json(rows: "Rows") -> None:
    from tdb.rows.writing import jsonable

    encode = json.JSONEncoder(ensure_ascii=False).encode
    text = "[" + ",\n ".join(encode(jsonable(row)) for row in rows.dicts()) + "]"
    print(CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text))
