"""Sort a table's rows into those that are blank, those that are rejected and those to load."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tdb.loaders.claims.columns import Positions
from tdb.loaders.claims.reshaping import reshaped
from tdb.loaders.tabular import Batch, Column
from tdb.loaders.tabular.batches import UNSTORABLE
from tdb.loaders.tabular.cells import Codes, Mask, text_column

_LONGEST_CONTENT = 2_000


class RejectedRow(NamedTuple):
    """A row that is not loaded. Its source and object spare their old claim from --replace."""

    line: int
    reason: str
    content: str
    source: str | None
    object: list[str] | None


@dataclass(frozen=True)
class Observations:
    """The columns of a batch that are loaded. No cell of any other column is here."""

    at: Positions
    lines: Codes
    columns: Mapping[int, Column]
    is_filled: Mapping[int, Mask]  # For each column, the rows whose cell is not empty.
    is_kept: Mask
    rejected: Sequence[RejectedRow]


def observations_in(batch: Batch, at: Positions, in_name: Sequence[str]) -> Observations:
    """`in_name` has the columns that the file's name gives, which follow the table's own."""
    batch = reshaped(batch, at)
    size = len(batch.lines)
    columns = {
        n: batch.column(n) if n < at.width else constant(in_name[n - at.width], size)
        for n in at.loaded
    }
    is_filled = {n: column.where(str.strip) for n, column in columns.items()}
    is_kept = _any(size, (filled for n, filled in is_filled.items() if n < at.width))
    rejected = list(_ragged_rows(batch, at, in_name))
    flaws = [
        *batch.flaws(columns.values()),
        *([] if at.source is None else [("no source", ~is_filled[at.source])]),
        ("no object", ~_any(size, (is_filled[n] for n in at.object))),
        ("repeats the header", _is_header(batch, at, columns)),
    ]
    for reason, is_flawed in flaws:
        for row in np.flatnonzero(is_flawed & is_kept).tolist():
            cells = {n: column[row] for n, column in columns.items()}
            line, content = int(batch.lines[row]), _content(cells.values())
            rejected.append(RejectedRow(line, reason, content, *_names(cells, at)))
        is_kept &= ~is_flawed
    rejected.sort(key=lambda row: row.line)
    return Observations(at, batch.lines, columns, is_filled, is_kept, rejected)


def constant(text: str, size: int) -> Column:
    """A column that has one text in every row."""
    return text_column(np.zeros(size, np.int32), [text])


def _ragged_rows(batch: Batch, at: Positions, in_name: Sequence[str]) -> Iterator[RejectedRow]:
    """Any cell of such a row may belong to any column, so it is kept only if all are loaded."""
    is_all_loaded = set(at.loaded) >= set(range(at.width))
    for line, reason, cells in batch.rejected:
        names = _names(dict(enumerate(cells)) | dict(enumerate(in_name, at.width)), at)
        yield RejectedRow(line, reason, _content(cells) if is_all_loaded else "", *names)


def _names(cells: Mapping[int, str], at: Positions) -> tuple[str | None, list[str] | None]:
    """A rejected row's source and the parts of its object, where it has them."""
    source = "" if at.source is None else _content([cells.get(at.source, "")])
    parts = [_content([cells.get(n, "")]) for n in at.object]
    return source or None, parts if any(parts) else None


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
