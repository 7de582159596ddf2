"""On real articles, the extraction holds together and finds what the paper's harvester found."""

import random
from collections import Counter
from itertools import islice

import mwparserfromhell
import pytest
from wikitext import fuzzing

from tdb.loaders import identifiers
from tdb.loaders.corpus import dump
from tdb.loaders.wikitext import extract, tags, templates


def rows(path):
    return [line.split("\t") for line in path.read_text("utf-8").split("\n") if line]


@pytest.mark.slow
def test_against_the_papers_harvester(data):
    numbers = {title: number for number, title, *_ in rows(data / "wccc/meta.tsv")}
    ours, citations = set(), 0
    for path in data.glob("wikipedia/articles-[1-4].xml.bz2"):
        with path.open("rb") as file:
            for page in (page for page in dump.read(file) if page.label in numbers):
                fuzzing.check_article(article := extract(page.label, page.content[0]))
                citations += len(article.citations)
                ours |= {(numbers[page.label], i) for s in article.sources for i in s.identifiers}
    theirs = {
        (number, identifier)
        for number, _, *written in rows(data / "wccc/csp-sentence/batch0.tsv")
        for each in written
        for identifier in identifiers.normalise(each)[:1]
    }
    assert len(theirs & ours) >= 0.99 * len(theirs) > 5000
    assert citations >= 9200


def ours(wikitext):
    found = []

    def keep(template):
        found.append((template.wikitext, tuple(sorted(template.args))))
        return "x"

    templates.expand(wikitext, keep)
    return Counter(found)


def theirs(wikitext):
    found = Counter()
    for template in mwparserfromhell.parse(wikitext, skip_style_tags=True).ifilter_templates():
        keys = {p.name.strip().lower() for p in template.params if p.value.strip() or not p.showkey}
        found[str(template), tuple(sorted(keys))] += 1
    return found


def test_nested_templates_are_those_that_mwparserfromhell_finds():
    wikitext = "{{a|b={{c|[[d|e]]|f=}}|{{g|{{h|i=j}}}}|k = {l} }} {{m|[[n|o=p]]|1=q}} {{r|{{s}}"
    assert ours(wikitext) == theirs(wikitext)
    assert len(ours(wikitext)) == 6


def test_the_tokenizer_in_python_gives_the_same_articles(monkeypatch):
    pages = [fuzzing.wikitext(random.Random(seed)) for seed in range(150)]
    pages.append("{{nowrap|" * 30 + "Tin" + "}}" * 30)
    expected = [extract("Title", page) for page in pages]
    monkeypatch.setattr(templates, "CTokenizer", None)
    assert [extract("Title", page) for page in pages] == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    "file", ["wikipedia/articles-1.xml.bz2", "languages/frwiki-rebuilt.xml.gz"]
)
def test_real_templates_are_those_that_mwparserfromhell_finds(data, file):
    found, expected = Counter(), Counter()
    with (data / file).open("rb") as stream:
        for page in islice((page for page in dump.read(stream) if page.content), 50):
            # As in MediaWiki, each ref is read apart from the text around it.
            refs = []
            text = tags.lift(
                page.content[0], lambda _, content, refs=refs: refs.append(content) or ""
            )
            for wikitext in [text, *(tags.lift(ref, lambda *_: "") for ref in refs)]:
                found.update(ours(wikitext))
                expected.update(theirs(wikitext))
    # mwparserfromhell takes the first argument of {{formatnum:1}} for a part of the name.
    for counter in (found, expected):
        for key in [key for key in counter if ":" in key[0].partition("|")[0]]:
            del counter[key]
    assert found == expected
    assert expected.total() > 1000
