"""What Wikipedia's editors say against a link, a work or a citation stays with it."""

import pytest
from wikitext.reading import REF

from tdb.loaders.wikitext import extract, parse_source

LINK = "http://example.org/t"
ARCHIVE = f"https://web.archive.org/web/2015/{LINK}"
ARCHIVED = f"{{{{cite web|title=Tin|url={LINK}|archive-url={ARCHIVE}|%s}}}}"
PAPER = "{{cite journal|last=Ray|year=2001|title=On tin|doi=10.1234/a}}"
NOTICE = "{{Retracted|doi=10.1234/b|pmid=12|http://example.org/watch ''Watch''}}"


@pytest.mark.parametrize(
    ("wikitext", "status", "warnings"),
    [
        (ARCHIVED % "url-status=usurped", "usurped", ("usurped",)),
        (ARCHIVED % "url-status = Unfit", "usurped", ("unfit",)),
        (ARCHIVED % "deadurl=unfit", "usurped", ("unfit",)),
        (ARCHIVED % "url-status=dead", "dead", ()),
        (ARCHIVED % "url-status=deviated", "dead", ()),
        (ARCHIVED % "url-status=bot: unknown", "dead", ()),
        (ARCHIVED % "", "dead", ()),
        (ARCHIVED % "url-status=live", None, ()),
        (ARCHIVED % "dead-url=no", None, ()),
        (ARCHIVED % "url-status=usurped" + "{{dead link}}", "usurped", ("usurped",)),
        (f"{{{{cite web|url={LINK}|url-status=usurped}}}}", "usurped", ("usurped",)),
        (f"{{{{cite web|url={LINK}}}}} {{{{Dead link|date=May 2020}}}}", "dead", ()),
        (f"[{LINK} Tin]{{{{dead link}}}}", "dead", ()),
        (f"[{LINK} Tin] {{{{webarchive|url={ARCHIVE}}}}}", "dead", ()),
        (f"{{{{usurped|1=[{ARCHIVE} Tin]}}}}", "usurped", ("usurped",)),
        (f"[{LINK} Tin] {{{{usurped|{{{{webarchive|url={ARCHIVE}}}}}}}}}", "usurped", ("usurped",)),
        (f"[{LINK} Tin]", None, ()),
    ],
)
def test_the_status_of_a_link(wikitext, status, warnings):
    [source] = extract("Title", f"Tin melts.<ref>{wikitext}</ref>").sources
    assert (source.link_status, source.warnings) == (status, warnings)
    assert source.archive_url == (ARCHIVE if ARCHIVE in wikitext else None)
    # An upgrade has only the stored wikitext.
    again = parse_source(wikitext)
    assert (again.link_status, again.warnings) == (status, warnings)


@pytest.mark.parametrize(
    "wikitext",
    [
        f"<ref>{PAPER} {NOTICE}</ref>",
        f"<ref>{NOTICE} {PAPER}</ref>",
        f"<ref>{PAPER}</ref>{NOTICE}",
        f"<ref>Ray, On tin. doi:10.1234/a {NOTICE}</ref>",
        f"<ref>{PAPER}</ref> Lead sinks.<ref>{PAPER}{{{{retracted}}}}</ref>",
        f"{{{{sfn|Ray|2001}}}}\n* {PAPER} {NOTICE}",
        f"{{{{sfn|Ray|2001}}}}\n* Ray, A. (2001). doi:10.1234/a {NOTICE}",
        "<ref>{{cite journal|title=RETRACTED: On tin|doi=10.1234/a}}</ref>",
    ],
)
def test_a_retraction_marks_the_paper_and_is_no_source(wikitext):
    sources = extract("Title", f"Tin melts.{wikitext}").sources
    assert [(each.identifiers, each.warnings) for each in sources] == [
        (["DOI:10.1234/a"], ("retracted",))
    ]


def test_a_notice_marks_only_the_work_before_it():
    article = extract("Title", f"Tin.<ref>{PAPER}{NOTICE}; {ARCHIVED % ''}</ref>")
    assert [source.warnings for source in article.sources] == [("retracted",), ()]


@pytest.mark.parametrize("first", ["[http://a.org A]", "{{cite web|url=http://a.org}}"])
def test_a_tag_marks_only_its_own_link(first):
    article = extract("Title", f"Tin.<ref>{first}; {{{{usurped|1=[{ARCHIVE} Tin]}}}}</ref>")
    assert [source.link_status for source in article.sources] == [None, "usurped"]


def test_a_stored_notice_is_known_for_one():
    notice = parse_source(NOTICE)
    assert (notice.kind, notice.identifiers, notice.warnings) == ("notice", [], ("retracted",))


@pytest.mark.parametrize(
    ("wikitext", "warnings"),
    [
        (f"A.{REF}{{{{failed verification|date=May 2020}}}}", [("failed verification",)]),
        (f"A{REF}. {{{{Unreliable source?}}}} B.{REF}", [("unreliable source",), ()]),
        (f"A.{REF}{REF}{{{{rp|4}}}}{{{{fv}}}}{{{{bsn}}}}",
         [(), ("failed verification", "better source needed")]),
        (f"It is old.{REF}{REF}{{{{dubious}}}} It is new.{REF}", [("dubious",), ("dubious",), ()]),
        (f"It is old{{{{dubious}}}} and wet.{REF}", [("dubious",)]),
        (f"It is old.{REF} It is new.{{{{failed verification}}}}", [()]),
        (f"A.<ref name=a>{PAPER}{{{{sps}}}}</ref> B.<ref name=a/>", [("self-published",)] * 2),
    ],
)  # fmt: skip
def test_a_tag_marks_the_citation_and_not_the_work(wikitext, warnings):
    article = extract("Title", wikitext)
    assert [citation.warnings for citation in article.citations] == warnings
    assert not any(source.warnings for source in article.sources)
