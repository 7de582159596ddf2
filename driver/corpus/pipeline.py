"""Lead a load's pages from the files through the workers to the writer."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, partial
from itertools import tee
from typing import NamedTuple

from tdb import sql
from tdb.corpus.connections import Connections
from tdb.corpus.corpora import corpus_for
from tdb.corpus.parts import CHUNK_SIZE, Part, Reading
from tdb.corpus.revisions import StoredRevisions, follow_moves
from tdb.corpus.writer import Portion, Writer
from tdb.db import Connection, Progress, TdbError
from tdb.db.corpora import corpus_id
from tdb.loaders.corpus.chunks import Chunk, Reader
from tdb.loaders.corpus.pages import Page
from tdb.loaders.corpus.rows import Parser, parse_pages
from tdb.loaders.corpus.wikis import Wiki
from tdb.loaders.pool import Pool
from tdb.loaders.wikitext import rules_for

log = logging.getLogger("tdb")

_SQL = sql.queries("corpus/load")

# In characters. Commits start small, so that articles show soon, and grow to this size, since each
# queues a row for every term that it has.
COMMIT_SIZE = 2**23

# With more workers than this, the command's own process could not read fast enough for them.
WORKERS_FED_BY_ONE = 4

_Chunks = Iterable[tuple[Part, Chunk]]


class Format(NamedTuple):
    """How to read one kind of file. `name` gives a page its title, if the file does not."""

    read: Reader
    parse: Parser
    name: Callable[[Page], None] = lambda page: None


@dataclass
class Load:
    """One command's load. `conn` holds the corpus's lock."""

    corpus: str
    format: Format
    pool: Pool
    conn: Connection
    connections: Connections
    progress: Progress | None = None
    export_date: date | None = None
    prune: bool = False
    force: bool = False
    _wikis: set[Wiki] = field(default_factory=set)

    def run(self, parts: Sequence[Part]) -> None:
        """Load the files. What was read before any damage is stored and indexed."""
        if self.prune:
            self._refuse_older_export()
        in_processes = self.pool.size > WORKERS_FED_BY_ONE
        reading = Reading(
            parts, self.format.read, self._checkpoint, self._admit, in_processes, self.progress
        )
        with closing(reading.chunks()) as chunks:
            for batch in _grouped(self._parse(chunks), COMMIT_SIZE):
                self._writer.commit([Portion(part.digest, chunk) for part, chunk in batch])
                for part, chunk in batch:
                    part.count(chunk.pages)
        if any(part.read for part in parts):
            self._finish([part.digest for part in parts], whole=not reading.failure)
        if reading.failure:
            raise reading.failure

    @cached_property
    def _writer(self) -> Writer:
        """There is no corpus before the first page has named its wiki."""
        found = corpus_id(self.conn, self.corpus)
        self.conn.execute(_SQL["note_export"], {"corpus_id": found, "date": self.export_date})
        return Writer(self.conn, self.connections, found)

    def _refuse_older_export(self) -> None:
        params = {"name": self.corpus, "date": self.export_date}
        if newer := self.conn.execute(_SQL["newer_export"], params).fetchone():
            raise TdbError(
                f"Corpus {self.corpus!r} has the export of {newer[0]}, and this one is of "
                f"{self.export_date}. Only the newest can prune. Nothing was loaded or removed."
            )

    def _checkpoint(self, part: Part) -> tuple[int, bool]:
        params = {"name": self.corpus, "file_digest": part.digest}
        return self.conn.execute(_SQL["checkpoint"], params).fetchone() or (0, False)

    def _admit(self, pages: list[Page]) -> None:
        """Refuse another wiki's pages, and spare the workers what the corpus has already."""
        for page in pages:
            self.format.name(page)
            if page.wiki not in self._wikis:
                rules_for(page.wiki.language)  # a faulty file of rules would reject every page
                corpus_for(self.conn, self.corpus, page.wiki)
                self._wikis.add(page.wiki)
        if articles := [page for page in pages if page.content]:
            follow_moves(self.conn, self._writer.corpus_id, articles)
            stored = StoredRevisions(self.conn, self._writer.corpus_id, articles)
            for page in articles:
                stored.screen(page)  # the writer has the last word

    def _parse(self, chunks: _Chunks) -> _Chunks:
        """The chunks in their order, with each page's content replaced by its rows."""
        ahead, behind = tee(_grouped(chunks, CHUNK_SIZE))
        # Enough are in flight to keep the workers busy while a batch waits for its connection.
        in_flight = COMMIT_SIZE // CHUNK_SIZE + 2 * self.pool.size
        parse = partial(parse_pages, self.format.parse)
        parsed = self.pool.map(parse, map(_unparsed, ahead), in_flight)
        for results, task in zip(parsed, behind, strict=True):
            for page, result in zip(_unparsed(task), results, strict=True):
                page.take(result)
            yield from task

    def _finish(self, digests: list[str | None], whole: bool) -> None:
        if whole:
            self._writer.settle_moves()
        if whole and self.prune and self.export_date:
            removed, spared = self._writer.prune(digests, self.export_date, self.force)
            log.info("Articles removed, since the export lacks them: %s.", f"{removed:,}")
            if spared:
                log.info(
                    "Articles kept although it lacks them: %s. Exports sometimes miss live pages, "
                    "so these go when the next one lacks them too, or now with --force.",
                    f"{spared:,}",
                )
        self._writer.finish()
        if whole:
            params = {"corpus_id": self._writer.corpus_id, "file_digests": digests}
            self.conn.execute(_SQL["forget_checkpoints"], params)


def _unparsed(chunks: _Chunks) -> list[Page]:
    return [page for _, chunk in chunks for page in chunk.pages if page.content]


def _grouped(chunks: _Chunks, largest: int) -> Iterator[_Chunks]:
    """Groups that start at the size of a chunk, and double."""
    group, size, limit = [], 0, CHUNK_SIZE
    for part, chunk in chunks:
        group.append((part, chunk))
        size += chunk.size
        if size >= limit:
            yield group
            group, size, limit = [], 0, min(2 * limit, largest)
    if group:
        yield group
