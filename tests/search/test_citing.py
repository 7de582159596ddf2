"""Given an identifier, a search lists the sentences that cite it."""

import pytest
from search.conftest import cite

import tdb

PAPER = cite("journal", "On tin", doi="10.1234/AB.56", pmid="77", url="https://www.example.org/t/")
BOOK = cite("book", "Metals", isbn="0-306-40615-2")


@pytest.fixture
def citers(load):
    pages = {f"Page {n}": f"Fact {n} holds.{PAPER} It is old." for n in range(12)}
    load(pages | {"Tin": f"Tin melts.{BOOK}\n==Uses==\nIt coats cans.{BOOK}{PAPER}"})


def test_every_citing_sentence_is_listed_under_any_spelling(citers, caplog):
    caplog.set_level("INFO", "tdb")
    for written in [
        "DOI:10.1234/ab.56", "doi: 10.1234/AB.56", "10.1234/ab.56", "https://doi.org/10.1234/Ab.56",
        "pmid:77", "https://www.Example.org/t/",
    ]:  # fmt: skip
        rows = tdb.find(written).dicts()
        assert [row["article"] for row in rows] == [*(f"Page {n}" for n in range(12)), "Tin"]
        assert {(r["claim"], r["articles"], r["source_title"]) for r in rows} == {
            (written, 13, "On tin")
        }
        assert len(tdb.query(f"SELECT * FROM tdb.find_sources('{written}', 99)")) == 13
    assert len(tdb.find("https://web.archive.org/web/2020/http://example.org/t?utm_a=1")) == 13
    assert len(tdb.find("PMID 77", k=2)) == 2
    assert "the first 2 sentences" in caplog.text


def test_an_isbn_of_either_length(citers):
    expected = [("Tin", None, "Tin melts."), ("Tin", "Uses", "It coats cans.")]
    for written in ("ISBN 0-306-40615-2", "isbn:978-0-306-40615-7"):
        query = f"SELECT article, section, sentence FROM tdb.find_sources('{written}')"
        assert tdb.query(query).rows == expected
    assert [row["sentence"] for row in tdb.find("0306406152").dicts()] == [r[2] for r in expected]


def test_claims_and_identifiers_mix_and_an_uncited_one_is_named(citers, caplog):
    caplog.set_level("INFO", "tdb")
    rows = tdb.find(["Tin melts", "DOI:10.1234/none", "ISBN 0306406152"], k=1).dicts()
    assert [row["claim"] for row in rows] == ["Tin melts", "ISBN 0306406152"]
    assert "No article of this corpus cites DOI:10.1234/none." in caplog.text
    assert tdb.find("ISBN 0306406152 says tin melts", include_weak=True).dicts()[0]["score"] != 1


def test_the_command_shows_the_source_once(citers, cli):
    assert cli("find", "ISBN:9780306406157").stdout.splitlines() == [
        "Metals",
        "cited in 1 article",
        "https://en.wikipedia.org/wiki/Special:BookSources/9780306406157",
        "",
        "  1. Tin: “Tin melts.”",
        "  2. Tin: “It coats cans.”",
        "",
    ]
