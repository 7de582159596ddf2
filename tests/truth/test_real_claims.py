"""Accuracy on real claims."""

import pandas
import pytest

import tdb

pytestmark = pytest.mark.slow

METHODS = ("voting", "plurality-a", "plurality-c", "borda-a", "borda-c")
ACCURACY = {
    "book": (79.0, 79.0, 84.0, 73.0, 81.0),
    "weather": (50.8, 51.3, 54.7, 50.6, 54.5),
    "duck": (75.9, 75.9, 75.9, 75.9, 75.9),
    "dog": (82.2, 80.9, 83.0, 80.9, 83.0),
    "rte": (89.7, 57.1, 92.1, 57.1, 92.1),
    "web": (73.1, 88.7, 82.0, 88.8, 80.1),
    "cf": (88.2, 84.0, 88.7, 84.0, 88.7),
    "sp_amt": (94.3, 94.2, 94.4, 94.2, 94.4),
    "product": (89.7, 81.4, 89.7, 81.4, 89.7),
    "sentiment": (93.3, 93.4, 95.4, 93.4, 95.4),
    "relevance": (54.3, 33.9, 56.1, 34.9, 55.6),
    "fact_eval": (90.2, 89.6, 90.1, 89.9, 90.1),
}


def load(data, name, kind="claims"):
    tdb.load_claims(data / kind / name / "claims.csv.gz", dataset=name, compare="exact")
    tdb.load_truth(data / kind / name / "truth.csv.gz", dataset=name)


def accuracy(name, method, **options):
    return tdb.evaluate(name, method=method, **options).dicts()[0]["accuracy"]


@pytest.mark.parametrize("name", ACCURACY)
def test_the_papers_methods_score_as_an_independent_implementation_does(db, data, name):
    load(data, name)
    scores = [accuracy(name, method, epsilon=0.001, max_iterations=30) for method in METHODS]
    assert scores == pytest.approx(ACCURACY[name], abs=0.1)


@pytest.mark.parametrize(("name", "floor"), [("book", 90), ("duck", 88), ("rte", 92)])
def test_auto_beats_them(db, data, name, floor):
    load(data, name)
    assert accuracy(name, "auto") >= floor


@pytest.mark.parametrize("name", ["framing", "llmbar", "llmjudge", "wrench_youtube"])
def test_auto_stays_near_the_vote_on_judges_and_rules(db, data, name):
    load(data, name, "judges")
    assert tdb.iterate(name).chosen_method in ("plurality", "voting")
    assert accuracy(name, None) > accuracy(name, "voting") - 3


def test_fifty_pins_find_the_good_judges_of_llmbar(db, data):
    load(data, "llmbar", "judges")
    truth = pandas.read_csv(data / "judges/llmbar/truth.csv.gz", dtype=str)
    tdb.load_pins(truth.sample(50, random_state=0), dataset="llmbar")
    assert accuracy("llmbar", "auto") > 80 > 60 > accuracy("llmbar", "voting")


@pytest.mark.parametrize("name", ["emotion", "polls"])
def test_published_numbers_are_as_good_as_the_median(db, data, name):
    claims, truth = (
        pandas.read_csv(data / "numbers" / name / f"{part}.csv.gz", dtype={"object": str})
        for part in ("claims", "truth")
    )
    tdb.load_claims(claims, dataset=name)
    tdb.iterate(name)
    keys = [column for column in truth if column != "value"]
    known = truth.set_index(keys)["value"]
    values = tdb.show("truths", name).to_pandas().set_index(keys)["value_number"].astype(float)
    medians = claims.groupby(keys)["value"].median()
    assert (values - known).abs().mean() < 1.05 * (medians - known).abs().mean()


def test_flight(db, data):
    load(data, "flight")
    assert accuracy("flight", "plurality-a") == pytest.approx(93.7, abs=0.1)
    assert accuracy("flight", "auto") > 96


def test_a_second_day_of_flights_does_not_spoil_the_first(db, data):
    fields = ["sched_dep", "act_dep", "dep_gate", "sched_arr", "act_arr", "arr_gate"]
    shape = {"dataset": "d", "wide": True, "object": ["day", "flight"]}
    scores = []
    for day in ("2011-12-01", "2011-12-02"):
        tdb.load_claims(
            list(data.glob(f"raw/flight/clean_flight/{day}-data*")),
            columns=["source", "flight", *fields],
            from_name="{day}-data",
            compare={field: "text" if "gate" in field else "time" for field in fields},
            missing=["-", "--", "Not provided by airline"],
            **shape,
        )
        truth = list(data.glob("raw/flight/flight_truth/2011-12-01-truth*"))
        tdb.load_truth(truth, columns=["flight", *fields], from_name="{day}-truth", **shape)
        scores.append(accuracy("d", None))
    assert scores[1] > scores[0] - 1 > 95
