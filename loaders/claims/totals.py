"""Keep the row of totals at the foot of a table from passing for a source or an object."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tdb.loaders.claims.columns import Positions
from tdb.loaders.claims.numbers import read_number
from tdb.loaders.tabular import Batch, Rejection
from tdb.loaders.tabular.batches import batch_of

_LABEL = re.compile(r"\s*(grand\s+)?totals?\s*:?\s*", re.IGNORECASE)
_REASON = "looks like a row of totals (if it is none, move it up)"

Located = tuple[Batch, Positions]


def reject_totals(parts: Iterator[Located]) -> Iterator[Located]:
    """One table's batches. A row that looks like totals is held back until another has a value."""
    held: list[Located] = []
    before = None
    for batch, at in parts:
        if (last := _last_with_a_value(batch, at)) is not None:
            yield from held
            held = []
            if _is_total(batch, at, last, before):
                line, rows = batch.lines[last], dict(batch.rows())
                held = [(batch_of(batch.header, [(line, rows.pop(line))]), at)]
                rest = batch_of(batch.header, rows.items())
                batch = replace(batch, lines=rest.lines, columns=rest.columns)
            before = batch
        yield batch, at
    for batch, at in held:
        rejected = [Rejection.of(line, _REASON, cells) for line, cells in batch.rows()]
        yield replace(batch_of(batch.header, []), rejected=rejected), at


def _last_with_a_value(batch: Batch, at: Positions) -> int | None:
    columns = [batch.columns[position] for position, _ in at.values]
    rows = reversed(range(len(batch.lines)))
    return next((row for row in rows if any(column[row].strip() for column in columns)), None)


def _is_total(batch: Batch, at: Positions, row: int, before: Batch | None) -> bool:
    """It has the label, and a number that can be a sum. Total is also a company."""
    names = (batch.columns[n][row] for n in (at.source, *at.object) if n is not None)
    return any(map(_LABEL.fullmatch, names)) and any(
        _is_sum(batch.columns[n][row], [*_column(before, n), *batch.columns[n][:row]])
        for n, _ in at.values
    )


def _column(batch: Batch | None, position: int) -> Sequence[str]:
    return batch.columns[position] if batch and position < len(batch.columns) else ()


def _is_sum(cell: str, above: Sequence[str]) -> bool:
    """Of a long table only the last rows are at hand, which add up to less. Cells are rounded."""
    readings = [read_number(text.strip().casefold()) for text in (cell, *above)]
    for total, *parts in zip(*readings, strict=True):  # Under each decimal mark.
        terms = [float(part) for part in parts if part]
        if total and len(terms) > 1 and abs(float(total)) >= 0.99 * abs(sum(terms)) > 0:
            return True
    return False
