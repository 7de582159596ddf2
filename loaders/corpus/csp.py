"""Read the Claim-Source Pairing dataset (CSP): a context and its identifiers on each line."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import BinaryIO

from tdb.loaders import identifiers
from tdb.loaders.corpus.meta import numbered_lines
from tdb.loaders.corpus.pages import MAX_PAGE, TOO_LARGE, Page
from tdb.loaders.corpus.rows import Parsed
from tdb.loaders.corpus.streams import Damaged
from tdb.loaders.corpus.wikis import Wiki
from tdb.loaders.wikitext import Article, Citation, Reference, Sentence, Source
from tdb.loaders.wikitext.sources import identified


def read(wiki: Wiki, file: BinaryIO) -> Iterator[Page]:
    """A page for each run of lines with one article number."""
    seen: set[int] = set()
    lines = numbered_lines(file, "an article number, a context and identifiers")
    for number, run in groupby(lines, itemgetter(0)):
        if number in seen:
            raise Damaged(f"the lines of article {number} are apart (`sort -s -n` joins them)")
        seen.add(number)
        page, content, size = Page(wiki, number=number), [], 0
        for _, fields in run:
            # meta.tsv has such lines too, with counts in place of identifiers.
            if all(map(str.isdecimal, fields[1:])):
                raise Damaged(f"article {number} has numbers where CSP has identifiers")
            if (size := size + sum(map(len, fields))) <= MAX_PAGE:
                content.append("\t".join(fields))
        if size > MAX_PAGE:
            page.reject(TOO_LARGE)
        else:
            page.fill(*content)
        yield page


def parse(page: Page) -> Parsed:
    """An article whose text is its contexts, with a citation for each identifier."""
    contexts, sentences, citations = [], [], []
    source_ids: dict[str, int] = {}
    start = 0
    for n, line in enumerate(page.content):
        context, *written = line.split("\t")
        end = start + len(context)
        contexts.append(context)
        sentences.append(Sentence(start, end, None, "prose", False))
        for identifier in filter(None, written):
            source = source_ids.setdefault(identifier, len(source_ids))
            citations.append(Citation(end, n, source, None))
        start = end + 1
    references = [Reference(None, {n: None}) for n in source_ids.values()]
    sources = [_source(identifier) for identifier in source_ids]
    return Parsed(Article("\n".join(contexts), sentences, citations, references, sources, [], 0, 0))


def _source(written: str) -> Source:
    """Only its identifier is known. An export gives that back as written, from the wikitext."""
    if written.startswith("URL:") and (words := written.removeprefix("URL:").split()):
        return identified(Source(written, "identifier"), [("URL", words[0])])
    return Source(written, "identifier", identifiers.normalise(written))
