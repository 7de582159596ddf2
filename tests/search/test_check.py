"""tdb check, with a judge that is told what to answer."""

import csv
import io
import json

import pytest
import told_judge
from dumps import dump, page
from told_judge import DISAGREE

import tdb
from tdb.checking import conversion
from tdb.finding import claims

HALE = """'''Tom Hale''' (born 4 May 1931) was an English banjo player.
== Life ==
Hale moved to Leeds in 1950.<ref>{{cite news |title=<nowiki><script>Moves</script></nowiki> \
|url=http://example.org/m |page=4 |quote=He came north.}}</ref> He won the Harbour Prize in 1969.

Ned Hale, Tom's youngest son, played the drums. He was convicted of murder in 1992.
"""


@pytest.fixture
def hale(load):
    load({"Tom Hale": HALE})


@pytest.fixture
def judge(hale, monkeypatch):
    return told_judge.install(monkeypatch)


def checked(claim, **options):
    [row] = tdb.check(claim, **options).dicts()
    return row


def lines_of(path):
    return [text.blocks[0].text for text in claims.texts(None, path)]


def test_a_list_s_marks_and_rules_are_no_claims(tmp_path):
    (path := tmp_path / "list.txt").write_text(
        "1. Hale moved\n2) Hale left\n---\n• Hale won\n- 5 Hales\n", "utf-8"
    )
    assert lines_of(path) == ["Hale moved", "Hale left", "Hale won", "5 Hales"]


def test_a_number_that_starts_a_claim_outside_a_list_stays(tmp_path):
    lines = ["1. FC Leeds won", "Hale moved", "9. November 1989 was a Thursday"]
    (path := tmp_path / "claims.txt").write_text("\n".join(lines))
    assert lines_of(path) == lines


def test_an_open_question_gets_its_sentence_and_no_verdict(judge):
    judge.word = "Leeds"
    for question in ("When did Tom Hale move to Leeds?", "when did Tom Hale move to Leeds"):
        row = checked(question)
        assert (row["verdict"], row["sentence"]) == ("not settled", "Hale moved to Leeds in 1950.")
    assert checked("When he was young, Tom Hale moved to Leeds")["verdict"] == "agrees"


def test_the_terminal_shows_the_sentence_its_revision_and_its_sources(judge, cli):
    judge.word, judge.answer = "Leeds", DISAGREE
    result = cli("check", "Did Tom Hale move to Leeds in 1960?")
    assert result.stdout.splitlines()[:13] == [
        "Claim: Did Tom Hale move to Leeds in 1960?",
        "Read as: Tom Hale did move to Leeds in 1960.",
        "Wikipedia may disagree.",
        "",
        "  “Hale moved to Leeds in 1950.”",
        "  ! The claim has 1960 where the sentence has 1950.",
        "  Tom Hale › Life, as of 2001-01-01",
        "  https://en.wikipedia.org/wiki/Tom_Hale?oldid=1",
        "  Its sources:",
        "    - <script>Moves</script>",
        "      example.org · p. 4",
        "      http://example.org/m",
        "      It says: “He came north.”",
    ]
    assert "not the truth" in result.stderr
    assert cli("check", "Tom Hale moved to Leeds", "--format", "ris").stdout.startswith(
        "TY  - NEWS"
    )


def test_a_file_is_checked_saved_and_written_as_a_page(judge, cli, tmp_path):
    judge.word = "Leeds"
    (file := tmp_path / "claims.txt").write_text(
        "Tom Hale played the banjo. He moved to Leeds.\n<b>Zzz</b> qqq\n"
    )
    output = tmp_path / "page.html"
    for _ in range(2):
        result = cli("check", "--file", file, "--save", "desk", "-o", output, "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(result.stdout)))
    assert json.loads(rows[1]["sources"])[0]["url"] == rows[1]["url"] == "http://example.org/m"
    saved = tdb.query("SELECT claim, verdict FROM tdb.checked_claims ORDER BY position").rows
    assert saved == [(row["claim"], row["verdict"]) for row in rows]
    assert saved[1:] == [("He moved to Leeds.", "agrees"), ("<b>Zzz</b> qqq", "not settled")]
    html = output.read_text(encoding="utf-8")
    assert '<a href="http://example.org/m" rel="noreferrer">&lt;script&gt;Moves' in html
    assert "<b>" not in html


def test_mistakes(cli):
    for arguments, message in [
        ([], "either a claim or --file"),
        ([" "], "has no text"),
        ([""], "has no text"),
        (["A claim", "--save", ""], "has no name"),
        (["A claim", "-o", "claims.txt"], "end claims.txt in .html"),
        (["A claim", "-o", "no/such.html"], "no folder no"),
        (["A claim"], "no corpus"),
    ]:
        result = cli("check", *arguments)
        assert (result.exit_code, message in result.stderr) == (1, True), result.stderr


def test_without_the_extra_it_shows_the_sentences(hale, cli, monkeypatch):
    monkeypatch.setattr(conversion, "is_available", lambda model: False)
    result = cli("check", "Tom Hale moved to Leeds in 1960", "--format", "json")
    [row] = json.loads(result.stdout)
    assert (row["verdict"], row["sentence"]) == (None, "Hale moved to Leeds in 1950.")
    assert "pip install" in result.stderr


def test_another_language_gets_sentences_and_no_verdict(db, tmp_path):
    text = "Tom Hale spielte Banjo. Seine Frau Eva zog 1950 nach Leeds."
    (path := tmp_path / "de.xml").write_bytes(dump(page(1, "Tom Hale", text), language="de"))
    tdb.load_wikipedia(path)
    row = checked("Wer war Tom Hale? Er spielte Banjo.")
    assert (row["verdict"], row["note"], row["sentence"]) == (None, None, "Tom Hale spielte Banjo.")
