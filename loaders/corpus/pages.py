"""The page: what each reader yields, the workers parse and the writer stores."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from tdb.loaders.corpus.corpora import Wiki
from tdb.loaders.wikitext.limits import WIKITEXT

MAX_PAGE = WIKITEXT.most
MAX_TITLE = 500  # Characters, so that a title fits a B-tree entry. Wikipedia allows 255 bytes.

TOO_LARGE = f"larger than {MAX_PAGE:,} characters"
REDIRECT = "redirects"


class Extracted(NamedTuple):
    """An article's rows by table, without the ids that the writer gives out."""

    names: int
    short_footnotes: int
    sentence_starts: list[int]
    sentence_places: str
    version: int
    text: str
    tables: dict[str, list[tuple[Any, ...]]]
    size: int  # Of the content that it came from.


@dataclass(slots=True)
class Page:
    """A page on its way into a corpus. It ends up extracted, skipped or rejected."""

    wiki: Wiki
    title: str | None
    page_id: int | None = None
    revision_id: int | None = None
    revised_at: datetime | None = None
    number: int | None = None  # WCCC's and CSP's own.
    digest: str | None = None  # Of the content, where the format has no revisions.
    content: tuple[str, ...] = ()
    extracted: Extracted | None = None
    skipped: str | None = None
    rejected: str | None = None

    def __post_init__(self) -> None:
        if self.title and len(self.title) > MAX_TITLE:
            self.title = self.title[:MAX_TITLE]
            self.reject(f"title longer than {MAX_TITLE} characters")

    @property
    def label(self) -> str:
        """The title, or what stands in for it."""
        return self.title or f"#{self.page_id if self.number is None else self.number}"

    @property
    def size(self) -> int:
        """Roughly how many characters the page holds."""
        return self.extracted.size if self.extracted else sum(map(len, self.content))

    def skip(self, reason: str) -> None:
        """Leave out a page that does not belong in the corpus."""
        self.skipped, self.rejected, self.content, self.extracted = reason, None, (), None

    def reject(self, reason: str) -> None:
        """Leave out a page that belongs in the corpus, and have that recorded."""
        self.rejected, self.content, self.extracted = reason, (), None

    def fill(self, *content: str) -> None:
        """Take content that has no revision. PostgreSQL cannot store NUL."""
        self.digest = hashlib.sha256(repr((self.number, content)).encode()).hexdigest()[:32]
        if not self.rejected:
            self.content = tuple(
                part.replace("\0", "\N{REPLACEMENT CHARACTER}") for part in content
            )


def recency(revised_at: datetime | None, revision_id: int | None) -> tuple[datetime, int]:
    """A key that is greater for a newer revision, and least for a page that has none."""
    return revised_at or datetime.min.replace(tzinfo=UTC), revision_id or 0


def integer(text: str | None) -> int | None:
    """A whole number that fits a bigint, or None."""
    text = (text or "").strip()
    return int(text) if text.isdecimal() and len(text) < 19 else None
