"""Resolve footnotes to references, and references to sources."""

import re
from functools import cached_property

from tdb.loaders import identifiers
from tdb.loaders.wikitext import entries, limits, sources
from tdb.loaders.wikitext.bibliography import Bibliography, Entry
from tdb.loaders.wikitext.inline import decode, field
from tdb.loaders.wikitext.marks import MARK, OPEN, Footnote, Marks, Short, Work
from tdb.loaders.wikitext.model import Reference, Source, Unresolved

_ANCHOR_LINK = re.compile(r"\[\[#([^\[\]|]+)")
# "Ray (2001), p. 4", "Ray and Lin 2001: 4", "Ray, 4–6" or "Ray, ''Glass'', p. 4", and nothing more.
_BY_HAND = re.compile(
    r"(?P<name>[^\W\d][\w’-]++(?: [A-Z][\w’-]++)?)(?:,? (?:et al\.?|(?:and|&) [\w’-]++))?[,.]? "
    r"""(?P<title>(?:''|").+(?:''|"))?[,.]? ?(?:\(?(?P<year>[12]\d{3}[a-z]?)\b\)?)?"""
    r"[,.:]? ?(?:(?:pp?|pg|pages?)\.? ?)?(?P<pages>[\dxvi][\dxvi ,–—-]*+(?:ff?\b)?)?"
    r"(?:(?:foot)?note \d+)?\.?"
)
# Notes hold refs. Anything deeper is a name that refers to itself.
_MAX_DEPTH = 3
_EMPTY = Footnote()

Located = list[tuple[Source, str | None]]


class Resolver:
    """Collects the references and sources that a page's citations lead to, and no others."""

    def __init__(self, text: str, marks: Marks) -> None:
        self.references: list[Reference] = []
        self.sources: list[Source] = []
        self.unresolved: list[Unresolved] = []
        self.names = self.short_footnotes = 0
        self._text, self._marks = text, marks
        self._pairs = 0
        self._source_numbers: dict[str, int] = {}
        self._reference_numbers: dict[object, int] = {}
        self._resolved: dict[Footnote | Short, tuple[int | None, list[Footnote]]] = {}
        self._entries: dict[Entry, Source] = {}
        # A list of references gives its group to the definitions in it, hence the name alone.
        self._definitions: dict[tuple[str, str] | str, Footnote] = {}
        for mark in marks.all.values():
            if isinstance(mark, Footnote) and mark.name and mark.body:
                self._definitions.setdefault((mark.group, mark.name), mark)
                self._definitions.setdefault(mark.name, mark)

    @cached_property
    def _bibliography(self) -> Bibliography:
        return Bibliography(self._text, self._marks)

    def cite(self, mark: Footnote | Short, depth: int = 1) -> list[tuple[int, str | None]]:
        """The reference and location of a footnote mark, then those of the footnotes in it."""
        where = None
        if isinstance(mark, Footnote):
            where = mark.location
            if mark.name and not mark.body:
                mark = self._definition(mark)
        if mark not in self._resolved:
            if isinstance(mark, Short):
                self._resolved[mark] = self._reference(None, [self._short(mark)]), []
            else:
                located, nested = self.read(mark)
                self._resolved[mark] = self._reference(mark.name or None, located), nested
        reference, nested = self._resolved[mark]
        self._pairs += 1 if reference is None else len(self.references[reference].sources)
        limits.PAIRS.check(self._pairs)
        cited = [] if reference is None else [(reference, where)]
        for footnote in nested if depth < _MAX_DEPTH else ():
            cited += self.cite(footnote, depth + 1)
        return cited

    def _definition(self, use: Footnote) -> Footnote:
        self.names += 1
        found = self._definitions.get((use.group, use.name)) or self._definitions.get(use.name)
        if not found:
            self.unresolved.append(Unresolved("name", use.name))
        return found or _EMPTY

    def _reference(self, name: str | None, located: Located) -> int | None:
        if not located:
            return None
        numbers: dict[int, str | None] = {}
        for source, where in located:
            if OPEN in source.wikitext:
                source.wikitext = MARK.sub("", source.wikitext)
            number = self._source_numbers.setdefault(source.wikitext, len(self.sources))
            if number == len(self.sources):
                self.sources.append(source)
            numbers.setdefault(number, where)
        number = self._reference_numbers.setdefault((name, *numbers.items()), len(self.references))
        if number == len(self.references):
            self.references.append(Reference(name, numbers))
        return number

    def read(self, footnote: Footnote) -> tuple[Located, list[Footnote]]:
        """The sources that a footnote names, each with its location, and the footnotes in it."""
        located: Located = []
        nested = []
        texts, marks = self._marks.split(footnote.body)
        for mark in marks:
            if isinstance(mark, Work):
                located.append((self._entry(mark), entries.location(mark.template.args)))
            elif isinstance(mark, Short):
                located.append(self._short(mark))
            elif isinstance(mark, Footnote):
                nested.append(mark)
        text = "".join(texts).strip()
        if not located:
            located = self._short_by_hand(text) or _free_text(footnote, text, bool(nested))
        elif len(text) > 8:
            _add_loose_identifiers(located, text)
        return located, nested

    def _entry(self, entry: Entry) -> Source:
        if entry not in self._entries:
            self._entries[entry] = (
                entries.from_template(entry.template)
                if isinstance(entry, Work)
                else sources.from_text(entry, entry)
            )
        return self._entries[entry]

    def _short(self, short: Short) -> tuple[Source, str | None]:
        self.short_footnotes += 1
        names, year = (short.names, short.year) if short.names else ([short.year], "")
        if year.isalpha():
            names, year = [*names, year], ""
        bibliography = self._bibliography
        entry = bibliography.anchored(short.anchor) or bibliography.written_by(names, year)
        if entry := entry or bibliography.linked(short.anchor):
            return self._entry(entry), short.location
        label = " ".join([*short.names, short.year])
        self.unresolved.append(Unresolved("short footnote", label))
        return Source(short.wikitext, "text", title=label or None), short.location

    def _short_by_hand(self, text: str) -> Located:
        """A short footnote written without a template, if it leads to one entry."""
        if len(text) > 120 or "//" in text:
            return []
        entry, pages = None, ""
        if link := _ANCHOR_LINK.search(text):
            entry = self._bibliography.linked(link[1])
        if not entry and (short := _BY_HAND.fullmatch(" ".join(decode(text).split()))):
            name, title, year, pages = short.groups("")
            entry = self._bibliography.written_by([name], year, title)
        if not entry:
            return []
        where = sources.location_in_text(text) or (f"p. {pages}" if pages else None)
        return [(self._entry(entry), where)]


def _free_text(footnote: Footnote, text: str, holds_footnotes: bool) -> Located:
    works = sources.split_works(text) if text.count("//") + text.count("ISBN") > 1 else [text]
    # The words of an explanatory note are no source.
    is_note = footnote.group or holds_footnotes
    located = []
    for work in works:
        source = sources.from_text(work if len(works) > 1 else footnote.wikitext, work)
        if source.identifiers or (source.wikitext and not is_note):
            located.append((source, sources.location_in_text(work)))
    return located


def _add_loose_identifiers(located: Located, text: str) -> None:
    """What stands beside a template either completes its source or names another."""
    last = located[-1][0]
    known = {each for source, _ in located for each in source.identifiers}
    for work in sources.split_works(text):
        other = sources.from_text(work, work)
        new = {identifiers.scheme_of(each) for each in other.identifiers if each not in known}
        repeats = new & set(map(identifiers.scheme_of, last.identifiers))
        is_brief = len(field(work) or "") < 60 or not last.identifiers
        if other.identifiers and len(located) == 1 and not repeats and (is_brief or not new):
            sources.merge(last, other)
        elif new:
            located.append((other, None))
