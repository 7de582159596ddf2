"""What every format is read into, and the rules on headers and rows that they share."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import mode
from typing import NamedTuple

from tdb.db import TdbError

MAX_CELL = 100_000
MAX_LINE = 4_000_000
BATCH_ROWS = 2_000
HEADER_ROWS = 100  # How far down the header may be.

UNSTORABLE = re.compile("[\0\ud800-\udfff]")

Row = tuple[int, Sequence[str]]
"""A line number, and the cells of the row that starts there."""


class UnreadableError(Exception):
    """A fault in a table, told without the table's name."""


@dataclass(frozen=True)
class Layout:
    """What the caller knows about a table. All else is found by looking at it."""

    wanted: Sequence[Sequence[str]] = ()  # For each column sought, the names that it may have.
    columns: Sequence[str] = ()  # The header of a table that lacks one.
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None

    def fit(self, cells: Sequence[str]) -> tuple[int, int]:
        """How much a row looks like the header. Greater is more."""
        names = set(map(column_key, cells))
        found = sum(not names.isdisjoint(map(column_key, aliases)) for aliases in self.wanted)
        return found, len(names - {""})


class Rejection(NamedTuple):
    """A row that cannot be used."""

    line: int
    reason: str
    content: str

    @classmethod
    def of(cls, line: int, reason: str, cells: Iterable[str]) -> "Rejection":
        """Keep enough of the row to recognise it, in characters that PostgreSQL can store."""
        return cls(line, reason, UNSTORABLE.sub("\ufffd", " | ".join(cells)[:2_000]))


@dataclass
class Batch:
    """Some rows, column by column. A later batch of JSON Lines may have more columns."""

    header: Sequence[str]
    lines: Sequence[int]
    columns: Sequence[Sequence[str]]
    rejected: list[Rejection] = field(default_factory=list)
    guessed_encoding: str | None = None  # If the file is not Unicode.
    done: float = 1.0  # The share of the table that has been read.

    def rows(self, width: int | None = None) -> Iterator[Row]:
        """The rows that are not blank, judged by their first `width` cells or by all."""
        rows = zip(self.lines, zip(*self.columns, strict=True), strict=True)
        return (row for row in rows if "".join(row[1][:width]).strip())


def batch_of(header: Sequence[str], rows: Iterable[Row]) -> Batch:
    """Gather rows, and reject those that do not fit the header."""
    width, lines, kept, rejected = len(header), [], [], []
    for line, cells in rows:
        text = "".join(cells)
        if not text.strip():
            continue
        if len(text) > MAX_CELL and max(map(len, cells)) > MAX_CELL:
            raise too_long(line)
        if len(cells) != width:
            reason = f"expected {width} cells, found {len(cells)}"
            rejected.append(Rejection.of(line, reason, cells))
        elif UNSTORABLE.search(text):
            rejected.append(Rejection.of(line, "holds a NUL or a broken character", cells))
        else:
            lines.append(line)
            kept.append(cells)
    return Batch(header, lines, list(zip(*kept, strict=True)) or [()] * width, rejected)


def too_long(line: int) -> UnreadableError:
    """The refusal of a cell past the limit."""
    return UnreadableError(
        f"line {line} has a cell of more than {MAX_CELL:,} characters. "
        "Shorten it, or close its quote"
    )


def split_header(rows: Sequence[Sequence[str]], layout: Layout) -> tuple[Sequence[str], int]:
    """The header, and the number of rows that come before the data."""
    top = rows[:HEADER_ROWS]
    if layout.columns:
        written, given = layout.columns, list(map(column_key, layout.columns))
        skip = next((n for n, row in enumerate(top, 1) if list(map(column_key, row)) == given), 0)
    else:
        best = max(range(len(top)), key=lambda n: layout.fit(top[n]))
        written, skip = top[best], best + 1
    names = [cell.strip() for cell in written]
    while names and not names[-1]:
        names.pop()
    if UNSTORABLE.search("".join(names)):
        raise UnreadableError("its header is not text. Name its encoding with --encoding")
    # Spreadsheets write unnamed columns at the end, and some programs end each row with a comma.
    widths = [
        len(row)
        for row in top[skip:]
        if len(row) == len(written) or (len(row) >= len(names) and not any(row[len(names) :]))
    ]
    return names + [""] * (mode(widths or [len(names)]) - len(names)), skip


def column_key(name: str) -> str:
    """A column's name without what people vary: case, spaces, underscores and hyphens."""
    return re.sub(r"[\s_\-\ufeff]+", "", unicodedata.normalize("NFKC", name).casefold())


def find_column(header: Sequence[str], aliases: Sequence[str], table: str) -> int | None:
    """The position of the first of these names that the header has."""
    for alias in aliases:
        found = [n for n, name in enumerate(header) if column_key(name) == column_key(alias)]
        if len(found) > 1:
            raise TdbError(
                f"{table} has {len(found)} columns called {alias!r}. Rename all but one."
            )
        if found:
            return found[0]
    return None
