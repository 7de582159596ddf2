"""Open a table of any format, which its first bytes tell."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any, TypeAlias

from xopen import xopen

from tdb.db import TdbError
from tdb.loaders.tabular import frames, records, text
from tdb.loaders.tabular.batches import UNSTORABLE, Batch, Layout, UnreadableError, find_column
from tdb.loaders.tabular.delimited import read_delimited

Tabular: TypeAlias = Any
"""A path, `-` for stdin, a DataFrame, or an iterable of dicts or tuples."""

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON = re.compile(r'\s*(?P<array>\[\s*)?\{\s*["}]')


def name_of(table: Tabular) -> str:
    """What messages and the record of loads call a table."""
    if not isinstance(table, str | os.PathLike):
        return f"<{type(table).__name__}>"
    return "<stdin>" if str(table) == "-" else UNSTORABLE.sub("\ufffd", os.fspath(table))


def read_table(table: Tabular, layout: Layout) -> Iterator[Batch]:
    """The rows below the header: at least one batch, unless there is no header either."""
    try:
        if isinstance(table, str | os.PathLike):
            yield from _read_file(Path(table), layout)
        elif hasattr(table, "iloc") or hasattr(table, "__arrow_c_stream__"):
            yield from frames.read_frame(table)
        else:
            yield from records.read_rows(table, layout)
    except UnreadableError as error:
        raise TdbError(f"Cannot read {name_of(table)}: {error}.") from error


def read_records(
    table: Tabular,
    required: Mapping[str, Sequence[str]],
    optional: Mapping[str, Sequence[str]] | None = None,
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line and trimmed cells, by field. A field maps to the names its column may have.

    An optional field without a column is empty. A malformed row is an error.
    """
    name, fields = name_of(table), {**required, **(optional or {})}
    for batch in read_table(table, Layout(list(fields.values()))):
        found = {field: find_column(batch.header, names, name) for field, names in fields.items()}
        for field, names in required.items():
            if found[field] is None:
                raise TdbError(
                    f"{name} has no column called {' or '.join(names)}. "
                    f"Its header is: {', '.join(batch.header)[:200]}."
                )
        for line, reason, _ in batch.rejected:
            raise TdbError(f"Cannot read {name}, line {line}: {reason}. Mend or remove that row.")
        for line, cells in batch.rows():
            yield line, {key: "" if n is None else cells[n].strip() for key, n in found.items()}


def read_lines(path: str | os.PathLike[str]) -> list[tuple[int, str]]:
    """The numbered and trimmed lines of a text that is no table."""
    try:
        with _seekable(Path(path)) as file:
            encoding = text.encoding_of(text.head_of(_unpacked(file)))
            blocks = text.blocks(_unpacked(file), encoding)
            lines = chain.from_iterable(map(text.lines_of, blocks))
            return [(number, line.strip()) for number, line in enumerate(lines, 1)]
    except UnreadableError as error:
        raise TdbError(f"Cannot read {name_of(path)}: {error}.") from error


def _read_file(path: Path, layout: Layout) -> Iterator[Batch]:
    with _seekable(path) as file:
        size = file.seek(0, os.SEEK_END)
        for batch in _read_format(file, layout):
            batch.done = file.tell() / size
            yield batch


def _read_format(file: IO[bytes], layout: Layout) -> Iterator[Batch]:
    head = text.head_of(_unpacked(file))
    if head.startswith(b"PAR1"):
        yield from frames.read_parquet(_unpacked(file))
    elif head.startswith(_WORKBOOKS):
        from tdb.loaders.tabular.workbooks import read_workbook  # Slow to import.

        yield from read_workbook(_unpacked(file), layout)
    else:
        encoding = layout.encoding or text.encoding_of(head)
        del head  # Or its megabytes would stay for the whole load.
        for batch in _read_text(text.blocks(_unpacked(file), encoding), layout):
            if not layout.encoding and not encoding.lower().startswith("utf"):
                batch.guessed_encoding = encoding
            yield batch


def _read_text(blocks: Iterator[str], layout: Layout) -> Iterator[Batch]:
    first = next(blocks, "").removeprefix("\ufeff")  # Which --encoding utf-8 leaves in.
    if start := _JSON.match(first):
        return records.read_json(chain([first], blocks), is_array=bool(start["array"]))
    return read_delimited(chain([first], blocks), layout)


def _unpacked(file: IO[bytes]) -> IO[bytes]:
    file.seek(0)
    return xopen(file, "rb", threads=0)


@contextmanager
def _seekable(path: Path) -> Iterator[IO[bytes]]:
    """The file, or a copy of a pipe, since its first bytes are read twice."""
    with ExitStack() as stack:
        try:
            file = sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.open("rb"))
        except OSError as error:
            raise UnreadableError(f"{error.strerror}. Check the path") from error
        if file is sys.stdin.buffer or not file.seekable():
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(file, copy)
            file = copy
        yield file
