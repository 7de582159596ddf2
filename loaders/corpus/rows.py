"""The workers' job: parse pages, and lay each article out as the rows of its tables."""

from collections.abc import Callable, Sequence
from itertools import count, repeat
from typing import NamedTuple

from tdb.db.errors import first_line
from tdb.loaders.corpus.extracted import Extracted, Row, copy_format
from tdb.loaders.corpus.pages import BUG, Page
from tdb.loaders.corpus.sites import site_of
from tdb.loaders.wikitext import Article, Rejected, Source

# Raise this when a release extracts more, so that a load reads unchanged pages again.
EXTRACTION_VERSION = 3

_BY_SENTENCE = ("sentences", "sentence_sources", "citations")


class Parsed(NamedTuple):
    """An article, with the names that its file gives to its sources."""

    article: Article
    source_names: Sequence[str] = ()


Parser = Callable[[Page], Parsed]


def parse_pages(parse: Parser, pages: list[Page]) -> list[Extracted | str]:
    """Each page's rows, or the reason that it has none."""
    results: list[Extracted | str] = []
    for page in pages:
        try:
            results.append(_extract(page, *parse(page)))
        except Rejected as error:
            results.append(str(error))
        except Exception as error:  # one odd page in millions must not end a day's load
            cause = f"{type(error).__name__}: {first_line(error):.200}"
            results.append(f"{BUG} ({cause})")
    return results


def _extract(page: Page, article: Article, source_names: Sequence[str]) -> Extracted:
    tables = {"articles": [_article_row(page, article)], **_lay_out(article, source_names)}
    sentences = {table: [row[0] for row in tables[table]] for table in _BY_SENTENCE}
    tables |= {table: [row[1:] for row in tables[table]] for table in _BY_SENTENCE}
    lines = {table: copy_format(rows) for table, rows in tables.items()}
    return Extracted(lines, sentences, article.unknown_templates)


def _article_row(page: Page, article: Article) -> Row:
    starts = ",".join([str(s.start) for s in article.sentences])
    places = "".join([s.place[0] for s in article.sentences])
    return (
        page.title, page.page_id, page.revision_id, page.revised_at, page.number, page.digest,
        article.names, article.short_footnotes, f"{{{starts}}}", places, EXTRACTION_VERSION,
        article.text,
    )  # fmt: skip


def _lay_out(article: Article, source_names: Sequence[str]) -> dict[str, list[Row]]:
    """The columns are those of sql/corpus/copy.sql. A cited sentence is counted from 0."""
    text, sentences, references = article.text, article.sentences, article.references
    cited = {old: new for new, old in enumerate(sorted({c.sentence for c in article.citations}))}
    links: dict[tuple[int, int], tuple[str, ...]] = {}
    for c in article.citations:
        for source in references[c.reference].sources:
            link = cited[c.sentence], source
            links[link] = links.get(link, ()) + c.warnings
    return {
        "sentences": [(new, *_sentence_row(article, old)) for old, new in cited.items()],
        "sentence_sources": [(*link, _joined(links[link])) for link in sorted(links)],
        "citations": [
            (cited[c.sentence], n, c.reference, c.offset, c.location, _joined(c.warnings))
            for n, c in enumerate(article.citations)
        ],
        "references": [
            (n, position, source, reference.name, location)
            for n, reference in enumerate(references)
            for position, (source, location) in enumerate(reference.sources.items(), 1)
        ],
        "sources": list(map(_source_row, count(), source_names or repeat(None), article.sources)),
        "identifiers": [
            (n, rank, identifier)
            for n, source in enumerate(article.sources)
            for rank, identifier in enumerate(source.identifiers, 1)
        ],
        "categories": list(enumerate(article.categories, 1)),
        "aliases": list(enumerate(article.aliases, 1)),
        "infobox_fields": [(n, *field) for n, field in enumerate(article.infobox_fields, 1)],
        "citation_needed": [
            (s.start, s.section, text[s.start : s.end]) for s in sentences if s.citation_needed
        ],
        "unresolved": [(n, *missing) for n, missing in enumerate(article.unresolved)],
    }


def _sentence_row(article: Article, n: int) -> Row:
    text, s = article.text, article.sentences[n]
    previous = ""
    if n:
        before = article.sentences[n - 1]
        previous = text[before.start : before.end] + (" " if before.end < s.start else "")
    return s.start, s.place, s.section, text[s.start : s.end], previous


def _source_row(n: int, name: str | None, s: Source) -> Row:
    primary, work = (s.identifiers[0], None) if s.identifiers else (None, s.work)
    return (
        n, primary, work, s.kind, s.title, s.authors, s.date, s.year, s.publisher, s.domain,
        site_of(s.domain), s.url, s.archive_url, s.link_status, _joined(s.warnings), s.quote, name,
        s.wikitext,
    )  # fmt: skip


def _joined(warnings: tuple[str, ...]) -> str | None:
    return "; ".join(dict.fromkeys(warnings)) if warnings else None
