"""The baselines agree with the truthdiscovery package, and every method with itself in a batch."""

import math
import random
import sys
from unittest import mock

import pytest
from many_graphs import random_claims, solve_all

ITERATIONS = 6


@pytest.fixture(scope="module")
def peer():
    sys.modules["truthdiscovery.graphs"] = mock.Mock(__all__=[])  # which would import cairo
    return pytest.importorskip("truthdiscovery")


def graphs(count):
    rng = random.Random(2)
    found = (random_claims(rng, 9, 12) for _ in range(count))
    return [claims for claims in found if len(claims) > 25]


@pytest.mark.parametrize(
    ("method", "algorithm"),
    [
        ("sums", "Sums"),
        ("average-log", "AverageLog"),
        ("investment", "Investment"),
        ("pooled-investment", "PooledInvestment"),
        ("truthfinder", "TruthFinder"),
    ],
)
def test_reliabilities_and_confidences_match_the_peer(conn, peer, method, algorithm):
    cases = graphs(40)
    results = solve_all(conn, cases, method, epsilon=0, max_iterations=ITERATIONS)
    for claims, result in zip(cases, results, strict=True):
        expected = getattr(peer, algorithm)(peer.FixedIterator(ITERATIONS)).run(
            peer.Dataset(claims)
        )
        assert result["reliability"] == pytest.approx(expected.trust)
        assert result["confidence"] == pytest.approx(
            {
                (o, v): belief
                for o, values in expected.belief.items()
                for v, belief in values.items()
            }
        )


@pytest.mark.parametrize("method", ["unbounded-sums", "voting"])
def test_winners_match_the_peer(conn, peer, method):
    cases = graphs(40)
    until_a_repeat = peer.UnboundedSums(peer.OrdinalConvergenceIterator(1))
    algorithm = peer.MajorityVoting() if method == "voting" else until_a_repeat
    for claims, result in zip(cases, solve_all(conn, cases, method), strict=True):
        expected = algorithm.run(peer.Dataset(claims))
        assert result["winners"] == {
            item: sorted(expected.get_most_believed_values(item)) for item in expected.belief
        }


def test_hubs_and_authorities_is_sums_at_unit_length(conn):
    cases, options = graphs(10), {"epsilon": 0, "max_iterations": ITERATIONS}
    hubs = solve_all(conn, cases, "hubs-authorities", **options)
    for result, sums in zip(hubs, solve_all(conn, cases, "sums", **options), strict=True):
        for part in ("reliability", "confidence"):
            length = math.hypot(*sums[part].values())
            assert result[part] == pytest.approx({k: v / length for k, v in sums[part].items()})


@pytest.mark.parametrize(
    "method",
    [
        "plurality", "plurality-a", "borda-c", "voting", "truthfinder", "hubs-authorities", "sums",
        "unbounded-sums", "average-log", "investment", "pooled-investment", "one-coin", "accu",
    ],
)  # fmt: skip
def test_a_graph_is_unaffected_by_its_batch(conn, method):
    cases = [*graphs(8), [("a", "o", "v")], [("a", "o", "v"), ("b", "o", "w")]]
    together = solve_all(conn, cases, method, max_iterations=12)[0]
    [alone] = solve_all(conn, cases[:1], method, max_iterations=12)
    assert together["iterations"] == alone["iterations"]
    assert together["winners"] == alone["winners"]
    assert together["reliability"] == pytest.approx(alone["reliability"])
    assert together["confidence"] == pytest.approx(alone["confidence"])


@pytest.mark.parametrize("method", ["investment", "pooled-investment", "truthfinder"])
def test_reliabilities_that_run_to_an_extreme_raise_no_error(conn, method):
    [result, *_] = solve_all(conn, graphs(10), method, epsilon=0, max_iterations=60)
    assert all(0 <= reliability <= 1 for reliability in result["reliability"].values())
