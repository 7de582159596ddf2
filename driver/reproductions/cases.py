"""Draw random graphs, and the altered graphs that some properties compare them with."""

from dataclasses import replace
from random import Random

from tdb.reproductions.graphs import Graph

Case = tuple[Graph, ...]
"""The graphs that one instance of a property speaks of."""


def random_graph(rng: Random, letters: str = "abcdefg") -> Graph:
    """Small enough for ties, silent sources, unanimous and unclaimed facts to be common."""
    sources, density = letters[: rng.randint(1, len(letters))], rng.uniform(0.3, 1)
    objects = []
    for _ in range(rng.randint(1, 5)):
        sides = [""] * rng.randint(1, 4)
        for source in sources:
            if rng.random() < density:
                sides[rng.randrange(len(sides))] += source
        objects.append(tuple(sides))
    return Graph(tuple(objects), silent=sources)


def alone(graph: Graph, rng: Random) -> Case:
    return (graph,)


def first_object(graph: Graph, rng: Random) -> Case:
    return (replace(graph, objects=graph.objects[:1]),)


def with_first_object(graph: Graph, rng: Random) -> Case:
    return graph, *first_object(graph, rng)


def completed(graph: Graph, rng: Random) -> Case:
    """Every source claims a fact on every object."""
    for item, sides in enumerate(graph.objects):
        for source in graph.sources:
            if source not in "".join(sides):
                graph = _claiming(graph, source, item, rng.randrange(len(sides)))
    return (graph,)


def with_mirror(graph: Graph, rng: Random) -> Case:
    """The same graph with its sources, objects and facts each in reverse order."""
    names = str.maketrans(dict(zip(graph.sources, reversed(graph.sources), strict=True)))
    objects = (tuple(side.translate(names) for side in sides[::-1]) for sides in graph.objects)
    return graph, Graph(tuple(objects)[::-1], graph.silent.translate(names))


def with_stranger(graph: Graph, rng: Random) -> Case:
    """The graph beside an independent one."""
    other = random_graph(rng, "tuvwxyz")
    return graph, Graph(graph.objects + other.objects, graph.silent + other.silent)


def duplicated(graph: Graph, rng: Random) -> Case:
    """Source `a` has so many copies that even at a reliability of 1/|O| they outweigh the rest."""
    copies = "a" + "".join(chr(0x100 + n) for n in range(len(graph.sources) * len(graph.objects)))
    objects = (tuple(side.replace("a", copies) for side in sides) for sides in graph.objects)
    return (replace(graph, objects=tuple(objects)),)


def with_new_claim(graph: Graph, rng: Random) -> Case:
    """One source claims a fact, and drops its other claim on that object."""
    return graph, _claiming(graph, rng.choice(graph.sources), *rng.choice(list(graph.facts)))


def _claiming(graph: Graph, source: str, item: int, fact: int) -> Graph:
    sides = [side.replace(source, "") for side in graph.objects[item]]
    sides[fact] += source
    return replace(graph, objects=(*graph.objects[:item], tuple(sides), *graph.objects[item + 1 :]))
