"""Decide which version of a page a corpus keeps."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from tdb import sql
from tdb.db import Connection
from tdb.loaders.corpus.pages import REDIRECT, Page, recency

_KEYS = ("title", "page_id", "digest")


class Held(NamedTuple):
    """An article in the corpus."""

    article_id: int
    title: str | None
    page_id: int | None
    digest: str | None
    revised_at: datetime | None
    revision_id: int | None


class Shelf:
    """The articles that some pages compete with. A page that was moved keeps only its id."""

    def __init__(self, conn: Connection, corpus_id: int, pages: Sequence[Page]) -> None:
        pages = [page for page in pages if page.skipped in (None, REDIRECT)]
        wanted = {key: [getattr(page, key) for page in pages] for key in _KEYS}
        query = sql.queries("corpus/load")["held"]
        found = conn.execute(query, {"corpus_id": corpus_id, **wanted}, prepare=False)
        self._held = {key: held for held in map(Held._make, found) for key in _keys(held)}

    def screen(self, page: Page) -> None:
        """Skip or reject the page, unless it is newer than all that it competes with."""
        if page.skipped:
            return
        rivals = self._rivals(page)
        if any(page.digest and held.digest not in (None, page.digest) for held in rivals):
            page.reject("differs from the corpus's copy, and has no revision to say which is newer")
        elif any(_recency(held) >= _recency(page) for held in rivals):
            page.skip("already in the corpus")

    def put(self, page: Page, article_id: int) -> list[int]:
        """Add an article. Returns the ids of those that it replaces."""
        replaced = [self._remove(held) for held in self._rivals(page)]
        held = Held(article_id, *(getattr(page, field) for field in Held._fields[1:]))
        self._held.update(dict.fromkeys(_keys(held), held))
        return replaced

    def redirect(self, page: Page) -> list[int]:
        """Remove the article that has since become this redirect. Returns its id, if any."""
        held = self._held.get(("page_id", page.page_id))
        return [self._remove(held)] if held and _recency(held) < _recency(page) else []

    def _rivals(self, page: Page) -> set[Held]:
        return {self._held[key] for key in _keys(page) if key in self._held}

    def _remove(self, held: Held) -> int:
        for key in _keys(held):
            del self._held[key]
        return held.article_id


def _keys(item: Page | Held) -> list[tuple[str, object]]:
    return [(key, value) for key in _KEYS if (value := getattr(item, key)) is not None]


def _recency(item: Page | Held) -> tuple[datetime, int]:
    return recency(item.revised_at, item.revision_id)
