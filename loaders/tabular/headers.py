"""Find a table's header, and the columns in it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

from tdb.db import TdbError
from tdb.loaders.tabular.batches import UNSTORABLE, UnreadableError

HEADER_ROWS = 100  # How far down the header may be.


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


class Header:
    """A table's columns by name."""

    def __init__(self, names: Sequence[str], table: str) -> None:
        self.names, self.table = names, table
        self._positions = defaultdict[str, list[int]](list)
        for position, name in enumerate(names):
            self._positions[column_key(name)].append(position)

    def find(self, *aliases: str) -> int | None:
        """The position of the first of these names that the header has."""
        for alias in aliases:
            found = self._positions.get(column_key(alias), [])
            if len(found) > 1:
                raise TdbError(
                    f"{self.table} has {len(found)} columns called {alias!r}. Rename all but one."
                )
            if found:
                return found[0]
        return None

    def __str__(self) -> str:
        return ", ".join(self.names)[:200]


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
