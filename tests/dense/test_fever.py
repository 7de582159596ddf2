import json

import pytest
from dumps import cited, dump, page

import tdb
from tdb.corpus.fever import closest

BAND = "Tool is an American rock band (formed in 1990) from Los Angeles."
AWARDS = "It has won three Grammy Awards."
CAFE = "The café opened in 1887."
PAGES = {
    "Tool_-LRB-band-RRB-": [
        "Tool is an American rock band -LRB- formed 1990 -RRB- from Los Angeles .\tLos Angeles\tLA",
        "",
        "It has won three Grammy Awards .",
        "Nobody cites this line .",
    ],
    "Cafe\u0301_-COLON-_Paris": ["The cafe\u0301 opened in 1887 ."],
    "Elsewhere": ["It has won three Grammy Awards ."],
}


def claim(label, text, *lines):
    return {"label": label, "claim": text, "evidence": [[[1, 2, *line]] for line in lines]}


def write(path, records):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def write_pages(path):
    numbered = {id: (f"{n}\t{line}" for n, line in enumerate(PAGES[id])) for id in PAGES}
    return write(path, ({"id": id, "lines": "\n".join(numbered[id])} for id in PAGES))


def loaded():
    return list(tdb.query("SELECT claim, label, identifier FROM tdb.fever_claims ORDER BY 1, 3"))


@pytest.fixture
def claims(db, tmp_path):
    book = "<ref>{{cite book|title=Rock|isbn=0-306-40615-2|url=http://example.org/book}}</ref>"
    pages = [
        page(1, "Tool (band)", f"{cited(BAND, 'band')} {AWARDS}{book}"),
        page(2, "Café : Paris", cited(CAFE, "cafe")),
    ]
    (tmp_path / "dump.xml").write_bytes(dump(*pages))
    tdb.load_wikipedia(tmp_path / "dump.xml")
    tool = "Tool_-LRB-band-RRB-"
    return write(
        tmp_path / "claims.jsonl",
        [
            claim("REFUTES", "Tool has won three Oscars.", (tool, 2)),
            claim("REFUTES", "Tool has won three Oscars.", (tool, 0)),
            claim("SUPPORTS", "A café opened.", ("Café_-COLON-_Paris", 0)),
            claim("SUPPORTS", "Its evidence is uncited.", (tool, 3), (tool, 99)),
            claim("SUPPORTS", "Its article is not loaded.", ("Elsewhere", 0)),
            claim("NOT ENOUGH INFO", "Tool is vegan.", (None, None)),
        ],
    )


@pytest.mark.parametrize("pages", ["wiki-pages.jsonl", "wiki-pages/wiki-001.jsonl"])
def test_evidence_stands_for_the_sources_of_its_sentence(claims, cli, pages):
    write_pages(claims.parent / pages)
    for _ in range(2):
        result = cli("load", "fever", claims)
        assert "Of 4 verifiable claims, 1 supported and 1 refuted" in result.stderr
        assert loaded() == [
            ("A café opened.", "SUPPORTS", "URL:http://example.org/cafe"),
            ("Tool has won three Oscars.", "REFUTES", "ISBN:9780306406157"),
            ("Tool has won three Oscars.", "REFUTES", "URL:http://example.org/band"),
        ]


def test_the_closest_sentence_counts_from_a_jaro_similarity_of_0_8():
    assert closest("a b c d e f g h i j", ["abcdefgXYZ", "abcdefghiZ"]) == "abcdefghiZ"
    assert closest("abcdefghijkl", ["abcdefghiXYZ"])  # 0.83
    assert closest("abcdefghijkl", ["abcdefghWXYZ"]) is None  # 0.78


def test_published_files_get_the_corpus_s_primary_identifiers(claims):
    supports, refutes = (claims.with_name(f"FEVER-FRS_{n}.csv") for n in ("SUPPORTS", "REFUTES"))
    supports.write_text('"Tool" won, twice.\tURL:https://www.example.org/book/\tDOI:10.1234/AB\t\n')
    refutes.write_bytes("\ufeffTool lost.\tISBN:0306406152\t\r\n\r\nBad.\tISBN:12\t\r\n".encode())
    assert tdb.load_fever(supports) == (1, 1, 0)
    assert tdb.load_fever(refutes) == (2, 0, 1)
    assert set(loaded()) == {
        ('"Tool" won, twice.', "SUPPORTS", "DOI:10.1234/ab"),
        ('"Tool" won, twice.', "SUPPORTS", "ISBN:9780306406157"),
        ("Tool lost.", "REFUTES", "ISBN:9780306406157"),
    }


def test_both_formats_may_give_a_claim_the_same_source(claims):
    write_pages(claims.with_name("wiki-pages.jsonl"))
    published = claims.with_name("SUPPORTS.csv")
    published.write_text("A café opened.\tURL:http://example.org/cafe\t\n")
    assert tdb.load_fever(claims, published) == (4, 1, 1)
    assert {row[2] for row in loaded() if row[1] == "SUPPORTS"} == {"URL:http://example.org/cafe"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("test.jsonl", '{"id": 1, "claim": "The blind test set."}', "Line 1 of"),
        ("cut.jsonl", '\n{"label": "SUPP', "Line 2 of"),
        ("other.jsonl", '{"label": "true", "claim": "Another data set."}', "Line 1 of"),
        ("empty.jsonl", "", "no claim"),
        ("frs.csv", "A claim.\tDOI:10.1234/ab\t", "SUPPORTS or REFUTES in its name"),
        ("SUPPORTS.csv", "A claim.,DOI:10.1234/ab", "after tabs"),
        ("SUPPORTS.csv", "DOI:10.1234/ab\tA claim.\t", "Put the claim first"),
        ("SUPPORTS.csv", "DOI:10.1234/ab\tISBN:0306406152\tA claim.", "Put the claim first"),
        ("SUPPORTS.csv", "7\tA claim.\tDOI:10.1234/ab", "Put the claim first"),
        ("SUPPORTS.csv", "A claim.\tDOI:10.1234/ab\nISBN:12\tAnother.", "Line 2 of"),
    ],
)
def test_a_bad_file_is_named_and_changes_nothing(claims, cli, name, content, message):
    write_pages(claims.with_name("wiki-pages.jsonl"))
    claims.with_name(name).write_text(content)
    result = cli("load", "fever", claims, claims.with_name(name))
    assert result.exit_code == 1 and message in result.stderr and name in result.stderr
    assert loaded() == []


def test_missing_or_wrong_pages_are_named(claims, cli):
    assert "give --pages" in cli("load", "fever", claims).stderr
    assert "not a FEVER page" in cli("load", "fever", claims, "--pages", claims).stderr


def test_fever_s_own_format_is_read(claims, data):
    official, pages = data / "fever/official-format-sample.jsonl", data / "fever/wiki-pages.jsonl"
    verifiable = {
        (record["label"], record["claim"])
        for record in map(json.loads, official.read_text().splitlines())
        if record["verifiable"] == "VERIFIABLE"
    }
    assert tdb.load_fever(official, pages=pages).claims == len(verifiable) > 50
