"""How many answers would change without a source's vote."""

import random
from collections import defaultdict

import pytest

import tdb


def decides():
    return dict(tdb.query("SELECT source, decides FROM tdb.reliability"))


@pytest.mark.parametrize("method", ["voting", "plurality"])
def test_it_counts_the_answers_that_change_when_a_vote_is_taken_away(db, method):
    rng = random.Random(0)
    claims = [
        (f"s{source}", f"o{item}", "b" if rng.random() < 0.4 + source / 12 else rng.choice("acd"))
        for item in range(200)
        for source in rng.sample(range(6), rng.randint(1, 6))
    ]
    tdb.load_claims(claims, dataset="d")
    tdb.iterate("d", method=method)
    rated = dict(tdb.query("SELECT source, reliability FROM tdb.reliability"))

    def winners(without=None):
        support = defaultdict(lambda: defaultdict(float))
        for source, item, value in claims:
            if source != without:
                support[item][value] += 1 if method == "voting" else rated[source]
        return {
            (item, min(votes, key=lambda value: (-round(votes[value], 9), value)))
            for item, votes in support.items()
        }

    assert decides() == {source: len(winners() - winners(source)) for source in rated}


def test_only_a_trusted_source_decides_where_it_speaks_and_nobody_decides_a_pin(db):
    votes = {"overruled": "xxy", "backed": "xxx", "pinned": "xyz", "unheard": "xx"}
    claims = [(s, o, v) for o, said in votes.items() for s, v in zip("abt", said, strict=False)]
    tdb.load_claims(claims, dataset="d")
    tdb.load_pins([("pinned", "x")], dataset="d")
    tdb.iterate("d", trust=["t"])
    assert decides() == {"a": 0, "b": 0, "t": 1}
