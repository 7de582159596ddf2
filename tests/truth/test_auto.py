"""What `auto` chooses, on generated claims whose truth is known."""

import random

import pytest

import tdb


def noisy(rng, right, accuracy, values):
    return right if rng.random() < accuracy else (right + rng.randrange(1, values)) % values


def with_copies(honest, copies, objects, *, labels):
    """Honest sources are right 3 times in 4. The others all repeat one that is right 2 in 5."""
    rng = random.Random(1)
    for item in range(objects):
        right = rng.randrange(4)
        bad = noisy(rng, right, 0.4, 4)
        said = {f"copy{n}": bad for n in range(copies)}
        said |= {f"honest{n}": noisy(rng, right, 0.75, 4) for n in range(honest)}
        prefix = "v" if labels else f"v{item}-"
        yield f"o{item}", f"{prefix}{right}", {s: f"{prefix}{v}" for s, v in said.items()}


def timid_crowd(objects):
    """Five workers miss most of the yeses, and one does not."""
    rng = random.Random(2)
    for item in range(objects):
        right = rng.choice(["yes", "no"])
        chances = {f"timid{n}": 0.4 * (right == "yes") for n in range(5)}
        chances["fair"] = 0.85 if right == "yes" else 0.15
        said = {s: "yes" if rng.random() < chance else "no" for s, chance in chances.items()}
        yield f"o{item}", right, said


def misled_judges(objects):
    """Nine judges, some of them strict. A third of the items mislead them all alike."""
    rng = random.Random(4)
    for item in range(objects):
        right = rng.randrange(2)
        chance = rng.uniform(0.2, 0.8) if item % 3 == 0 else (0.02, 0.98)[right]
        said = {f"judge{n}": rng.random() < chance * (1 - n / 40) for n in range(9)}
        yield f"o{item}", f"v{right}", {judge: f"v{int(v)}" for judge, v in said.items()}


def load(cases, *attribute):
    cases = list(cases)
    claims = [(s, item, *attribute, v) for item, _, said in cases for s, v in said.items()]
    tdb.load_claims(claims, dataset="d", compare="exact")
    tdb.load_truth([(item, *attribute, right) for item, right, _ in cases], dataset="d")
    return cases


def accuracy(**options):
    return tdb.evaluate("d", **options).dicts()[0]["accuracy"]


@pytest.mark.parametrize("labels", [False, True])
def test_independent_sources_get_plurality(db, labels):
    load(with_copies(9, 0, 200, labels=labels))
    assert tdb.iterate("d").chosen_method == "plurality"


def test_copies_are_seen_among_labels(db):
    load(with_copies(5, 4, 200, labels=True))
    assert tdb.iterate("d").chosen_method == "accu"
    assert accuracy() > 90 > 70 > accuracy(method="voting")


@pytest.mark.slow
@pytest.mark.parametrize("labels", [False, True])
def test_copies_are_seen_among_a_thousand_sources(db, labels):
    load(with_copies(550, 450, 100, labels=labels))
    assert tdb.iterate("d").chosen_method == "accu"
    assert accuracy() == 100
    named = {name for row in tdb.show("copiers", "d") for name in row[:2]}
    assert {f"copy{n}" for n in range(450)} <= named


@pytest.mark.slow
def test_a_sample_of_a_large_dataset_shows_its_copies(db):
    load(with_copies(5, 4, 60_000, labels=False))
    assert tdb.iterate("d").chosen_method == "accu"
    assert accuracy() > 90


def test_each_attribute_gets_its_own_method_and_each_source_one_reliability(db):
    load(timid_crowd(200), "flag")
    load(with_copies(5, 4, 100, labels=False), "name")
    load(with_copies(5, 0, 5, labels=False), "rare")
    run = tdb.iterate("d")
    assert dict(tdb.query("SELECT attribute, method FROM tdb.choices")) == {
        "flag": "dawid-skene", "name": "accu", "rare": "accu",
    }  # fmt: skip
    assert str(run).startswith("auto chose accu for name, rare (")
    assert (run.objects, run.sources, accuracy() > 88) == (305, 15, True)
    rated = tdb.show("reliability", "d").dicts()
    assert sorted(row["claims"] for row in rated) == [100] * 4 + [105] * 5 + [200] * 6
    assert all(row["attribute"] is None and 0 < row["reliability"] < 1 for row in rated)
    assert tdb.query("SELECT * FROM tdb.votes WHERE reliability IS NULL").rows == []


def test_a_small_panel_of_judges_that_err_together_gets_plurality(db):
    load(misled_judges(300))
    run = tdb.iterate("d")
    assert (run.chosen_method, "err together" in run.reason) == ("plurality", True)


def test_a_panel_with_a_clique_gets_the_plain_vote(db):
    """Three judges of six mostly share their verdicts, which would win them every tie."""
    rng = random.Random(5)

    def cases():
        for item in range(500):
            right = rng.randrange(2)
            views = {family: noisy(rng, right, 0.72, 2) for family in "abc"}
            said = {judge: noisy(rng, views[judge[0]], 0.9, 2) for judge in judges}
            said["c1"] |= rng.random() < 0.4
            yield f"o{item}", f"v{right}", {judge: f"v{v}" for judge, v in said.items()}

    judges = ["a1", "a2", "a3", "b1", "b2", "c1"]
    load(cases())
    run = tdb.iterate("d")
    assert (run.chosen_method, "err together" in run.reason) == ("voting", True)
    auto, voting = (tdb.evaluate("d", method=method).dicts()[0] for method in ("auto", "voting"))
    assert auto["accuracy"] == voting["accuracy"]
    assert auto["calibration_error"] < voting["calibration_error"]


def test_a_few_raters_on_an_ordered_scale_keep_their_boundaries(db):
    rng = random.Random(6)

    def grade(x):
        return f"v{sum(x > boundary for boundary in (-1.5, 0, 0.4))}"

    def cases():
        for item in range(500):
            x = rng.gauss(0, 1)
            yield f"o{item}", grade(x), {f"r{n}": grade(rng.gauss(x, 0.6)) for n in range(5)}

    load(cases())
    assert tdb.iterate("d").chosen_method == "plurality"
    assert accuracy() > accuracy(method="voting") - 1


def test_a_family_of_judges_is_not_discounted_where_the_others_err_together_too(db):
    cases = list(misled_judges(600))
    for _, _, said in cases:
        said |= {f"prompt{n}": said["judge0"] for n in range(4)}
    load(cases)
    assert tdb.iterate("d").chosen_method == "plurality"


def test_attributes_with_different_numbers_of_labels_are_solved_as_if_alone(db):
    query = "SELECT object, confidence FROM tdb.truths WHERE attribute = 'flag'"
    load(timid_crowd(60), "flag")
    tdb.iterate("d", method="dawid-skene", per_attribute=True)
    alone = dict(tdb.query(query))
    load(with_copies(5, 0, 60, labels=True), "kind")
    tdb.iterate("d")
    assert dict(tdb.query(query)) == pytest.approx(alone)


def test_labelling_rules_get_plurality(db):
    rng = random.Random(3)
    rules = {f"rule{n}": ("spam", "ham")[n % 2] for n in range(12)}
    truth = {f"o{n}": rng.choice(["spam", "ham"]) for n in range(200)}
    load(
        (
            item,
            right,
            {r: v for r, v in rules.items() if rng.random() < (0.6 if v == right else 0.1)},
        )
        for item, right in truth.items()
    )
    run = tdb.iterate("d")
    assert (run.chosen_method, "only ever give one label" in run.reason) == ("plurality", True)
