"""Read all that a bibliography needs from a citation template.

A corpus keeps each source's wikitext, so this is read only for the sources that are exported.
"""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tdb.loaders.wikitext import entries, inline
from tdb.loaders.wikitext.marks import Fields, Work
from tdb.loaders.wikitext.model import GAP
from tdb.loaders.wikitext.page import Page
from tdb.loaders.wikitext.rules import MAX_AUTHORS, Rules, rules_for

Type = Literal[
    "journal", "magazine", "news", "book", "chapter", "encyclopedia", "conference", "thesis",
    "report", "web", "other",
]  # fmt: skip

_TYPES: dict[str, Type] = {
    "journal": "journal", "paper": "journal", "magazine": "magazine", "news": "news",
    "newspaper": "news", "book": "book", "encyclopedia": "encyclopedia",
    "encyclopaedia": "encyclopedia", "dictionary": "encyclopedia", "conference": "conference",
    "thesis": "thesis", "dissertation": "thesis", "degree": "thesis", "report": "report",
    "techreport": "report", "tech report": "report", "web": "web", "website": "web",
}  # fmt: skip
_VANCOUVER = re.compile(r"([^;]+) ([A-Z]{1,3})")
_ET_AL = re.compile(r"[,;]?\s*\bet al\b\.?$")
_NUMERIC_DATE = re.compile(r"\d{4}[-年](0?[1-9]|1[0-2])(?:-(\d\d)|月(?:(\d\d?)日)?)")


class Name(NamedTuple):
    """A person. An organisation, or a name that was written in one piece, is all in `last`."""

    last: str
    first: str = ""

    def __str__(self) -> str:
        return f"{self.last}, {self.first}" if self.first else self.last


@dataclass
class Publication:
    """What a citation says of a work. What it does not say is empty."""

    type: Type
    title: str = ""
    container: str = ""  # The periodical, book, proceedings or site that it is in.
    authors: list[Name] = field(default_factory=list)
    editors: list[Name] = field(default_factory=list)
    date: str = ""  # 2001, 2001-03 or 2001-03-05.
    written_date: str = ""
    publisher: str = ""
    place: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    edition: str = ""
    series: str = ""
    degree: str = ""
    conference: str = ""
    identifiers: list[str] = field(default_factory=list)
    links_to_part: bool = False  # Whether its link is the chapter's, and not the book's.
    archive_date: str = ""


def read_publication(wikitext: str, language: str = "en") -> Publication | None:
    """None for a source that is written by hand."""
    page = Page("", rules := rules_for(language))
    page.read_footnote(wikitext)
    work = next((mark for mark in page.marks.all.values() if isinstance(mark, Work)), None)
    if not work or "text" in work.fields:
        return None
    fields, source = work.fields, entries.from_template(work, rules)

    def text(*roles: str) -> str:
        texts = ((inline.field(fields.get(role)) or "").replace(GAP, "").strip() for role in roles)
        return next(filter(None, texts), "")

    type_ = _type(work)
    title, part = (each or "" for each in entries.titles(fields))
    container = text("work")
    if part and title:
        type_ = type_ if type_ in ("encyclopedia", "conference") else "chapter"
        container = title
    return Publication(
        type=type_,
        title=part or title,
        container=container,
        authors=_names(fields, "last", "first") or listed(text("authors"), "vauthors" in work.args),
        editors=_names(fields, "editor", "editor first")
        or listed(text("editors"), "veditors" in work.args),
        date=iso_date(source.date or "", source.year, rules),
        written_date=source.date or "",
        publisher=text("publisher", "agency"),
        place=text("place"),
        volume=text("volume"),
        issue=text("issue"),
        pages=re.sub(r"^pp?\. ?", "", text("pages", "page")),
        edition=re.sub(r" ed(?:\.|n\.?|ition)?$", "", text("edition")),
        series=text("series"),
        degree=text("degree", "type") if type_ == "thesis" else "",
        conference=text("conference"),
        identifiers=source.identifiers,
        links_to_part="part url" in fields,
        archive_date=text("archive date"),
    )


def _type(work: Work) -> Type:
    """The template's name tells it. {{citation}} tells it by the arguments that it has."""
    if named := _TYPES.get(work.kind):
        return named
    if work.kind not in ("citation", "template"):
        return "other"
    if by_argument := next((_TYPES[key] for key in work.args if key in _TYPES), None):
        return by_argument
    fields = work.fields
    if "work" in fields:
        return "journal" if "volume" in fields else "other"
    return (
        "book" if "ISBN" in fields or ("publisher" in fields and "url" not in fields) else "other"
    )


def _names(fields: Fields, last: str, first: str) -> list[Name]:
    names = []
    for n in range(1, MAX_AUTHORS + 1):
        surname, given = (inline.field(fields.get(f"{role}{n}")) or "" for role in (last, first))
        names += [Name(surname, given)] if surname and given else listed(surname)
    return names


def listed(written: str, is_vancouver: bool = False) -> list[Name]:
    """The names in one text. Semicolons separate them, but medicine writes "Ray AB, Venn C"."""
    written = _ET_AL.sub("", written)
    medical = [(name, _VANCOUVER.fullmatch(name)) for name in written.split(", ") if name]
    # A lone name that ends in capitals is more often like "Volvo AB".
    if is_vancouver or (len(medical) > 1 and all(match for _, match in medical)):
        return [Name(m[1], ". ".join(m[2]) + ".") if m else Name(name) for name, m in medical]
    names = filter(None, (each.strip(" ,") for each in written.split(";")))
    return [Name(*name.split(", ")) if name.count(", ") == 1 else Name(name) for name in names]


def iso_date(written: str, year: int | None, rules: Rules) -> str:
    """As much of a date as is beyond doubt. "March–April 2001" is 2001."""
    if not year:
        return ""
    if numeric := _NUMERIC_DATE.fullmatch(written):
        months, days = [numeric[1]], [*filter(None, numeric.groups()[1:])]
    else:
        words = re.findall(r"[^\W\d]{3,}", written.lower())
        months = [rules.months[word] for word in words if word in rules.months]
        days = re.findall(r"(?<!\d)(?:0?[1-9]|[12]\d|3[01])(?!\d)", written)
    parts = [] if len(months) != 1 else months + days if len(days) == 1 else months
    return "-".join([str(year), *(part.zfill(2) for part in parts)])
