"""Number a load's articles in one order, and have several connections write and index them."""

from collections.abc import Sequence
from concurrent.futures import Future
from datetime import date
from functools import partial
from typing import Any, NamedTuple

from tdb import sql
from tdb.corpus.batches import Batch, Checkpoint, NewArticle
from tdb.corpus.connections import Connections
from tdb.corpus.revisions import Key, StoredRevisions
from tdb.db import Connection
from tdb.loaders.corpus.chunks import Chunk
from tdb.loaders.corpus.pages import NON_ARTICLES, OTHER_NAMESPACE, Page

_SQL = {**sql.queries("corpus/load"), **sql.queries("corpus/write")}

# In cited sentences. An update of the index rewrites the row of every term that it touches, so a
# load waits until the corpus has grown fourfold, but for at least and at most this many.
INDEX_AFTER = 250_000, 1_000_000
SHARDED_FROM = 5_000

_PRUNED_AT_ONCE = 500

# The articles' own namespace, and those to which articles get moved: User, Project and Draft.
_ARTICLE_NAMESPACES = (0, 2, 4, 118)


class Portion(NamedTuple):
    """A parsed chunk, and the digest of its file. A pipe has none."""

    file_digest: str | None
    chunk: Chunk


class Writer:
    """The one writer of a corpus. `conn` holds the corpus's lock, and writes no batch."""

    def __init__(self, conn: Connection, connections: Connections, corpus_id: int) -> None:
        self.corpus_id = corpus_id
        self._conn = conn
        self._connections = connections
        self._article_id: int
        self._sentence_id: int
        [(self._article_id, self._sentence_id)] = self._run("last_ids", conn)
        self._began_at = self._article_id
        self._indexed_at = self._sentence_id
        self._pages = self._analyzed_at = self._article_id
        self._unfinished: list[tuple[Future[object], set[Key]]] = []

    def commit(self, portions: Sequence[Portion]) -> None:
        """Start to store the pages that are new, in place of what they outdate."""
        stored = self._stored([page for portion in portions for page in portion.chunk.pages])
        batch = self._settle(portions, stored)
        # Plans made for a nearly empty corpus would scan all of it, for each batch.
        self._pages += len(batch.articles) + len(batch.non_articles)
        if self._pages > 4 * self._analyzed_at:
            batch.analyze, self._analyzed_at = True, self._pages
        previous = self._unfinished[-1][0] if self._unfinished else None
        future = self._connections.submit(partial(batch.write, previous))
        self._unfinished.append((future, stored.keys))
        least, most = INDEX_AFTER
        if self._sentence_id - self._indexed_at >= min(max(3 * self._indexed_at, least), most):
            self.update_index()

    def settle_moves(self) -> None:
        """Give moved articles their new titles, and remove those that are left without one."""
        self.update_index()
        self._run("settle_moves", self._conn)

    def prune(self, file_digests: list[str | None], taken_on: date, force: bool) -> tuple[int, int]:
        """Remove the pages that this export and the one before it lack.

        Returns how many articles went, and how many stay because only this export lacks them.
        """
        export = {"file_digests": file_digests, "export_date": taken_on, "force": force}
        self._run("note_absent_pages", self._conn, **export)
        absent = self._run("absent_articles", self._conn, **export)
        ids = [article for article, is_gone in absent if is_gone]
        for start in range(0, len(ids), _PRUNED_AT_ONCE):
            self._start("delete_articles", ids=ids[start : start + _PRUNED_AT_ONCE])
        self._connections.wait()
        self._run("delete_absent_pages", self._conn, **export)
        return len(ids), len(absent) - len(ids)

    def update_index(self) -> None:
        """Work off the index's queues, as tdb_wiki.update_index does, but on all connections."""
        self._connections.wait()
        self._indexed_at = self._sentence_id
        [(queued, steps)] = self._run("queued", self._conn)
        shards = self._connections.size if queued >= SHARDED_FROM else 1
        for step in steps:
            for shard in range(shards):
                self._start("index_step", step=step, shard=shard, shards=shards)
            self._connections.wait()
        if queued >= SHARDED_FROM:
            self._start("vacuum_queues")

    def finish(self) -> None:
        """Make all that was committed searchable."""
        self.update_index()
        if self._article_id > 1.1 * self._began_at:  # a small change can wait for autovacuum
            self._start("analyze_all")
        self._connections.wait()

    def _stored(self, pages: list[Page]) -> StoredRevisions:
        """The pages' rivals, after waiting for any unfinished batch that concerns them."""
        while self._unfinished and self._unfinished[0][0].done():
            self._unfinished.pop(0)[0].result()
        stored = StoredRevisions(self._conn, self.corpus_id, pages)
        if all(stored.keys.isdisjoint(keys) for _, keys in self._unfinished):
            return stored
        self._connections.wait()
        return StoredRevisions(self._conn, self.corpus_id, pages)

    def _settle(self, portions: Sequence[Portion], stored: StoredRevisions) -> Batch:
        batch = Batch(self.corpus_id)
        for digest, chunk in portions:
            # An article that stays under its title may have another id than the page has.
            pages = [page for page in chunk.pages if page.skipped != OTHER_NAMESPACE]
            seen = {page.page_id for page in pages}
            seen |= {rival.page_id for page in pages for rival in stored.rivals(page)}
            for page in chunk.pages:
                self._place(page, stored, batch)
            batch.page_ids += (ids := [page_id for page_id in seen if page_id is not None])
            if digest:
                batch.checkpoints.append(Checkpoint(digest, chunk.pages_read, chunk.finished, ids))
        batch.last_article_id, batch.last_sentence_id = self._article_id, self._sentence_id
        return batch

    def _place(self, page: Page, stored: StoredRevisions, batch: Batch) -> None:
        """Decide a page's fate. The ids do not depend on where batches begin."""
        if page.rows:
            stored.screen(page)
        if page.rejected:
            batch.rejected.append(page)
        elif page.skipped in NON_ARTICLES:
            batch.remove(outdated := stored.displace(page), page)
            could_be_article = outdated or page.namespace in _ARTICLE_NAMESPACES
            if page.title and could_be_article and not stored.rivals(page):
                stored.add(page, None)
                batch.non_articles[page.title] = page
        elif rows := page.rows:
            batch.remove(stored.displace(page), page)
            self._article_id += 1
            stored.add(page, self._article_id)
            batch.articles[self._article_id] = NewArticle(page.label, rows, self._sentence_id + 1)
            self._sentence_id += rows.count("sentences")

    def _start(self, name: str, **params: object) -> None:
        self._connections.submit(lambda conn: self._run(name, conn, **params))

    def _run(self, name: str, conn: Connection, **params: object) -> list[tuple[Any, ...]]:
        cursor = conn.execute(_SQL[name], {"corpus_id": self.corpus_id, **params}, prepare=False)
        return cursor.fetchall() if cursor.description else []
