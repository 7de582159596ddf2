"""Numbers that measure something are combined, and other numbers are not."""

import random
from statistics import mean, median

import pytest

import tdb


def run(claims, *, pins=(), **options):
    tdb.load_claims(claims, dataset="d", **options)
    if pins:
        tdb.load_pins(pins, dataset="d")
    tdb.iterate("d")
    return {row["object"]: row for row in tdb.query("SELECT * FROM tdb.truths").dicts()}


def one_object(*values):
    return [(f"s{number}", "x", value) for number, value in enumerate(values)]


def reliabilities():
    return dict(tdb.query("SELECT source, reliability FROM tdb.reliability"))


def measured(noises, biases=None, objects=100):
    """True sizes, and claims with each source's noise and bias."""
    draw = random.Random(0)
    truth = {f"o{number}": draw.uniform(100, 200) for number in range(objects)}
    claims = [
        (source, name, round(draw.gauss(size + (biases or {}).get(source, 0), noise), 2))
        for name, size in truth.items()
        for source, noise in noises.items()
    ]
    return truth, claims


def error(answers, truth):
    return mean(abs(answers[name]["estimate"] - size) for name, size in truth.items())


def test_close_numbers_outweigh_equal_outliers(db):
    answer = run(one_object("10.01", "10.02", "9.99", "0", "0"))["x"]
    assert answer["value"] == "10.01"
    assert answer["estimate"] == pytest.approx(10.007, abs=0.005)
    assert 9.9 < answer["low"] < answer["estimate"] < answer["high"] <= 10.02


def test_a_clear_majority_keeps_its_value(db):
    answer = run(one_object("12.5", "12.5", "12.5", "12.9", "13"), compare="quantity")["x"]
    assert (answer["value"], answer["estimate"]) == ("12.5", 12.5)


def test_without_a_majority_the_value_is_the_claim_nearest_to_the_estimate(db):
    answer = run(one_object(60, 60, 90.5, 100.2, 110.7, 120.1, 140.6))["x"]
    assert (answer["value"], answer["estimate"]) == ("100.2", pytest.approx(98, abs=2))


@pytest.mark.parametrize("outlier", [-95.588, 116.5])
def test_the_most_precise_source_does_not_outweigh_three_that_agree(db, outlier):
    draw = random.Random(0)
    claims = [
        (f"s{source}", f"o{n}", round(20 * n + draw.choice([-1, 1]) * source / 10, 3))
        for n in range(5)
        for source in range(4)
    ]
    claims += [
        (f"s{s}", f"p{n}", n + x) for n in range(50) for s, x in enumerate([0, 0, 0.3, -0.3])
    ]
    answer = run(claims + one_object(outlier, 117.249, 117.251, 117.256))["x"]
    assert (float(answer["value"]), answer["estimate"]) == pytest.approx((117.25,) * 2, abs=0.02)
    assert answer["low"] < 117.25 < answer["high"]

    tdb.iterate("d", trust=["s0"])
    assert tdb.query("SELECT estimate FROM tdb.truths WHERE object = 'x'").rows == [(outlier,)]


@pytest.mark.parametrize(("filler", "honest", "filling"), [(0, 3, 2), (-999, 2, 2), (0, 2, 3)])
def test_sources_that_fill_in_a_number_do_not_win_by_agreeing(db, filler, honest, filling):
    truth, claims = measured({f"honest{n}": 0.1 for n in range(honest)}, objects=30)
    claims += [(f"filling{n}", name, filler) for name in truth for n in range(filling)]
    answers = run(claims)
    assert all(abs(float(answers[name]["value"]) - size) < 0.5 for name, size in truth.items())
    alerted = {alert["source"] for alert in tdb.show("alerts", "d").dicts()}
    assert alerted == {f"filling{n}" for n in range(filling)}


def test_explain_says_why_a_majority_lost(cli):
    truth, claims = measured({"a": 0.1, "b": 0.1}, objects=30)
    run(claims + [(source, name, 0) for name in truth for source in "xyz"])
    assert "0 is taken for a filler" in cli("explain", "d", "o1").stdout


def test_a_number_that_registers_repeat_exactly_is_not_averaged_with_their_errors(db):
    draw = random.Random(0)
    truth = {f"o{n}": round(draw.uniform(100, 200), 2) for n in range(300)}
    claims = [
        (source, name, size if draw.random() < 0.65 else round(draw.gauss(size, 5), 2))
        for name, size in truth.items()
        for source in "abcde"
    ]
    medians = {name: median(x for _, o, x in claims if o == name) for name in truth}
    of_medians = mean(abs(medians[name] - truth[name]) for name in truth)
    assert error(run(claims), truth) < 1.1 * of_medians


def test_one_pin_leaves_two_sources_tied_and_several_choose_between_them(db):
    truth, claims = measured({"a": 0.1, "b": 20})
    pins = [(name, round(size, 2)) for name, size in truth.items()]
    assert sum(answer["tied"] for answer in run(claims, pins=pins[:1]).values()) == 99
    assert len(tdb.show("close_calls", "d")) > 85
    assert error(run(claims, pins=pins[:20]), truth) < 4


def test_a_real_zero_is_no_filler(db):
    """It is dry on most days, and two gauges sometimes make up rain."""
    truth, claims = measured(dict.fromkeys("abcde", 1), objects=20)
    claims += [(s, f"dry{n}", 0) for n in range(30) for s in "abcde"]
    claims += [(s, f"odd{n}", 7.5 * (s in "de")) for n in range(8) for s in "abcde"]
    answers = run(claims)
    assert {a["estimate"] for name, a in answers.items() if name not in truth} == {0}


def test_a_bias_that_held_only_in_the_past_does_no_harm(db):
    """Forecasts lag a wave, so they are all too low while it rises and too high after."""
    draw = random.Random(0)
    truth = {f"o{n}": draw.uniform(100, 200) for n in range(200)}
    shared = {name: draw.gauss(-5 if n < 100 else 5, 8) for n, name in enumerate(truth)}
    claims = [
        (source, name, round(draw.gauss(size + shared[name], 2), 2))
        for name, size in truth.items()
        for source in "abcde"
    ]
    past, future = list(truth.items())[:100], dict(list(truth.items())[100:])
    before = error(run(claims), future)
    tdb.load_claims([("actual", name, round(size, 2)) for name, size in past], dataset="d")
    tdb.iterate("d", trust=["actual"])
    after = {row["object"]: row for row in tdb.query("SELECT * FROM tdb.truths").dicts()}
    assert error(after, future) < 1.03 * before


def test_close_calls_start_with_the_widest_gaps_that_no_majority_settles(db):
    _, claims = measured(dict.fromkeys("abc", 0.01), objects=60)
    disputes = {
        "far": (100.1, 150.2), "near": (100.1, 103.2), "split": (100.1, 100.11, 120.5, 120.51),
        "settled": (100.1, 100.11, 190.5), "lone": (100.1,),
    }  # fmt: skip
    claims += [(s, o, x) for o, xs in disputes.items() for s, x in zip("abcd", xs, strict=False)]
    rows = [(s, o, "size", x) for s, o, x in claims]
    run([*rows, ("a", "tie", "name", "Ann"), ("b", "tie", "name", "Bob")])
    listed = [row["object"] for row in tdb.show("close_calls", "d").dicts()]
    assert listed[:4] == ["far", "split", "near", "tie"]
    assert not {"settled", "lone"} & set(listed)


def test_precise_sources_get_more_weight_and_reliability(db):
    truth, claims = measured({"a": 0.5, "b": 0.5, "c": 4, "d": 4, "e": 8})
    answers = run(claims)
    medians = {name: median(x for _, o, x in claims if o == name) for name in truth}
    assert error(answers, truth) < 0.8 * mean(abs(medians[name] - truth[name]) for name in truth)
    rated = reliabilities()
    assert min(rated["a"], rated["b"]) > max(rated["c"], rated["d"]) > rated["e"]
    assert all((name, float(a["value"])) in {c[1:] for c in claims} for name, a in answers.items())


def test_pins_teach_a_bias_that_all_sources_share(db):
    truth, claims = measured({"a": 1, "b": 1, "c": 1}, {"a": 5, "b": 6, "c": 12})
    pins = [(name, round(truth[name], 2)) for name in list(truth)[:15]]
    answers = run(claims, pins=pins)
    assert error(answers, truth) < 1
    pinned = answers["o0"]
    assert (pinned["low"], pinned["estimate"], pinned["high"]) == (pins[0][1],) * 3


def test_a_feed_in_cents_moves_nothing_and_is_rated_low(db):
    prices = {f"o{n}": 10.25 + n for n in range(30)}
    claims = [(s, o, p * (100 if s == "cents" else 1)) for o, p in prices.items() for s in "ab"]
    claims += [("cents", o, p * 100) for o, p in prices.items()]
    answers = run([*claims, ("a", "pair", 5.5), ("cents", "pair", 550)], compare="quantity")
    assert error(answers, {**prices, "pair": 5.5}) < 0.001
    assert reliabilities()["cents"] < 0.05


def test_small_and_large_objects_each_have_their_scale(db):
    sizes = {f"o{n}": 1.5 * 2**n for n in range(24)}
    factors = {"a": 0.99, "b": 1, "c": 1.01}
    claims = [(s, o, round(x * f, 3)) for o, x in sizes.items() for s, f in factors.items()]
    answers = run([*claims, ("d", "o0", 30)])
    assert answers["o0"]["estimate"] == pytest.approx(1.5, rel=0.01)


def test_text_and_extreme_numbers_take_no_part(db):
    claims = one_object("1.5", "1.6", "1.7", "calm", "1e300", "1e-300")
    claims += [("s0", "y", "calm"), ("s1", "y", "calm"), ("s2", "y", "2"), ("s0", "z", "gusty")]
    answers = run(claims, compare="quantity")
    assert answers["x"]["estimate"] == pytest.approx(1.6, abs=0.1)
    assert [(answers[o]["value"], answers[o]["estimate"]) for o in "yz"] == [
        ("calm", None),
        ("gusty", None),
    ]


def test_quantities_are_told_from_codes(db):
    draw = random.Random(0)

    def mostly(right, wrong, share=0.75):
        return right if draw.random() < share else wrong

    kinds = {
        "price": lambda n: round(n + draw.random(), 2),
        "visitors": lambda n: 100 * n + draw.randrange(40),
        "height": lambda n: f"{mostly(n, n + 1)} ft",
        "guess": lambda n: mostly(5 * draw.randrange(21), draw.randrange(100), 0.85),
        "pages": lambda n: mostly(11 * n, 11 * n + draw.randint(-9, 9)),
        "rating": lambda n: min(max(n % 10 + draw.randint(-1, 3), 1), 10),
        "digit": lambda n: mostly(n % 10, draw.randrange(10), 0.4),
        "postal": lambda n: mostly(10_000 + 37 * n, 10_001 + 37 * n),
        "born": lambda n: mostly(1900 + n, 1901 + n),
        "breed": lambda n: mostly(n, draw.randrange(100), 0.4),
        "stars": lambda n: mostly(n % 5 + 1, draw.randrange(1, 6), 0.4),
        "diagnosis": lambda n: mostly(f"{250 + n}.01", f"{draw.randrange(250, 350)}.02"),
        "fee": lambda n: mostly(f"${n}.50", f"€{n}.10"),
        "customerId": lambda n: 100 * n + draw.randrange(40),
    }
    claims = [
        (source, f"o{n}", attribute, str(value(n)))
        for attribute, value in kinds.items()
        for n in range(1, 81)
        for source in "abcd"
    ]
    run(claims)
    averaged = tdb.query("SELECT DISTINCT attribute FROM tdb.truths WHERE estimate IS NOT NULL")
    assert {name for (name,) in averaged} == {
        "price", "visitors", "height", "guess", "pages", "rating",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("misses", "method"), [((0, 0, 0, 1, 2), "plurality"), ((0, 0, 1, 2, 3), "quantity")]
)
def test_a_few_whole_numbers_are_quantities_only_if_most_lack_a_majority(db, misses, method):
    claims = [(f"s{s}", f"o{n}", 20 * n + miss) for n in (1, 2, 3) for s, miss in enumerate(misses)]
    run(claims + one_object(90, 90, 91, 92, 93))
    assert tdb.query("SELECT method FROM tdb.choices").rows == [(method,)]


def test_ratings_are_averaged_on_request_and_never_by_a_named_method(db):
    answer = run(one_object(2, 3, 4, 4, 5), compare="quantity")["x"]
    assert (answer["value"], answer["estimate"]) == ("4", pytest.approx(3.7, abs=0.3))
    tdb.iterate("d", method="plurality")
    assert list(tdb.query("SELECT value, estimate FROM tdb.truths")) == [("4", None)]


def test_evaluate_gives_the_error_of_the_estimate_and_of_each_source(db):
    answer = run(one_object(9.5, 10.5, 12.0))["x"]
    tdb.load_truth([("x", 10)], dataset="d")
    [scores] = tdb.evaluate("d").dicts()
    assert scores["mean_absolute_error"] == pytest.approx(abs(answer["estimate"] - 10))
    sources = tdb.evaluate("d", by="source").dicts()
    assert {s["source"]: s["mean_absolute_error"] for s in sources} == {
        "s0": 0.5,
        "s1": 0.5,
        "s2": 2,
    }
