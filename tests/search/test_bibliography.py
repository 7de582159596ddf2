"""Exported sources are read back whole by each style's own parser."""

import bibtexparser
import mwparserfromhell
import pytest
import rispy

from tdb.exporting.bibliography import write

PAPER = {
    "identifier": "DOI:10.1234/a_b", "source_title": "Reflectance of Łąka snow", "kind": "journal",
    "authors": "Ray, A.; Food and Drug Office", "publisher": "Optics", "date": "March 2001",
    "year": 2001, "url": "https://doi.org/10.1234/a_b", "archive_url": None,
    "warnings": "retracted", "location": "pp. 4–6",
}  # fmt: skip
PAGE = dict.fromkeys(PAPER) | {
    "identifier": "URL:example.org/a",
    "kind": "link",
    "source_title": "100% of R&D} costs $5 | {{x}} [[y]] \\input{z} <b>\nER  - ''",
    "url": "http://example.org/a?b=1|2&c={3",
    "archive_url": "https://web.archive.org/web/20200102030405/http://example.org/a",
}
ONE_LINE = PAGE["source_title"].replace("\nER  -", " ER -")


def test_bibtex():
    library = bibtexparser.parse_string(
        write([PAPER, PAGE, PAPER | {"identifier": "X:1"}], "bibtex")
    )
    paper, page, twin = library.entries
    assert (paper.entry_type, paper.key, twin.key) == ("article", "ray2001", "ray2001-2")
    assert {field.key: field.value for field in paper.fields} == {
        "title": "Reflectance of Łąka snow", "journal": "Optics", "year": "2001", "pages": "4–6",
        "author": "Ray, A. and {Food and Drug Office}", "note": "Wikipedia warns: retracted",
        "doi": "10.1234/a_b", "url": "https://doi.org/10.1234/a_b",
    }  # fmt: skip
    assert page["title"].startswith(r"100\% of R\&D{\textbraceright} costs \$5")
    assert "\\input" not in page["title"]
    assert page["url"] == "http://example.org/a?b=1|2&c=%7B3"


def test_ris():
    text = write([PAPER, PAGE], "ris")
    paper, page = rispy.loads(text)
    assert text.startswith("TY  - JOUR\n")
    assert paper["authors"] == ["Ray, A.", "Food and Drug Office"]
    assert (paper["doi"], paper["notes"]) == ("10.1234/a_b", ["Wikipedia warns: retracted"])
    assert (page["title"], page["urls"]) == (ONE_LINE, [PAGE["url"], PAGE["archive_url"]])


def test_a_medical_list_of_authors_is_several_authors():
    [paper] = rispy.loads(write([PAPER | {"authors": "Ray AB, van Venn C"}], "ris"))
    assert paper["authors"] == ["Ray, A. B.", "van Venn, C."]


def test_wikitext():
    paper, page = write([PAPER, PAGE], "wikitext").splitlines()
    assert paper == (
        "{{cite journal|author1=Ray, A.|author2=Food and Drug Office|title=Reflectance of Łąka snow"
        "|journal=Optics|date=March 2001|pages=4–6|doi=10.1234/a_b}}"
        "<!-- Wikipedia warns: retracted -->"
    )
    [template] = mwparserfromhell.parse(page).filter_templates()
    assert template.get("title").value.strip_code() == ONE_LINE
    assert template.get("url").value == "http://example.org/a?b=1%7C2&c=%7B3"
    assert template.get("archive-date").value == "2020-01-02"


@pytest.mark.parametrize("style", ["bibtex", "ris", "wikitext"])
def test_a_hijacked_link_gives_way_to_its_copy(style):
    hijacked = PAGE | {"identifier": "URL:taken.example", "url": PAGE["archive_url"]}
    text = write([hijacked], style)
    assert (text.count(PAGE["archive_url"]), "taken.example" in text) == (1, False)


@pytest.mark.parametrize("style", ["bibtex", "ris", "wikitext"])
def test_a_source_is_written_once(style):
    assert write([PAPER, PAPER], style) == write([PAPER], style)
    assert write([dict.fromkeys(PAPER)], style) == ""
