"""Put a page's blocks, sentences and citations together."""

from tdb.loaders.wikitext import limits, sources
from tdb.loaders.wikitext.blocks import blocks
from tdb.loaders.wikitext.citing import Page
from tdb.loaders.wikitext.layout import Layout
from tdb.loaders.wikitext.marks import Footnote, Needed, Pages, Short
from tdb.loaders.wikitext.model import Article, Citation, Source
from tdb.loaders.wikitext.references import Resolver


def extract(title: str, wikitext: str, language: str = "en") -> Article:
    """Everything that a page cites, and where. Raises `Rejected` for a page past a limit."""
    limits.WIKITEXT.check(len(wikitext))
    page = Page(title)
    expanded = page.read(wikitext)
    layout = Layout(page.title, language)
    for block in blocks(expanded, page.marks):
        layout.add(*block)
    sentences = layout.sentences
    resolver = Resolver(expanded, page.marks)
    citations: list[Citation] = []
    for offset, number, marks in layout.placed:
        for mark in marks:
            if isinstance(mark, (Footnote, Short)):
                for reference, location in resolver.cite(mark):
                    citations.append(Citation(offset, number, reference, location))
            elif isinstance(mark, Needed):
                sentences[number] = sentences[number]._replace(citation_needed=True)
            elif isinstance(mark, Pages) and citations and citations[-1].offset == offset:
                citations[-1] = citations[-1]._replace(location=mark.location)
    return Article(
        layout.text(),
        sentences,
        citations,
        resolver.references,
        resolver.sources,
        resolver.unresolved,
        resolver.names,
        resolver.short_footnotes,
    )


def parse_source(wikitext: str, language: str = "en") -> Source:
    """One source from its wikitext. If that names several works, it has all their identifiers."""
    limits.WIKITEXT.check(len(wikitext))
    page = Page("")
    footnote = page.read_footnote(wikitext)
    found = [source for source, _ in Resolver("", page.marks).read(footnote)[0]]
    source, *others = found or [Source("", "text")]
    for other in others:
        sources.merge(source, other)
    source.wikitext = footnote.wikitext
    return source
