"""Decompress a file or a pipe, up to the last byte before any damage."""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, RawIOBase
from typing import TYPE_CHECKING, BinaryIO, cast

from indexed_bzip2 import IndexedBzip2FileRaw
from xopen import xopen

from tdb.db.errors import first_line

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

BLOCK = 2**16


class Damaged(Exception):
    """A file cannot be read past this point. `str(error)` is the cause."""


@contextmanager
def decompressing() -> Iterator[None]:
    """Report a failed read as damage. Each codec has exceptions of its own."""
    try:
        yield
    except Exception as error:
        raise Damaged(f"it is truncated or corrupt ({first_line(error)})") from error


def blocks(file: BinaryIO) -> Iterator[bytes]:
    """The text's bytes, in pieces."""
    with decompressing():
        stream = _decompressed(file)
        while True:
            try:
                size = stream.readinto1(block := bytearray(BLOCK))
            except Exception:
                yield bytes(block.rstrip(b"\0"))  # what the decoder wrote before it failed
                raise
            if not size:
                return
            yield bytes(block[:size])


def lines(file: BinaryIO, longest: int) -> Iterator[bytes]:
    """The lines, without their ends. A longer one is cut after `longest` + 1 bytes."""
    with decompressing():
        stream = _decompressed(file)
        while line := stream.readline(longest + 1):
            yield from line.splitlines() if len(line) <= longest else [line]  # a bare CR too


def _decompressed(file: BinaryIO) -> BufferedReader:
    magic = cast(BufferedReader, file).peek(3) if hasattr(file, "peek") else b""
    # Nine times as fast as xopen's decoder, but it would keep all of a pipe in memory.
    if magic.startswith(b"BZh") and file.seekable():
        return BufferedReader(_FastBzip2(file), BLOCK // 8)
    # xopen's decoder would lose the last pages before the end of a truncated file.
    if magic.startswith(b"\x1f\x8b"):
        return cast(BufferedReader, gzip.GzipFile(fileobj=file))
    return cast(BufferedReader, xopen(file, "rb", threads=0))


class _FastBzip2(RawIOBase):
    """indexed_bzip2's decoder, made to move the file's position, which shows as progress."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._decoder = IndexedBzip2FileRaw(file, parallelization=1)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        size: int = self._decoder.readinto(buffer)
        self._file.seek(self._decoder.bz2reader.tell_compressed() // 8)
        return size
