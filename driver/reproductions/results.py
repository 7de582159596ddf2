"""What an experiment is given, and the table of cells that it gives back."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tdb.db import Connection, Progress
from tdb.rows import Rows


class Setup(NamedTuple):
    """An experiment's first argument. Its keyword arguments are its options."""

    conn: Connection
    db: str | None
    progress: Progress


class Cell(NamedTuple):
    """One value of a table, or one point of a figure. If it was not measured, the note says why."""

    row: str
    column: str
    published: float | None
    measured: float | None
    note: str | None = None


class Chart(NamedTuple):
    """Draw each column as a line over the rows, whose labels are numbers."""

    y_label: str
    log_x: bool = False


@dataclass(frozen=True)
class Table:
    """An experiment's cells, what they were measured on, and how to show them."""

    row_heading: str
    cells: Sequence[Cell]
    spell: Callable[[float], str] = "{:g}".format
    remarks: Sequence[str] = ()
    data_hashes: Mapping[str, str] = field(default_factory=dict)
    # What the experiment fixed for itself. Its options are recorded in any case.
    settings: Mapping[str, object] = field(default_factory=dict)

    def rows(self) -> Rows:
        """One row for each cell."""
        return Rows(Cell._fields, self.cells)

    def grid(self) -> Rows:
        """The table as a paper lays it out, with the published values in brackets."""
        columns = list(dict.fromkeys(cell.column for cell in self.cells))
        lines: dict[str, dict[str, str]] = defaultdict(lambda: dict.fromkeys(columns, ""))
        for cell in self.cells:
            measured = "not run" if cell.measured is None else self.spell(cell.measured)
            published = "" if cell.published is None else f" ({self.spell(cell.published)})"
            lines[cell.row][cell.column] = measured + published
        return Rows(
            [self.row_heading, *columns], [(row, *line.values()) for row, line in lines.items()]
        )

    def notes(self) -> list[str]:
        """Each note once, after the row and, unless it is about all of them, the columns."""
        noted: dict[tuple[str, str | None], list[str]] = defaultdict(list)
        for cell in self.cells:
            noted[cell.row, cell.note].append(cell.column)
        rows = [row for row, _ in noted]
        return [
            f"{', '.join([row, *columns] if rows.count(row) > 1 else [row])}: {note}"
            for (row, note), columns in noted.items()
            if note
        ]


def hash_files(paths: Iterable[Path]) -> dict[str, str]:
    """The SHA-256 of each file, by its name."""
    hashes = {}
    for path in paths:
        with path.open("rb") as file:
            hashes[path.name] = hashlib.file_digest(file, "sha256").hexdigest()
    return hashes
