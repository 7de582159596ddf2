"""No wikitext crashes the extraction, and none takes it long."""

import re
from pathlib import Path

import pytest
from wikitext import fuzzing
from wikitext.reading import REF, URL, cited

from tdb.loaders.wikitext import Rejected, extract


@pytest.mark.parametrize("first", range(0, 750, 250))
def test_generated_wikitext_and_identifiers(first):
    for seed in range(first, first + 250):
        fuzzing.check(seed)


@pytest.mark.parametrize(
    "page", [f"[[U. ]]{REF}", "[[\n|\n! h]]{{efn}}", "{|\n![[!! t{{rp}}]]"], ids=ascii
)
def test_pages_that_fuzzing_found(page):
    fuzzing.check_page(page)


@pytest.mark.parametrize(
    "written",
    [
        "URL:İ.org",
        "URL:@webcitation.org/a?url=",
        "URL:archive.org/web/1/s/?.",
        "DOI:10.1234/%2510",
        "JSTOR:10.2307/10.2307/0",
    ],
    ids=ascii,
)
def test_identifiers_that_fuzzing_found(written):
    fuzzing.check_identifier(written)


@pytest.mark.parametrize(
    "unclosed", ["{{a|b ", "[[a|", "[[File:a|", "<ref ", "<nowiki>", "<b>", "[http://a.b ", "{{{"]
)
@pytest.mark.parametrize("around", ["%s", "{{infobox|a={{cn}}|b=%s}}"])
def test_unclosed_markup_loses_no_citation(unclosed, around):
    # In quadratic time, each of these would take many minutes.
    wikitext = f"Tin melts.{REF}\n\n" + around % (unclosed * 20_000) + f"\n\nLead sinks.{REF}"
    found = cited(wikitext)
    assert (found[0], found[-1]) == (("Tin melts.", [URL]), ("Lead sinks.", [URL]))


def test_templates_nest_up_to_the_limit():
    assert cited("{{nowrap|" * 30 + f"Tin{REF}" + "}}" * 30) == [("Tin", [URL])]


@pytest.mark.parametrize(
    ("wikitext", "reason"),
    [
        ("a" * (4 * 2**20 + 1), "4,194,304 characters of wikitext"),
        ("{{nowrap|" * 31 + "}}" * 31, "30 levels of nested templates"),
        (
            "a<ref name=a>" + "".join(f"{{{{citation|title={n}}}}}" for n in range(500)) + "</ref>"
            + "<ref name=a/>" * 500,
            "200,000 pairs of a citation and a source",
        ),
        ("{{efn|name=a|" + "{{r|a}}" * 500 + "}}", "200,000 pairs"),
        (
            "{|\n" + f"!{'a' * 200}\n" * 10 + "|-\n|a||a||a||a||a||a||a||a||a||a{{cn}}\n" * 4500,
            "8,388,608 characters of plain text",
        ),
    ],
    ids=["size", "nesting", "pairs", "a note that cites itself", "repeated headers"],
)  # fmt: skip
def test_a_page_past_a_limit_is_rejected_with_its_reason(wikitext, reason):
    with pytest.raises(Rejected, match=f"more than {reason}"):
        extract("Title", wikitext)


def test_what_postgresql_cannot_store_is_dropped():
    wikitext = "T\x00in\ud800 m\x010\x02elts.<ref>http://example.org/\x00a</ref>"
    assert cited(wikitext) == [("Tin m0elts.", [URL])]


def test_a_very_long_link_is_kept_but_identifies_nothing():
    url = "http://example.org/" + "a" * 10_000
    [source] = extract("Title", f"Tin.<ref>{{{{cite web|url={url}}}}}</ref>").sources
    assert (source.url, source.domain, source.identifiers) == (url, "example.org", [])


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5 (as in Debian 12) gets `(?:ab?c)*+` wrong. Write `(?>(?:ab?c)*)`."""
    files = list((Path(__file__).parents[2] / "loaders").rglob("*.py"))
    assert files
    assert [file.name for file in files if re.search(r"\)[*+?]\+", file.read_text("utf-8"))] == []
