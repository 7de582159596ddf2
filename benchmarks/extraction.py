"""How complete, clean and fast the extraction of citations from wikitext is."""

import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import mwparserfromhell
from harness import arguments, heading, row
from loading import articles

from tdb.loaders import identifiers
from tdb.loaders.corpus.streams import Damaged
from tdb.loaders.wikitext import GAP, Article, Rejected, extract

# Stricter than needed: a bar in a song's title or a formula counts too.
MARKUP = re.compile(r"\{\{|\}\}|\[\[|\]\]|\[http|</?[a-zA-Z][^<>]*>|''|&#?\w{2,};|\||==|__|\(\)")
UNCLOSED = ["{{a|b ", "{{", "[[a|", "<ref>", "<ref ", "<b>", "{|\n", "[http://a.b ", "'''a", "(a "]
LANGUAGES = ["fr", "ru", "de", "uk", "ja", "it", "es", "pt", "pl", "nl", "zh"]
# Listed apart from the wikis' rules, so that a name missing there counts as a miss.
DATE_FIELDS = {
    *("date", "year", "année", "datum", "jahr", "год", "дата", "рік", "data", "anno", "fecha"),
    *("año", "ano", "rok", "jaar"),
}

Row = tuple[str, str, str]


def share(part: int, whole: int) -> str:
    return f"{part / whole:.2%} of {whole:,}" if whole else "none"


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


def counts(pages: list[tuple[str, str]], language: str) -> Counter[str]:
    count: Counter[str] = Counter()
    for title, wikitext in pages:
        # Editors write the same sign where they shorten a quotation.
        article = extract(title, wikitext.replace(GAP, "[...]"), language)
        count.update(names=article.names, shorts=article.short_footnotes)
        count.update(each.kind for each in article.unresolved)
        for number in {citation.sentence for citation in article.citations}:
            sentence = article.sentences[number]
            if sentence.place == "prose":
                text = article.text[sentence.start : sentence.end]
                count.update(prose=1, markup=bool(MARKUP.search(text)), gap=GAP in text)
        rows = [article.text[s.start : s.end] for s in article.sentences if s.place == "table"]
        values = [field.value for field in article.infobox_fields]
        for kind, texts in (("rows", rows), ("values", values)):
            count.update({kind: len(texts), f"{kind} with a gap": sum(GAP in t for t in texts)})
        if language != "en":
            count_templates(article, count)
    return count


def count_templates(article: Article, count: Counter[str]) -> None:
    """Any source that is one template counts, with or without a rule, except a short footnote."""
    unresolved = {each.name for each in article.unresolved}
    for source in article.sources:
        code = mwparserfromhell.parse(source.wikitext)
        templates = code.filter_templates(recursive=False)
        if templates == code.nodes[:1] == code.nodes and (source.title or "") not in unresolved:
            has_kind = source.kind not in ("template", "text", "link")
            count.update(templates=1, described=has_kind and bool(source.title))
            dates = (p.value for p in templates[0].params if p.name.strip().lower() in DATE_FIELDS)
            if years := re.findall(r"(?<!\d)(?:1\d|20)\d\d(?!\d)", " ".join(map(str, dates))):
                count.update(dated=1, year=str(source.year) in years)


def quality(pages: list[tuple[str, str]]) -> Iterator[Row]:
    count = counts(pages, "en")
    names, shorts = count["names"], count["shorts"]
    yield "Uses of a name resolved", share(names - count["name"], names), "99.5%"
    yield "Short footnotes resolved", share(shorts - count["short footnote"], shorts), "94%"
    yield "Cited prose sentences with markup", share(count["markup"], count["prose"]), "< 0.5%"
    yield "Cited prose sentences with a gap", share(count["gap"], count["prose"]), "< 2%"
    yield "Infobox values with a gap", share(count["values with a gap"], count["values"]), "2%"
    yield "Table rows with a gap", share(count["rows with a gap"], count["rows"]), "2%"


def languages(data: Path) -> None:
    gaps = "Sentences with a gap", "Values with a gap", "Rows with a gap"
    heading("Wiki", "Articles", "Kind and title", "Year", "Short footnotes", *gaps)
    row("Target", "", "95%", "95%", "90%", "< 2%", "2%", "2%")
    for language in LANGUAGES:
        files = [*data.glob(f"languages/{language}*"), *data.glob(f"wikipedia/{language}wiki-*")]
        pages = []
        # Two of the samples are the first lines of a dump.
        with suppress(Damaged):
            for page in articles(files):
                pages.append(page)
        count = counts(pages, language)
        row(
            language,
            len(pages),
            share(count["described"], count["templates"]),
            share(count["year"], count["dated"]),
            share(count["shorts"] - count["short footnote"], count["shorts"]),
            share(count["gap"], count["prose"]),
            share(count["values with a gap"], count["values"]),
            share(count["rows with a gap"], count["rows"]),
        )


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
    languages(data)


if __name__ == "__main__":
    main()
