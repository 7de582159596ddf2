"""Put a page's blocks, sentences and citations together."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from tdb.loaders.wikitext import cells, limits, sources, subject
from tdb.loaders.wikitext.blocks import blocks
from tdb.loaders.wikitext.contents import Reader
from tdb.loaders.wikitext.layout import Layout
from tdb.loaders.wikitext.marks import CITATION_NEEDED, OPEN, Footnote, Mark, Pages, Short, Tag
from tdb.loaders.wikitext.model import Article, Citation, InfoboxField, Source
from tdb.loaders.wikitext.page import Page
from tdb.loaders.wikitext.references import Resolver
from tdb.loaders.wikitext.rules import rules_for


def extract(title: str, wikitext: str, language: str = "en") -> Article:
    """Everything that a page cites, and where. Raises `Rejected` for a page past a limit."""
    limits.WIKITEXT.check(len(wikitext))
    rules = rules_for(language)
    page = Page(title, rules)
    text, categories = subject.categories(page.read(wikitext), rules)
    resolver = Resolver(text, page.marks, rules)
    layout = Layout(page.title, page.marks, rules)
    for block in blocks(text, page.marks):
        layout.add(*block)
    citations, first_citations = _citations(layout, resolver)
    return Article(
        layout.text(),
        layout.sentences,
        citations,
        resolver.references,
        resolver.sources,
        resolver.unresolved,
        resolver.names,
        resolver.reader.short_footnotes,
        categories,
        subject.aliases(page, text, wikitext),
        page.marks.reported,
        list(_infobox_fields(page, first_citations)),
    )


def _citations(layout: Layout, resolver: Resolver) -> tuple[list[Citation], dict[Mark, int]]:
    """The citations that the footnote marks make, and the number of each mark's first one."""
    citations: list[Citation] = []
    by_mark: dict[Mark, int] = {}
    for number, placed in groupby(layout.placed, itemgetter(1)):
        # Where the citations of this sentence start, and those of its latest footnote mark.
        first = latest = len(citations)
        # Each warning with the citations that it is about. None is the end of the sentence.
        warnings: dict[tuple[str, int, int | None], None] = {}
        for offset, _, mark in placed:
            if isinstance(mark, (Footnote, Short)):
                latest = len(citations)
                for cited in resolver.cite(mark):
                    citations.append(Citation(offset, number, *cited))
                    by_mark[mark] = latest
            elif isinstance(mark, Pages) and citations and citations[-1].offset == offset:
                citations[-1] = citations[-1]._replace(location=mark.location)
            elif mark == CITATION_NEEDED:
                layout.sentences[number] = layout.sentences[number]._replace(citation_needed=True)
            elif isinstance(mark, Tag):
                if mark.about == "statement":
                    warnings[mark.warning, first, None] = None
                elif mark.about == "citation":
                    warnings[mark.warning, latest, len(citations)] = None
                elif latest < len(citations):
                    resolver.warn(citations[-1].reference, mark)
        for warning, start, end in warnings:
            citations[start:end] = [_warned(each, warning) for each in citations[start:end]]
    return citations, by_mark


def _infobox_fields(page: Page, citations: dict[Mark, int]) -> Iterator[InfoboxField]:
    for n, (infobox, key, _, text) in enumerate(page.fields):
        citation = None
        if OPEN in text:
            marks = page.marks.split(text)[1]
            citation = next((citations[mark] for mark in marks if mark in citations), None)
        yield InfoboxField(infobox, key, cells.words(text), citation, n < page.fields_in_lead)


def _warned(citation: Citation, warning: str) -> Citation:
    return citation._replace(warnings=tuple(dict.fromkeys([*citation.warnings, warning])))


def parse_source(wikitext: str, language: str = "en") -> Source:
    """One source from its wikitext. If that names several works, it has all their identifiers.

    A notice about a work, such as {{Retracted}}, alone gives a source of the kind "notice".
    """
    limits.WIKITEXT.check(len(wikitext))
    page = Page("", rules_for(language))
    footnote = page.read_footnote(wikitext)
    content = Reader("", page.marks, page.rules).read(footnote)
    source, *others = [source for source, _ in content.sources] or [Source("", "text")]
    for other in others:
        sources.merge(source, other)
    if not content.sources:
        for mark in page.marks.all.values():
            if isinstance(mark, Tag) and mark.about == "work":
                source.kind = "notice"
                sources.warn(source, mark)
    source.warnings += content.warnings
    source.wikitext = footnote.wikitext
    return source
