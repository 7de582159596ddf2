"""Explaining answers, listing close calls and changes, and the report."""

import re
from html import escape

import pandas as pd
import pytest

import tdb
from tdb import sql

CAPITALS = [
    ("1", "Brazil", "Rio"), ("2", "Brazil", "Brasilia"), ("3", "Brazil", "Brasilia"),
    ("4", "Brazil", "BRASILIA"), ("1", "Australia", "Sydney"), ("4", "Australia", "Sydney"),
    ("2", "Australia", "Canberra"), ("3", "Australia", "Canberra"),
]  # fmt: skip


def load(*claims, **options):
    frame = pd.DataFrame(claims, columns=["source", "object", "value"])
    tdb.load_claims(frame, dataset="d", **options)


def answers(*rows):
    return pd.DataFrame(rows, columns=["object", "value"])


@pytest.fixture
def capitals(db):
    load(*CAPITALS)
    tdb.iterate("d")


@pytest.fixture
def page(tmp_path):
    def write():
        tdb.report("d", tmp_path / "report.html")
        return (tmp_path / "report.html").read_text()

    return write


def text_of(page):
    return " ".join(re.sub("<[^>]*>", " ", page).split())


def test_explain_shows_who_said_what_with_what_weight(capitals):
    columns = ["rank", "value", "confidence", "margin", "source", "reliability", "raw_value"]
    assert [tuple(row[c] for c in columns) for row in tdb.explain("d", "Brazil").dicts()] == [
        (1, "Brasilia", 2.5, 2.5, "2", 1, "Brasilia"),
        (1, "Brasilia", 2.5, 2.5, "3", 1, "Brasilia"),
        (1, "Brasilia", 2.5, 2.5, "4", 0.5, "BRASILIA"),
        (2, "Rio", 0, None, "1", 0, "Rio"),
    ]


def test_explain_keeps_to_the_run_after_a_later_load(capitals, cli):
    load(("1", "Brazil", "Salvador"))
    result = cli("explain", "d", "Brazil")
    assert "Rio" in result.stdout
    assert "Salvador" not in result.stdout
    assert "The claims have changed" in result.stderr


def test_explain_follows_a_claim_whose_fact_is_now_spelled_otherwise(capitals):
    load(("5", "Brazil", "RIO"), ("6", "Brazil", "RIO"))
    assert tdb.explain("d", "Brazil").dicts()[-1]["raw_value"] == "Rio"


def test_explain_gives_each_kind_of_verdict(db, cli):
    load(("a", "tie", "x"), ("b", "tie", "y"), ("a", "lone", "x"), ("c", "known", "x"))
    tdb.load_pins(answers(("known", "unclaimed")), dataset="d")
    [(role, day)] = tdb.query("SELECT decided_by, decided_at AT TIME ZONE 'UTC' FROM tdb.decisions")
    tdb.iterate("d")
    assert [
        cli("explain", "d", name).stdout.splitlines()[0] for name in ("tie", "lone", "known")
    ] == [
        "tie: x ties with y.",
        "lone: x is uncontested.",
        f"known: unclaimed is pinned by {role} on {day:%Y-%m-%d}.",
    ]


def explained(cli, object):
    return " ".join(cli("explain", "d", object).stdout.split())


def test_explain_gives_a_quantitys_estimate(db, cli):
    load(*zip("abcde", "ooooo", [10.01, 10.02, 9.99, 0, 0], strict=True), compare="quantity")
    tdb.iterate("d")
    assert re.search(r"The estimate is (9\.9|10)\S* The claims spread", explained(cli, "o"))


def test_explain_weighs_each_member_of_a_set(db, cli):
    load(("a", "o", ["sport"]), *((source, "o", ["sport", "news"]) for source in "bc"))
    tdb.iterate("d")
    assert re.search(r"member by member.* sport yes [\d.]+ news yes", explained(cli, "o"))


def test_explain_names_trust_and_probability(capitals, cli):
    assert "The probability that it is right is" in explained(cli, "Brazil")
    tdb.iterate("d", trust=["1"])
    assert "Rio is what a trusted source says" in explained(cli, "Brazil")


def test_explain_marks_stale_claims(db, cli):
    rows = [*((s, "o", "Ann", "2019-01-01") for s in "abc"), ("c", "o", "Bob", "2026-01-01")]
    tdb.load_claims(rows, dataset="d", columns="source,object,value,t", time="t")
    tdb.iterate("d")
    assert re.search("Bob wins.* is stale.* Ann 0.000 2019-01-01", explained(cli, "o"))


def test_explain_fits_the_terminal(db, cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    load(("a", "o", "x" * 9_000 + "1"), ("b", "o", "long words " * 900))
    tdb.iterate("d")
    lines = cli("explain", "d", "o").stdout.splitlines()
    assert max(map(len, lines)) <= 80
    assert len(lines) < 50


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["brazil"], "Did you mean 'Brazil'?"),
        (["%"], "`tdb show truths` lists the objects."),
        (["Brazil", "--attribute", "size"], "Leave out --attribute."),
    ],
)
def test_explain_names_what_exists(capitals, cli, arguments, message):
    result = cli("explain", "d", *arguments)
    assert result.exit_code == 1
    assert message in result.stderr


def test_close_calls_are_ties_and_narrow_wins(db):
    votes = {"tie": "xy", "narrow": "xxxxxxyyyyy", "clear": "xxxy", "unanimous": "xx"}
    load(*((f"s{n}", name, value) for name in votes for n, value in enumerate(votes[name])))
    tdb.iterate("d", method="voting")
    calls = tdb.query("SELECT object, relative_margin, tied FROM tdb.close_calls ORDER BY 2")
    assert calls.rows == [("tie", 0, True), ("narrow", pytest.approx(1 / 6), False)]


def test_every_view_can_be_shown_and_saved(capitals, cli, tmp_path):
    for view in sql.queries("truth/show"):
        header = cli("show", view, "d", "--format=csv").stdout.splitlines()[0].split(",")
        assert cli("show", view, "d").exit_code == 0
        cli("show", view, "d", "-o", tmp_path / "t.xlsx")
        saved = list(pd.read_excel(tmp_path / "t.xlsx", engine="calamine").columns)
        assert saved[: len(header) if view == "close_calls" else None] == header


def test_a_misspelt_view_gets_a_suggestion(cli):
    assert "Did you mean truths?" in cli("show", "truth", "d").stderr


def test_diff_lists_changed_and_new_answers(capitals, cli):
    assert "Run 1 is the first" in cli("diff", "d").stderr
    load(("2", "Australia", "Sydney"), ("3", "Australia", "Sydney"), ("2", "Peru", "Lima"))
    tdb.iterate("d")
    assert "1 overturned, 0 withdrawn, 1 new" in cli("diff", "d").stderr
    assert tdb.diff("d").rows == [
        ("Australia", None, "Canberra", "Sydney"),
        ("Peru", None, None, "Lima"),
    ]


def test_diff_since_a_run_or_a_time(capitals, cli):
    for city in ("Lima", "Cusco"):
        load(("2", "Peru", city), *((s, "Brazil", city.replace("Cusco", "Brasilia")) for s in "23"))
        tdb.iterate("d")
    assert tdb.diff("d", since=1).rows == [("Peru", None, None, "Cusco")]
    [(then,)] = tdb.query("SELECT finished_at FROM tdb.runs WHERE run_id = 2")
    assert tdb.diff("d", since=then).rows == tdb.diff("d").rows == [
        ("Brazil", None, "Lima", "Brasilia"),
        ("Peru", None, "Lima", "Cusco"),
    ]  # fmt: skip
    assert "history starts later" in cli("diff", "d", "--since", "2001-01-01").stderr
    assert "no answers from a run 9" in cli("diff", "d", "--since", "9").stderr
    assert "a date such as" in cli("diff", "d", "--since", "01/02/2026").stderr


def test_the_report_holds_each_part(capitals, page):
    assert "This is the first run." in page()
    assert "Accuracy" not in page()
    load(("5", "Peru", "Lima"), ("6", "Peru", "Cusco"), ("7", "Chile", "Santiago"))
    tdb.load_truth(answers(("Brazil", "Brasilia"), ("Peru", "Lima")), dataset="d")
    assert "The claims have changed since this run" in page()
    tdb.iterate("d")
    text = text_of(page())
    assert "7 sources 4 answers 3 contested 1 close calls 0 overturned 75.0% accuracy" in text
    assert "7 nothing to judge it by 25.0% 1 0" in text
    assert "Peru Cusco Lima tied" in text
    assert "Chile new Santiago" in text
    assert re.search(r"Calibration On the diagonal.* answers at [\d.]+%: [\d.]+% right", text)
    assert "Converged at iteration 3" in text


def test_the_report_says_what_it_has_not_checked(db, page):
    load(("a", "o", "x"), ("b", "o", "x"))
    tdb.iterate("d")
    text = text_of(page())
    assert "Reliabilities were not checked for a fall" in text
    assert "Likely copiers Not tested" in text
    assert "None" not in text


def test_the_report_shows_alerts_and_who_is_right_about_what(db, page):
    rows = [(s, f"o{n}", field, f"v{n}") for s in "abc" for n in range(20) for field in "pq"]
    tdb.load_claims(rows, dataset="d")
    tdb.iterate("d")
    tdb.load_claims(
        [(*row[:3], "wrong") for row in rows[80:] if row[1:3] != ("o0", "q")], dataset="d"
    )
    tdb.iterate("d")
    text = text_of(page())
    assert "Alerts The reliability of c fell" in text
    assert "Source p q a 100 100 b 100 100 c 0 5" in text


def test_the_report_shows_corrections_and_agreement(db, page):
    load(*zip("abcabc", ["sky"] * 3 + ["rose"] * 3, ["blue"] * 2 + ["red"] * 4, strict=True))
    tdb.iterate("d")
    text = text_of(page())
    assert "Off by c sky red blue" in text
    assert "All values 0.375 nominal 2 3" in text


def test_the_report_names_copiers(db, page):
    honest = [(source, f"o{n}", "right") for source in "abc" for n in range(40)]
    copied = [
        (s, f"o{n}", "right" if n % 4 else "wrong") for s in ("orig", "copy") for n in range(40)
    ]
    load(*honest, *copied)
    tdb.iterate("d")
    assert "copy orig 10 100.0%" in text_of(page())


def test_the_report_keeps_text_as_text_and_fetches_nothing(db, page):
    hostile = "<script>alert(1)</script>{{ 7 * 7 }}"
    load((hostile, hostile, hostile), ("b", hostile, "<img src=x>"))
    tdb.iterate("d")
    assert escape(hostile) in page()
    assert not re.search(r"<(script|img|link)|url\(", page())
