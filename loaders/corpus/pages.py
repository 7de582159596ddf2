"""The page: what each reader yields, the workers parse and the writer stores."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime

from tdb.loaders.corpus.extracted import Extracted
from tdb.loaders.corpus.wikis import Wiki
from tdb.loaders.wikitext.limits import WIKITEXT

MAX_PAGE = WIKITEXT.most
MAX_TITLE = 500  # Characters, so that a title fits a B-tree entry. Wikipedia allows 255 bytes.

TOO_LARGE = f"larger than {MAX_PAGE:,} characters"
BUG = "a bug in tdb"  # The reason for a page on which extraction raised an error starts so.

# Why a page is no article. One that is newer than an article of its id or title removes that.
REDIRECT = "redirects"
BLANK = "without wikitext"
OTHER_NAMESPACE = "in other namespaces"
NON_ARTICLES = (REDIRECT, BLANK, OTHER_NAMESPACE)


@dataclass(slots=True)
class Page:
    """A page on its way into a corpus. It ends up with rows, skipped or rejected."""

    wiki: Wiki
    title: str | None = None
    page_id: int | None = None
    revision_id: int | None = None
    revised_at: datetime | None = None
    number: int | None = None  # WCCC's and CSP's own.
    digest: str | None = None  # Of the content, where the format has no revisions.
    content: tuple[str, ...] = ()
    namespace: int | None = 0
    target: str | None = None  # Of a redirect.
    rows: Extracted | None = None
    skipped: str | None = None
    rejected: str | None = None

    @property
    def label(self) -> str:
        """The title, or what stands in for it."""
        return self.title or f"#{self.page_id if self.number is None else self.number}"

    @property
    def size(self) -> int:
        """Roughly how many characters the page holds."""
        return sum(map(len, self.content))

    def name(self, title: str | None, page_id: int | None) -> None:
        """Give the page the keys that it has in its wiki."""
        self.title, self.page_id = title[:MAX_TITLE] if title else None, page_id
        if title and len(title) > MAX_TITLE:
            self.reject(f"title longer than {MAX_TITLE} characters")

    def skip(self, reason: str) -> None:
        """Leave out a page that does not belong in the corpus."""
        self.skipped, self.rejected, self.content, self.rows = reason, None, (), None

    def reject(self, reason: str) -> None:
        """Leave out a page that belongs in the corpus, and have that recorded."""
        self.rejected, self.content, self.rows = reason, (), None

    def take(self, parsed: Extracted | str) -> None:
        """Replace the content by its rows, or by the reason that it has none."""
        if isinstance(parsed, str):
            self.reject(parsed)
        else:
            self.content, self.rows = (), parsed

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
