"""Turn a table's rows, long or wide, into observations: a source's value for an object."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

from tdb.loaders.claims.columns import Positions
from tdb.loaders.tabular import Batch, Rejection
from tdb.loaders.tabular.batches import batch_of


@dataclass(frozen=True)
class Observations:
    """Parallel columns. One text in place of `attributes` holds for every row."""

    lines: Sequence[int]
    sources: Sequence[str] | None
    objects: Sequence[str]
    attributes: Sequence[str] | str
    values: Sequence[str]
    times: Sequence[str] | None

    def not_empty(self) -> "Observations":
        """Those that have a value."""
        if all(map(str.strip, self.values)):
            return self
        said = list(map(str.strip, self.values))
        kept: dict[str, Any] = {
            name: list(compress(column, said))
            for name, column in vars(self).items()
            if not isinstance(column, str | None)
        }
        return replace(self, **kept)


def observations(batch: Batch, at: Positions) -> Iterator[Observations]:
    """The observations in each value column."""
    cells = batch.columns
    objects = _object_names([cells[position] for position in at.object])
    for position, attribute in at.values:
        yield Observations(
            batch.lines,
            None if at.source is None else cells[at.source],
            objects,
            attribute if at.attribute is None else cells[at.attribute],
            cells[position],
            None if at.time is None else cells[at.time],
        )


def keyed_rows(batch: Batch, at: Positions) -> Batch:
    """The batch, with the rows that name no source or no object among the rejected."""
    first = at.object[0]
    keys = [batch.columns[position] for position in (at.source, first) if position is not None]
    if all(all(map(str.strip, key)) for key in keys) and batch.header[first] not in keys[-1]:
        return batch
    kept, rejected = [], []
    for line, cells in batch.rows(at.width):
        if reason := _flaw(cells, batch.header, at):
            rejected.append(Rejection.of(line, reason, cells))
        else:
            kept.append((line, cells))
    return replace(batch_of(batch.header, kept), rejected=batch.rejected + rejected)


def _flaw(cells: Sequence[str], header: Sequence[str], at: Positions) -> str | None:
    if at.source is not None and not cells[at.source].strip():
        return "no source"
    if not any(cells[position].strip() for position in at.object):
        return "no object"
    if all(cells[position] == header[position] for position in (*at.object, at.values[0][0])):
        return "repeats the header"
    return None


def _object_names(parts: Sequence[Sequence[str]]) -> Sequence[str]:
    """Parts are joined by |, which is escaped within them so that keys stay apart."""
    if len(parts) == 1:
        return parts[0]
    escaped = ([c.strip().replace("\\", r"\\").replace("|", r"\|") for c in part] for part in parts)
    return list(map("|".join, zip(*escaped, strict=True)))
