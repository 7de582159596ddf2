"""accu, dawid-skene and auto, on generated claims whose truth is known."""

import random

import pytest

import tdb
from tdb.truth import methods

CONFUSIONS = "SELECT source, truth, said, share FROM tdb.confusions"


def load(name, claims, truth):
    tdb.load_claims(claims, dataset=name, compare="exact")
    tdb.load_truth(list(truth.items()), dataset=name)


def feeds(accuracy, *, copies=None, coverage=None, objects=300, seed=1):
    """Values differ from object to object. A copier takes 9 values in 10 from its original."""
    rng, claims = random.Random(seed), []
    for item in range(objects):
        said = {}
        for source, right in accuracy.items():
            said[source] = 0 if rng.random() < right else rng.randint(1, 10)
            if source in (copies or {}) and rng.random() < 0.9:
                said[source] = said[copies[source]]
            if rng.random() < (coverage or {}).get(source, 1):
                claims.append((source, f"o{item}", f"{item}/{said[source]}"))
    return claims, {f"o{item}": f"{item}/0" for item in range(objects)}


def accuracy(name, method):
    return tdb.evaluate(name, method=method).dicts()[0]["accuracy"]


def test_accu_is_not_outvoted_by_copies_and_names_them(db):
    skills = dict.fromkeys(["bad", "c1", "c2", "c3"], 0.5) | dict.fromkeys("xyz", 0.85)
    load("d", *feeds(skills, copies=dict.fromkeys(["c1", "c2", "c3"], "bad")))
    assert accuracy("d", "voting") < 70
    assert accuracy("d", "one-coin") < 70

    run = tdb.iterate("d", method="auto")
    assert (run.chosen_method, "copying" in run.reason) == ("accu", True)
    assert accuracy("d", None) > 93
    assert {row[:2] for row in tdb.show("copiers", "d")} == {
        ("bad", "c1"), ("bad", "c2"), ("bad", "c3"), ("c1", "c2"), ("c1", "c3"), ("c2", "c3"),
    }  # fmt: skip


def test_accu_is_not_led_by_a_bad_source_that_covers_everything(db):
    good = {f"s{number}": 0.8 for number in range(20)}
    load("d", *feeds(good | {"spam": 0.15}, coverage=dict.fromkeys(good, 0.15)))
    assert accuracy("d", "plurality-a") < 30
    assert accuracy("d", "accu") > accuracy("d", "voting")


def test_independent_sources_are_no_copiers_and_get_honest_probabilities(db):
    skills = {"a": 0.8, "b": 0.7, "c": 0.5, "d": 0.4, "e": 0.4, "f": 0.3, "g": 0.3}
    claims, truth = feeds(skills, coverage=dict.fromkeys(skills, 0.7), objects=1500)
    load("d", claims, truth)
    tdb.iterate("d", method="accu")
    assert len(tdb.show("copiers", "d")) == len(tdb.query(CONFUSIONS)) == 0
    reliability = {
        row["source"]: row["reliability"] for row in tdb.show("reliability", "d").dicts()
    }
    assert reliability == pytest.approx(skills, abs=0.05)
    answers = tdb.show("truths", "d").dicts()
    right = sum(row["value"] == truth[row["object"]] for row in answers)
    assert sum(row["confidence"] for row in answers) == pytest.approx(right, rel=0.05)


def test_dawid_skene_learns_a_one_sided_bias(db):
    rng = random.Random(3)
    truth = {f"o{item}": rng.choice(["yes", "no"]) for item in range(300)}
    # Timid workers never say yes wrongly, but miss it more often than not.
    chance_of_yes = {f"timid{n}": {"yes": 0.4, "no": 0} for n in range(5)}
    chance_of_yes["fair"] = {"yes": 0.85, "no": 0.15}
    claims = [
        (worker, item, "yes" if rng.random() < chance[label] else "no")
        for worker, chance in chance_of_yes.items()
        for item, label in truth.items()
    ]
    load("d", [*claims, ("fair", "odd", "maybe"), ("timid0", "odd", "unsure")], truth)
    assert accuracy("d", "voting") < 75
    assert accuracy("d", "dawid-skene") > 92

    run = tdb.iterate("d", method="auto")
    assert (run.chosen_method, "2 recurring labels" in run.reason) == ("dawid-skene", True)
    assert accuracy("d", None) > 90
    missed = {row[0]: row[1:] for row in tdb.query(CONFUSIONS) if row[1] == "yes"}
    assert missed["timid1"] == ("yes", "no", pytest.approx(0.6, abs=0.1))
    assert missed["fair"] == ("yes", "no", pytest.approx(0.1, abs=0.1))
    totals = tdb.query("SELECT sum(confidence) FROM tdb.facts GROUP BY object")
    assert all(0 < total < 1 + 1e-9 for (total,) in totals)


def test_dawid_skene_keeps_one_accuracy_for_each_source_where_no_values_recur(db):
    load("d", *feeds({"a": 0.9, "b": 0.6, "c": 0.5}, objects=50))
    assert tdb.iterate("d", method="dawid-skene").chosen_method == "one-coin"


def test_every_method_honours_unanimity_lone_claims_and_pins(conn):
    claims = [(s, f"o{n}", "yes" if s != "c" else "no") for s in "abc" for n in range(12)]
    claims += [("a", "agreed", "no"), ("b", "agreed", "no"), ("c", "agreed", "no")]
    claims += [("c", "lone", "no"), ("stranger", "far", "no")]
    tdb.load_claims(claims, dataset="d", compare="exact")
    tdb.load_pins([("o0", "no"), ("o1", "neither")], dataset="d")
    expected = {"agreed": "no", "lone": "no", "far": "no", "o0": "no", "o1": "neither"}
    for method in methods.names(conn):
        tdb.iterate("d", method=method, max_iterations=4)
        answers = tdb.show("truths", "d").dicts()
        clear = {row["object"]: row["value"] for row in answers if not row["tied"]}
        assert {item: clear.get(item) for item in expected} == expected, method
