"""Read a file's pages in chunks, whose bounds depend on nothing but the file."""

import os
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tdb.loaders.corpus.pages import Page
from tdb.loaders.corpus.streams import Damaged

STDIN = Path("-")

_PAGE_OVERHEAD = 500  # What a page weighs beside its content, in characters.

Reader = Callable[[BinaryIO], Iterator[Page]]


class Chunk(NamedTuple):
    """Consecutive pages of a file, and how far into the file they end."""

    pages: list[Page]
    size: int  # In characters.
    pages_read: int
    bytes_read: int  # 0 in a pipe.
    finished: bool = False
    damage: str | None = None  # Why the file cannot be read past these pages.


def read_chunks(
    read: Reader, path: Path, chunk_size: int, loaded: int
) -> Generator[Chunk, None, None]:
    """Every chunk, without the first `loaded` pages. The last is finished or damaged."""
    pages: list[Page] = []
    size, number, damage = 0, 0, None
    with _open(path) as file:
        try:
            for number, page in enumerate(read(file), 1):
                size += page.size + _PAGE_OVERHEAD
                if number > loaded:
                    pages.append(page)
                if size >= chunk_size:
                    yield Chunk(pages, size, number, _position(file))
                    pages, size = [], 0
        except Damaged as error:
            damage = str(error)
        yield Chunk(pages, size, number, _position(file), not damage, damage)


def _open(path: Path) -> AbstractContextManager[BinaryIO]:
    """A file that is opened by its descriptor has no name, so only its content says what it is."""
    if path == STDIN:
        return nullcontext(sys.stdin.buffer)
    return os.fdopen(os.open(path, os.O_RDONLY), "rb")


def _position(file: BinaryIO) -> int:
    return file.tell() if file.seekable() else 0
