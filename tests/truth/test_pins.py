"""What `auto` learns from pins."""

import random
from statistics import mean

import pytest

import tdb


def panel(*, together, objects=400):
    """`best` is right 9 times in 10, and five others 13 in 20. They may share their errors."""
    rng = random.Random(0)
    truth, claims = {}, []
    for item in (f"o{n}" for n in range(objects)):
        truth[item], wrong = rng.sample(["yes", "no"], 2)
        misleads = rng.random() < 0.33
        for judge in ("a", "b", "c", "d", "e"):
            errs = misleads != (rng.random() < 0.08) if together else rng.random() < 0.35
            claims.append((judge, item, wrong if errs else truth[item]))
        claims.append(("best", item, wrong if rng.random() < 0.1 else truth[item]))
    tdb.load_claims(claims, dataset="d")
    return truth


def answers(pins=()):
    if pins:
        tdb.load_pins(pins, dataset="d", replace=True)
    tdb.iterate("d")
    return {row["object"]: row for row in tdb.show("truths", "d").dicts() if not row["pinned"]}


def accuracy(found, truth):
    return mean(row["value"] == truth[item] for item, row in found.items())


def test_fifty_pins_find_the_judge_that_the_others_outvote(db):
    truth = panel(together=True)
    assert accuracy(answers(), truth) < 0.7
    assert tdb.show("reliability", "d").rows[-1][0] == "best"

    taught = answers(list(truth.items())[:50])
    assert accuracy(taught, truth) > 0.87
    assert mean(row["probability"] for row in taught.values()) == pytest.approx(0.9, abs=0.08)
    best, second, *_ = tdb.show("reliability", "d").dicts()
    assert (best["source"], best["decides"] > 3 * second["decides"]) == ("best", True)
    assert "record on the pins" in tdb.query("SELECT reason FROM tdb.choices").rows[0][0]


def test_pins_do_no_harm_where_sources_err_apart(db):
    truth = panel(together=False)
    before = accuracy(answers(), truth)
    assert accuracy(answers(list(truth.items())[:50]), truth) > before - 0.01


def test_corrections_alone_do_not_hand_the_answers_to_a_source_that_dissents(db):
    """`odd` is always wrong, but where all the others are. Only those answers get pinned."""
    rows = [
        (s, f"o{n}", "no" if s == "odd" else "yes") for n in range(200) for s in ("a", "b", "odd")
    ]
    tdb.load_claims(rows, dataset="d")
    taught = answers([(f"o{n}", "no") for n in range(20)])
    assert {row["value"] for row in taught.values()} == {"yes"}


def test_one_pin_leaves_ties_as_they_are_and_several_break_them(db):
    agreed = [(s, f"same{n}", f"v{n}") for n in range(100) for s in "ab"]
    tdb.load_claims(
        agreed + [(s, f"o{n}", f"{s}{n}") for n in range(127) for s in "ab"], dataset="d"
    )
    assert sum(row["tied"] for row in answers([("o0", "b0")]).values()) == 126
    assert len(tdb.show("close_calls", "d")) == 126
    assert tdb.show("reliability", "d").rows[0][0] == "b"

    taught = answers([(f"o{n}", f"b{n}") for n in range(10)])
    assert {row["value"][0] for row in taught.values()} == {"v", "b"}


@pytest.mark.parametrize("pin", [("won", "x"), ("lone", "x"), ("o0", "unclaimed")])
def test_one_pin_breaks_no_tie_whatever_object_it_is_on(db, pin):
    """`a` and `b` each win one object with a third source, and so are equally reliable."""
    claims = [(s, f"o{n}", f"{s}{n}") for n in range(40) for s in "ab"]
    claims += [*zip("abc", ["won"] * 3, "xyx", strict=True), ("a", "lone", "x")]
    claims += [*zip("abc", ["lost"] * 3, "xyy", strict=True)]
    tdb.load_claims(claims, dataset="d")
    taught = answers([pin])
    assert all(taught[f"o{n}"]["tied"] for n in range(1, 40))
