"""What one page's wikitext holds: text, sentences, and the three levels of citation.

Rows refer to each other by their position in the lists of `Article`. Offsets count code points
in `Article.text`. No string holds a NUL or a lone surrogate.
"""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Place = Literal["prose", "list", "heading", "table", "infobox", "caption"]
# The original page is gone, or its address now leads to something else, such as spam.
LinkStatus = Literal["dead", "usurped"]

# Stands in the text where a template without a rule had words.
GAP = "[…]"


class Sentence(NamedTuple):
    """`text[start:end]`, on one line. Outside prose, a table row, an infobox field or a caption."""

    start: int
    end: int
    section: str | None  # The nearest heading above; None in the lead.
    place: Place
    citation_needed: bool = False


class Citation(NamedTuple):
    """A footnote mark in the text."""

    offset: int  # Within its sentence, both ends included.
    sentence: int
    reference: int
    location: str | None  # This mark's own pages, from {{rp}}, {{r}} or a ref's `details`.
    warnings: tuple[str, ...] = ()  # Editors' tags on this use: "failed verification", "dubious".


class Reference(NamedTuple):
    """A footnote. It points to at least one source, and at least one citation points to it."""

    name: str | None
    sources: dict[int, str | None]  # Each source, with the location in it ("p. 4").


@dataclass(slots=True)
class Source:
    """A bibliographic entry."""

    wikitext: str
    kind: str  # "web", "book", "journal", "news"... from a template; else "link" or "text".
    identifiers: list[str] = field(default_factory=list)  # The primary one first.
    title: str | None = None
    authors: str | None = None  # "Ray, A.; Lin, B."
    date: str | None = None  # As written.
    publisher: str | None = None
    url: str | None = None  # As written.
    archive_url: str | None = None
    domain: str | None = None
    quote: str | None = None
    year: int | None = None
    link_status: LinkStatus | None = None  # Of `url`. A usurped one must never be offered.
    warnings: tuple[str, ...] = ()  # On the work wherever it is cited: "retracted", "usurped".
    # For a titled work with no identifier, what its citations have in common: "on glass|ray|2001".
    work: str | None = None


class InfoboxField(NamedTuple):
    """A field of an infobox that a reader sees."""

    infobox: str  # The template's name, in lower case.
    name: str  # In lower case: "population_total".
    value: str
    citation: int | None  # The first one in the field, or in a note about it.
    in_lead: bool


class Unresolved(NamedTuple):
    """A use of a name, or a short footnote, that the page does not define."""

    kind: Literal["name", "short footnote"]
    name: str


@dataclass(slots=True)
class Article:
    """Everything extracted from one page."""

    text: str
    sentences: list[Sentence]  # All of them, in order. A heading is one. A paragraph is a line.
    citations: list[Citation]  # In order of offset.
    references: list[Reference]
    sources: list[Source]
    unresolved: list[Unresolved]
    names: int  # Uses of a name and of a short footnote, resolved or not.
    short_footnotes: int
    categories: list[str] = field(default_factory=list)  # Without the namespace.
    aliases: list[str] = field(default_factory=list)  # The subject's names other than the title.
    unknown_templates: list[str] = field(default_factory=list)  # A name for each use with no rule.
    infobox_fields: list[InfoboxField] = field(default_factory=list)
