"""Properties P1 to P17 of the S&F paper, as it states them.

Each yields one verdict for every instance in a case that meets its premise.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import permutations
from typing import TypeVar

from tdb.reproductions.graphs import Solution

Verdicts = Iterator[bool]
Key = TypeVar("Key")


def best(g: Solution) -> Verdicts:
    return (g.graph.claims(s) <= g.best for s, r in g.reliability.items() if r == 1)


def null_player(g: Solution) -> Verdicts:
    return (r == 0 for s, r in g.reliability.items() if not g.graph.claims(s))


def groundedness(g: Solution) -> Verdicts:
    least = min(g.confidence.values())
    return (c == least for f, c in g.confidence.items() if not g.graph.facts[f])


def unanimity(g: Solution) -> Verdicts:
    most = max(g.confidence.values())
    return (c == most for f, c in g.confidence.items() if len(g.graph.facts[f]) == len(g.history))


def symmetry(g: Solution, mirror: Solution) -> Verdicts:
    sources = dict(zip(g.graph.sources, reversed(mirror.graph.sources), strict=True))
    facts = dict(zip(g.graph.facts, reversed(mirror.graph.facts), strict=True))
    yield _same_order(g.reliability, {s: mirror.reliability[t] for s, t in sources.items()})
    yield _same_order(g.confidence, {f: mirror.confidence[t] for f, t in facts.items()})


def component_independence(g: Solution, union: Solution) -> Verdicts:
    yield _same_order(g.reliability, union.reliability)
    yield _same_order(g.confidence, union.confidence)


def fact_coherence(g: Solution) -> Verdicts:
    trust = {f: [g.reliability[s] for s in side] for f, side in g.graph.facts.items()}
    return (g.confidence[low] < g.confidence[high] for low, high in _dominated(trust))


def majority(g: Solution) -> Verdicts:
    return (fact in g.best for fact in g.graph.claims("a"))


def claims(g: Solution) -> Verdicts:
    for one, other in permutations(g.confidence, 2):
        if g.confidence[one] > g.confidence[other]:
            yield len(g.graph.facts[one]) > len(g.graph.facts[other])


def best_a(g: Solution) -> Verdicts:
    return ((r == 1) == (g.graph.claims(s) == g.best) for s, r in g.reliability.items())


def best_c(g: Solution) -> Verdicts:
    return ((r == 1) == (g.graph.claims(s) <= g.best) for s, r in g.reliability.items())


def worst(g: Solution) -> Verdicts:
    return ((r == 0) == g.best.isdisjoint(g.graph.claims(s)) for s, r in g.reliability.items())


def source_dominance(g: Solution) -> Verdicts:
    wins = {s: len(g.graph.claims(s) & g.best) for s in g.reliability}
    for one, other in permutations(wins, 2):
        if wins[one] > wins[other]:
            yield g.reliability[one] > g.reliability[other]


def pareto(g: Solution) -> Verdicts:
    beliefs = _beliefs(g)
    for one, other in permutations(beliefs, 2):
        if all(a > b for a, b in zip(beliefs[one], beliefs[other], strict=True)):
            yield g.reliability[one] > g.reliability[other]


def source_coherence(g: Solution) -> Verdicts:
    return (g.reliability[low] < g.reliability[high] for low, high in _dominated(_beliefs(g)))


def monotonicity(before: Solution, after: Solution) -> Verdicts:
    for fact, other in permutations(before.confidence, 2):
        gained = len(after.graph.facts[fact]) > len(before.graph.facts[fact])
        if gained and before.confidence[other] <= before.confidence[fact]:
            yield after.confidence[other] < after.confidence[fact]


def object_independence(g: Solution, one_object: Solution) -> Verdicts:
    yield _same_order(one_object.confidence, g.confidence)


def _beliefs(g: Solution) -> dict[str, list[float]]:
    """The confidence of each source's facts, in the order of their objects."""
    return {s: [g.confidence[f] for f in sorted(g.graph.claims(s))] for s in g.reliability}


def _same_order(values: Mapping[Key, float], others: Mapping[Key, float]) -> bool:
    pairs = permutations(values, 2)
    return all((values[a] >= values[b]) == (others[a] >= others[b]) for a, b in pairs)


def _dominated(groups: Mapping[Key, Iterable[float]]) -> Iterator[tuple[Key, Key]]:
    """Definition 8: if any bijection shows one group to be less, the one in sorted order does."""
    ordered = {key: sorted(values) for key, values in groups.items()}
    for (low, lows), (high, highs) in permutations(ordered.items(), 2):
        comparable = len(lows) == len(highs) and lows != highs
        if comparable and all(a <= b for a, b in zip(lows, highs, strict=True)):
            yield low, high
