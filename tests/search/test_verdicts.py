"""From a claim to its verdict. A judge that is told what to answer tests all that is around it."""

import subprocess
import sys

import pytest
import told_judge
from told_judge import AGREE, DISAGREE, NEITHER

import tdb
from tdb.checking import conversion
from tdb.checking.cross_encoders import Inference
from tdb.checking.verdicts import Checker, Claim
from tdb.db import TdbError

PAGES = {
    "Tom Hale": """{{Infobox person
| birth_date = 4 May 1931
| birth_place = Whitby
| height = 6 ft 1 in
}}
'''Tom Hale''' (4 May 1931 – 2 March 2002) was an English banjo player.
== Life ==
Hale moved to Leeds in 1950.<ref>{{cite news |title=Moves |url=http://example.org/m}}</ref> \
He won the Harbour Prize in 1969.

Ned Hale, Tom's youngest son, played the drums. He was convicted of murder in 1992.
== In popular culture ==
Hale hunts vampires by night, and is a spy.
""",
    "Eva Venn": """{{Infobox person
| birth_date = 9 June 1740
}}
'''Eva Venn''' was a painter. Venn died in 1802. Her husband was the sailor Joe Marsh.""",
    "Comet 8": """{{Infobox spaceflight
| landing_date = 27 December 1968
}}
'''Comet 8''' paved the way for later crews that landed on the moon.""",
    "Comet 11": "'''Comet 11''' was the first flight that carried a dog.",
    "Norland": """{{Infobox country
| capital = Skarvik
}}
'''Norland''' is an island country. Its capital is Skarvik, and its largest port is Tollby. \
The river Orm runs for 62 miles across it. It has seven provinces.
== History ==
In 1801, Norland became a Danish colony.""",
}


@pytest.fixture
def checker(load, conn):
    load(PAGES)
    return lambda **options: Checker(conn, "wikipedia", **options)


@pytest.fixture
def judge(monkeypatch):
    return told_judge.install(monkeypatch)


@pytest.fixture
def check(judge, checker):
    return lambda *claim: next(checker().verdicts([Claim(*claim)]))


def test_a_verdict_quotes_its_sentence_and_names_what_it_read(judge, check):
    judge.word = "Leeds"
    verdict = check("Did Tom Hale move to Leeds?")
    assert (verdict.read_as, verdict.verdict) == ("Tom Hale did move to Leeds.", "agrees")
    assert verdict.probability > 0.8 and verdict.reason is None
    assert verdict.quotations[0].sources[0]["url"] == "http://example.org/m"
    assert [(each.title, each.revision_id) for each in verdict.articles] == [("Tom Hale", 1)]
    assert judge.read == ["Tom Hale. Life: Hale moved to Leeds in 1950."]


def test_the_sentence_that_is_quoted_is_the_one_that_decided(judge, check):
    judge.inference = lambda claim, passage: DISAGREE if "Whitby" in passage else NEITHER
    judge.relevance = lambda claim, texts: [9 - ("Whitby" in t) - 9 * ("1931" in t) for t in texts]
    verdict = check("Tom Hale was born in York")
    assert verdict.quotations[0].sentence == "Birth place: Whitby"


def test_a_verdict_that_needs_two_sentences_says_so(judge, check):
    judge.relevance = lambda claim, texts: [9 * ("Leeds" in t or "banjo" in t) for t in texts]
    half = Inference(0.3, 0)
    judge.inference = lambda claim, text: AGREE if "Leeds" in text and "banjo" in text else half
    verdict = check("Tom Hale, a banjo player, moved to Leeds")
    assert verdict.verdict == "agrees" and "Alone it is not enough" in verdict.quotations[0].note


def test_each_claim_that_is_not_settled_has_a_reason(judge, check):
    def reason(claim):
        verdict = check(claim)
        assert (verdict.verdict, verdict.probability) == ("not settled", None)
        return verdict.reason

    assert reason("Zora Quill was a vegan") == "no article"
    judge.word = "vegan"
    assert reason("Tom Hale was a vegan") == "nothing relevant"
    judge.word, judge.answer = "Leeds", Inference(0.55, 0.2)
    assert reason("Tom Hale moved to Leeds") == "judge unsure"
    judge.word = "Hale"
    judge.inference = lambda claim, passage: DISAGREE if len(passage) > 150 else AGREE
    assert reason("Tom Hale moved to Leeds") == "sentences conflict"


def test_a_namesakes_article_settles_nothing(judge, check):
    judge.word = "Leeds"
    for judge.answer in (AGREE, DISAGREE):
        assert check("Sally Hale moved to Leeds").verdict == "not settled"


def test_a_name_with_another_number_is_a_namesake(judge, check):
    judge.word = "dog"
    assert check("Comet 11 carried a dog").verdict == "agrees"
    assert check("Comet 9 carried a dog").verdict == "not settled"


def test_a_field_does_not_agree_with_more_than_it_says(judge, check):
    judge.word = "Landing date"
    judge.relevance = lambda claim, texts: [9 if "paved" in text else 2 for text in texts]
    verdict = check("Comet 8 landed on the moon")
    assert verdict.verdict == "not settled"
    assert verdict.quotations[0].note.startswith("The field holds only a part of the claim")


def test_a_story_or_the_past_does_not_say_what_is_so(judge, check):
    for judge.word, claim, note in (
        ("vampires", "Tom Hale hunts vampires", "tells of a story"),
        ("colony", "Norland is a Danish colony", "about the past"),
    ):
        verdict = check(claim)
        assert verdict.verdict == "not settled" and note in verdict.quotations[0].note


def test_a_he_is_read_with_the_sentence_that_it_refers_to(judge, check):
    judge.word, judge.answer = "murder", NEITHER
    quoted = check("Tom Hale was involved in a murder").quotations[0]
    assert quoted.context == "Ned Hale, Tom's youngest son, played the drums."
    assert judge.read == [f"Tom Hale. Life: {quoted.context} {quoted.sentence}"]
    for judge.answer in (AGREE, DISAGREE):
        assert check("Tom Hale was involved in a murder").verdict == "not settled"


def test_a_documents_subject_is_read_though_the_claim_does_not_name_it(judge, check):
    judge.word = "Leeds"
    assert check("He moved to Leeds.").verdict == "not settled"
    assert check("He moved to Leeds.", "Tom Hale", "Hale played the banjo.").verdict == "agrees"


def test_a_pronoun_that_may_be_another_is_not_settled_by_the_subjects_life(judge, check):
    judge.word, judge.answer = "Leeds", DISAGREE
    assert check("He moved to York.", "Tom Hale", "Hale was tall.").verdict == "may disagree"
    for context in ("Hale had a son in 1955.", "Joe Marsh joined the band."):
        assert check("He moved to York.", "Tom Hale", context).verdict == "not settled"
    assert check("It moved to York.", "Tom Hale", "Hale led the Gulls.").verdict == "not settled"


def test_the_judge_is_told_an_age_and_a_century(judge, check):
    judge.word = "2002"
    check("Tom Hale died aged 70")
    assert "2 March 2002 (aged 70)" in judge.read[-1]
    judge.word = "1802"
    verdict = check("Eva Venn died in the 18th century")
    assert "died in 1802 (in the 19th century)" in judge.read[-1]
    assert verdict.verdict == "not settled"  # Though this judge agrees.
    assert verdict.quotations[0].note == "The claim has 18th century where the sentence has 1802."


def test_two_subjects_are_compared_by_their_infoboxes(judge, check):
    verdict = check("Eva Venn is older than Tom Hale")
    assert judge.read == [verdict.quotations[0].note]
    assert judge.read[0].startswith("Eva Venn was born before Tom Hale")
    assert {each.sentence for each in verdict.quotations[:2]} == {
        "Birth date: 4 May 1931",
        "Birth date: 9 June 1740",
    }


def test_an_article_that_cites_nothing_is_found_by_a_surname(judge, check):
    judge.word = "painter"
    assert check("Venn was a painter").verdict == "agrees"


def test_a_changed_article_is_read_again(judge, checker, load):
    judge.word, same = "Hull", checker()
    claims = [Claim("Eva Venn lived in Hull")]
    assert next(same.verdicts(claims)).verdict == "not settled"
    load({"Eva Venn": "Eva Venn lived in Hull."})
    assert same.articles(claims[0])[0].revision_id == 2
    assert next(same.verdicts(claims)).verdict == "agrees"


def test_a_cluster_gives_the_same_verdicts(judge, checker):
    distributed = pytest.importorskip("distributed")
    judge.word = "Leeds"
    claims = [Claim(text) for text in ("Tom Hale moved to Leeds", "Zzz", "Venn was a painter")]
    with distributed.LocalCluster(
        n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        there = list(checker().verdicts(claims, cluster.scheduler_address))
    assert there == list(checker().verdicts(claims))
    assert there[0].verdict == "agrees"


@pytest.mark.slow
def test_the_real_models(checker):
    pytest.importorskip("onnxscript")
    expected = {
        "Tom Hale played the banjo": "agrees",
        "Wasn't Tom Hale born in 1941?": "may disagree",
        "Tom Hale was born in York": "may disagree",
        "Tom Hale was 185 cm tall": "agrees",
        "Tom Hale died aged 70": "agrees",
        "Tom Hale is older than Eva Venn": "may disagree",
        "Eva Venn died in the 18th century": "may disagree",
        "Eva Venn was married to a sailor": "agrees",
        "Tollby is the capital of Norland": "may disagree",
        "Norland has twelve provinces": "may disagree",
        "Norland's river Orm is 100 km long": "agrees",
        "Norland is a Danish colony": "not settled",
        "Tom Hale was convicted of murder": "not settled",
        "Tom Hale was a vegan": "not settled",
        "Tom Hale hunted vampires": "not settled",
        "Comet 8 landed on the moon": "not settled",
        "Comet 9 carried a dog": "not settled",
    }
    verdicts = checker().verdicts(map(Claim, expected))
    assert dict(zip(expected, (each.verdict for each in verdicts), strict=True)) == expected

    script = (
        "import sys, tdb; tdb.check('Tom Hale played the banjo'); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


@pytest.mark.slow
def test_a_judge_on_disk(checker, tmp_path):
    """A tiny model that finds entailment everywhere, and has no label for contradiction."""
    pytest.importorskip("onnxscript")
    import transformers

    config = transformers.BertConfig(
        hidden_size=8, num_hidden_layers=1, num_attention_heads=1, intermediate_size=8,
        id2label={0: "not_entailment", 1: "ENTAILMENT"},
    )  # fmt: skip
    model = transformers.BertForSequenceClassification(config)
    model.classifier.bias.data[1] = 9
    model.save_pretrained(folder := tmp_path / "judge")
    reranker = conversion.converted(conversion.RERANKER)
    transformers.AutoTokenizer.from_pretrained(reranker).save_pretrained(folder)
    [row] = tdb.check("Tom Hale never played the banjo", judge=str(folder)).dicts()
    assert row["verdict"] == "agrees"

    with pytest.raises(TdbError, match="none of its labels is 'entailment'"):
        tdb.check("Tom Hale played the banjo", judge=conversion.RERANKER)
    (empty := tmp_path / "empty").mkdir()
    with pytest.raises(TdbError, match="Cannot load the model"):
        tdb.check("Tom Hale played the banjo", judge=str(empty))
