"""Read JSON, and Python's dicts and tuples.

Arrow's JSON reader is of no use here: it refuses a field that is a number in one row and text in
the next, as a column of values often is, and it turns 1.10 into 1.1.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, compress, islice, repeat
from typing import Any

import numpy as np

from tdb.db.errors import first_line
from tdb.loaders.tabular.batches import (
    UNSTORABLE,
    Batch,
    Rejection,
    UnreadableError,
    batch_of,
    ragged,
)
from tdb.loaders.tabular.cells import Column, Numeral, column_of, spell
from tdb.loaders.tabular.headers import Layout, column_key
from tdb.loaders.tabular.paths import flattened
from tdb.loaders.tabular.text import lines_of

MAX_DOCUMENT_LINE = 250_000_000

_BATCH_ROWS = 2_000  # Few enough that their objects stay in the processor's cache.

decode = json.JSONDecoder(parse_float=Numeral, parse_int=Numeral).decode

_Chunk = tuple[Sequence[int], Sequence[Any]]
"""Some records' lines, and the records."""


def read_json_lines(blocks: Iterable[str], layout: Layout) -> Iterator[Batch]:
    """An object on each line."""
    return _read_mappings(_json_lines(blocks), layout)


def read_json(blocks: Iterable[str], layout: Layout) -> Iterator[Batch]:
    """One document that holds an array of objects, whose lines are their positions in it."""
    try:
        document = decode("".join(blocks))
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"it is not valid JSON: {first_line(error)}") from error
    rows = document if isinstance(document, list) else _unwrapped(document)
    return _read_mappings(_chunks(rows), layout)


def _unwrapped(document: dict[str, Any]) -> list[Any]:
    """An object's one array of objects, as APIs send it. Failing that, it is a row itself."""
    members = document.values()
    arrays = [m for m in members if isinstance(m, list) and set(map(type, m)) == {dict}]
    if len(arrays) == 1:
        return arrays[0]
    if arrays or (members and all(isinstance(member, list | dict) for member in members)):
        raise UnreadableError(
            "it has no single array with an object for each row. pandas writes one with "
            "orient='records'"
        )
    return [document]


def read_rows(rows: Iterable[Any], layout: Layout) -> Iterator[Batch]:
    """Python's dicts by their keys, or tuples by the columns given."""
    if not layout.columns:
        yield from _read_mappings(_chunks(rows), layout)
        return
    yield batch_of(layout.columns, [])
    width = len(layout.columns)
    for lines, chunk in _chunks(rows):
        numbered = list(zip(lines, chunk, strict=True))
        batch = batch_of(layout.columns, (row for row in numbered if len(row[1]) == width))
        batch.rejected = [
            ragged(line, [spell(cell)[0] for cell in row], width)
            for line, row in numbered
            if len(row) not in (0, width)
        ]
        yield batch


def _chunks(records: Iterable[Any]) -> Iterator[_Chunk]:
    rest, start = iter(records), 1
    while chunk := list(islice(rest, _BATCH_ROWS)):
        yield range(start, start + len(chunk)), chunk
        start += len(chunk)


def _json_lines(blocks: Iterable[str]) -> Iterator[_Chunk]:
    trimmed = (line.strip().removesuffix(",") for block in blocks for line in lines_of(block))
    for lines, texts in _chunks(trimmed):
        yield list(compress(lines, texts)), _decode_each(list(filter(None, texts)))


def _decode_each(texts: list[str]) -> list[Any]:
    """A broken line stays text. One call for all takes a third of the time of a call for each."""
    with suppress(ValueError, RecursionError):
        if len(records := decode(f"[{','.join(texts)}]")) == len(texts):
            return list(records)
    return texts if len(texts) == 1 else [_decode_each([text])[0] for text in texts]


def _read_mappings(chunks: Iterator[_Chunk], layout: Layout) -> Iterator[Batch]:
    spellings = defaultdict[str, list[Any]](list)  # The keys that name each column.
    for chunk in chunks:
        (lines, records), rejected = _only_dicts(*chunk)
        if paths := layout.paths:
            rows = [flattened(record, paths) for record in records]
            lines, records = np.repeat(lines, list(map(len, rows))).tolist(), list(chain(*rows))
        for key in dict.fromkeys(chain.from_iterable(records)):
            if key not in (keys := spellings[column_key(str(key))]):
                keys.append(key)
        fields = list(spellings.values())
        header = [UNSTORABLE.sub("\ufffd", str(keys[0])) for keys in fields]
        yield Batch(header, np.array(lines, int), partial(_field, records, fields), rejected)


def _field(records: Sequence[dict[Any, Any]], fields: list[list[Any]], position: int) -> Column:
    cells: list[Any] = [None] * len(records)
    for key in fields[position]:
        cells = list(map(dict.get, records, repeat(key), cells))
    return column_of(cells)


def _only_dicts(lines: Sequence[int], records: Sequence[Any]) -> tuple[_Chunk, list[Rejection]]:
    if set(map(type, records)) == {dict}:
        return (lines, records), []
    kept, rejected = {}, []
    for line, record in zip(lines, records, strict=True):
        if isinstance(record, Mapping):
            kept[line] = dict(record)
        else:
            rejected.append(Rejection(line, "not an object with named fields"))
    return (list(kept), list(kept.values())), rejected
