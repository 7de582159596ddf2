"""Send observations to PostgreSQL as integer codes, and each distinct text only once."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import count
from operator import getitem

import numpy as np
from numpy.typing import NDArray

from tdb.loaders.claims.attributes import Attributes
from tdb.loaders.claims.columns import Positions
from tdb.loaders.claims.dataset import Dataset
from tdb.loaders.claims.observations import Observations, keyed_rows, observations
from tdb.loaders.tabular import Batch

MEMORY = 360_000_000  # The bytes that the codebooks may take before they start afresh.

_ENTRY = 125  # The bytes that an entry takes beside its text.
_COPY_START, _COPY_END = b"PGCOPY\n\xff\r\n\0" + bytes(8), b"\xff\xff"

Codes = NDArray[np.integer]
Part = tuple[int, Batch, Positions]
"""A file's id, some of its rows, and where its columns are."""


class _Codebook(dict[str, int]):
    """Gives each new text the next code."""

    def __init__(self, shelf: "_Codebooks") -> None:
        self._shelf = shelf

    def __missing__(self, text: str) -> int:
        shelf = self._shelf
        if shelf.of_names and (name := unicodedata.normalize("NFC", text.strip())) != text:
            return self[name]
        shelf.size += _ENTRY + len(text)
        self[text] = code = next(shelf.codes)
        return code


class _Codebooks(dict[int, _Codebook]):
    """A codebook for each attribute, with one series of codes among them."""

    def __init__(self, *, of_names: bool) -> None:
        self.of_names, self.codes, self.size = of_names, count(1), 0

    def __missing__(self, attribute_id: int) -> _Codebook:
        self[attribute_id] = _Codebook(self)
        return self[attribute_id]

    def encode(self, texts: Sequence[str], attribute: int | Sequence[int] = 0) -> Codes:
        if isinstance(attribute, int):
            codes = map(self[attribute].__getitem__, texts)
        else:
            codes = map(getitem, map(self.__getitem__, attribute), texts)
        return np.fromiter(codes, np.int32, len(texts))

    def drain(self) -> Iterator[tuple[int, int, str]]:
        self.size = 0
        while self:
            attribute_id, book = self.popitem()
            yield from ((code, attribute_id, text) for text, code in book.items())


class Coder:
    """Codes rows in the order in which they come, so a first load's codes can serve as its ids."""

    def __init__(self, dataset: Dataset, attributes: Attributes, lone_source: int) -> None:
        self._dataset, self._attributes, self._lone_source = dataset, attributes, lone_source
        self._books = {
            kind: _Codebooks(of_names=kind in ("sources", "objects"))
            for kind in ("sources", "objects", "spellings", "times")
        }
        self._rejected: list[tuple[int, int, str, str]] = []
        self._rejected_size = 0
        self.total = self.empty = 0
        self.restarted = False  # If so, one text may have several codes.

    def send(self, parts: Iterator[Part], statement: str) -> None:
        """COPY the rows by this statement, and the codebooks into their tables."""
        while True:
            with self._dataset.conn.cursor().copy(self._dataset.statement(statement)) as copy:
                copy.write(_COPY_START)
                while not (is_full := self._size() > MEMORY) and (part := next(parts, None)):
                    copy.write(b"".join(self._encode(*part)))
                copy.write(_COPY_END)
            for kind, books in self._books.items():
                self._dataset.copy(f"staging.copy_{kind}", books.drain())
            self._dataset.copy("staging.copy_rejected", self._rejected)
            self._rejected, self._rejected_size = [], 0
            if not is_full:
                return
            self.restarted = True

    def _size(self) -> int:
        return self._rejected_size + sum(books.size for books in self._books.values())

    def _encode(self, file_id: int, batch: Batch, at: Positions) -> Iterator[bytes]:
        batch = keyed_rows(batch, at)
        self._rejected += [(file_id, *rejection) for rejection in batch.rejected]
        self._rejected_size += sum(2 * _ENTRY + len(row.content) for row in batch.rejected)
        self.total += len(batch.rejected)
        for column in observations(batch, at):
            said = column.not_empty()
            self.total += len(column.values)
            self.empty += len(column.values) - len(said.values)
            if column.sources and said is not column:
                self._books["sources"].encode(column.sources)  # A silent source is a source too.
            if said.values:
                yield _binary_rows(len(said.values), self._fields(file_id, said))

    def _fields(self, file_id: int, said: Observations) -> Iterator[Codes | int]:
        books, ids = self._books, self._attributes
        attribute = (
            ids[said.attributes]
            if isinstance(said.attributes, str)
            else list(map(ids.__getitem__, said.attributes))
        )
        yield books["objects"].encode(said.objects, attribute)
        yield books["sources"].encode(said.sources) if said.sources else self._lone_source
        yield books["spellings"].encode(said.values, attribute)
        yield file_id
        lines = said.lines
        yield np.arange(lines.start, lines.stop) if isinstance(lines, range) else np.array(lines)
        if said.times:
            yield books["times"].encode(said.times)


def _binary_rows(length: int, fields: Iterator[Codes | int]) -> bytes:
    """Rows of integers in COPY's binary format: a count, then each field's size and value."""
    columns = list(fields)
    rows = np.empty(length, [("count", ">i2"), ("fields", ">i4", (len(columns), 2))])
    rows["count"], rows["fields"][:, :, 0] = len(columns), 4
    for position, column in enumerate(columns):
        rows["fields"][:, position, 1] = column
    return rows.tobytes()
