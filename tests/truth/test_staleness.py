"""When old claims give way to a source that has seen a change."""

import pytest

import tdb

SOURCES = ["atlas", "b", "c", "scraper"]


def load(days, changed="2024-02-15"):
    """All say Paris on these days. Only the scraper goes on, and says something else."""
    rows = [(source, "France", "capital", "Paris", day) for day in days for source in SOURCES]
    rows.append(("scraper", "France", "capital", "Cookie settings", changed))
    tdb.load_claims(rows, dataset="d", columns="source,object,attribute,value,day", time="day")


def answer(**options):
    tdb.iterate("d", **options)
    [(value,)] = tdb.query("SELECT value FROM tdb.truths WHERE object = 'France'")
    return value


def silent():
    return {
        alert["source"] for alert in tdb.show("alerts", "d").dicts() if alert["kind"] == "silent"
    }


DAILY = [f"2024-01-0{day}" for day in range(1, 6)]


@pytest.mark.parametrize("method", ["auto", "plurality"])
def test_a_source_that_spoke_once_is_not_silent_after_weeks(db, method):
    load(["2024-01-01"])
    assert (answer(method=method), silent()) == ("Paris", set())


def test_a_table_whose_rows_have_their_own_dates_is_no_feed(db):
    rows = [(s, f"o{n}", "capital", "x", day) for n, day in enumerate(DAILY) for s in SOURCES]
    rows += [(s, "France", "capital", "Paris", DAILY[0]) for s in SOURCES]
    rows.append(("scraper", "France", "capital", "Cookie settings", "2024-09-01"))
    tdb.load_claims(rows, dataset="d", columns="source,object,attribute,value,day", time="day")
    assert (answer(), silent()) == ("Paris", set())


def test_an_answer_that_dead_feeds_lost_is_a_close_call(db):
    load(DAILY)
    assert (answer(), silent()) == ("Cookie settings", {"atlas", "b", "c"})
    assert [row[2:4] for row in tdb.show("close_calls", "d")] == [("Cookie settings", "Paris")]


def test_time_never_overrides_trust(db):
    load(DAILY)
    assert answer(trust=["atlas"]) == "Paris"
    assert answer(trust=["atlas"], half_life="1d") == "Paris"
    assert tdb.show("close_calls", "d").rows == []


@pytest.mark.parametrize("attribute", [None, "capital"])
def test_the_rule_stale_turns_it_off(db, attribute):
    load(DAILY)
    tdb.set_rule("d", "stale", "no", attribute=attribute)
    assert answer() == "Paris"
