"""Table I: try each property on stored counterexamples and on seeded random graphs."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import NamedTuple

from tdb.reproductions import cases, properties
from tdb.reproductions.cases import Case
from tdb.reproductions.graphs import Graph, Solution, solve_graphs
from tdb.reproductions.paper import SF_METHODS
from tdb.reproductions.results import Cell, Setup, Table
from tdb.reproductions.solving import Method

HOLDS, CONDITIONAL, FAILS = 1.0, 0.5, 0.0
WORDS = {HOLDS: "yes", CONDITIONAL: "partly", FAILS: "no"}


class Condition(NamedTuple):
    """What the paper leaves unsaid for a property to hold."""

    text: str
    met: Callable[..., bool]


NO_TIE = Condition(
    "no object has a tie for first place", lambda g: len(g.best) == len(g.graph.objects)
)
NO_SILENCE = Condition(
    "every source has a claim", lambda g: all(map(g.graph.claims, g.graph.sources))
)
SAME_M = Condition(
    "the other graph leaves M as it is",
    lambda g, union: max(map(len, g.graph.objects)) == max(map(len, union.graph.objects)),
)


class Property(NamedTuple):
    """A row of Table I. In a counterexample, `vs` separates the graphs of one case."""

    name: str
    published: str  # for PlA, PlC, BoA and BoC
    verdicts: Callable[..., properties.Verdicts]
    case: Callable[[Graph, Random], Case] = cases.alone
    condition: Condition | None = None
    counterexamples: Sequence[str] = ()

    def stored_cases(self) -> list[Case]:
        return [tuple(map(Graph.parse, text.split(" vs "))) for text in self.counterexamples]


PROPERTIES = [
    Property("P1 Best", "yyyy", properties.best),
    Property("P2 Null Player", "yyyy", properties.null_player),
    Property("P3 Groundedness", "yyyy", properties.groundedness),
    Property("P4 Unanimity", "yyyy", properties.unanimity),
    Property("P5 Symmetry", "yyyy", properties.symmetry, cases.with_mirror),
    Property(
        "P6 PCI",
        "yyyy",
        properties.component_independence,
        cases.with_stranger,
        SAME_M,
        ["b|c; a|c; c|ab vs b|c; a|c; c|ab; d|e|f|g|h|i", "abc|de; abc|f vs abc|de; abc|f; x|y|z"],
    ),
    Property("P7 Fact Coherence", "yyyy", properties.fact_coherence),
    Property("P8 Majority", "yyyy", properties.majority, cases.duplicated),
    Property("P9 Claims", "yyyy", properties.claims, cases.first_object),
    Property("P10 Best A", "ynyn", properties.best_a, cases.alone, NO_TIE, ["a; b", "a; b|c"]),
    Property("P11 Best C", "nyny", properties.best_c, cases.alone, NO_SILENCE, ["a; b", "a +b"]),
    Property("P12 Worst", "yynn", properties.worst, cases.alone, NO_TIE, ["ab|c|d", "a|b"]),
    Property(
        "P13 Source Dominance",
        "ynnn",
        properties.source_dominance,
        cases.alone,
        NO_TIE,
        ["a; ab", "a|b|c; a|bd", "a; b|c; b|c"],
    ),
    Property(
        "P14 Pareto", "nnyy", properties.pareto, cases.completed, None, ["abcd|ef|g; abce|df|g"]
    ),
    Property(
        "P15 Source Coherence", "nnnn", properties.source_coherence, counterexamples=["a; bc"]
    ),
    Property(
        "P16 Monotonicity",
        "nnnn",
        properties.monotonicity,
        cases.with_new_claim,
        None,
        ["ab|cd; ab|c vs ab|cd; ab|cd"],
    ),
    Property(
        "P17 POI",
        "nnnn",
        properties.object_independence,
        cases.with_first_object,
        None,
        ["a|b; a vs a|b"],
    ),
]


def table_1(setup: Setup, *, graphs: int = 1000, seed: int = 0) -> Table:
    """Judge every property for the four methods, each run to its fixed point."""
    rng = Random(seed)
    drawn = [cases.random_graph(rng) for _ in range(graphs)]
    tried = [p.stored_cases() + [p.case(graph, rng) for graph in drawn] for p in PROPERTIES]
    distinct = list(dict.fromkeys(graph for each in tried for case in each for graph in case))
    columns, instances = [], []
    for number, (label, name) in enumerate(SF_METHODS.items()):
        setup.progress(number, len(SF_METHODS))
        solved = {g.graph: g for g in solve_graphs(setup.conn, distinct, Method(name))}
        column = []
        for prop, its_cases in zip(PROPERTIES, tried, strict=True):
            measured, note, count = _judge(prop, its_cases, solved)
            published = HOLDS if prop.published[number] == "y" else FAILS
            column.append(Cell(prop.name, label, published, measured, note))
            instances.append(count)
        columns.append(column)
    remarks = [
        "In a graph, ; separates objects, | separates facts, letters are sources, and + adds "
        "a silent one.",
        f"Each property was tried on at least {min(instances):,} instances of its premise.",
    ]
    cells = [cell for row in zip(*columns, strict=True) for cell in row]
    return Table("Property", cells, WORDS.__getitem__, remarks)


def _judge(
    prop: Property, tried: Sequence[Case], solved: Mapping[Graph, Solution]
) -> tuple[float, str | None, int]:
    """The verdict, the first counterexample behind it, and how many instances were tried."""
    measured, note, instances = HOLDS, None, 0
    for case in tried:
        solutions = [solved[graph] for graph in case]
        verdicts = list(prop.verdicts(*solutions))
        instances += len(verdicts)
        if all(verdicts) or measured == FAILS:
            continue
        written = " vs ".join(map(str, case))
        if not prop.condition or prop.condition.met(*solutions):
            measured, note = FAILS, f"fails on {written}"
        elif measured == HOLDS:
            measured, note = CONDITIONAL, f"holds if {prop.condition.text}, but fails on {written}"
    return measured, note, instances
