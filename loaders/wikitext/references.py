"""Resolve footnotes to references, and references to sources."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from tdb.loaders import identifiers
from tdb.loaders.wikitext import entries, limits, sources
from tdb.loaders.wikitext.bibliography import Bibliography, Entry
from tdb.loaders.wikitext.inline import decode, field
from tdb.loaders.wikitext.marks import (
    CITATION_NEEDED,
    MARK,
    OPEN,
    UNKNOWN,
    UNKNOWN_MARK,
    Footnote,
    Marks,
    Short,
    Tag,
    Work,
)
from tdb.loaders.wikitext.model import Reference, Source, Unresolved
from tdb.loaders.wikitext.rules import Rules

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


@dataclass(slots=True)
class Content:
    """What a footnote holds."""

    sources: Located
    footnotes: list[Footnote]
    warnings: tuple[str, ...]  # On each citation of the footnote.


class Resolver:
    """Collects the references and sources that a page's citations lead to, and no others."""

    def __init__(self, text: str, marks: Marks, rules: Rules) -> None:
        self.references: list[Reference] = []
        self.sources: list[Source] = []
        self.unresolved: list[Unresolved] = []
        self.names = self.short_footnotes = 0
        self._text, self._marks, self._rules = text, marks, rules
        self._pairs = 0
        self._source_numbers: dict[str, int] = {}
        self._reference_numbers: dict[object, int] = {}
        self._resolved: dict[Footnote | Short, tuple[int | None, Content]] = {}
        self._entries: dict[Entry, Source] = {}
        # A list of references gives its group to the definitions in it, hence the name alone.
        self._definitions: dict[tuple[str, str] | str, Footnote] = {}
        continuations = defaultdict(list)
        for mark in marks.all.values():
            if isinstance(mark, Footnote) and mark.body:
                if mark.name:
                    self._definitions.setdefault((mark.group, mark.name), mark)
                    self._definitions.setdefault(mark.name, mark)
                elif mark.follows:
                    continuations[mark.follows].append(mark)
        for name, rest in continuations.items():
            if first := self._definitions.get(name):
                first.wikitext = " ".join(each.wikitext for each in (first, *rest))
                first.body = " ".join(each.body for each in (first, *rest))
                self._resolved |= dict.fromkeys(rest, (None, Content([], [], ())))

    @cached_property
    def _bibliography(self) -> Bibliography:
        return Bibliography(self._text, self._marks, self._rules)

    def cite(
        self, mark: Footnote | Short, depth: int = 1
    ) -> list[tuple[int, str | None, tuple[str, ...]]]:
        """The reference, location and warnings of a mark, then those of the footnotes in it."""
        name = where = None
        if isinstance(mark, Footnote):
            name, where = mark.name or None, mark.location
            if name and not mark.body:
                mark = self._definition(mark)
        if resolved := self._resolved.get(mark):
            reference, content = resolved
        else:
            if isinstance(mark, Short):
                content = Content([self._short(mark)], [], ())
            else:
                content = self.read(mark)
            reference = self._reference(name, content.sources)
            self._resolved[mark] = reference, content
        self._pairs += len(content.sources) or 1
        limits.PAIRS.check(self._pairs)
        cited = [] if reference is None else [(reference, where, content.warnings)]
        if content.footnotes and depth < _MAX_DEPTH:
            for footnote in content.footnotes:
                cited += self.cite(footnote, depth + 1)
        return cited

    def warn(self, reference: int, tag: Tag) -> None:
        """Apply a tag that follows a footnote to the last source in it."""
        sources.warn(self.sources[next(reversed(self.references[reference].sources))], tag)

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
            if OPEN in source.wikitext or UNKNOWN in source.wikitext:
                source.wikitext = UNKNOWN_MARK.sub("", MARK.sub("", source.wikitext))
            number = self._source_numbers.setdefault(source.wikitext, len(self.sources))
            if number == len(self.sources):
                self.sources.append(source)
            elif source.warnings or source.link_status:
                sources.merge(self.sources[number], source)
            numbers.setdefault(number, where)
        number = self._reference_numbers.setdefault((name, *numbers.items()), len(self.references))
        if number == len(self.references):
            self.references.append(Reference(name, numbers))
        return number

    def read(self, footnote: Footnote) -> Content:
        """The sources that a footnote names, each with its location, and what else it holds."""
        # Most footnotes hold one citation template and nothing else.
        if isinstance(only := self._marks.all.get(footnote.body), Work):
            return Content([(self._entry(only), entries.location(only.fields))], [], ())
        located: Located = []
        nested = []
        tags = []  # Each with the number of sources before it.
        texts, marks = self._marks.split(footnote.body)
        for mark in marks:
            if isinstance(mark, Work):
                located.append((self._entry(mark), entries.location(mark.fields)))
            elif isinstance(mark, Short):
                located.append(self._short(mark))
            elif isinstance(mark, Footnote):
                nested.append(mark)
            elif isinstance(mark, Tag):
                tags.append((len(located), mark))
        text = written = "".join(texts).strip()
        if UNKNOWN in text:
            text = UNKNOWN_MARK.sub("", text).strip()
            if not located and not text.strip("."):
                self._marks.report_unknown(written)
        if located:
            if len(text) > 3 and len(marks) == 1 and isinstance(marks[0], Work):
                _add_loose_title(located[0][0], footnote, text, self._rules)
            if len(text) > 8:
                _add_loose_identifiers(located, text, self._rules)
        elif written or not tags:
            located = self._short_by_hand(text) or self._free_text(footnote, text, bool(nested))
        return Content(located, nested, _apply(tags, located) if tags else ())

    def _entry(self, entry: Entry) -> Source:
        if entry not in self._entries:
            self._entries[entry] = (
                entries.from_template(entry, self._rules)
                if isinstance(entry, Work)
                else sources.from_text(entry, entry, self._rules)
            )
        return self._entries[entry]

    def _listed(self, entry: Entry) -> Source:
        """The source of an entry in the bibliography, with the tags that follow it there."""
        source = self._entry(entry)
        _apply([(1, tag) for tag in self._bibliography.tags.get(entry, ())], [(source, None)])
        return source

    def _short(self, short: Short) -> tuple[Source, str | None]:
        self.short_footnotes += 1
        names, year = (short.names, short.year) if short.names else ([short.year], "")
        if year.isalpha():
            names, year = [*names, year], ""
        bibliography = self._bibliography
        entry = bibliography.anchored(short.anchor) or bibliography.written_by(names, year)
        if entry := entry or bibliography.linked(short.anchor):
            return self._listed(entry), short.location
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
        where = sources.location_in_text(text, self._rules) or (f"p. {pages}" if pages else None)
        return [(self._listed(entry), where)]

    def _free_text(self, footnote: Footnote, text: str, holds_footnotes: bool) -> Located:
        works = sources.split_works(text) if text.count("//") + text.count("ISBN") > 1 else [text]
        # The words of an explanatory note are no source.
        is_note = footnote.group or holds_footnotes
        located = []
        for work in works:
            wikitext = work if len(works) > 1 else footnote.wikitext
            source = sources.from_text(wikitext, work, self._rules)
            if source.identifiers or (source.wikitext and not is_note):
                located.append((source, sources.location_in_text(work, self._rules)))
        return located


def _apply(tags: list[tuple[int, Tag]], located: Located) -> tuple[str, ...]:
    """Give sources the tags that are about them, and return the warnings of the others.

    A tag is about the template before it. In free text it may be about any of the sources.
    """
    warnings = []
    for before, tag in dict.fromkeys(tags):
        if tag.about in ("work", "link"):
            for source, _ in located[before - 1 : before] if before else located:
                sources.warn(source, tag)
        elif tag != CITATION_NEEDED:
            warnings.append(tag.warning)
    return tuple(dict.fromkeys(warnings))


def _add_loose_title(source: Source, footnote: Footnote, text: str, rules: Rules) -> None:
    """A template may name only an encyclopedia, and leave the entry to the words beside it."""
    if source.kind != "encyclopedia" or source.title:
        return
    if title := sources.from_text(text, text.strip("/. "), rules).title:
        source.title, source.wikitext = title, footnote.wikitext
        if not source.identifiers:
            source.work = sources.work_key(title, source.publisher or "", source.year)


def _add_loose_identifiers(located: Located, text: str, rules: Rules) -> None:
    """What stands beside a template either completes its source or names another."""
    last = located[-1][0]
    known = {each for source, _ in located for each in source.identifiers}
    for work in sources.split_works(text):
        other = sources.from_text(work, work, rules)
        new = {identifiers.scheme_of(each) for each in other.identifiers if each not in known}
        repeats = new & set(map(identifiers.scheme_of, last.identifiers))
        is_brief = len(field(work) or "") < 60 or not last.identifiers
        if other.identifiers and len(located) == 1 and not repeats and (is_brief or not new):
            sources.merge(last, other)
        elif new:
            located.append((other, None))
