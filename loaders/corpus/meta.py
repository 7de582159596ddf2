"""Read meta.tsv, which gives the title and page id of each article of WCCC and CSP."""

import sqlite3
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO

from tdb.db import TdbError
from tdb.loaders.corpus import streams
from tdb.loaders.corpus.pages import MAX_PAGE, Page, integer
from tdb.loaders.corpus.streams import Damaged


@contextmanager
def open_meta(path: Path | None) -> Iterator[Callable[[Page], None]]:
    """A function that names a page by its number, if the file has a line for that.

    The published file has 4.8 million lines, so they wait in a temporary database.
    """
    with closing(sqlite3.connect("")) as lines:
        lines.execute("CREATE TABLE meta (n INTEGER PRIMARY KEY, title TEXT, page_id INTEGER)")
        if path:
            try:
                with path.open("rb") as file:
                    lines.executemany("REPLACE INTO meta VALUES (?, ?, ?)", _entries(file))
            except Damaged as damage:
                raise TdbError(f"Cannot read {path}: {damage}.") from damage

        def name(page: Page) -> None:
            for line in lines.execute("SELECT title, page_id FROM meta WHERE n = ?", [page.number]):
                page.name(*line)

        yield name


def numbered_lines(file: BinaryIO, layout: str) -> Iterator[tuple[int, list[str]]]:
    """Each line's article number, and the two or more fields after it."""
    for line_number, line in enumerate(streams.lines(file, MAX_PAGE), 1):
        if len(line) > MAX_PAGE:
            raise Damaged(f"line {line_number:,} is longer than {MAX_PAGE:,} bytes")
        try:
            first, *fields = line.removeprefix(BOM_UTF8).decode().rstrip("\t").split("\t")
        except UnicodeDecodeError as error:
            raise Damaged(f"line {line_number:,} is not UTF-8") from error
        if (number := integer(first)) is not None and len(fields) >= 2:
            yield number, fields
        elif first.strip() or fields:
            raise Damaged(f"line {line_number:,} is not {layout}, separated by tabs")


def _entries(file: BinaryIO) -> Iterator[tuple[int, str | None, int | None]]:
    for number, (title, page_id, *_) in numbered_lines(file, "a number, a title and a page id"):
        if page_id and integer(page_id) is None:
            raise Damaged(f"the page id of article {number} is not a whole number")
        yield number, title.replace("\0", "") or None, integer(page_id)
