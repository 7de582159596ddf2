"""Read the sources that a footnote names, in full or in short."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tdb.loaders import identifiers
from tdb.loaders.wikitext import entries, sources
from tdb.loaders.wikitext.bibliography import Bibliography, Entry
from tdb.loaders.wikitext.inline import decode, field
from tdb.loaders.wikitext.marks import (
    CITATION_NEEDED,
    UNKNOWN,
    UNKNOWN_MARK,
    Footnote,
    Marks,
    Short,
    Tag,
    Work,
)
from tdb.loaders.wikitext.model import Source, Unresolved
from tdb.loaders.wikitext.rules import Rules

_ANCHOR_LINK = re.compile(r"\[\[#([^\[\]|]+)")
# "Ray (2001), p. 4", "Ray and Lin 2001: 4", "Ray, 4–6" or "Ray, ''Glass'', p. 4", and nothing more.
_BY_HAND = re.compile(
    r"(?P<name>[^\W\d][\w’-]++(?: [A-Z][\w’-]++)?)(?:,? (?:et al\.?|(?:and|&) [\w’-]++))?[,.]? "
    r"""(?P<title>(?:''|").+(?:''|"))?[,.]? ?(?:\(?(?P<year>[12]\d{3}[a-z]?)\b\)?)?"""
    r"[,.:]? ?(?:(?:pp?|pg|pages?)\.? ?)?(?P<pages>[\dxvi][\dxvi ,–—-]*+(?:ff?\b)?)?"
    r"(?:(?:foot)?note \d+)?\.?"
)

Located = list[tuple[Source, str | None]]


@dataclass(slots=True)
class Content:
    """What a footnote holds."""

    sources: Located
    footnotes: list[Footnote]
    warnings: tuple[str, ...]  # On each citation of the footnote.


class _PlacedTag(NamedTuple):
    """A tag in a footnote, with what stands before it."""

    tag: Tag
    templates: int
    text: str


class Reader:
    """Reads the footnotes of one page."""

    def __init__(self, text: str, marks: Marks, rules: Rules) -> None:
        self.unresolved: list[Unresolved] = []
        self.short_footnotes = 0
        self._text, self._marks, self._rules = text, marks, rules
        self._entries: dict[Entry, Source] = {}

    @cached_property
    def _bibliography(self) -> Bibliography:
        return Bibliography(self._text, self._marks, self._rules)

    def read(self, footnote: Footnote | Short) -> Content:
        """The sources that a footnote names, each with its location, and what else it holds."""
        if isinstance(footnote, Short):
            return Content([self._short(footnote)], [], ())
        # Most footnotes hold one citation template and nothing else.
        if isinstance(only := self._marks.all.get(footnote.body), Work):
            return Content([(self._entry(only), entries.location(only.fields))], [], ())
        located: Located = []
        nested = []
        tags: list[_PlacedTag] = []
        texts, marks = self._marks.split(footnote.body)
        for before, mark in zip(texts, marks, strict=False):
            if isinstance(mark, Work):
                located.append((self._entry(mark), entries.location(mark.fields)))
            elif isinstance(mark, Short):
                located.append(self._short(mark))
            elif isinstance(mark, Footnote):
                nested.append(mark)
            elif isinstance(mark, Tag):
                tags.append(_PlacedTag(mark, len(located), before))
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
        for tag in self._bibliography.tags.get(entry, ()):
            if tag.about in ("work", "link"):
                sources.warn(source, tag)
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
        if not entry and (short := _BY_HAND.fullmatch(self._with_english_pages(text))):
            name, title, year, pages = short.groups("")
            entry = self._bibliography.written_by([name], year, title)
        if not entry:
            return []
        where = sources.location_in_text(text, self._rules) or (f"p. {pages}" if pages else None)
        return [(self._listed(entry), where)]

    def _with_english_pages(self, text: str) -> str:
        words = " ".join(decode(text).split())
        return self._rules.pages.sub(lambda found: "p. " + found["numbers"], words)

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


def _apply(tags: list[_PlacedTag], located: Located) -> tuple[str, ...]:
    """Give sources the tags that are about them, and return the warnings of the others.

    A tag is about the link before it, or else the template before it, or else the first source.
    """
    by_link = {each: source for source, _ in located for each in source.identifiers}
    warnings = []
    for tag, templates, text in tags:
        if tag.about not in ("work", "link"):
            warnings += [] if tag == CITATION_NEEDED else [tag.warning]
        elif located:
            named = (identifiers.identify(*each) for each in identifiers.mentions(decode(text)))
            before = [by_link[found[0]] for found in named if found and found[0] in by_link]
            sources.warn(before[-1] if before else located[max(templates - 1, 0)][0], tag)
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
