"""An entry of a bibliography: what an article says of a work, with the links that tdb offers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from tdb.loaders.wikitext import rules_for
from tdb.loaders.wikitext.publications import Name, Publication, iso_date, listed, read_publication

Source = Mapping[str, Any]

_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_PAGES = re.compile(r"(?:pp?\.? ?)?(\d[\d, –-]*)")
_WRAPPED = re.compile(r"https?://.+?/(https?://.+)")


@dataclass
class Entry:
    """A work, and where to read it."""

    work: Publication
    identifiers: dict[str, str]  # By scheme, such as {"doi": "10.1234/a"}, without links.
    written_date: str  # Empty unless it is in English.
    location: str  # A place in the work other than pages, such as "ch. 4".
    url: str  # The link to offer, which is the archived copy if the original is gone.
    original_url: str
    archive_url: str
    link_status: Literal["live", "dead", "usurped", "unfit"]
    warning: str
    claims: dict[str, None] = field(default_factory=dict)  # Those that it was found for, in order.


def entry_of(
    source: Source, language: str = "en", wikitext: str = "", written_url: str | None = None
) -> Entry:
    """The entry for a source of a result, with the wikitext and link that its article has."""
    source = {name: _on_one_line(value) for name, value in source.items()}
    work = read_publication(wikitext, language) or _from_columns(source, language)
    vars(work).update({name: _on_one_line(value) for name, value in vars(work).items()})
    location = source.get("location") or ""
    if work.type == "book" and source["kind"] in ("text", "link"):
        work.pages = ""  # They are those that another article cites.
    # A paper is cited with all its pages, and a book with those that the footnote names.
    if (pages := _PAGES.fullmatch(location)) and (work.type == "book" or not work.pages):
        work.pages = pages[1]
    identifiers: dict[str, str] = {}
    for identifier in filter(None, [source["identifier"], *work.identifiers]):
        scheme, _, value = identifier.partition(":")
        identifiers.setdefault(scheme.lower(), value)
    identifiers.pop("url", None)

    url, archive = source["url"] or "", source["archive_url"] or ""
    original = _on_one_line(written_url) or (url if not identifiers else "")
    if original == archive:
        original = wrapped[1] if (wrapped := _WRAPPED.fullmatch(archive)) else ""
    warnings = (source["warnings"] or "").split("; ")
    return Entry(
        work=work,
        identifiers=identifiers,
        written_date=work.written_date if language == "en" else "",
        location="" if pages else location,
        # Wikipedia's page for looking up an ISBN is no address of the book.
        url="" if "/Special:BookSources/" in url else url,
        original_url=original,
        archive_url=archive,
        link_status="usurped" if "usurped" in warnings
        else "unfit" if "unfit" in warnings
        else "live" if url == original
        else "dead",
        warning=f"Wikipedia warns: {source['warnings']}" if source["warnings"] else "",
    )  # fmt: skip


def _from_columns(source: Source, language: str) -> Publication:
    """A source that was written by hand has no more than a result shows."""
    is_book = (source["identifier"] or "").startswith("ISBN:")
    return Publication(
        type="book" if is_book else "web" if source["kind"] == "link" else "other",
        title=source["source_title"] or "",
        authors=listed(source["authors"] or ""),
        date=iso_date(source["date"] or "", source["year"], rules_for(language)),
        written_date=source["date"] or "",
        publisher=source["publisher"] or ("" if source["source_title"] else source["domain"] or ""),
    )


def _on_one_line(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(each, Name) for each in value):
        return [Name(*map(_on_one_line, name)) for name in value]
    return _SPACE.sub(" ", value).strip() if isinstance(value, str) else value
