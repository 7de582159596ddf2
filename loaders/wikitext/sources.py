"""Read sources from free text: "Ray, ''Mosses'' (2001), ISBN 0-306-40615-2"."""

import re

from tdb.loaders import identifiers
from tdb.loaders.wikitext.inline import EXTERNAL_LINK, decode, field
from tdb.loaders.wikitext.model import Source

_MAX_IDENTIFIERS = 100
YEAR = re.compile(r"\b(?:1[0-9]|20)[0-9]{2}[a-z]?\b")
_PAGES = re.compile(r"\b(?:pp?\.|pp? |pages? )\s?[0-9]+(?:\s?[-–,]\s?[0-9]+){0,5}")
_TITLE_IN_TEXT = re.compile(r"""["“]([^"“”\[\]]{4,300})["”]|''([^\[\]]{4,300}?)''""")
_NOT_A_DATE = re.compile(r"://\S+|(?:[Rr]etrieved|[Aa]ccessed|ISBN).*")
_SEPARATOR = re.compile(r";\s|<br ?/?>|\n\s*?\*", re.I)


def location_in_text(text: str) -> str | None:
    """The pages that a hand-written footnote names."""
    found = _PAGES.search(decode(text))
    return " ".join(found[0].split()) if found else None


def from_text(wikitext: str, text: str) -> Source:
    """The source that free text describes. `text` is the wikitext with its templates expanded."""
    words = field(text) or ""
    title = _title(text) or ("" if "://" in words else words[:300])
    # A year in the title, a link or the date of access is not the source's.
    year = YEAR.search(_NOT_A_DATE.sub("", words.replace(title, "") if title != words else words))
    source = Source(wikitext, "text", title=title.strip('"“”, ') or None, date=year and year[0])
    identified(source, identifiers.mentions(decode(text)))
    if source.url:
        source.kind = "link"
    return source


def _title(text: str) -> str | None:
    """The label of the first link, or else what stands in quotes or italics."""
    link = EXTERNAL_LINK.search(text)
    label = field(link[1]) if link else None
    if (not label or " " not in label) and (quoted := _TITLE_IN_TEXT.search(text)):
        return field(quoted[1] or quoted[2])
    return label


def split_works(text: str) -> list[str]:
    """Free text cut between the works that it lists: where a second link or ISBN begins."""
    works: list[list[str]] = [[]]
    seen: dict[str, str] = {}
    for piece in _SEPARATOR.split(text):
        found = identifiers.find(decode(piece))
        schemes = {identifiers.scheme_of(each): each for each in reversed(found)}
        if any(seen.get(scheme, each) != each for scheme, each in schemes.items()):
            works.append([])
            seen = {}
        works[-1].append(piece)
        seen |= schemes
    return ["; ".join(pieces).strip() for pieces in works]


def identified(source: Source, mentions: list[tuple[str, str]]) -> Source:
    """The source, with the identifiers and the link that these mentions give it."""
    found = []
    for scheme, written in mentions:
        if scheme != "URL":
            found += identifiers.identify(scheme, written)
        elif link := identifiers.read_link(written):
            found += link.identifiers
            if not source.url:
                source.url, source.domain = written, link.domain
            if link.is_archived and not source.archive_url:
                source.archive_url = written
    source.identifiers = identifiers.ranked(found)[:_MAX_IDENTIFIERS] if len(found) > 1 else found
    if source.date and (year := YEAR.search(source.date)):
        source.year = int(year[0][:4])
    return source


def merge(source: Source, other: Source) -> None:
    """Add to a source the identifiers and links of another description of it."""
    both = source.identifiers + other.identifiers
    source.identifiers = identifiers.ranked(both)[:_MAX_IDENTIFIERS]
    source.url, source.domain = source.url or other.url, source.domain or other.domain
    source.archive_url = source.archive_url or other.archive_url
