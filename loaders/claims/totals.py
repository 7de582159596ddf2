"""Keep the row of totals at the foot of a table from passing for a source or an object."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tdb.loaders.claims.columns import Positions
from tdb.loaders.tabular import Batch, Rejection
from tdb.loaders.tabular.batches import batch_of

_LABEL = re.compile(r"\s*(grand\s+)?totals?\s*:?\s*", re.IGNORECASE)
_REASON = "looks like a row of totals (if it is none, move it up)"

Located = tuple[Batch, Positions]


def reject_totals(parts: Iterator[Located]) -> Iterator[Located]:
    """One table's batches. A row that looks like totals is held back until another has a value."""
    held: list[Located] = []
    for batch, at in parts:
        if (last := _last_with_a_value(batch, at)) is not None:
            yield from held
            held = []
            if _is_total(batch, at, last):
                line, rows = batch.lines[last], dict(batch.rows())
                held = [(batch_of(batch.header, [(line, rows.pop(line))]), at)]
                rest = batch_of(batch.header, rows.items())
                batch = replace(batch, lines=rest.lines, columns=rest.columns)
        yield batch, at
    for batch, at in held:
        rejected = [Rejection.of(line, _REASON, cells) for line, cells in batch.rows()]
        yield replace(batch_of(batch.header, []), rejected=rejected), at


def _last_with_a_value(batch: Batch, at: Positions) -> int | None:
    columns = [batch.columns[position] for position, _ in at.values]
    rows = reversed(range(len(batch.lines)))
    return next((row for row in rows if any(column[row].strip() for column in columns)), None)


def _is_total(batch: Batch, at: Positions, row: int) -> bool:
    """Its only name is the label, which no other row has. Total is also a company."""
    keys = [batch.columns[n] for n in (at.source, *at.object) if n is not None and n < at.width]
    named = [column for column in keys if any(map(str.isalpha, column[row]))]
    return len(named) == 1 and all(
        _LABEL.fullmatch(column[row]) and column.count(column[row]) == 1 for column in named
    )
