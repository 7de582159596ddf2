"""tdb check. A judge that is told what to answer tests the rules around the real one."""

import csv
import io
import json
import sys

import pytest
from dumps import dump, page

import tdb
from tdb.checking import cross_encoders
from tdb.checking.cross_encoders import Inference
from tdb.finding import claims

HALE = """'''Tom Hale''' (born 4 May 1931) was an English banjo player.
== Life ==
Hale moved to Leeds in 1950.<ref>{{cite news |title=<nowiki><script>Moves</script></nowiki> \
|url=http://example.org/m |page=4 |quote=He came north.}}</ref> He won the Harbour Prize in 1969.

Ned Hale, Tom's youngest son, played the drums. He was convicted of murder in 1992.
"""
AGREE, DISAGREE = Inference(0.999, 0.0), Inference(0.0, 0.999)


class ToldJudge:
    """Finds relevant, and gives its `answer` on, the passages that hold its `word`."""

    word, answer, score = "", AGREE, 9.0

    def relevance(self, claim, passages):
        return [self.score if self.word in passage else -9.0 for passage in passages]

    def inferences(self, claim, passages):
        return [self.answer] * len(passages)


@pytest.fixture
def hale(load):
    load({"Tom Hale": HALE})


@pytest.fixture
def judge(hale, monkeypatch):
    told = ToldJudge()
    monkeypatch.setattr(cross_encoders, "load", lambda: told)
    return told


def checked(claim, **options):
    [row] = tdb.check(claim, **options).dicts()
    return row


def test_a_sentence_about_the_subjects_son_never_counts(judge):
    judge.word = "murder"
    row = checked("Tom Hale was involved in a murder")
    assert (row["verdict"], row["note"]) == (
        "not settled",
        "The sentence may be about someone else.",
    )
    assert row["context"] == "Ned Hale, Tom's youngest son, played the drums."
    assert checked("Ned Hale was involved in a murder")["verdict"] == "agrees"
    judge.word = "Prize"
    assert checked("In 1969 Tom Hale won the Harbour Prize")["verdict"] == "agrees"


def test_a_namesakes_article_never_counts(judge):
    judge.word = "Leeds"
    assert checked("Sally Hale moved to Leeds")["verdict"] == "not settled"


def test_another_person_in_a_towns_article_never_counts(judge, load):
    load({"Leeds": "Leeds is a city. Joe Marsh was born in Leeds in 1900."})
    judge.word, judge.answer = "born in Leeds", DISAGREE
    assert checked("Sally Kerr was born in Leeds in 1950")["verdict"] == "not settled"
    assert checked("Joe Marsh was born in Leeds in 1950")["verdict"] == "may disagree"


def test_a_verdict_has_to_hold_when_the_sentences_are_read_together(judge):
    def inferences(claim, passages):
        if len(passages) == 1:
            return [together]
        return [alone if "Leeds" in each else Inference(0.0, 0.0) for each in passages]

    judge.inferences = inferences
    for alone, together, verdict in [  # noqa: B007
        (DISAGREE, DISAGREE, "may disagree"),
        (DISAGREE, AGREE, "not settled"),
        (Inference(0.997, 0.0), DISAGREE, "not settled"),
    ]:
        assert checked("Tom Hale moved to Leeds")["verdict"] == verdict


def test_another_year_is_pointed_out_and_never_agrees(judge):
    judge.word = "Prize"
    row = checked("Tom Hale won the Harbour Prize in 1971")
    assert row["verdict"] == "not settled"
    assert row["note"] == "The claim has 1971 where the sentence has 1969."


def test_an_unrelated_sentence_is_no_disagreement_and_brings_no_sources(judge):
    judge.word, judge.answer = "vegan", DISAGREE
    row = checked("Tom Hale was a vegan in Leeds")
    assert (row["verdict"], row["probability"], row["sources"]) == ("not settled", None, [])


def test_a_loosely_related_sentence_needs_something_that_opposes_the_claim(judge):
    judge.word, judge.answer, judge.score = "Leeds", DISAGREE, 3.0
    assert checked("Tom Hale moved to a farm")["verdict"] == "not settled"
    for claim in ("moved to York", "moved in 1960", "never moved"):
        assert checked(f"Tom Hale {claim}")["verdict"] == "may disagree"


def test_what_happens_in_a_story_never_counts(judge, load):
    text = "Eva Venn is a painter. In the 1999 film Deep Water, Venn drowns a sailor."
    load({"Eva Venn": f"{text}\n== In popular culture ==\nVenn poisons her brother."})
    for judge.word, claim, verdict in [
        ("sailor", "Eva Venn drowned a sailor", "not settled"),
        ("sailor", "Eva Venn drowned a sailor in Deep Water", "agrees"),
        ("poisons", "Eva Venn poisoned her brother", "not settled"),
        ("poisons", "In a novel, Eva Venn poisons her brother", "agrees"),
    ]:
        assert checked(claim)["verdict"] == verdict


def test_the_past_never_confirms_the_present(judge, load):
    load({"Norland": "Norland was an island realm.\n\nIn 1801, Norland became a Danish colony."})
    judge.word = "colony"
    row = checked("Norland is a Danish colony")
    assert (row["verdict"], row["note"]) == ("not settled", "The sentence is about the past.")
    assert checked("Norland was a Danish colony")["verdict"] == "agrees"
    judge.word = "island"
    assert checked("Norland is an island realm")["verdict"] == "agrees"


def test_one_count_does_not_refute_another(judge, load):
    load({"Norland": "Norland has 3.7 million people. Its region has 5.2 million people."})
    judge.word = "million"
    judge.inferences = lambda claim, passages: [
        DISAGREE if "5.2" in each else Inference(0.6, 0.0) for each in passages
    ]
    assert checked("Norland has about 3.5 million people")["verdict"] == "not settled"
    assert checked("Norland has about 9 million people")["verdict"] == "may disagree"


def test_the_body_has_to_agree_more_surely_than_the_lead(judge):
    judge.answer = Inference(0.97, 0.0)
    judge.word = "banjo"
    assert checked("Tom Hale played the banjo")["verdict"] == "agrees"
    judge.word = "Leeds"
    assert checked("Tom Hale moved to Leeds")["verdict"] == "not settled"


def test_a_child_with_the_same_surname_never_counts(judge, load):
    load({"Eva Venn": 'Eva Venn paints. In 2015, her son, Joe "Kid" Venn, was born in Hull.'})
    judge.word, judge.answer = "Hull", DISAGREE
    assert checked("Eva Venn was born in 1977")["verdict"] == "not settled"


def test_a_list_s_marks_and_rules_are_no_claims(tmp_path):
    (path := tmp_path / "list.txt").write_text(
        "1. Hale moved\n2) Hale left\n---\n• Hale won\n- 5 Hales\n", "utf-8"
    )
    assert claims.in_file(path) == ["Hale moved", "Hale left", "Hale won", "5 Hales"]


def test_a_number_that_starts_a_claim_outside_a_list_stays(tmp_path):
    lines = ["1. FC Leeds won", "Hale moved", "9. November 1989 was a Thursday"]
    (path := tmp_path / "claims.txt").write_text("\n".join(lines))
    assert claims.in_file(path) == lines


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
    assert saved[1:] == [("Tom Hale moved to Leeds.", "agrees"), ("<b>Zzz</b> qqq", "not settled")]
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
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setattr(cross_encoders, "load", cross_encoders.CrossEncoders)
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


@pytest.mark.slow
def test_the_real_models(hale):
    pytest.importorskip("sentence_transformers")
    verdicts = {
        "Tom Hale played the banjo": "agrees",
        "Wasn't Tom Hale born in 1941?": "may disagree",
        "Tom Hale was involved in a murder": "not settled",
        "Tom Hale was a vegan": "not settled",
    }
    assert {row["claim"]: row["verdict"] for row in tdb.check(verdicts).dicts()} == verdicts
