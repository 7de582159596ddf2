"""Decide which version of a page a corpus keeps."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from tdb import sql
from tdb.db import Connection
from tdb.loaders.corpus.pages import Page, recency
from tdb.loaders.corpus.rows import EXTRACTION_VERSION

Key = tuple[str, object]

_SQL = sql.queries("corpus/load")
_KEYS = ("title", "page_id", "digest")


class Stored(NamedTuple):
    """An article in the corpus or, without an id, a page that is known to be none."""

    article_id: int | None
    title: str | None
    page_id: int | None
    digest: str | None
    revised_at: datetime | None
    revision_id: int | None
    extraction_version: int = EXTRACTION_VERSION

    def may_have_moved_for(self, page: Page) -> bool:
        """Whether another page takes this article's title, as the redirect after a move does.

        The article then waits without a title, since the rest of the load may give its new one.
        """
        ids = self.page_id, page.page_id
        return bool(self.article_id) and None not in ids and ids[0] != ids[1]


def follow_moves(conn: Connection, corpus_id: int, pages: Sequence[Page]) -> None:
    """Give pages the titles that they have in newer revisions, whose text could not be loaded."""
    by_id = {page.page_id: page for page in pages if page.page_id is not None}
    params = {"corpus_id": corpus_id, "page_ids": list(by_id)}
    for page_id, revision_id, title in conn.execute(_SQL["rejected_revisions"], params):
        if revision_id > (by_id[page_id].revision_id or 0):
            by_id[page_id].title = title


class StoredRevisions:
    """What some pages compete with: whatever has the title, the page id or the digest of one."""

    def __init__(self, conn: Connection, corpus_id: int, pages: Sequence[Page]) -> None:
        wanted = {key for page in pages for key in _keys(page)}
        values = {name: [value for kind, value in wanted if kind == name] for name in _KEYS}
        found = conn.execute(_SQL["stored"], {"corpus_id": corpus_id, **values}, prepare=False)
        self._stored = {key: stored for stored in map(Stored._make, found) for key in _keys(stored)}
        self.keys = wanted | self._stored.keys()

    def rivals(self, page: Page) -> set[Stored]:
        """A page that was moved keeps only its id, and one that was remade only its title."""
        return {self._stored[key] for key in _keys(page) if key in self._stored}

    def screen(self, page: Page) -> None:
        """Skip or reject an article, unless it replaces all of its rivals."""
        rivals = self.rivals(page)
        if any(page.digest and stored.digest not in (None, page.digest) for stored in rivals):
            page.reject("differs from the corpus's copy, and has no revision to say which is newer")
        elif staying := [stored for stored in rivals if not _replaces(page, stored)]:
            is_held = any(stored.article_id for stored in staying)
            page.skip("already in the corpus" if is_held else "that are no longer articles")

    def displace(self, page: Page) -> list[Stored]:
        """Remove the rivals that a page replaces, and return them."""
        outdated = [stored for stored in self.rivals(page) if _replaces(page, stored)]
        for stored in outdated:
            for key in _keys(stored):
                del self._stored[key]
            if stored.may_have_moved_for(page):
                self._stored["page_id", stored.page_id] = stored._replace(title=None)
        return outdated

    def add(self, page: Page, article_id: int | None) -> None:
        """Add a page that has no rivals left."""
        keys = page.title, page.page_id, page.digest
        stored = Stored(article_id, *keys, page.revised_at, page.revision_id)
        self._stored.update(dict.fromkeys(_keys(stored), stored))


def _replaces(page: Page, stored: Stored) -> bool:
    """The newer one wins. Among equals, an article replaces what is none, untitled or stale."""
    if page.skipped or _recency(page) != _recency(stored):
        return _recency(page) > _recency(stored)
    is_stale = stored.extraction_version < EXTRACTION_VERSION and stored.digest == page.digest
    return is_stale or not stored.article_id or not (stored.title or stored.digest)


def _keys(item: Page | Stored) -> list[Key]:
    return [(key, value) for key in _KEYS if (value := getattr(item, key)) is not None]


def _recency(item: Page | Stored) -> tuple[datetime, int]:
    return recency(item.revised_at, item.revision_id)
