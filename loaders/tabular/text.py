"""Turn a file's bytes into blocks of whole lines."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import chardet

from tdb.db.errors import first_line
from tdb.loaders.tabular.batches import MAX_LINE, UnreadableError

# A table has too little prose to tell other code pages from these.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252"]
# What Windows-1252 would garble: an accent in UTF-8, or a word in another script.
_NOT_WESTERN = re.compile(rb"[\xc2-\xc5][\x80-\xbf]|\xe2[\x80-\xbf]{2}|[\x80-\xff]{4}")
_HEAD = 1 << 24
_BLOCK = 1 << 15  # Small enough that a block's cells stay in the processor's cache.


def head_of(stream: IO[bytes]) -> bytes:
    """The first bytes, which tell the format and the encoding."""
    with _reading():
        return stream.read(_HEAD)


def encoding_of(head: bytes) -> str:
    """UTF-8, unless the head shows another."""
    found = chardet.detect(head, max_bytes=_HEAD, include_encodings=_ENCODINGS)["encoding"]
    if found == "Windows-1252" and _NOT_WESTERN.search(head):
        raise UnreadableError(
            "it is not UTF-8 or Windows-1252 throughout. "
            "Save it as UTF-8, or name its encoding with --encoding"
        )
    return found if found and found != "ascii" else "utf-8"


def blocks(stream: IO[bytes], encoding: str) -> Iterator[str]:
    """The text, in pieces that end with a line."""
    with _reading():
        text = io.TextIOWrapper(stream, encoding, newline="")
        try:
            while start := text.read(_BLOCK):
                if len(rest := text.readline(MAX_LINE)) == MAX_LINE:
                    raise UnreadableError(
                        f"it has a line of more than {MAX_LINE:,} characters. "
                        "Give each row its own line"
                    )
                yield start + rest
        finally:
            if not text.closed:
                text.detach()  # The stream is its opener's to close.


def lines_of(block: str) -> list[str]:
    """Unlike `str.splitlines`, this breaks only at carriage returns and line feeds."""
    return io.StringIO(block, newline="").readlines()


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except UnreadableError:
        raise
    except (UnicodeError, LookupError) as error:
        raise UnreadableError(
            f"{first_line(error)}. Save it as UTF-8, or name its encoding with --encoding"
        ) from error
    except Exception as error:  # Each decompressor has its own kinds.
        raise UnreadableError(f"it is damaged or cut short ({first_line(error)})") from error
