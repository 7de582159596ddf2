"""S&F gives what exact arithmetic gives."""

import json
import random
from fractions import Fraction
from pathlib import Path

import pytest
import sf_oracle
from many_graphs import random_claims, solve_all

from tdb.reproductions.graphs import Graph, solve_graphs
from tdb.reproductions.solving import Method

CASES = [
    json.loads(line)
    for line in Path(__file__).with_name("sources-and-facts.jsonl").read_text().splitlines()
]
PAPER = ["plurality-a", "plurality-c", "borda-a", "borda-c"]


def assert_matches(result, reliability, winners, iterations):
    assert result["reliability"] == {
        source: None if exact is None else pytest.approx(float(Fraction(exact)), rel=1e-14, abs=0)
        for source, exact in reliability.items()
    }
    assert result["winners"] == {item: sorted(values) for item, values in winners.items()}
    assert result["iterations"] == iterations


@pytest.mark.parametrize("method", PAPER)
def test_known_graphs_in_any_row_order(conn, method):
    rng, cases = random.Random(1), CASES * 4
    graphs = [rng.sample(case["claims"], len(case["claims"])) for case in cases]
    for case, result in zip(cases, solve_all(conn, graphs, method), strict=True):
        assert_matches(result, **case["expected"][method])


@pytest.mark.parametrize(
    ("method", "options"),
    [
        *((method, {}) for method in ["plurality", *PAPER]),
        ("borda-a", {"scores": [7, 3, 3]}),
        ("plurality", {"scores": [3, 1]}),
        ("plurality-c", {"max_iterations": 2}),
    ],
)
def test_random_graphs_match_the_oracle(conn, method, options):
    rng = random.Random(f"{method} {options}")
    graphs = [random_claims(rng, 10, 10, rng.randint(2, 6)) for _ in range(200)]
    for claims, result in zip(graphs, solve_all(conn, graphs, method, **options), strict=True):
        assert_matches(result, *sf_oracle.solve(claims, method, **options))


def test_an_unclaimed_fact_counts_for_borda(conn):
    [solved] = solve_graphs(conn, [Graph.parse("234|1|-; 23|14 +z")], Method("borda-c"))
    assert solved.reliability == {"1": 0.5, "2": 1, "3": 1, "4": 0.75, "z": 0}
