"""Probabilities, close calls and the intervals of reliabilities."""

import random

import pytest

import tdb


def crowd(objects=400):
    """Five workers of unequal skill choose among four labels. The right one is always `a`."""
    draw = random.Random(0)
    return [
        (f"w{skill}", f"o{number}", "a" if draw.random() < skill / 100 else draw.choice("bcd"))
        for number in range(objects)
        for skill in (30, 50, 60, 70, 80)
    ]


def probabilities():
    return dict(tdb.query("SELECT object, probability FROM tdb.truths"))


def test_every_method_gives_a_probability_that_falls_with_disagreement(db):
    votes = {"all": "aaaaa", "most": "aabaa", "split": "abcab"}
    skills = (30, 50, 60, 70, 80)
    extra = [(f"w{s}", o, v) for o in votes for s, v in zip(skills, votes[o], strict=True)]
    tdb.load_claims(crowd(40) + extra, dataset="d")
    for method in ("voting", "plurality-a", "hubs-authorities", "investment", "dawid-skene"):
        tdb.iterate("d", method=method)
        found = probabilities()
        assert 1 > found["all"] > found["most"] > found["split"] > 0, method


def test_pins_calibrate_by_what_the_method_would_have_said(db):
    """The sources always agree, and are wrong half of the time."""
    tdb.load_claims([(s, f"o{n}", "yes") for n in range(200) for s in "abc"], dataset="d")
    answers = [(f"o{n}", "yes" if n % 2 else "no") for n in range(200)]
    tdb.iterate("d", method="plurality")
    before = probabilities()
    tdb.load_truth(answers, dataset="d")
    assert tdb.evaluate("d").dicts()[0]["calibration_error"] == pytest.approx(50, abs=1)
    tdb.iterate("d")
    assert probabilities() == before

    tdb.load_pins(answers[:3], dataset="d")
    tdb.iterate("d")
    assert probabilities()["o100"] > 0.99

    tdb.load_pins(answers[:100], dataset="d")
    tdb.iterate("d")
    assert probabilities()["o0"] == 1
    assert probabilities()["o100"] == pytest.approx(0.5, abs=0.1)
    assert tdb.evaluate("d").dicts()[0]["calibration_error"] < 10


def test_close_calls_put_the_errors_first(db):
    lone = [("w30", "poor", "b"), ("w80", "good", "a")]
    tdb.load_claims(crowd() + lone, dataset="d")
    tdb.iterate("d", method="plurality")
    calls = tdb.query("SELECT object, value FROM tdb.close_calls WHERE dataset = 'd'").rows
    [(wrong,)] = tdb.query("SELECT count(*) FROM tdb.truths WHERE value != 'a'")
    assert sum(value != "a" for _, value in calls[:40]) > 0.3 * wrong
    assert {"poor", "good"} & {name for name, _ in calls} == {"poor"}


def test_a_tie_is_no_better_than_chance(db):
    claims = [(s, f"o{n}", "a") for n in range(20) for s in "abcd"]
    tdb.load_claims([*claims, *zip("abcd", "xxxx", "ppqq", strict=True)], dataset="d")
    tdb.iterate("d", method="voting")
    assert probabilities()["x"] == 0.5


def test_few_labels_leave_a_wide_interval(db):
    claims = [(s, f"o{n}", "a") for n in range(100) for s in "abc"]
    claims += [("often", f"o{n}", "ab"[n % 2]) for n in range(100)]
    claims += [("seldom", f"o{n}", "aabbb"[n]) for n in range(5)]
    tdb.load_claims(claims, dataset="d")
    tdb.iterate("d", method="plurality")
    found = tdb.query("SELECT source, low, reliability, high FROM tdb.reliability")
    intervals = {source: interval for source, *interval in found}
    assert intervals["often"] == pytest.approx([0.419, 0.5, 0.581], abs=0.001)
    assert intervals["seldom"] == pytest.approx([0.143, 0.4, 0.728], abs=0.001)

    tdb.load_truth([(f"o{n}", "b") for n in range(4)], dataset="d")
    real = {s["source"]: s["accuracy"] for s in tdb.evaluate("d", by="source").dicts()}
    assert real == {"a": 0, "b": 0, "c": 0, "often": 50, "seldom": 50}
