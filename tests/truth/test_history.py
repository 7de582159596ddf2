"""What was published at each run, and what changed."""

import random

import tdb

PUBLISHED_AT = """
SELECT object, value FROM tdb.truth_history
WHERE since_run_id <= %(run)s AND coalesce(until_run_id > %(run)s, TRUE)
"""


def answers():
    return dict(tdb.query("SELECT object, value FROM tdb.truths"))


def changes():
    return {
        row[0]: row[1:] for row in tdb.query("SELECT object, old_value, new_value FROM tdb.changes")
    }


def test_the_history_gives_back_every_run_and_stores_only_changes(db):
    rng, published, before, changed = random.Random(5), {}, None, 0
    for day, method in enumerate(
        ["plurality", "voting", "plurality", "borda-a", "one-coin", "auto"]
    ):
        feed = [
            (source, f"o{item}", rng.choice(["ash", "elm", "oak"]))
            for source in ("abcd" if day == 0 else rng.choice("abcd"))
            for item in rng.sample(range(24), 12)
        ]
        tdb.load_claims(feed, dataset="d", replace=True)
        if day in (2, 4):
            tdb.load_pins(
                [("o1", f"yew{day}"), ("o2", "oak")][: day - 1], dataset="d", replace=True
            )
        run = tdb.iterate("d", method=method).run_id
        now = published[run] = answers()
        if before:
            pairs = {item: (before.get(item), now.get(item)) for item in before | now}
            assert changes() == {item: pair for item, pair in pairs.items() if len(set(pair)) > 1}
            changed += len(changes())
        before = now

    for run, expected in published.items():
        assert sorted(tdb.query(PUBLISHED_AT, {"run": run})) == sorted(expected.items())
    assert tdb.query("SELECT count(*) FROM tdb_truth.former_answers").rows == [(changed,)]


def test_a_run_with_nothing_new_keeps_the_changes(db):
    for value in ("old", "new"):
        tdb.load_claims([("a", "o", value)], dataset="d")
        tdb.iterate("d")
    tdb.load_claims([("a", "o", "new")], dataset="d")
    tdb.iterate("d")
    assert changes() == {"o": ("old", "new")}

    tdb.load_claims([("b", "o", "new")], dataset="d")
    tdb.iterate("d")
    assert changes() == {}
