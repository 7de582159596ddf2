"""Commit parsed pages to a corpus, a batch at a time, each with its checkpoint."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tdb import sql
from tdb.db import Connection
from tdb.loaders.corpus.pages import REDIRECT, Extracted, Page
from tdb.loaders.corpus.shelf import Shelf

_BY_SENTENCE = ("sentences", "sentence_sources", "citations")


class Checkpoint(NamedTuple):
    """How far a file has been loaded. A pipe has no digest, and so no checkpoint."""

    file_digest: str | None
    pages: int = 0
    finished: bool = False


@dataclass
class Summary:
    """What became of the pages of one file."""

    read: int = 0
    loaded: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    rejected: int = 0
    citations: int = 0
    unresolved: int = 0

    def count(self, page: Page) -> None:
        """Add a page whose fate is settled."""
        self.read += 1
        if page.extracted:
            self.loaded += 1
            self.citations += len(page.extracted.tables["citations"])
            self.unresolved += len(page.extracted.tables["unresolved"])
        elif page.skipped:
            self.skipped[page.skipped] += 1
        else:
            self.rejected += 1


class _Article(NamedTuple):
    page: Page
    extracted: Extracted
    first_sentence_id: int


class Writer:
    """The one writer of a corpus. Its connection holds the corpus's lock."""

    def __init__(self, conn: Connection, corpus_id: int) -> None:
        self.corpus_id = corpus_id
        self._conn = conn
        self._run("configure")
        self._article_id: int
        self._sentence_id: int
        self._article_id, self._sentence_id = self._run("last_ids")[0]
        self._began_at = self._analyzed_at = self._article_id

    def checkpoint(self, file_digest: str | None) -> Checkpoint:
        """Where an earlier, unfinished load left this file."""
        found = self._run("checkpoint", file_digest=file_digest)
        return Checkpoint(file_digest, *(found[0] if found else ()))

    def commit(self, pages: Sequence[Page], checkpoint: Checkpoint) -> None:
        """Store the pages that are new, in place of the articles that they outdate."""
        with self._conn.transaction():
            articles, outdated = self._settle(pages)
            if outdated:
                self._run("delete_articles", ids=outdated)
            if articles:
                self._copy(articles)
                # Plans made for a nearly empty corpus would scan all of it, for each batch.
                if self._article_id >= 4 * self._analyzed_at:
                    self._run("analyze")
                    self._analyzed_at = self._article_id
                self._run("index_articles", ids=list(articles))
                self._run("update_index")
                self._run("advance", article_id=self._article_id, sentence_id=self._sentence_id)
                self._run("forget_rejected", titles=[a.page.label for a in articles.values()])
            for page in pages:
                if page.rejected:
                    self._run("reject", title=page.label, page_id=page.page_id,
                              revision_id=page.revision_id, reason=page.rejected)  # fmt: skip
            if checkpoint.file_digest:
                self._run("save_checkpoint", **checkpoint._asdict())

    def finish(self, file_digests: list[str | None]) -> None:
        """End a load that read all of its files."""
        if self._article_id > 1.1 * self._began_at:  # a small change can wait for autovacuum
            self._run("vacuum")
        self._run("forget_checkpoints", file_digests=file_digests)

    def _settle(self, pages: Sequence[Page]) -> tuple[dict[int, _Article], list[int]]:
        """Number the new articles. The numbers do not depend on where batches begin."""
        shelf = Shelf(self._conn, self.corpus_id, pages)
        articles: dict[int, _Article] = {}
        replaced: list[int] = []
        for page in pages:
            shelf.screen(page)
            if page.skipped == REDIRECT:
                replaced += shelf.redirect(page)
            elif page.extracted:
                self._article_id += 1
                replaced += shelf.put(page, self._article_id)
                articles[self._article_id] = _Article(page, page.extracted, self._sentence_id + 1)
                self._sentence_id += len(page.extracted.tables["sentences"])
        # One that is replaced within its own batch is never written.
        return articles, [old for old in replaced if not articles.pop(old, None)]

    def _copy(self, articles: dict[int, _Article]) -> None:
        statements, cursor = dict(sql.queries("corpus/copy")), self._conn.cursor()
        with cursor.copy(statements.pop("articles")) as copy:
            for article_id, (page, extracted, _) in articles.items():
                head = page.title, page.page_id, page.revision_id, page.revised_at, page.number
                copy.write_row((self.corpus_id, article_id, *head, page.digest, *extracted[:6]))
        for table, statement in statements.items():
            with cursor.copy(statement) as copy:
                for article_id, (_, extracted, first) in articles.items():
                    owner, rows = (self.corpus_id, article_id), extracted.tables[table]
                    if table in _BY_SENTENCE:
                        rows = [(first + row[0], *row[1:]) for row in rows]
                    for row in rows:
                        copy.write_row(owner + row)

    def _run(self, name: str, **params: object) -> list[tuple[Any, ...]]:
        query = sql.queries("corpus/load")[name]
        cursor = self._conn.execute(query, {"corpus_id": self.corpus_id, **params}, prepare=False)
        return cursor.fetchall() if cursor.description else []
