"""Sort a table's rows into those that are blank, those that are rejected and those to load."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tdb.loaders.claims.columns import Positions
from tdb.loaders.tabular import Batch, Column
from tdb.loaders.tabular.batches import UNSTORABLE
from tdb.loaders.tabular.cells import Codes, Mask, text_column

_LONGEST_CONTENT = 2_000


@dataclass(frozen=True)
class Observations:
    """The columns of a batch that are loaded. No cell of any other column is here."""

    at: Positions
    lines: Codes
    columns: Mapping[int, Column]
    is_filled: Mapping[int, Mask]  # For each column, the rows whose cell is not empty.
    is_kept: Mask
    rejected: Sequence[tuple[int, str, str]]  # Each row's line, reason and content.


def observations_in(batch: Batch, at: Positions, in_name: Sequence[str]) -> Observations:
    """`in_name` has the columns that the file's name gives, which follow the table's own."""
    size = len(batch.lines)
    columns = {
        n: batch.column(n) if n < at.width else constant(in_name[n - at.width], size)
        for n in at.loaded
    }
    is_filled = {n: column.where(str.strip) for n, column in columns.items()}
    is_kept = _any(size, (filled for n, filled in is_filled.items() if n < at.width))
    rejected = list(_ragged_rows(batch, at))
    flaws = [
        *batch.flaws(columns.values()),
        *([] if at.source is None else [("no source", ~is_filled[at.source])]),
        ("no object", ~_any(size, (is_filled[n] for n in at.object))),
        ("repeats the header", _is_header(batch, at, columns)),
    ]
    for reason, is_flawed in flaws:
        for row in np.flatnonzero(is_flawed & is_kept).tolist():
            cells = (column[row] for column in columns.values())
            rejected.append((int(batch.lines[row]), reason, _content(cells)))
        is_kept &= ~is_flawed
    return Observations(at, batch.lines, columns, is_filled, is_kept, sorted(rejected))


def constant(text: str, size: int) -> Column:
    """A column that has one text in every row."""
    return text_column(np.zeros(size, np.int32), [text])


def _ragged_rows(batch: Batch, at: Positions) -> Iterator[tuple[int, str, str]]:
    """Any cell of such a row may belong to any column, so it is kept only if all are loaded."""
    is_all_loaded = set(at.loaded) >= set(range(at.width))
    for line, reason, cells in batch.rejected:
        yield line, reason, _content(cells) if is_all_loaded else ""


def _is_header(batch: Batch, at: Positions, columns: Mapping[int, Column]) -> Mask:
    """Files that were joined end to end repeat their header, perhaps after a byte order mark."""
    is_header = np.ones(len(batch.lines), bool)
    for n in (at.values[0][0], *at.object):
        if n < at.width and is_header.any():
            name = batch.header[n]
            is_header &= columns[n].where(lambda cell: cell.strip(" \ufeff") == name)  # noqa: B023
    return is_header


def _any(size: int, masks: Iterable[Mask]) -> Mask:
    found = np.zeros(size, bool)
    for mask in masks:
        found |= mask
    return found


def _content(cells: Iterable[str]) -> str:
    """Enough of a row to recognise it, in characters that PostgreSQL can store."""
    return UNSTORABLE.sub("\ufffd", " | ".join(cells)[:_LONGEST_CONTENT])
