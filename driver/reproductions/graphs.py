"""Write small graphs as text, and solve many of them at once.

In `ab|c; a|-|b`, `;` separates objects and `|` their facts. A fact is the letters of the sources
that claim it, or `-` if none does. A closing `+z` adds a source that claims nothing.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from tdb import sql
from tdb.db import Connection
from tdb.reproductions.solving import Method, solve, workspace

Fact = tuple[int, int]
"""The number of an object in its graph, and of a fact in that object."""

DIGITS = 9
"""Values of graphs this small that agree so far are equal in exact arithmetic."""


@dataclass(frozen=True)
class Graph:
    """For each fact of each object, the sources that claim it. Silent sources claim none."""

    objects: tuple[tuple[str, ...], ...]
    silent: str = ""

    @classmethod
    def parse(cls, text: str) -> Self:
        claims, _, silent = text.partition("+")
        objects = (part.strip().replace("-", "").split("|") for part in claims.split(";"))
        return cls(tuple(map(tuple, objects)), silent)

    def __str__(self) -> str:
        claims = "; ".join("|".join(side or "-" for side in sides) for sides in self.objects)
        silent = "".join(source for source in self.silent if not self.claims(source))
        return f"{claims} +{silent}" if silent else claims

    @cached_property
    def facts(self) -> dict[Fact, str]:
        """The sources of each fact."""
        return {
            (item, fact): side
            for item, sides in enumerate(self.objects)
            for fact, side in enumerate(sides)
        }

    @cached_property
    def sources(self) -> list[str]:
        return sorted({*"".join(self.facts.values()), *self.silent})

    def claims(self, source: str) -> set[Fact]:
        return {fact for fact, side in self.facts.items() if source in side}


@dataclass(frozen=True)
class Solution:
    """What a method made of a graph."""

    graph: Graph
    history: dict[str, list[float]] = field(default_factory=dict)
    confidence: dict[Fact, float] = field(default_factory=dict)

    @cached_property
    def reliability(self) -> dict[str, float]:
        return {source: round(history[-1], DIGITS) for source, history in self.history.items()}

    @cached_property
    def best(self) -> set[Fact]:
        """The paper's B(F): the facts that are strictly ahead on their object."""
        return {
            (item, fact)
            for (item, fact), confidence in self.confidence.items()
            if all(
                confidence > self.confidence[item, rival]
                for rival in range(len(self.graph.objects[item]))
                if rival != fact
            )
        }


def solve_graphs(conn: Connection, graphs: Sequence[Graph], method: Method) -> list[Solution]:
    """Run a method on all the graphs together, each with its own normalisation and stopping."""
    steps = sql.queries("reproductions/graphs")
    written = [
        {
            "sources": list(map(ord, graph.sources)),
            "objects": [[sorted(map(ord, side)) for side in sides] for sides in graph.objects],
        }
        for graph in graphs
    ]
    solutions = [Solution(graph) for graph in graphs]
    with workspace(conn) as work:
        work.execute(steps["stage"], {"graphs": json.dumps(written)})
        solve(work, method)
        for graph, source, history in work.execute(steps["sources"]):
            solutions[graph].history[chr(source)] = history
        for graph, item, fact, confidence in work.execute(steps["facts"]):
            solutions[graph].confidence[item, fact] = round(confidence, DIGITS)
    return solutions
