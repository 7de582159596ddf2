"""Exported sources are complete and of the right type, and each style's own readers take them."""

import json
import shutil
import subprocess

import bibtexparser
import mwparserfromhell
import pytest
import rispy

import tdb
from tdb.exporting.bibliography import write

ARCHIVE = "https://web.archive.org/web/20200102030405/http://example.org/"
ODD_TITLE = "100% of R&D} costs $5 | {{x}} [[y]] \\input{z} <b> ER - ''"
CITED = {
    "paper": "{{cite journal|last1=Ray|first1=A.|author2=Food and Drug Office|date=5 March 2001"
    "|title=Snow in Łąka and the USA|journal=Optics|volume=12|issue=3|pages=4–6|doi=10.1234/a_b"
    "|pmid=77}}{{retracted}}",
    "chapter": "{{cite book|author=Volvo AB|chapter=Brakes|title=Cars|editor-last=Lin|year=1999"
    "|editor-first=Bo|edition=2nd|publisher=Fjord|location=Oslo|pages=7-9|isbn=0306406152}}",
    "book": "{{citation|title=Cars|editor=Lin, Bo|publisher=Fjord|year=1999|isbn=0306406152}}",
    "thesis": "{{cite thesis|last=Ek|first=Al|title=Moss|degree=M.Sc.|publisher=Lund|year=2005}}",
    "talk": "{{cite conference|vauthors=Ray AB, van Venn C|title=Tin|book-title=Metals '99"
    "|year=1999}}",
    "dead": f"{{{{cite web|title=Gone|url=http://example.org/a|archive-url={ARCHIVE}a"
    "|website=Example|publisher=Ex Ltd}}",
    "hijacked": f"{{{{cite news|title=Taken|url=http://example.org/b|archive-url={ARCHIVE}b"
    "|url-status=usurped|work=Post|year=2010}}",
    "copy": f"[{ARCHIVE}c Only a copy]",
    "odd": f"{{{{cite web|title=<nowiki>{ODD_TITLE}</nowiki>"
    "|url=http://example.org/d?b=1%7C2&c={3}}",
}


@pytest.fixture
def export(load):
    """The source of each of these articles, in a style."""
    load({name: f"It is {name}.<ref>{written}</ref>" for name, written in CITED.items()})
    rows = {
        name: tdb.find(f"It is {name}", k=1, include_weak=True).dicts()[0] for name in CITED
    }  # fmt: skip
    assert [row["article"] for row in rows.values()] == list(CITED)
    return lambda style, names=CITED, **options: write(map(rows.get, names), style, **options)


def test_bibtex(export):
    entries = bibtexparser.parse_string(export("bibtex", [*CITED, "paper"])).entries
    assert [(entry.entry_type, entry.key) for entry in entries] == [
        ("article", "ray2001"), ("incollection", "volvoab1999"), ("book", "lin1999"),
        ("mastersthesis", "ek2005"), ("inproceedings", "ray1999"), ("misc", "gone"),
        ("article", "taken2010"), ("misc", "only"), ("misc", "of"),
    ]  # fmt: skip
    paper, chapter, _, thesis, talk, _, hijacked, _, odd = (
        {field.key: field.value for field in entry.fields} for entry in entries
    )
    assert paper == {
        "author": "Ray, A. and {Food and Drug Office}", "title": "{Snow in Łąka and the USA}",
        "journal": "Optics", "volume": "12", "number": "3", "pages": "4--6", "year": "2001",
        "date": "2001-03-05", "note": "Wikipedia warns: retracted", "doi": "10.1234/a_b",
        "pmid": "77", "url": "https://doi.org/10.1234/a_b",
    }  # fmt: skip
    assert chapter == {
        "author": "{Volvo AB}", "editor": "Lin, Bo", "title": "Brakes", "booktitle": "Cars",
        "edition": "2nd", "pages": "7--9", "publisher": "Fjord", "address": "Oslo", "year": "1999",
        "isbn": "9780306406157",
    }  # fmt: skip
    assert thesis["school"] == "Lund"
    assert (talk["author"], talk["booktitle"]) == ("Ray, A. B. and van Venn, C.", "Metals '99")
    assert hijacked["url"] == f"{ARCHIVE}b"
    assert odd["title"].startswith(r"{100\% of R\&D{\textbraceright} costs \$5")
    assert "\\input" not in odd["title"]


def test_ris(export):
    text = export("ris")
    records = rispy.loads(text)
    assert text.startswith("TY  - JOUR\n")
    assert [record["type_of_reference"] for record in records] == [
        "JOUR", "CHAP", "BOOK", "THES", "CPAPER", "ELEC", "NEWS", "ELEC", "ELEC",
    ]  # fmt: skip
    paper, chapter, book, *_, odd = records
    assert paper == {
        "type_of_reference": "JOUR", "title": "Snow in Łąka and the USA", "volume": "12",
        "authors": ["Ray, A.", "Food and Drug Office"], "secondary_title": "Optics", "number": "3",
        "journal_name": "Optics", "start_page": "4", "end_page": "6", "year": "2001",
        "date": "2001/03/05/", "doi": "10.1234/a_b", "urls": ["https://doi.org/10.1234/a_b"],
        "notes": ["Wikipedia warns: retracted"],
    }  # fmt: skip
    assert (chapter["secondary_title"], chapter["secondary_authors"]) == ("Cars", ["Lin, Bo"])
    assert (book["tertiary_authors"], odd["title"]) == (["Lin, Bo"], ODD_TITLE)


def test_wikitext(export):
    *lines, odd = export("wikitext").splitlines()
    archived = f"|archive-url={ARCHIVE}%s|archive-date=2020-01-02|url-status=%s}}}}"
    assert lines == [
        "{{cite journal|last1=Ray|first1=A.|author2=Food and Drug Office"
        "|title=Snow in Łąka and the USA|journal=Optics|volume=12|issue=3|date=5 March 2001"
        "|pages=4–6|doi=10.1234/a_b|pmid=77}}<!-- Wikipedia warns: retracted -->",
        "{{cite book|author1=Volvo AB|editor1-last=Lin|editor1-first=Bo|chapter=Brakes|title=Cars"
        "|edition=2nd|publisher=Fjord|location=Oslo|date=1999|pages=7-9|isbn=9780306406157}}",
        "{{cite book|editor1-last=Lin|editor1-first=Bo|title=Cars|publisher=Fjord|date=1999"
        "|isbn=9780306406157}}",
        "{{cite thesis|last1=Ek|first1=Al|title=Moss|degree=M.Sc.|publisher=Lund|date=2005}}",
        "{{cite conference|last1=Ray|first1=A. B.|last2=van Venn|first2=C.|title=Tin"
        "|book-title=Metals '99|date=1999}}",
        "{{cite web|title=Gone|website=Example|publisher=Ex Ltd|url=http://example.org/a"
        + archived % ("a", "dead"),
        "{{cite news|title=Taken|work=Post|date=2010|url=http://example.org/b"
        + archived % ("b", "usurped")
        + "<!-- Wikipedia warns: usurped -->",
        "{{cite web|title=Only a copy|url=http://example.org/c" + archived % ("c", "dead"),
    ]
    [template] = mwparserfromhell.parse(odd).filter_templates()
    assert template.get("title").value.strip_code() == ODD_TITLE
    assert template.get("url").value == "http://example.org/d?b=1%7C2&c=%7B3"


def test_each_source_says_which_claim_it_is_for(export):
    for style, written in [
        ("wikitext", "<!-- For: It is book -->\n{{cite book|"),
        ("bibtex", "annote = {For: It is book}"),
        ("ris", "N1  - For: It is book\n"),
    ]:
        assert written in export(style, ["paper", "book"], with_claims=True)


def test_a_book_that_is_cited_by_hand_takes_another_article_s_template(load):
    load(
        {
            "Vans": "Vans are tall.<ref>See also p. 4 of ISBN 0-306-40615-2.</ref>",
            "Brakes": f"Brakes squeal.<ref>{CITED['chapter']}</ref>",
            "Cars": f"Cars are low.<ref>{CITED['book']}</ref>",
        }
    )
    book, chapter = rispy.loads(write(tdb.find("ISBN 0306406152").dicts(), "ris"))
    assert (book["title"], book["publisher"], chapter["title"]) == ("Cars", "Fjord", "Brakes")


def run(folder, program, *arguments):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    done = subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.slow
def test_pandoc_bibtex_and_biber_read_the_bibtex(export, tmp_path):
    (tmp_path / "found.bib").write_text(export("bibtex", with_claims=True), "utf-8")
    read = json.loads(run(tmp_path, "pandoc", "found.bib", "--from=bibtex", "--to=csljson"))
    assert [entry["type"] for entry in read[:5]] == [
        "article-journal", "chapter", "book", "thesis", "paper-conference",
    ]  # fmt: skip
    assert read[0]["author"] == [
        {"family": "Ray", "given": "A."},
        {"literal": "Food and Drug Office"},
    ]

    (tmp_path / "paper.aux").write_text("\\citation{*}\n\\bibstyle{unsrt}\n\\bibdata{found}\n")
    warnings = [line for line in run(tmp_path, "bibtex", "paper").splitlines() if "Warn" in line]
    assert warnings == ["Warning--empty author in taken2010"]
    assert (tmp_path / "paper.bbl").read_text("utf-8").count("\\bibitem") == len(CITED)

    assert "WARN" not in run(tmp_path, "biber", "--tool", "found.bib")
    assert (tmp_path / "found_bibertool.bib").read_text("utf-8").count("\n@") + 1 == len(CITED)
