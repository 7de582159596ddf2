"""How complete, clean and fast the extraction of citations from wikitext is."""

import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import mwparserfromhell
from harness import arguments, heading, row
from loading import articles

from tdb.loaders import identifiers
from tdb.loaders.wikitext import Rejected, extract

# Stricter than needed: a bar in a song's title or a formula counts too.
MARKUP = re.compile(r"\{\{|\}\}|\[\[|\]\]|\[http|</?[a-zA-Z][^<>]*>|''|&#?\w{2,};|\||==|__|\(\)")
UNCLOSED = ["{{a|b ", "{{", "[[a|", "<ref>", "<ref ", "<b>", "{|\n", "[http://a.b ", "'''a", "(a "]

Row = tuple[str, str, str]


def share(part: int, whole: int) -> str:
    return f"{part / whole:.2%} of {whole:,}"


def against_the_paper(folder: Path, pages: dict[str, str]) -> Iterator[Row]:
    """An identifier counts as found if tdb has it for the same article."""
    meta = [line.split("\t") for line in (folder / "meta.tsv").read_text("utf-8").splitlines()]
    theirs = defaultdict(set)
    for line in (folder / "csp-sentence/batch0.tsv").read_text("utf-8").split("\n")[:-1]:
        number, _, *written = line.split("\t")
        # What does not normalise stays as written, and so counts as a miss.
        theirs[number].update([*identifiers.normalise(each), each][0] for each in written)
    citations = found = 0
    for number, title, *_ in meta:
        article = extract(title, pages[title])
        citations += len(article.citations)
        ours = {each for source in article.sources for each in source.identifiers}
        found += len(theirs[number] & ours)
    yield "The paper's identifiers found", share(found, sum(map(len, theirs.values()))), "99%"
    paper = sum(int(line[6]) for line in meta)
    yield f"Citations in its articles (paper: {paper:,})", f"{citations:,}", "9,200"


def quality(pages: list[tuple[str, str]]) -> Iterator[Row]:
    count: Counter[str] = Counter()
    for title, wikitext in pages:
        article = extract(title, wikitext)
        count.update(names=article.names, shorts=article.short_footnotes)
        count.update(each.kind for each in article.unresolved)
        for number in {citation.sentence for citation in article.citations}:
            sentence = article.sentences[number]
            if sentence.place == "prose":
                count["prose"] += 1
                count["markup"] += bool(MARKUP.search(article.text, sentence.start, sentence.end))
    names, shorts = count["names"], count["shorts"]
    yield "Uses of a name resolved", share(names - count["name"], names), "99.5%"
    yield "Short footnotes resolved", share(shorts - count["short footnote"], shorts), "94%"
    yield "Cited prose sentences with markup", share(count["markup"], count["prose"]), "< 0.5%"


def seconds(function: Callable[[str], object], texts: list[str]) -> float:
    started = time.process_time()
    for text in texts:
        try:
            function(text)
        except Rejected:
            continue
    return time.process_time() - started


def speed(texts: list[str]) -> Iterator[Row]:
    def ours(text: str) -> object:
        return extract("Title", text)

    # In turns, so that both meet the same load on the machine.
    tdb = peer = 0.0
    for start in range(0, len(texts), 200):
        turn = texts[start : start + 50]
        tdb += seconds(ours, turn)
        peer += seconds(mwparserfromhell.parse, turn)
    yield "CPU time over mwparserfromhell.parse", f"{tdb / peer:.2f}", ""
    worst = max(seconds(ours, [markup * (2**21 // len(markup))]) for markup in UNCLOSED)
    yield "CPU time on 2 MiB of unclosed markup, at worst", f"{worst:.1f} s", "seconds"


def main() -> None:
    data = arguments(__doc__).parse_args().data
    pages = list(articles(sorted(data.glob("wikipedia/articles-[1-4].xml.bz2"))))
    heading("", "Measured", "Target")
    for rows in (
        against_the_paper(data / "wccc", dict(pages)),
        quality(pages),
        speed([text for _, text in pages]),
    ):
        for cells in rows:
            row(*cells)


if __name__ == "__main__":
    main()
