"""Sets are decided member by member."""

import json

import pytest

import tdb


def run(claims, *, pins=(), compare="set"):
    tdb.load_claims(claims, dataset="d", compare=compare)
    if pins:
        tdb.load_pins(pins, dataset="d")
    tdb.iterate("d")
    answers = {o: json.loads(v) for o, v in tdb.query("SELECT object, value FROM tdb.truths")}
    chosen = tdb.query("SELECT object, member FROM tdb.members WHERE chosen")
    assert sorted(chosen) == sorted((o, m) for o, members in answers.items() for m in members)
    return answers


def one_object(*values):
    return [(f"s{number}", "x", value) for number, value in enumerate(values)]


def test_members_are_chosen_one_by_one(db):
    cases = {
        "most add one": (["sport", "sport, politics", "politics; sport"], ["politics", "sport"]),
        "one adds one": (["sport", "sport", "sport, weather"], ["sport"]),
        "nobody has all": (["a, b", "b, c", "a, c"], ["a", "b", "c"]),
        "all differ": (["a", "b", "c"], ["a"]),
        "most say none": (["[]", "[]", "a"], []),
        "alone with none": (["[]"], []),
        "alone": (["a, b"], ["a", "b"]),
    }
    # Each case has its own attribute, so that sources are judged on it alone.
    claims = [
        (source, case, case, value)
        for case, (claimed, _) in cases.items()
        for source, _, value in one_object(*claimed)
    ]
    assert run(claims) == {case: expected for case, (_, expected) in cases.items()}


def test_arrays_are_sets_without_the_option(db):
    claims = one_object(["Sport", "politics"], '["politics", "Sport"]', ["Sport", "art"])
    assert run(claims, compare=None) == {"x": ["politics", "Sport"]}
    members = tdb.query("SELECT member, chosen, probability > 0.5 FROM tdb.members")
    assert sorted(members) == [
        ("Sport", True, True),
        ("art", False, False),
        ("politics", True, True),
    ]


def test_sources_that_give_only_the_first_author_do_not_remove_the_second(db):
    claims = []
    for book in range(30):
        first, both = f"first{book}", f"first{book}; second{book}"
        claims += [(shop, f"b{book}", both) for shop in ("full1", "full2", "full3")]
        claims += [(shop, f"b{book}", first) for shop in ("lazy1", "lazy2")]
    claims += [("full1", "x", "Ann; Bob"), ("lazy1", "x", "Ann"), ("lazy2", "x", "Ann")]
    assert run(claims)["x"] == ["Ann", "Bob"]
    rated = dict(tdb.query("SELECT source, reliability FROM tdb.reliability"))
    assert (rated["full2"], rated["lazy1"]) == pytest.approx((1, 2 / 3), abs=0.05)


def test_one_long_wrong_list_leaves_the_answer_likely(db):
    assert run(one_object("1", "+1", "1", "1", ",".join(map(str, range(200, 500))))) == {"x": ["1"]}
    assert tdb.query("SELECT probability FROM tdb.truths").rows[0][0] > 0.7


def test_a_poor_source_alone_keeps_its_whole_set(db):
    claims = [(s, f"o{n}", f"good{n}") for n in range(20) for s in "ab"]
    claims += [("poor", f"o{n}", f"bad{n}; worse{n}") for n in range(20)]
    assert run([*claims, ("poor", "x", "p; q; r")])["x"] == ["p", "q", "r"]


def test_a_pinned_set_wins(db):
    assert run(one_object("a, b", "a, b", "a"), pins=[("x", "a; z")]) == {"x": ["a", "z"]}


def test_evaluate_gives_f1(db):
    run(one_object("a, b", "a, b", "a, c, d"))
    tdb.load_truth([("x", "a, b, c")], dataset="d")
    [scores] = tdb.evaluate("d").dicts()
    assert (scores["accuracy"], scores["f1"]) == (0, 80)
    sources = tdb.evaluate("d", by="source").dicts()
    assert [source["f1"] for source in sources] == pytest.approx([80, 80, 200 / 3])
