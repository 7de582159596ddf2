"""Open a table of any format, which its first bytes tell."""

import logging
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias

from xopen import xopen

from tdb.db import TdbError
from tdb.loaders.tabular import records
from tdb.loaders.tabular.batches import MAX_LINE, UNSTORABLE, Batch, UnreadableError
from tdb.loaders.tabular.encodings import encoding_of
from tdb.loaders.tabular.headers import HEADER_ROWS, Header, Layout
from tdb.loaders.tabular.text import Text, head_of

if TYPE_CHECKING:
    from tdb.loaders.tabular.workbooks import Sheet

log = logging.getLogger("tdb")

Tabular: TypeAlias = Any
"""A path, `-` for stdin, a DataFrame, or an iterable of dicts or tuples."""

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OPENING_BRACKET = re.compile(rb"\W{0,4}?[{\[]")  # It may follow a byte order mark.
_JSON_OBJECT = re.compile(r'\s*\{\s*(?:"[^"]|\})')  # Within a CSV cell, its quote would be doubled.
_JSON_ARRAY = re.compile(rf"(?:\A\s*|\n)\[{_JSON_OBJECT.pattern}")
# An object whose first line is the only one, or ends in an opening bracket.
_JSON_DOCUMENT = re.compile(rf"(?={_JSON_OBJECT.pattern})\s*[^\r\n]*+(?:\s*\Z|(?<=[{{\[]))")


@dataclass(frozen=True)
class NamedSheet:
    """One of several sheets that are read from a workbook, each as if it were a file."""

    workbook: Tabular
    sheet: "Sheet"


def sheets_of(table: Tabular, layout: Layout) -> list[Tabular]:
    """A workbook's sheets if the layout names them with a star, and otherwise the table itself."""
    is_file = isinstance(table, str | os.PathLike) and Path(table).is_file()
    if "*" not in (layout.sheet or "") or not is_file:  # A pipe could be read only once.
        return [table]
    from tdb.loaders.tabular.workbooks import fitting_sheets

    with naming(table), _seekable(Path(table)) as file:
        if not head_of(_unpacked(file)).startswith(_WORKBOOKS):
            return [table]
        sheets, others = fitting_sheets(_unpacked(file), layout)
    if others:
        log.info("Left out for want of the columns: %s in %s.", ", ".join(others), name_of(table))
    return [NamedSheet(table, sheet) for sheet in sheets] or [table]


def name_of(table: Tabular) -> str:
    """What messages and the record of loads call a table."""
    if isinstance(table, NamedSheet):
        return f"{name_of(table.workbook)}/{table.sheet.name}"
    if not isinstance(table, str | os.PathLike):
        return f"<{type(table).__name__}>"
    return "<stdin>" if str(table) == "-" else UNSTORABLE.sub("\ufffd", os.fspath(table))


@contextmanager
def naming(table: Tabular) -> Iterator[None]:
    """Turn a reader's complaint into an error that names the table."""
    try:
        yield
    except UnreadableError as error:
        raise TdbError(f"Cannot read {name_of(table)}: {error}.") from error


def read_table(table: Tabular, layout: Layout) -> Iterator[Batch]:
    """The rows below the header: at least one batch, unless there is no header either."""
    with naming(table):
        if isinstance(table, str | os.PathLike):
            yield from _read_file(Path(table), layout)
        elif isinstance(table, NamedSheet):
            yield from table.sheet.batches(layout)
        elif hasattr(table, "iloc") or hasattr(table, "__arrow_c_stream__"):
            from tdb.loaders.tabular.frames import read_frame

            yield from read_frame(table, layout)
        else:
            yield from records.read_rows(table, layout)


def read_records(
    table: Tabular,
    required: Mapping[str, Sequence[str]],
    optional: Mapping[str, Sequence[str]] | None = None,
    layout: Layout | None = None,
    *,
    may_end_early: bool = False,
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line and trimmed cells, by field. A field maps to the names its column may have.

    An optional field without a column is empty. A malformed row is an error, but with
    `may_end_early` a row need not go on past its required cells.
    """
    name, fields = name_of(table), {**required, **(optional or {})}
    for batch in read_table(table, replace(layout or Layout(), wanted=list(fields.values()))):
        header = Header(batch.header, name)
        found = {field: header.find(*names) for field, names in fields.items()}
        for field, names in required.items():
            if found[field] is None:
                raise TdbError(
                    f"{name} has no column called {' or '.join(names)}. Its header is: {header}."
                )
        columns = {field: batch.column(n) for field, n in found.items() if n is not None}
        with naming(table):
            flaws = [(batch.lines[rows][0], why) for why, rows in batch.flaws(columns.values())]
        needed = max(found[field] or 0 for field in required)
        short = [
            row
            for row in batch.rejected
            if may_end_early and needed < len(row.cells) < len(batch.header)
        ]
        for line, reason, *_ in [*(row for row in batch.rejected if row not in short), *flaws]:
            raise TdbError(f"Cannot read {name}, line {line}: {reason}. Mend or remove that row.")
        for row, line in enumerate(batch.lines.tolist()):
            cells = {field: column[row].strip() for field, column in columns.items()}
            if any(cells.values()):
                yield line, dict.fromkeys(fields, "") | cells
        for line, _, written in short:
            given = dict(enumerate(map(str.strip, written)))
            yield line, {field: "" if n is None else given.get(n, "") for field, n in found.items()}


def read_lines(path: str | os.PathLike[str]) -> list[tuple[int, str]]:
    """The numbered and trimmed lines of a text that is no table."""
    return list(enumerate(map(str.strip, read_text(path).split("\n")), 1))


def read_text(path: str | os.PathLike[str]) -> str:
    """A text that is no table, with a line feed between its lines."""
    with naming(path), _seekable(Path(path)) as file:
        encoding = encoding_of(head_of(_unpacked(file)))
        with closing(Text(_unpacked(file), encoding)) as text:
            return "\n".join(line.rstrip("\r\n") for line in iter(text.line, ""))


def _read_file(path: Path, layout: Layout) -> Iterator[Batch]:
    with _seekable(path) as file:
        size = file.seek(0, os.SEEK_END)
        for batch in _read_format(file, layout):
            batch.done = file.tell() / size
            yield batch


def _read_format(file: IO[bytes], layout: Layout) -> Iterator[Batch]:
    """Each format's library is slow to import, so only the one that is needed is."""
    head = head_of(_unpacked(file))
    if head.startswith(b"PAR1"):
        from tdb.loaders.tabular.frames import read_parquet

        yield from read_parquet(_unpacked(file), layout)
    elif head.startswith(_WORKBOOKS):
        from tdb.loaders.tabular.workbooks import read_workbook

        yield from read_workbook(_unpacked(file), layout)
    else:
        encoding = layout.encoding or encoding_of(head)
        # Programs write a whole JSON document on one line.
        limit = records.MAX_DOCUMENT_LINE if _OPENING_BRACKET.match(head) else MAX_LINE
        del head  # Or its megabytes would stay for the whole load.
        with closing(Text(_unpacked(file), encoding)) as text:
            for batch in _read_text(text.line(limit), text, layout):
                if not layout.encoding and not encoding.lower().startswith("utf"):
                    batch.guessed_encoding = encoding
                yield batch


def _read_text(first_line: str, text: Text, layout: Layout) -> Iterator[Batch]:
    top = [first_line.removeprefix("\ufeff")]  # Which --encoding utf-8 leaves in.
    top += islice(iter(text.line, ""), HEADER_ROWS - 1)
    start = "".join(top)
    is_under_a_title = 2 * sum(bool(_JSON_OBJECT.match(line)) for line in top) > len(top)
    if _JSON_ARRAY.search(start) or _JSON_DOCUMENT.match(start):
        yield from records.read_json(chain(top, text), layout)
    elif is_under_a_title or _JSON_OBJECT.match(start):
        yield from records.read_json_lines(chain(top, text), layout)
    elif any(map(str.strip, top)) or any(map(str.strip, text)):
        from tdb.loaders.tabular.delimited import read_delimited

        yield from read_delimited(top, text, layout)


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
