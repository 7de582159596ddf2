"""Read JSON, and Python's dicts and tuples."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, compress, islice, repeat
from typing import Any

from tdb.db.errors import first_line
from tdb.loaders.tabular.batches import (
    BATCH_ROWS,
    UNSTORABLE,
    Batch,
    Layout,
    Rejection,
    UnreadableError,
    batch_of,
    column_key,
)
from tdb.loaders.tabular.text import lines_of
from tdb.loaders.tabular.typed import as_text, typed_batch

# Numbers stay as they were written: 1.10 may be a version, and a long id is no float.
_decode = json.JSONDecoder(parse_float=str, parse_int=str).decode

_Chunk = tuple[Sequence[int], Sequence[Any]]
"""Some records' lines, and the records."""


def read_json(blocks: Iterator[str], *, is_array: bool) -> Iterator[Batch]:
    """JSON Lines, or one array of objects, whose lines are then the positions in it."""
    if not is_array:
        return _read_mappings(_json_lines(blocks))
    try:
        return _read_mappings(_chunks(_decode("".join(blocks))))
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"it is not valid JSON: {first_line(error)}") from error


def read_rows(rows: Iterable[Any], layout: Layout) -> Iterator[Batch]:
    """Python's dicts by their keys, or tuples by the columns given."""
    if not layout.columns:
        yield from _read_mappings(_chunks(rows))
        return
    yield batch_of(layout.columns, [])
    for lines, chunk in _chunks(rows):
        texts = (list(map(as_text, row)) for row in chunk)
        yield batch_of(layout.columns, zip(lines, texts, strict=True))


def _chunks(records: Iterable[Any]) -> Iterator[_Chunk]:
    rest, start = iter(records), 1
    while chunk := list(islice(rest, BATCH_ROWS)):
        yield range(start, start + len(chunk)), chunk
        start += len(chunk)


def _json_lines(blocks: Iterator[str]) -> Iterator[_Chunk]:
    for lines, texts in _chunks(map(str.strip, chain.from_iterable(map(lines_of, blocks)))):
        yield list(compress(lines, texts)), _decode_each(list(filter(None, texts)))


def _decode_each(texts: list[str]) -> list[Any]:
    """A broken line stays text. One call for all takes a third of the time of a call for each."""
    with suppress(ValueError, RecursionError):
        if len(records := _decode(f"[{','.join(texts)}]")) == len(texts):
            return list(records)
    return texts if len(texts) == 1 else [_decode_each([text])[0] for text in texts]


def _read_mappings(chunks: Iterator[_Chunk]) -> Iterator[Batch]:
    header: list[str] = []
    by_key: dict[str, int] = {}
    position: dict[object, int] = {}
    for chunk in chunks:
        (lines, records), rejected = _only_dicts(*chunk)
        for name in dict.fromkeys(chain.from_iterable(records)):
            if name not in position:
                position[name] = by_key.setdefault(column_key(str(name)), len(header))
                if position[name] == len(header):
                    header.append(UNSTORABLE.sub("\ufffd", str(name)))
        columns: list[list[Any]] = [[None] * len(records) for _ in header]
        for name, n in position.items():
            columns[n] = list(map(dict.get, records, repeat(name), columns[n]))
        batch = typed_batch(tuple(header), lines, columns)
        batch.rejected += rejected
        yield batch


def _only_dicts(lines: Sequence[int], records: Sequence[Any]) -> tuple[_Chunk, list[Rejection]]:
    if set(map(type, records)) == {dict}:
        return (lines, records), []
    kept, rejected = {}, []
    for line, record in zip(lines, records, strict=True):
        if isinstance(record, Mapping):
            kept[line] = dict(record)
        else:
            rejected.append(Rejection.of(line, "not an object with named fields", [str(record)]))
    return (list(kept), list(kept.values())), rejected
