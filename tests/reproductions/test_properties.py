"""Table I."""

from random import Random

import pytest

import tdb
from tdb.reproductions import cases, paper
from tdb.reproductions.graphs import Graph, Solution, solve_graphs
from tdb.reproductions.solving import Method
from tdb.reproductions.table_1 import PROPERTIES

# For PlA, PlC, BoA and BoC. All others hold for all four.
NOT_ALWAYS = {
    "P6": "yes yes partly partly",
    "P10": "partly no partly no",
    "P11": "no partly no partly",
    "P12": "partly partly no no",
    "P13": "partly no no no",
    "P14": "no no yes yes",
    "P15": "no no no no",
    "P16": "no no no no",
    "P17": "no no no no",
}


@pytest.mark.parametrize("graphs", [60, pytest.param(1000, marks=pytest.mark.slow)])
def test_each_property_holds_or_has_a_stored_counterexample(db, graphs):
    table = tdb.reproduce("sf-table-1", graphs=graphs, seed=1).table
    assert len(table.cells) == 17 * 4
    for prop in PROPERTIES:
        cells = [cell for cell in table.cells if cell.row == prop.name]
        words = " ".join(table.spell(cell.measured) for cell in cells)
        assert words == NOT_ALWAYS.get(prop.name.split()[0], "yes yes yes yes"), prop.name
        for cell in cells:
            assert bool(cell.published) == bool(cell.measured)
            assert cell.measured == 1 or cell.note.split("fails on ")[1] in prop.counterexamples
    assert "at least 0 " not in table.remarks[-1]


@pytest.mark.parametrize("prop", PROPERTIES, ids=lambda prop: prop.name)
def test_each_check_catches_a_method_that_guesses(prop):
    rng = Random(0)

    def guess(graph):
        history = {source: [rng.choice([0, 0.5, 1])] for source in graph.sources}
        return Solution(graph, history, {fact: rng.random() for fact in graph.facts})

    tried = (prop.case(cases.random_graph(rng), rng) for _ in range(100))
    assert not all(all(prop.verdicts(*map(guess, case))) for case in tried)


def test_the_papers_stopping_rule_lets_unrelated_objects_change_an_answer(conn):
    chain = "a; a|b; b|c; c|d"
    graphs = [Graph.parse(chain), Graph.parse(chain + "; z" * 2000)]
    for method, wins in (paper.method("PlA"), False), (Method("plurality-a"), True):
        alone, crowded = solve_graphs(conn, graphs, method)
        assert ((2, 1) in alone.best, (2, 1) in crowded.best) == (True, wins)


def test_a_graph_reads_back_as_it_was_written():
    graph = Graph.parse("ab|-|c; a +z")
    assert (graph.objects, graph.sources) == ((("ab", "", "c"), ("a",)), ["a", "b", "c", "z"])
    assert str(graph) == "ab|-|c; a +z"
