"""Write entries as the English Wikipedia's templates of Citation Style 1."""

import re
from urllib.parse import quote

from tdb.exporting.entries import Entry
from tdb.loaders.identifiers import find
from tdb.loaders.wikitext.publications import Name, Type

# Each type's template, and its argument for the container.
_TEMPLATES: dict[Type, tuple[str, str]] = {
    "journal": ("cite journal", "journal"),
    "magazine": ("cite magazine", "magazine"),
    "news": ("cite news", "work"),
    "book": ("cite book", "series"),
    "chapter": ("cite book", "title"),
    "encyclopedia": ("cite encyclopedia", "encyclopedia"),
    "conference": ("cite conference", "book-title"),
    "thesis": ("cite thesis", "series"),
    "report": ("cite report", "series"),
}
_MARKUP = re.compile(r"[|{}\[\]<>]|'(?=')|~(?=~~)|&(?=#?\w+;)")
_URL_PUNCTUATION = "%/:?#@!$&()*+,;="
# The Wayback Machine and archive.today put the day of a copy in its link.
_ARCHIVED_ON = re.compile(r"/((?:19|20)\d\d)\.?(\d\d)\.?(\d\d)[\d-]*(?:[a-z]{2}_)?/")


def write(entries: list[Entry]) -> str:
    """A line for each. Those that were found for a claim stand under a comment that names it."""
    claims = dict.fromkeys(claim for entry in entries for claim in entry.claims)
    if not claims:
        return "".join(map(_line, entries))
    return "\n".join(
        f"<!-- For: {_escaped(claim)} -->\n"
        + "".join(_line(entry) for entry in entries if claim in entry.claims)
        for claim in claims
    )


def _line(entry: Entry) -> str:
    work, links = entry.work, _links(entry)
    name, container = _TEMPLATES.get(work.type, ("", ""))
    # These templates show an error without their periodical, and {{cite web}} without a link.
    if not name or (work.type in ("journal", "magazine") and not work.container):
        name, container = ("cite web", "website") if links else ("citation", "work")
    words = {
        **_names(work.authors, "author{}", "last{}", "first{}"),
        **_names(work.editors, "editor{}", "editor{}-last", "editor{}-first"),
        "chapter" if work.type == "chapter" else "title": work.title,
        container: work.container,
        **({"series": work.series} if work.series else {}),
        "conference": work.conference if work.type == "conference" else "",
        "degree": re.sub(r"(?i) ?\b(thesis|dissertation)$", "", work.degree),
        "edition": work.edition,
        "volume": work.volume if name != "cite web" else "",
        "issue": work.issue if work.type in ("journal", "magazine", "news") else "",
        "publisher": work.publisher,
        "location": work.place,
        "date": entry.written_date or (work.date if len(work.date) == 10 else work.date[:4]),
        "pages" if re.search("[-–—,]", work.pages) else "page": work.pages,
        "at": "" if work.pages else entry.location,
        **entry.identifiers,
    }
    arguments = {key: _escaped(text) for key, text in words.items() if text} | links
    warning = f"<!-- {_escaped(entry.warning)} -->" if entry.warning else ""
    listed = "".join(f"|{key}={value}" for key, value in arguments.items())
    return f"{{{{{name}{listed}}}}}{warning}\n"


def _names(names: list[Name], whole: str, last: str, first: str) -> dict[str, str]:
    arguments = {}
    for n, name in enumerate(names, 1):
        arguments[(last if name.first else whole).format(n)] = name.last
        arguments[first.format(n)] = name.first
    return arguments


def _links(entry: Entry) -> dict[str, str]:
    """`url` is the original, and `url-status` tells the template whether to show it."""
    work, original = entry.work, entry.original_url
    key = "chapter-url" if work.type == "chapter" and work.links_to_part else "url"
    day = _ARCHIVED_ON.search(entry.archive_url)
    date = "-".join(day.groups()) if day else work.archive_date
    if original and entry.archive_url and date:
        return {
            key: quote(original, _URL_PUNCTUATION),
            "archive-url": quote(entry.archive_url, _URL_PUNCTUATION),
            "archive-date": _escaped(date),
            "url-status": entry.link_status,
        }
    # The template links to an identifier by itself. A copy of no known day can only be the link.
    is_link = any(identifier.startswith("URL:") for identifier in find(entry.url))
    is_own = entry.url in (original, entry.archive_url) or not entry.identifiers
    return {key: quote(entry.url, _URL_PUNCTUATION)} if is_link and is_own else {}


def _escaped(text: str) -> str:
    return _MARKUP.sub(lambda found: f"&#{ord(found[0])};", text)
