"""Resolve footnote marks to references, and number the references and sources of a page."""

from collections import defaultdict

from tdb.loaders.wikitext import limits, sources
from tdb.loaders.wikitext.contents import Content, Located, Reader
from tdb.loaders.wikitext.marks import (
    MARK,
    OPEN,
    UNKNOWN,
    UNKNOWN_MARK,
    Footnote,
    Marks,
    Short,
    Tag,
)
from tdb.loaders.wikitext.model import Reference, Source, Unresolved
from tdb.loaders.wikitext.rules import Rules

# Notes hold refs. Anything deeper is a name that refers to itself.
_MAX_DEPTH = 3
_EMPTY = Footnote()


class Resolver:
    """Collects the references and sources that a page's citations lead to, and no others."""

    def __init__(self, text: str, marks: Marks, rules: Rules) -> None:
        self.references: list[Reference] = []
        self.sources: list[Source] = []
        self.reader = Reader(text, marks, rules)
        self.unresolved = self.reader.unresolved
        self.names = 0
        self._pairs = 0
        self._source_numbers: dict[str, int] = {}
        self._reference_numbers: dict[object, int] = {}
        self._resolved: dict[Footnote | Short, tuple[int | None, Content]] = {}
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
            content = self.reader.read(mark)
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
