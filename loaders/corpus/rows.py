"""The workers' job: parse pages, and lay each article out as the rows of its tables."""

import hashlib
import re
from collections.abc import Callable, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from tdb.db.errors import first_line
from tdb.loaders.corpus.pages import Extracted, Page
from tdb.loaders.wikitext import Article, Rejected, Source

_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)")


class Parsed(NamedTuple):
    """An article, with the names that its file gives to its sources."""

    article: Article
    source_names: Sequence[str] = ()


Parser = Callable[[Page], Parsed]


def parse_pages(parse: Parser, pages: list[Page]) -> list[Page]:
    """Replace each page's content by its rows, or by the reason that it has none."""
    for page in pages:
        if not page.content:
            continue
        try:
            page.extracted, page.content = _lay_out(*parse(page), page.size), ()
        except Rejected as error:
            page.reject(str(error))
        except Exception as error:  # one odd page in millions must not end a day's load
            page.reject(f"could not be parsed ({type(error).__name__}: {first_line(error):.200})")
    return pages


def identifier_key(identifier: str) -> int:
    """The same as tdb_wiki.identifier_key."""
    digest = hashlib.md5(identifier.encode(), usedforsecurity=False).digest()
    return int.from_bytes(digest[:8], signed=True)


def _lay_out(article: Article, source_names: Sequence[str], size: int) -> Extracted:
    """The columns are those of sql/corpus/copy.sql. A cited sentence is counted from 0."""
    text, sentences, references = article.text, article.sentences, article.references
    cited = {old: new for new, old in enumerate(sorted({c.sentence for c in article.citations}))}
    keys = [identifier_key(s.identifiers[0]) if s.identifiers else None for s in article.sources]
    links = {(c.sentence, s) for c in article.citations for s in references[c.reference].sources}
    tables: dict[str, list[tuple[Any, ...]]] = {
        "sentences": [(new, *_sentence_row(article, old)) for old, new in cited.items()],
        "sentence_sources": [(cited[old], source, keys[source]) for old, source in sorted(links)],
        "citations": [
            (cited[c.sentence], n, c.reference, c.offset, c.location)
            for n, c in enumerate(article.citations)
        ],
        "references": [
            (n, position, source, reference.name, location)
            for n, reference in enumerate(references)
            for position, (source, location) in enumerate(reference.sources.items(), 1)
        ],
        "sources": list(
            map(_source_row, range(len(keys)), keys, source_names or repeat(None), article.sources)
        ),
        "citation_needed": [
            (s.start, s.section, text[s.start : s.end]) for s in sentences if s.citation_needed
        ],
        "unresolved": [(n, *missing) for n, missing in enumerate(article.unresolved)],
    }
    return Extracted(article.names, article.short_footnotes, text, tables, size)


def _sentence_row(article: Article, n: int) -> tuple[Any, ...]:
    s, previous = article.sentences[n], article.sentences[max(n - 1, 0)]
    return s.start, previous.start, s.place, s.section, article.text[s.start : s.end]


def _source_row(n: int, key: int | None, name: str | None, s: Source) -> tuple[Any, ...]:
    year = int(found[0]) if s.date and (found := _YEAR.search(s.date)) else None
    primary, others = s.identifiers[0] if s.identifiers else None, s.identifiers[1:] or None
    return (
        n, key, primary, others, s.kind, s.title, s.authors, s.date, year, s.publisher, s.domain,
        s.url, s.archive_url, s.quote, name, s.wikitext,
    )  # fmt: skip
