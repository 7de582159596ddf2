"""Footnotes resolve to references, and references to sources."""

import pytest
from wikitext.reading import REF, URL, cited

from tdb.loaders.wikitext import Source, extract, parse_source

LINK = "http://example.org/a"
OTHER = "URL:http://example.org/b"
ISBN = "ISBN:9780306406157"
BOOK = "{{cite book|last1=Ray|last2=Lin|date=May 2001|title=On Glass|isbn=0-306-40615-2}}"


@pytest.mark.parametrize(
    "footnote",
    [
        f"<REF Name = 'a b' >{LINK}</REF >",
        f'<ref name="a_b"/>\n<references><ref name="a b">{LINK}</ref></references>',
        f'<ref name="A &amp; B"></ref>{{{{refs|refs=<ref name="A & B">{LINK}</ref>}}}}',
        f"<ref name=a group=g/>{{{{reflist|group=g|refs=<ref name=a>{LINK}</ref>}}}}",
        f"<ref name=a>{{{{reflist|refs=<ref name=a>{LINK}</ref>}}}}",
        f"<ref>{{{{cite web|url={LINK}<!-- </b> -->|title=''A}}}}</ref>",
        f"<ref>{{{{cite web|url={LINK}|title=never closed</ref>",
        f"<ref>{{{{wrapper|text={{{{cite web|url={LINK}}}}}}}}}</ref>",
        f"<ref>[{LINK} A] {{{{webarchive|url=https://web.archive.org/web/2015/{LINK}}}}}</ref>",
        f"<ref>{{{{cite web|archive-url=https://archive.today/20150102/{LINK}}}}}</ref>",
        f"{{{{#tag:ref|{{{{cite web|url={LINK}}}}}|name=a}}}}",
        f"{{{{#tag:ref|A note.{REF}|group=note}}}}",
        f"{{{{refn|[{LINK}?utm_source=x A]}}}}",
        f"{{{{refn|A note.{REF}}}}}",
        f"{{{{efn|name=a}}}}{{{{notelist|refs={{{{efn|name=a|A note.{REF}}}}}}}}}",
        f"{{{{efn|A note.}}}}{REF}",
        f"{{{{r|n=a|r={{{{citation|url={LINK}}}}}}}}}",
        f"{{{{sales figure|UK|1|refname=a|url={LINK}}}}}",
    ],
)
def test_ways_to_write_a_footnote(footnote):
    assert cited(f"Tin melts.{footnote}") == [("Tin melts.", [URL])]


@pytest.mark.parametrize(
    ("footnote", "entry", "location"),
    [
        ("{{sfn|Ray|Lin|2001|p=4}}", BOOK, "p. 4"),
        ("{{sfnp|ray|2001|pp=4–5}}", BOOK, "pp. 4–5"),
        ("<ref>{{harvnb|Ray|Lin|2001|loc=ch. 2}}.</ref>", BOOK, "ch. 2"),
        ("{{harv|Ray|Lin|2001}}", BOOK, None),
        ("{{harvs|last=Ray|last2=Lin|year=2001}}", BOOK, None),
        ("{{sfnm|1a1=Ray|1a2=Lin|1y=2001|1p=7}}", BOOK, "p. 7"),
        ("{{sfn|Eco|2001b}}", "{{cite book|editor-last=Eco|year=2001b|isbn=0306406152}}", None),
        ("{{sfn|''Glass''|2001}}", "{{cite book|ref={{sfnRef|Glass|2001}}|isbn=0306406152}}", None),
        ("{{sfn|UN|n.d.}}", "{{citation|ref={{harvid|UN|n.d.}}|isbn=0306406152}}", None),
        ("{{sfn|A|2001}}", "{{wikicite|ref={{harvid|A|2001}}|reference=ISBN 0306406152}}", None),
        ("{{sfn|Ray|2001}}", "Ray, A. (2001). ''Glass''. {{ISBN|0306406152}}", None),
        ("<ref>Ray and Lin (2001), p.&nbsp;4.</ref>", BOOK, "p. 4"),
        ("<ref>Ray, 4–6</ref>", BOOK, "p. 4–6"),
        ("<ref>Ray ''Glass'' pp. 4–6</ref>", BOOK, "pp. 4–6"),
        ('<ref>Ray "Glass" p. 4 footnote 2</ref>', BOOK, "p. 4"),
        ("<ref>[[#CITEREFRayLin2001|Ray]]</ref>", BOOK, None),
        ("<ref>[[#glass|Ray]], p. 4</ref>", "{{cite book|ref=glass|isbn=0306406152}}", "p. 4"),
    ],
)
def test_short_footnotes(footnote, entry, location):
    article = extract("Title", f"Glass flows.{footnote}\n==Sources==\n* {entry}")
    assert [source.identifiers for source in article.sources] == [[ISBN]]
    assert [reference.sources for reference in article.references] == [{0: location}]
    assert article.unresolved == []


def test_a_short_footnote_that_fits_two_entries_resolves_to_neither():
    entries = BOOK + "{{cite book|last1=Ray|last2=Orr|year=2001|title=Sand|doi=10.1234/s}}"
    wikitext = "Glass flows.{{sfn|Ray|2001}}<ref>Ray, p. 4</ref><ref name=lost/>" + entries
    assert cited(wikitext) == [("Glass flows.", ["{{sfn|Ray|2001}}", "Ray, p. 4"])]
    article = extract("Title", wikitext)
    assert article.unresolved == [("short footnote", "Ray 2001"), ("name", "lost")]
    assert (article.names, article.short_footnotes) == (1, 1)


def test_entries_written_by_hand_can_be_ambiguous_too():
    entries = "\n* [[Ann Ray|Ray, A.]] ''Sand'', 2001.\n* Ray, A. ''Glass'', 2001. ISBN 0306406152"
    assert cited("Glass flows.<ref>Ray 2001</ref>" + entries) == [("Glass flows.", ["Ray 2001"])]


def test_an_entry_that_holds_a_ref_is_one_source_however_often_it_is_cited():
    entry = BOOK.replace("On Glass", f"On Glass{REF}")
    article = extract("Title", "A.{{sfn|Ray|2001|p=1}} B.{{sfn|Ray|2001|p=2}}" + entry)
    assert [source.wikitext for source in article.sources] == [BOOK]


def test_an_author_named_in_the_sentence_stays_there():
    assert cited("{{harvtxt|Ray|Lin|2001}} agree." + BOOK) == [("Ray & Lin (2001) agree.", [ISBN])]


def test_one_name_in_two_groups():
    wikitext = (
        f"Tin melts.<ref name=a>{LINK}</ref><ref name=a group=g>http://example.org/b</ref> "
        "Lead sinks.<ref name=a group=g/>"
    )
    assert cited(wikitext) == [("Tin melts.", [URL, OTHER]), ("Lead sinks.", [OTHER])]


def test_each_use_of_a_reference_has_its_own_pages():
    wikitext = f"A.<ref name=a>{BOOK}</ref>{{{{rp|4}}}} B.{{{{r|a|a|p=5|pp2=6–7}}}} C.<ref name=a/>"
    article = extract("Title", wikitext)
    assert [each.location for each in article.citations] == ["p. 4", "p. 5", "pp. 6–7", None]
    assert article.references == [("a", {0: None})]


def test_what_nothing_cites_is_dropped():
    article = extract("Title", f"Tin.\n* {BOOK}\n{{{{reflist|refs=<ref name=a>{LINK}</ref>}}}}")
    assert (article.citations, article.references, article.sources) == ([], [], [])


@pytest.mark.parametrize(
    ("content", "sources"),
    [
        (f"[{LINK} A]; [http://example.org/b B]", [URL, OTHER]),
        (f"\n* {LINK}\n* http://example.org/b", [URL, OTHER]),
        (f"{{{{cite web|url={LINK}}}}} See also [http://example.org/b B].", [URL, OTHER]),
        (f"Ray; Lin, [{LINK} Glass]; ISBN 0306406152", [ISBN]),
        (f"{{{{cite book|url={LINK}}}}} {{{{ISBN|0306406152}}}}", [ISBN]),
    ],
)
def test_where_one_work_ends_and_the_next_begins(content, sources):
    assert cited(f"Tin melts.<ref>{content}</ref>") == [("Tin melts.", sources)]


def test_the_fields_of_a_template():
    wikitext = (
        "{{Cite journal |last=Ray |first=A. |author2=[[Bo Lin|B. Lin]] |date=May 2001 "
        "|title=''Glass'' {{!}} Sand |publisher=Elsevier |journal=[[Optik]] |pmid=12 "
        "|url=https://www.Example.org/a?b=1&amp;utm_medium=c |doi=10.1234/AB |id={{JSTOR|34}} "
        "|archive-url=https://archive.today/abcde |quote=It flows.}}"
    )
    assert parse_source(wikitext) == Source(
        wikitext=wikitext,
        kind="journal",
        identifiers=["DOI:10.1234/ab", "PMID:12", "JSTOR:34", "URL:http://example.org/a?b=1"],
        title="Glass | Sand",
        authors="Ray, A.; B. Lin",
        date="May 2001",
        publisher="Optik",
        url="https://www.Example.org/a?b=1&utm_medium=c",
        archive_url="https://archive.today/abcde",
        domain="example.org",
        quote="It flows.",
        year=2001,
        link_status="dead",
    )


def test_the_fields_of_free_text():
    wikitext = f"[{LINK} ''The War of 1812''], 1990. Retrieved 2020."
    assert parse_source(wikitext) == Source(
        wikitext,
        "link",
        [URL],
        "The War of 1812",
        date="1990",
        url=LINK,
        domain="example.org",
        year=1990,
    )


def test_a_template_for_one_work_implies_its_editor_year_and_link():
    assert cited("Tin melts.{{sfn|Chisholm|1911}}\n* {{EB1911|wstitle=Tin plate}}") == [
        ("Tin melts.", ["URL:http://en.wikisource.org/wiki/1911_Encyclopædia_Britannica/Tin_plate"])
    ]


def test_templates_that_stand_for_a_link():
    for template, link in {
        "AllMusic|class=album|id=r1/review|pure_url=yes": "allmusic.com/album/r1/review",
        "BillboardURLbyName|artist=Tin Band": "billboard.com/artist/tin-band/chart-history/",
    }.items():
        assert parse_source(f"{{{{cite web|url={{{{{template}}}}}}}}}").url == f"https://www.{link}"


def test_only_a_web_address_becomes_a_link():
    source = parse_source("{{cite web|url=javascript://a.b/%0Aalert(1)|archive-url=data:a.b}}")
    assert (source.url, source.archive_url, source.identifiers) == (None, None, [])
