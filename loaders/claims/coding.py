"""Give observations integer codes, so that each distinct cell is sent to PostgreSQL only once."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from tdb.loaders.claims.observations import Observations, constant
from tdb.loaders.tabular import Column
from tdb.loaders.tabular.cells import Codes

_ENTRY = 200  # The bytes that an entry of a codebook takes beside its text.

Key = tuple[Any, ...]


class Codebook(dict[Key, int]):
    """Gives each new key the next code, from 1."""

    def __init__(self) -> None:
        self.size = 0  # In bytes, roughly.
        self._last = 0

    def __missing__(self, key: Key) -> int:
        self[key] = self._last = self._last + 1
        return self._last

    def encode(self, columns: Sequence[Column], rows: Codes, *, typed: bool = False) -> Codes:
        """The code of each row's cells. If `typed`, the last cell's type is part of the key."""
        combinations, count = _combined(columns, rows)
        examples = np.full(count, -1)
        examples[combinations] = rows
        used = np.flatnonzero(examples >= 0)
        positions = [column.codes[examples[used]].tolist() for column in columns]
        fields = [_pick(column.texts, at) for column, at in zip(columns, positions, strict=True)]
        if typed:
            fields.append(_pick(columns[-1].types, positions[-1]))
        known, codes = len(self), np.zeros(count, np.int32)
        codes[used] = np.fromiter(map(self.__getitem__, zip(*fields, strict=True)), np.int32)
        if added := len(self) - known:
            self.size += added * (_ENTRY + sum(len("".join(f)) for f in fields) // len(used))
        return codes[combinations]

    def drain(self) -> Iterator[tuple[int, Key]]:
        """Hand over the entries and forget them. A key that comes again gets a new code."""
        yield from zip(self.values(), self, strict=True)
        self.clear()
        self.size = 0


class Coder:
    """Codes the observations of a load, and counts its empty cells."""

    def __init__(self, *, is_timed: bool) -> None:
        self.sources, self.attributes = Codebook(), Codebook()
        self.objects, self.values, self.times = Codebook(), Codebook(), Codebook()
        self.empty = 0
        self._is_timed = is_timed

    def encode(self, file_id: int, found: Observations) -> Iterator[bytes]:
        """Rows of the staging table, in COPY's binary format."""
        at, columns, size = found.at, found.columns, len(found.lines)
        kept = np.flatnonzero(found.is_kept)
        if not len(kept):
            return
        # Sources are coded before empty cells are dropped, since a silent source is a source too.
        sources, times = np.ones(size, np.int32), np.zeros(size, np.int32)
        if at.source is not None:
            sources[kept] = self.sources.encode([columns[at.source]], kept)
        elif any(n is not None for n in at.decision):
            # Who decided and why takes the place of a pin's source, as a JSON array.
            cells = [constant("", size) if n is None else columns[n] for n in at.decision]
            notes = [json.dumps([cell[row] for cell in cells]) for row in kept.tolist()]
            sources[kept] = [self.sources[note,] for note in notes]
        if at.time is not None:
            timed = kept[found.is_filled[at.time][kept]]
            times[timed] = self.times.encode([columns[at.time]], timed, typed=True)
        for position, name in at.values:
            if at.names_sources:
                sources[:] = self.sources[name,]
            if at.attribute is None:
                attribute = constant("" if at.names_sources else name, size)
            else:
                attribute = columns[at.attribute]
            rows = kept[found.is_filled[position][kept]]
            self.empty += len(kept) - len(rows)
            self.attributes.encode([attribute], rows)
            fields = [
                self.objects.encode([attribute, *(columns[n] for n in at.object)], rows),
                sources[rows],
                self.values.encode([attribute, columns[position]], rows, typed=True),
                np.full(len(rows), file_id),
                found.lines[rows],
            ]
            yield from _with_times(fields, times[rows]) if self._is_timed else [_binary(fields)]


def _combined(columns: Sequence[Column], rows: Codes) -> tuple[Codes, int]:
    """A number for each row's combination of cells, and a bound on those numbers."""
    combinations, count = columns[-1].codes[rows], len(columns[-1].texts)
    for column in columns[:-1]:
        if len(column.texts) > 1:
            pairs = combinations.astype(np.int64) * len(column.texts) + column.codes[rows]
            distinct, combinations = np.unique(pairs, return_inverse=True)
            count = len(distinct)
    return combinations, count


def _pick(texts: Sequence[str], positions: Iterable[int]) -> list[str]:
    return list(map(texts.__getitem__, positions))


def _with_times(fields: Sequence[Codes], times: Codes) -> list[bytes]:
    """Rows without a time end in a NULL, and so have another length."""
    has_time = times > 0
    return [
        _binary([field[has_time] for field in [*fields, times]]),
        _binary([field[~has_time] for field in fields], nulls=1),
    ]


def _binary(fields: Sequence[Codes], nulls: int = 0) -> bytes:
    """Each row has a count of fields, then each field's size and value. A NULL has size -1."""
    shape = [("count", ">i2"), ("fields", ">i4", (len(fields), 2)), ("nulls", ">i4", (nulls,))]
    rows = np.empty(len(fields[0]), shape)
    rows["count"], rows["fields"][:, :, 0], rows["nulls"] = len(fields) + nulls, 4, -1
    for position, field in enumerate(fields):
        rows["fields"][:, position, 1] = field
    return rows.tobytes()
