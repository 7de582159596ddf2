"""Read sources from free text: "Ray, ''Mosses'' (2001), ISBN 0-306-40615-2"."""

import re

from tdb.loaders import identifiers
from tdb.loaders.wikitext import years
from tdb.loaders.wikitext.inline import EXTERNAL_LINK, decode, field, fold, unlink
from tdb.loaders.wikitext.marks import Tag
from tdb.loaders.wikitext.model import Source
from tdb.loaders.wikitext.rules import Rules

_MAX_IDENTIFIERS = 100
_MAX_TITLE = 300
_TITLE_IN_TEXT = re.compile(
    r"""["“«„]([^"“”«»\[\]]{4,300})["”»“]|''([^\[\]]{4,300}?)''|[『《]([^』》]{2,300})[』》]"""
)
_SEPARATOR = re.compile(r";\s|<br ?/?>|\n\s*?\*", re.I)
_NAME = re.compile(r"[^\W\d_]{2,}+(?!\.)|[^\W\d_]{3,}")


def location_in_text(text: str, rules: Rules) -> str | None:
    """The pages that a hand-written footnote names."""
    found = rules.pages.search(decode(text))
    return " ".join(found[0].split()) if found else None


def from_text(wikitext: str, text: str, rules: Rules) -> Source:
    """The source that free text describes. `text` is the wikitext with its templates expanded."""
    words, title = field(text) or "", _title(text)
    shown = title or ("" if "://" in words else words[:_MAX_TITLE])
    source = Source(wikitext, "text", [], shown.strip('"“”, ') or None)
    # A year in the title is not the source's.
    rest = words.replace(title, " ") if title and title != words else words
    if year := years.in_text(rest, rules):
        source.date, source.year = str(year), year
    identified(source, identifiers.mentions(decode(text)))
    if source.url:
        source.kind = "link"
        presume_dead(source, rules)
    elif title and not source.identifiers:
        source.work = work_key(title, words.partition(title)[0], year)
    return source


def _title(text: str) -> str | None:
    """The label of the first link, or else what stands in quotes or italics."""
    link = EXTERNAL_LINK.search(text)
    label = field(link[1]) if link else None
    if label and " " in label:
        return label
    quoted = _TITLE_IN_TEXT.search(text)
    if not (quoted or label) and "[[" in text:
        quoted = _TITLE_IN_TEXT.search(unlink(text))
    return field(quoted[1] or quoted[2] or quoted[3]) if quoted else label


def surname(author: str) -> str:
    """The folded surname in "Ray, Ann", "Ann Ray" or "Ray A. B."."""
    name = (field(author) or "").partition(",")[0]
    return fold((_NAME.findall(name) or [name])[-1])


def work_key(title: str, author: str, year: int | None) -> str:
    """What the citations of a work that has no identifier have in common."""
    return f"{fold(title[:_MAX_TITLE])}|{surname(author[:_MAX_TITLE])}|{year or ''}"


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
    return source


def warn(source: Source, tag: Tag) -> None:
    """Apply a tag about a work or its link. A dead link is a status, and no warning."""
    if tag.about == "link":
        if tag.warning == "dead":
            source.link_status = source.link_status or "dead"
            return
        source.link_status = "usurped"
    if tag.warning not in source.warnings:
        source.warnings += (tag.warning,)


def presume_dead(source: Source, rules: Rules) -> None:
    """On most wikis, a link with an archived copy beside it is dead unless it is marked live."""
    if rules.archived_means_dead and source.archive_url not in (None, source.url):
        source.link_status = source.link_status or "dead"


def merge(source: Source, other: Source) -> None:
    """Add to a source the identifiers, links and warnings of another description of it."""
    both = source.identifiers + other.identifiers
    source.identifiers = identifiers.ranked(both)[:_MAX_IDENTIFIERS]
    source.url, source.domain = source.url or other.url, source.domain or other.domain
    source.archive_url = source.archive_url or other.archive_url
    source.warnings = tuple(dict.fromkeys(source.warnings + other.warnings))
    if other.link_status == "usurped" or not source.link_status:
        source.link_status = other.link_status
    if source.identifiers:
        source.work = None
