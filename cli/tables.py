"""Lay rows out for a person: as columns where they fit the terminal, and as records otherwise.

Rich's tables would do the columns, but take 0.47 s for a thousand rows where these take 0.01 s.
"""

import sys
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from tdb.cli.terminal import printable, terminal_width, wrapped
from tdb.rows.writing import as_text

_GAP = "  "
_NARROWEST_WRAPPED = 10


class _Column(NamedTuple):
    name: str
    cells: list[str]
    numeric: bool

    @property
    def width(self) -> int:
        return max(map(cell_len, [self.name, *self.cells]))

    @property
    def least_width(self) -> int:
        """Long text may wrap, but not a name or a number."""
        least = max(cell_len(self.name), min(self.width, _NARROWEST_WRAPPED))
        return self.width if self.numeric else least


def print_table(
    names: Sequence[str],
    rows: Sequence[Sequence[object]],
    *,
    spare: Sequence[str] = (),
    always_fit: bool = False,
) -> None:
    """Unless `always_fit`, a row in a pipe stays on one line, for grep.

    The `spare` columns are left out if they are empty, and in that order where room is short.
    """
    columns = [_column(name, [row[n] for row in rows]) for n, name in enumerate(names)]
    if len(columns) > 1:  # most datasets have no attributes
        columns = [
            column
            for column in columns
            if column.name not in ("attribute", *spare) or any(column.cells)
        ]
    must_fit = rows and (always_fit or sys.stdout.isatty())
    if not must_fit or sum(c.width for c in columns) <= _room(columns):
        _print_columns(columns, [column.width for column in columns])
        return
    # Where room is short, a flag that no row raises goes first.
    kept = [c for c in columns if c.name not in ("tied", "pinned") or "yes" in c.cells]
    for dropped in range(len(spare) + 1):
        shown = [column for column in kept if column.name not in spare[:dropped]]
        if sum(column.least_width for column in shown) <= _room(shown):
            _print_columns(shown, _narrowed(shown))
            return
    _print_records(columns)


def _room(columns: list[_Column]) -> int:
    return terminal_width() - len(_GAP) * (len(columns) - 1)


def _column(name: str, values: list[object]) -> _Column:
    fractions = [abs(value) for value in values if isinstance(value, float)]
    decimals = 3 if max(fractions, default=0) < 10 else 2
    numeric = any(type(value) in (int, float, Decimal) for value in values)
    return _Column(printable(name), [_text(value, decimals) for value in values], numeric)


def _text(value: object, decimals: int) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            plain = value == 0 or 10**-decimals <= abs(value) < 1e15
            return f"{value:.{decimals}f}" if plain else f"{value:.2g}"
        case datetime():
            return f"{value:%Y-%m-%d %H:%M:%S}"
        case _:
            return printable(as_text(value)).replace("\n", " ").replace("\t", " ")


def _narrowed(columns: list[_Column]) -> list[int]:
    """Share the room: each column gets its least width, and the narrowest grows first."""
    widths = [column.least_width for column in columns]
    wanted = [column.width for column in columns]
    for _ in range(min(_room(columns), sum(wanted)) - sum(widths)):
        _, narrowest = min((width, n) for n, width in enumerate(widths) if width < wanted[n])
        widths[narrowest] += 1
    return widths


def _print_columns(columns: list[_Column], widths: list[int]) -> None:
    def print_line(cells: Sequence[str]) -> None:
        padded = []
        for cell, width, column in zip(cells, widths, columns, strict=True):
            space = " " * (width - cell_len(cell))
            padded.append(space + cell if column.numeric else cell + space)
        print(_GAP.join(padded).rstrip())

    print_line([column.name for column in columns])
    print_line(["─" * width for width in widths])
    for row in zip(*(column.cells for column in columns), strict=True):
        for line in zip_longest(*map(wrapped, row, widths), fillvalue=""):
            print_line(line)


def _print_records(columns: list[_Column]) -> None:
    width = min(max(cell_len(column.name) for column in columns), terminal_width() // 2)
    room = terminal_width() - width - len(_GAP)
    for row in zip(*(column.cells for column in columns), strict=True):
        for column, cell in zip(columns, row, strict=True):
            lines = wrapped(column.name, width), wrapped(cell, room)
            for name, text in zip_longest(*lines, fillvalue=""):
                print(f"{set_cell_size(name, width)}{_GAP}{text}".rstrip())
        print()
