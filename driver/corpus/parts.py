"""Read the files of a load side by side, from where an earlier load left them."""

import hashlib
import stat
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from tdb.db import Progress, TdbError
from tdb.loaders.corpus.chunks import STDIN, Chunk, Reader, read_chunks
from tdb.loaders.corpus.pages import BUG, Page
from tdb.loaders.pool import streamed

# In characters. Small chunks keep little in flight.
CHUNK_SIZE = 2**19

# This many files take turns, a chunk each. It is the same on every machine, and so the ids are too.
SIDE_BY_SIDE = 8

# A file of fewer bytes is read before a process could start.
OWN_PROCESS_FROM = 2**21


@dataclass
class Part:
    """One file of a load, and what became of its pages."""

    path: Path
    size: int | None = field(init=False)  # None for a pipe.
    bytes_read: int = 0
    read: int = 0
    loaded: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    rejected: int = 0
    bugs: Counter[str] = field(default_factory=Counter)  # Among the reasons for rejecting.
    citations: int = 0
    unresolved: int = 0
    unknown_templates: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.size = None if self.path == STDIN else _size(self.path)

    @cached_property
    def digest(self) -> str | None:
        """What its checkpoint goes by. A pipe has none."""
        if self.size is None:
            return None
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def count(self, pages: list[Page]) -> None:
        """Add pages whose fate is settled."""
        self.read += len(pages)
        for page in pages:
            if page.rows:
                self.loaded += 1
                self.citations += page.rows.count("citations")
                self.unresolved += page.rows.count("unresolved")
                self.unknown_templates.update(page.rows.unknown_templates)
            elif page.skipped:
                self.skipped[page.skipped] += 1
            else:
                self.rejected += 1
                if page.rejected and page.rejected.startswith(BUG):
                    self.bugs[page.rejected] += 1


@dataclass
class Reading:
    """The files of one load. A damaged one ends it, once the files before it are read."""

    parts: Sequence[Part]
    read: Reader
    checkpoint: Callable[[Part], tuple[int, bool]]  # The pages loaded, and whether that is all.
    admit: Callable[[list[Page]], None]  # Sees the pages first. To raise counts as damage.
    in_processes: bool
    progress: Progress | None
    failure: TdbError | None = None

    def chunks(self) -> Generator[tuple[Part, Chunk], None, None]:
        """The chunks in one order, which no interruption changes."""
        for start in range(0, len(self.parts), SIDE_BY_SIDE):
            if not self.failure:
                with ExitStack() as stack:
                    parts = filter(self._resume, self.parts[start : start + SIDE_BY_SIDE])
                    streams = [(part, stack.enter_context(self._open(part))) for part in parts]
                    yield from self._in_turns(streams)

    def _in_turns(
        self, streams: list[tuple[Part, Iterator[Chunk]]]
    ) -> Iterator[tuple[Part, Chunk]]:
        turns = deque(range(len(streams)))
        while turns:
            part, stream = streams[turn := turns.popleft()]
            self._report(part, chunk := next(stream))
            try:
                self.admit(chunk.pages)
                if chunk.pages or (chunk.finished and chunk.pages_read):
                    yield part, chunk
                if chunk.damage:
                    raise _unreadable(part, chunk)
                if not chunk.finished:
                    turns.append(turn)
            except TdbError as error:
                self.failure = error
                turns = deque(other for other in turns if other < turn)

    def _resume(self, part: Part) -> bool:
        """Count what an earlier load has done. Returns whether any of the file is left."""
        pages, finished = self.checkpoint(part)
        if pages:
            part.read = part.skipped["read before an interruption"] = pages
        if finished:
            part.bytes_read = part.size or 0
        return not finished

    def _open(self, part: Part) -> AbstractContextManager[Iterator[Chunk]]:
        chunks = partial(read_chunks, self.read, part.path, CHUNK_SIZE, part.read)
        if self.in_processes and (part.size or 0) >= OWN_PROCESS_FROM:
            return streamed(chunks)
        return closing(chunks())

    def _report(self, part: Part, chunk: Chunk) -> None:
        """Progress is in bytes, or in pages where a size is unknown."""
        part.bytes_read = (part.size or 0) if chunk.finished else chunk.bytes_read
        sizes = [each.size for each in self.parts if each.size is not None]
        if self.progress and len(sizes) == len(self.parts):
            self.progress(sum(each.bytes_read for each in self.parts), sum(sizes))
        elif self.progress:
            self.progress(chunk.pages_read, None)


def _unreadable(part: Part, chunk: Chunk) -> TdbError:
    name = "standard input" if part.path == STDIN else part.path
    if not chunk.pages_read:
        return TdbError(f"Cannot read {name}: {chunk.damage}.")
    return TdbError(
        f"Cannot read {name} past page {chunk.pages_read:,}: {chunk.damage}. The pages before "
        "that are kept. Run the command again on a whole copy to load the rest."
    )


def _size(path: Path) -> int | None:
    if stat.S_ISDIR((status := path.stat()).st_mode):
        raise TdbError(f"{path} is a folder. Name the files in it.")
    return status.st_size if stat.S_ISREG(status.st_mode) else None
