"""Stream the pages of a MediaWiki XML dump, each at its newest revision."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import BinaryIO, NoReturn
from xml.parsers import expat

from tdb.loaders.corpus.pages import (
    BLANK,
    MAX_PAGE,
    MAX_TITLE,
    OTHER_NAMESPACE,
    REDIRECT,
    TOO_LARGE,
    Page,
    integer,
    recency,
)
from tdb.loaders.corpus.rows import Parsed
from tdb.loaders.corpus.streams import BLOCK, Damaged, blocks
from tdb.loaders.corpus.wikis import Wiki, language_of
from tdb.loaders.wikitext import extract

_MAX_DEPTH = 20
_MAX_TAG = 2**20  # Bytes. expat holds a tag or a comment whole, and rereads it for each block.

_FIELDS = {
    "siteinfo": {"base"},
    "namespaces": {"namespace"},
    "page": {"title", "ns", "id"},
    "revision": {"id", "timestamp", "origin", "model", "text", "sha1"},
}
# Each language has its own word for #REDIRECT. A numbered list can start in the same way, but goes
# on with more words or another item.
_REDIRECTS = re.compile(
    r"(?is)\s*#(?:REDIRECT\s*:?\s*\[\[|[^\W\d]{2,30}\s*:?\s*\[\[[^]]*\]\](?![ ,]*\w|.*\n#))"
)
# Wikimedia's exports write the second where they do not know a page's model.
_WIKITEXT_MODELS = ("wikitext", "error-no-model")
_SHA1_OF_NOTHING = "phoiac9h4m842xq45sp7s6u21eteeq1"
_LINK = re.compile(r"\[\[:?([^]|#]*)")
_NEXT_DOCUMENT = expat.errors.codes[expat.errors.XML_ERROR_JUNK_AFTER_DOC_ELEMENT]


def read(file: BinaryIO) -> Iterator[Page]:
    """Every page of a dump, or of several that were concatenated."""
    document, previous = _Document(), b""
    for block in blocks(file):
        while block:
            try:
                rest = document.feed(block, previous)
            except Damaged:
                yield from document.take_pages()
                raise
            yield from document.take_pages()
            if rest:
                document = _Document()
            previous, block = block, rest
    if not document.complete:
        raise Damaged("it is truncated" if document.bytes else "it is empty")


def parse(page: Page) -> Parsed:
    """Extract the citations from a page's wikitext."""
    return Parsed(extract(page.label, page.content[0], page.wiki.language))


class _Document:
    """One <mediawiki> element, parsed by events so that no page or history is held whole."""

    def __init__(self) -> None:
        self.bytes = 0
        self.complete = False
        self._pages: list[Page] = []
        self._wiki = Wiki("en", None)
        self._namespaces: set[str] = set()
        self._path: list[str] = []
        self._page: dict[str, str] = {}
        self._revision: dict[str, str] = {}
        self._newest: dict[str, str] = {}
        self._text: list[str] = []
        self._length = 0
        self._parser = parser = expat.ParserCreate(namespace_separator=" ")
        parser.buffer_text, parser.buffer_size = True, BLOCK
        # From 2.6 on, expat may put off a block's last tags, and so report a dump's end late.
        if hasattr(parser, "SetReparseDeferralEnabled"):
            parser.SetReparseDeferralEnabled(False)
        parser.StartDoctypeDeclHandler = _refuse_doctype
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters

    def feed(self, block: bytes, previous: bytes) -> bytes:
        """Parse on. Returns what belongs to a following document."""
        self.bytes += len(block)
        try:
            self._parser.Parse(block)
        except (LookupError, ValueError) as error:
            raise Damaged(f"it is not UTF-8 ({error})") from error
        except expat.ExpatError as error:
            if error.code == _NEXT_DOCUMENT:
                return (previous + block)[self._parser.ErrorByteIndex - self.bytes :]
            problem = "corrupt" if self._path else "not a MediaWiki XML dump"
            raise Damaged(f"it is {problem} ({error})") from error
        if self.bytes - self._parser.CurrentByteIndex > _MAX_TAG:
            raise Damaged(f"it has an XML tag of more than {_MAX_TAG:,} bytes")
        return b""

    def take_pages(self) -> list[Page]:
        """The pages completed since the last call."""
        pages, self._pages = self._pages, []
        return pages

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(" ")[2]
        if not self._path:
            if name != "mediawiki":
                raise Damaged(f"it is not a MediaWiki XML dump (it starts with <{name[:40]}>)")
            code = attributes.get("http://www.w3.org/XML/1998/namespace lang") or "en"
            self._wiki = Wiki(language_of(code), None)
        elif len(self._path) == _MAX_DEPTH:
            raise Damaged(f"its XML nests deeper than {_MAX_DEPTH} levels")
        elif name == "redirect" and self._path[-1] == "page":
            self._page[name] = attributes.get("title", "")
        elif name == "text" and self._path[-1] == "revision" and not _is_stub(attributes):
            self._revision["blank if empty"] = ""
        self._path.append(name)
        self._text, self._length = [], 0

    def _characters(self, text: str) -> None:
        if self._length <= MAX_PAGE:
            self._text.append(text)
            self._length += len(text)

    def _end(self, _: str) -> None:
        name = self._path.pop()
        if not self._path:
            self.complete = True
        elif name in _FIELDS.get(self._path[-1], ()):
            self._store(self._path[-1], name, "".join(self._text))
        elif name == "revision":
            if not self._newest or _recency(self._revision) >= _recency(self._newest):
                self._newest = self._revision
            self._revision = {}
        elif name == "page":
            self._pages.append(self._finish_page(self._page, self._newest))
            self._page, self._newest = {}, {}

    def _store(self, parent: str, name: str, value: str) -> None:
        if parent == "page":
            self._page[name] = value.strip()
        elif parent == "revision":
            self._revision[name] = value
        elif name == "base":
            self._wiki = self._wiki._replace(site=re.sub("[^/=]*$", "", value.strip()) or None)
        else:
            self._namespaces.add(value)

    def _finish_page(self, head: dict[str, str], revision: dict[str, str]) -> Page:
        title, text = head.get("title", ""), revision.get("text", "")
        model = revision.get("model", "wikitext").strip()
        page = Page(self._wiki, revision_id=integer(revision.get("id")), content=(text,))
        page.name(title, integer(head.get("id")))
        page.revised_at = _time(revision)
        # Schemas before 0.6 have no <ns>, and the oldest no <redirect>.
        prefix, colon, _ = title.partition(":")
        if "ns" in head:
            page.namespace = integer(head["ns"])
        elif colon and prefix in self._namespaces:
            page.namespace = None
        if page.namespace != 0:
            page.skip(OTHER_NAMESPACE)
        elif "redirect" in head or _REDIRECTS.match(text):
            page.target = (head.get("redirect") or _first_link(text))[:MAX_TITLE] or None
            page.skip(REDIRECT)
        elif not text and "blank if empty" not in revision:
            page.skip("whose text the dump leaves out")
        elif not text and _has_lost_its_text(revision):
            page.reject("the dump lacks its text")
        elif not text or text.isspace() or model not in _WIKITEXT_MODELS:
            page.skip(BLANK)
        elif not title:
            page.reject("no title")
        elif len(text) > MAX_PAGE:
            page.reject(TOO_LARGE)
        return page


def _is_stub(attributes: dict[str, str]) -> bool:
    """Whether a <text> that has no content stands for some, and not for a blank page."""
    if "bytes" in attributes and "deleted" not in attributes:
        return attributes["bytes"] != "0"
    return "deleted" in attributes or "id" in attributes


def _has_lost_its_text(revision: dict[str, str]) -> bool:
    """Wikimedia's exports show some pages as empty that were only moved.

    An edit that blanks a page is the origin of its own content, and has the digest of no text.
    """
    own_id = revision.get("id")
    is_own_content = revision.get("origin", own_id) == own_id
    return not is_own_content or revision.get("sha1", _SHA1_OF_NOTHING) != _SHA1_OF_NOTHING


def _first_link(text: str) -> str:
    """The title that it leads to, as the wiki spells titles."""
    title = " ".join(link[1].replace("_", " ").split()) if (link := _LINK.search(text)) else ""
    return title[:1].upper() + title[1:]


def _refuse_doctype(*_: object) -> NoReturn:
    raise Damaged("it has a DOCTYPE, which no MediaWiki dump does and which could hide entities")


def _time(revision: dict[str, str]) -> datetime | None:
    try:
        time = datetime.fromisoformat(revision.get("timestamp", "").strip())
    except ValueError:
        return None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def _recency(revision: dict[str, str]) -> tuple[datetime, int]:
    return recency(_time(revision), integer(revision.get("id")))
