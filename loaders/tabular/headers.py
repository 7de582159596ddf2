"""Find a table's header, and the columns in it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise
from statistics import mode

from tdb.db import TdbError
from tdb.loaders.tabular.batches import UNSTORABLE, UnreadableError

HEADER_ROWS = 100  # How far down the header may be.

# Years and days head columns too, as in financial tables.
_NUMBER = re.compile(r"(?!(?:19|20)\d\d(?:-\d\d-\d\d)?$)\W*\d[\d\W]*")
_RULE = re.compile(r"(?=.*--)[-:+ ]+")  # Markdown and SQL clients draw one under the header.
_UNIT = re.compile(r"[(\[](.+)[)\]]|((?!(?i:n/a))[^\s\d]{1,5}/\w{1,3}|%|°[CF]|[kcmµμ][gmlL])")


@dataclass(frozen=True)
class Layout:
    """What the caller knows about a table. All else is found by looking at it."""

    wanted: Sequence[Sequence[str]] = ()  # For each column sought, the names that it may have.
    columns: Sequence[str] = ()  # The header of a table that lacks one.
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    # Likewise, for names such as Source, which alone may be a word of the title or of the data.
    hints: Sequence[Sequence[str]] = ()

    @property
    def paths(self) -> list[str]:
        """The names sought that may reach into a nested field."""
        return [name for names in self.wanted for name in names if "." in name and "," not in name]

    def fit(self, cells: Sequence[str]) -> tuple[int, int]:
        """How much a row looks like the header. Greater is more."""
        names = {column_key(cell) for cell in cells if not is_number(cell)} - {""}
        keys = set(map(column_key, cells))
        found, hinted = (
            sum(not keys.isdisjoint(map(column_key, aliases)) for aliases in sought)
            for sought in (self.wanted, self.hints)
        )
        # The column of the rows' own names often has none.
        has_corner = len(names) > 1 and not cells[0].strip()
        if found or hinted > 1:  # Beside a column sought, numbers are names too, as of raters.
            return found + hinted, len(keys - {""}) + has_corner
        return 0, len(names) + has_corner


class Header:
    """A table's columns by name. An added column hides any of the table's own of that name."""

    def __init__(self, names: Sequence[str], table: str, added: Collection[str] = ()) -> None:
        self.names, self.table = [*names, *added], table
        self._positions = defaultdict[str, list[int]](list)
        for position, name in enumerate(names):
            self._positions[column_key(name)].append(position)
        for position, name in enumerate(added, len(names)):
            self._positions[column_key(name)] = [position]

    def find(self, *aliases: str) -> int | None:
        """The position of the first of these names that the header has. '' is the first unnamed."""
        for alias in aliases:
            found = self._positions.get(column_key(alias), [])
            if len(found) > 1 and alias:
                raise TdbError(
                    f"{self.table} has {len(found)} columns called {alias!r}. Rename all but one."
                )
            if found:
                return found[0]
        return None

    def has_all(self, names: Sequence[str]) -> bool:
        """Whether the header has these very spellings."""
        return set(names) <= set(self.names)

    def __str__(self) -> str:
        return abridged(self.names)


def abridged(names: Sequence[str]) -> str:
    """Names for a message. Of many, the last matter most: tools put their own columns first."""
    shown = names if len(names) <= 14 else [*names[:4], "…", *names[-9:]]
    return ", ".join(name[:60] for name in shown)


def split_header(rows: Sequence[Sequence[str]], layout: Layout) -> tuple[Sequence[str], int]:
    """The header, and the number of rows that come before the data."""
    top = rows[:HEADER_ROWS]
    if layout.columns:
        written, given = layout.columns, list(map(column_key, layout.columns))
        skip = next((n for n, row in enumerate(top, 1) if list(map(column_key, row)) == given), 0)
    else:
        written, skip = max(_candidates(top), key=lambda candidate: layout.fit(candidate[0]))
    skip += any(_RULE.fullmatch("".join(row)) for row in top[skip : skip + 1])
    names = [cell.strip() for cell in written]
    while names and not names[-1]:
        names.pop()
    # Mechanical Turk's rows lack its last two columns, which are for the requester to fill.
    if names[-2:] == ["Approve", "Reject"] and any(len(row) == len(names) - 2 for row in top):
        return names[:-2], skip
    if UNSTORABLE.search("".join(names)):
        raise UnreadableError("its header is not text. Name its encoding with --encoding")
    # Spreadsheets write unnamed columns at the end, and some programs end each row with a comma.
    widths = [
        len(row)
        for row in top[skip:]
        if len(row) == len(written) or (len(row) >= len(names) and not any(row[len(names) :]))
    ]
    return names + [""] * (mode(widths or [len(names)]) - len(names)), skip


def _candidates(top: Sequence[Sequence[str]]) -> Iterator[tuple[Sequence[str], int]]:
    """Each header that the rows may hold, with the number of rows up to its end."""
    rows = [[cell.strip() for cell in row] for row in top]
    for end, (upper, lower) in enumerate(pairwise([*rows, []]), 1):
        if len(upper) == len(lower) and (joined := _joined(upper, lower)):
            yield joined, end + 1
        yield upper, end


def _joined(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """The header that two rows make, if the lower has units, or the upper has groups of columns."""
    below = [(above, cell) for above, cell in zip(upper, lower, strict=True) if cell != above]
    units = [_UNIT.fullmatch(cell) for _, cell in below if cell]
    has_one_key = lower[:1] in ([""], upper[:1])
    if units and all(units) and has_one_key and all(above for above, _ in below):
        return [
            f"{above} ({unit[1] or unit[2]})" if (unit := _UNIT.fullmatch(cell)) else above
            for above, cell in zip(upper, lower, strict=True)
        ]
    # A group's name stands over its first column. Under a row of groups alone, the names repeat.
    filled = list(filter(None, lower))
    has_groups = any(cell and not above for above, cell in below[1:]) and (
        len(set(filled)) < len(filled) if not upper[0] else has_one_key
    )
    if not has_groups or sum(map(bool, upper)) < 2 or any(map(is_number, lower)):
        return []
    groups: Iterator[str] = accumulate(upper, lambda group, above: above or group)
    return [
        f"{group} {cell}".strip() if cell and cell != above else above
        for group, above, cell in zip(groups, upper, lower, strict=True)
    ]


def is_number(cell: str) -> bool:
    """Whether a cell looks like a number, and so unlike a column's name."""
    return bool(_NUMBER.fullmatch(cell.strip()))


@lru_cache(4096)  # The names sought are compared with every row at the top of every file.
def column_key(name: str) -> str:
    """A column's name without what people vary: case, spaces, underscores and hyphens."""
    return re.sub(r"[\s_\-\ufeff]+", "", unicodedata.normalize("NFKC", name).casefold())
