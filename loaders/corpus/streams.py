"""Decompress a file or a pipe, up to the last byte before any damage."""

import bz2
import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, RawIOBase
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, cast

from indexed_bzip2 import IndexedBzip2FileRaw

from tdb.db.errors import first_line

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

CHUNK = 2**16


class Damaged(Exception):
    """A file cannot be read past this point. `str(error)` is the cause."""


@contextmanager
def decompressing() -> Iterator[None]:
    """Report a failed read as damage. Each codec has exceptions of its own."""
    try:
        yield
    except Exception as error:
        raise Damaged(f"it is truncated or corrupt ({first_line(error)})") from error


def chunks(file: BinaryIO) -> Iterator[bytes]:
    """The text's bytes, in pieces."""
    with decompressing():
        stream = _decompressed(file)
        while True:
            try:
                size = stream.readinto1(buffer := bytearray(CHUNK))
            except Exception:
                yield bytes(buffer.rstrip(b"\0"))  # what the decoder wrote before it failed
                raise
            if not size:
                return
            yield bytes(buffer[:size])


def lines(file: BinaryIO, longest: int) -> Iterator[bytes]:
    """The lines, without their ends. A longer one is cut after `longest` + 1 bytes."""
    with decompressing():
        stream = _decompressed(file)
        while line := stream.readline(longest + 1):
            yield from line.splitlines() if len(line) <= longest else [line]  # a bare CR too


def _decompressed(file: BinaryIO) -> BufferedReader:
    stream = cast(BufferedReader, file if hasattr(file, "peek") else BufferedReader(file))
    magic = stream.peek(2)[:2]
    if magic == b"BZ" and Path(str(getattr(file, "name", ""))).is_file():
        return BufferedReader(_FastBzip2(file), CHUNK // 8)
    codec = {b"BZ": bz2, b"\x1f\x8b": gzip}.get(magic)
    return codec.open(stream) if codec else stream


class _FastBzip2(RawIOBase):
    """Ten times as fast as `bz2`. It is only for files, since it keeps all of a pipe in memory."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._decoder = IndexedBzip2FileRaw(file.name, parallelization=1)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        size: int = self._decoder.readinto(buffer)
        self._file.seek(self._decoder.bz2reader.tell_compressed() // 8)  # which shows as progress
        return size
