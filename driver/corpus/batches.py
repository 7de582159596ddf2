"""What one transaction of a load writes."""

from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import NamedTuple

from tdb import sql
from tdb.corpus.revisions import Stored
from tdb.db import Connection
from tdb.loaders.corpus.extracted import Extracted
from tdb.loaders.corpus.pages import Page

_SQL = sql.queries("corpus/write")
_NON_ARTICLE_FIELDS = ("title", "page_id", "revision_id", "revised_at", "target")


class NewArticle(NamedTuple):
    """An article's rows, and the id of its first cited sentence."""

    label: str
    rows: Extracted
    first_sentence_id: int


class Checkpoint(NamedTuple):
    """How far a file has been loaded, and the ids of the pages met since the last checkpoint."""

    file_digest: str
    pages: int
    finished: bool
    page_ids: list[int]


@dataclass
class Batch:
    """Changes whose rows no other unfinished batch touches."""

    corpus_id: int
    articles: dict[int, NewArticle] = field(default_factory=dict)
    non_articles: dict[str | None, Page] = field(default_factory=dict)  # By title.
    rejected: list[Page] = field(default_factory=list)
    outdated_articles: list[int] = field(default_factory=list)
    untitled_articles: list[int] = field(default_factory=list)
    outdated_non_articles: list[str | None] = field(default_factory=list)
    page_ids: list[int] = field(default_factory=list)  # Of all that was met, loaded or not.
    checkpoints: list[Checkpoint] = field(default_factory=list)
    last_article_id: int = 0
    last_sentence_id: int = 0
    analyze: bool = False

    def remove(self, outdated: list[Stored], page: Page) -> None:
        """Make room for a page. What is outdated within its own batch is never written."""
        for stored in outdated:
            if stored.article_id and stored.may_have_moved_for(page):
                if new := self.articles.get(stored.article_id):
                    self.articles[stored.article_id] = new._replace(rows=new.rows.untitled())
                else:
                    self.untitled_articles.append(stored.article_id)
            elif stored.article_id:
                if not self.articles.pop(stored.article_id, None):
                    self.outdated_articles.append(stored.article_id)
            elif not self.non_articles.pop(stored.title, None):
                self.outdated_non_articles.append(stored.title)

    def write(self, previous: Future[object] | None, conn: Connection) -> None:
        """Write beside other batches, but commit only after the previous one has.

        So whatever stops a load, the corpus holds exactly the batches up to some point.
        """

        def run(name: str, **params: object) -> None:
            conn.execute(_SQL[name], {"corpus_id": self.corpus_id, **params}, prepare=False)

        with conn.transaction():
            if self.outdated_articles:
                run("delete_articles", ids=self.outdated_articles)
            if self.untitled_articles:
                run("take_titles", ids=self.untitled_articles)
            if self.outdated_non_articles:
                run("delete_non_articles", titles=self.outdated_non_articles)
            if pages := self.non_articles.values():
                columns = {name: [getattr(p, name) for p in pages] for name in _NON_ARTICLE_FIELDS}
                run("add_non_articles", **columns)
            if self.articles:
                self._copy(conn)
            if self.analyze:
                run("sample_less")
                run("analyze")
            if self.articles:
                run("index_articles", ids=list(self.articles))

            if previous:
                previous.result()
            run("advance", article_id=self.last_article_id, sentence_id=self.last_sentence_id)
            labels = [article.label for article in self.articles.values()]
            run("forget_rejected", titles=[*labels, *self.non_articles])
            run("forget_absences", page_ids=self.page_ids)
            for page in self.rejected:
                ids = {"page_id": page.page_id, "revision_id": page.revision_id}
                run("reject", title=page.label, reason=page.rejected, **ids)
            for checkpoint in self.checkpoints:
                run("save_checkpoint", **checkpoint._asdict())

    def _copy(self, conn: Connection) -> None:
        for table, statement in sql.queries("corpus/copy").items():
            with conn.cursor().copy(statement) as copy:
                copy.write(
                    b"".join(
                        rows.numbered(table, self.corpus_id, article_id, first_sentence_id)
                        for article_id, (_, rows, first_sentence_id) in self.articles.items()
                    )
                )
