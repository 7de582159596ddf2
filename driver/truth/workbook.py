"""The close calls as a workbook for a person to fill in, and `tdb load pins` to read back."""

import os
from collections import defaultdict
from functools import partial
from itertools import chain
from typing import Any

from tdb import sql
from tdb.db import Connection
from tdb.loaders.claims.columns import DECISION, UNITS
from tdb.loaders.tabular.headers import column_key
from tdb.rows import Rows, writing

NO_ANSWER = "(no answer)"

_TO_FILL = ("pin", "reason", "decided_by")
_MOST_SOURCES = 200  # Nobody reads more columns than this, so a crowd gets the list alone.
_MOST_CHOICES = 30

Subject = tuple[str, str | None]


def save(conn: Connection, dataset: str, calls: Rows, file: str | os.PathLike[str]) -> None:
    """After the calls' own columns come those to fill in, and then what each source says.

    A row's choices are in hidden columns of that row, so that they move with it in a sort.
    """
    said, choices = _votes(conn, dataset)
    sources = sorted({source for claims in said.values() for source in claims})
    sources = sources if len(sources) <= _MOST_SOURCES else []
    width = max(map(len, choices.values()), default=0) + 1
    names = [*calls.columns, *_TO_FILL]
    for source in sources:
        names.append(_unused(source, names))
    names += [_unused(f"choice {n + 1}", names) for n in range(width)]
    rows = [
        (
            *call,
            *[None] * len(_TO_FILL),
            *map(said[call[:2]].get, sources),
            *[*choices[call[:2]], NO_ANSWER, *[None] * width][:width],
        )
        for call in calls
    ]
    form = partial(_make_form, pin=len(calls.columns), choices=width, size=(len(rows), len(names)))
    with writing.replacing(file) as draft:
        writing.write_workbook(names, rows, draft, finish=form)


def _votes(
    conn: Connection, dataset: str
) -> tuple[dict[Subject, dict[str, str]], dict[Subject, list[str]]]:
    """For each call, each source's value, and the values from best to worst."""
    said: dict[Subject, dict[str, str]] = defaultdict(dict)
    choices: dict[Subject, list[str]] = defaultdict(list)
    query = sql.queries("truth/workbook")["candidates"]
    for object, attribute, value, sources in conn.execute(query, {"dataset": dataset}):
        said[object, attribute].update(dict.fromkeys(sources, value))
        if len(choices[object, attribute]) < _MOST_CHOICES:
            choices[object, attribute].append(value)
    return said, choices


def _unused(name: str, names: list[str]) -> str:
    """A source called `pin` or `unit` must not be read back as that column."""
    taken = set(map(column_key, [*names, *DECISION, *chain(*UNITS)]))
    while column_key(name) in taken:
        name += " says"
    return name


def _make_form(book: Any, sheet: Any, *, pin: int, choices: int, size: tuple[int, int]) -> None:
    from xlsxwriter.utility import xl_col_to_name

    rows, columns = size
    # As text, or the spreadsheet would turn a typed 00501 into 501.
    to_fill = book.add_format({"num_format": "@", "bg_color": "#FFF8DC"})
    sheet.set_column(pin, pin + len(_TO_FILL) - 1, 24, to_fill)
    sheet.set_column(columns - choices, columns - 1, options={"hidden": True})
    sheet.freeze_panes(1, 2)
    first, last = xl_col_to_name(columns - choices), xl_col_to_name(columns - 1)
    listed = {"validate": "list", "source": f"=${first}2:${last}2", "show_error": False}
    sheet.data_validation(1, pin, max(rows, 1), pin, listed)
