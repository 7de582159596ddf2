"""Marks: what a tag or template leaves in the text in its place, to be resolved later."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from tdb.loaders.wikitext.model import Place

# XML cannot hold these control characters, and no other step takes them for markup or words.
OPEN, CLOSE = "\x01", "\x02"
MARK = re.compile(f"({OPEN}[0-9]+{CLOSE})")
# A space at which no sentence ends.
NO_BREAK = "\x04"
# A template without a rule leaves its number between these two.
UNKNOWN, UNKNOWN_END = "\x05", "\x06"
UNKNOWN_MARK = re.compile(f"{UNKNOWN}([0-9]+){UNKNOWN_END}")

# A citation template's arguments by their role. Those with no role fall under None.
Fields = dict[str | None, str]


@dataclass(slots=True, eq=False)
class Footnote:
    """A `<ref>` or a template that makes one. With no body it is a use of a name."""

    name: str = ""
    group: str = ""
    wikitext: str = ""
    body: str = ""  # With its templates expanded.
    location: str | None = None
    follows: str = ""  # The name of the footnote that this one continues.


@dataclass(slots=True, eq=False)
class Work:
    """A template that describes a source."""

    wikitext: str
    kind: str
    fields: Fields
    args: dict[str, str]


@dataclass(slots=True, eq=False)
class Short:
    """A short footnote: authors and a year that point to a full entry elsewhere on the page."""

    wikitext: str
    names: list[str]
    year: str
    anchor: str
    location: str | None


class Pages(NamedTuple):
    """The location for the citation just before."""

    location: str | None


class Tag(NamedTuple):
    """An editor's warning, such as "retracted" or "citation needed"."""

    about: str  # "work", "link", "citation" or "statement".
    warning: str


CITATION_NEEDED = Tag("statement", "citation needed")


@dataclass(slots=True, eq=False)
class Block:
    """Lines that float beside the running text."""

    place: Place
    lines: list[str]  # As a reader sees them, with their marks.


Mark = Footnote | Work | Short | Pages | Tag | Block


class Marks:
    """The marks of one page."""

    def __init__(self) -> None:
        self.all: dict[str, Mark] = {}
        self.reported: list[str] = []  # The templates without a rule whose words were missed.
        self._unknown: list[str] = []

    def add(self, mark: Mark) -> str:
        """The text that stands for a new mark."""
        text = f"{OPEN}{len(self.all)}{CLOSE}"
        self.all[text] = mark
        return text

    def add_unknown(self, name: str) -> str:
        """The text that stands for a template without a rule."""
        self._unknown.append(name if name.isprintable() else "?")
        return f"{UNKNOWN}{len(self._unknown) - 1}{UNKNOWN_END}"

    def report_unknown(self, text: str) -> None:
        """Note that the words of the templates without a rule in this text are missed."""
        self.reported += (self._unknown[int(n)] for n in UNKNOWN_MARK.findall(text))

    def split(self, text: str) -> tuple[list[str], list[Mark]]:
        """The texts before, between and after the marks in a text, and those marks."""
        if OPEN not in text:
            return [text], []
        pieces = MARK.split(text)
        return pieces[::2], list(map(self.all.__getitem__, pieces[1::2]))
