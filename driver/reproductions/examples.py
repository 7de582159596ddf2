"""The two worked examples of the S&F paper."""

from tdb.reproductions.graphs import Graph, solve_graphs
from tdb.reproductions.results import Cell, Setup, Table
from tdb.reproductions.solving import Method

CAPITALS = Graph.parse("234|1; 23|14")
CITIES = ("Brasilia", "Rio de Janeiro", "Canberra", "Sydney")

# Section IV-E, for each iteration that it spells out.
WALK_THROUGH = {
    1: {
        "c(Brasilia)": 3,
        "c(Rio de Janeiro)": 1,
        "c(Canberra)": 2,
        "c(Sydney)": 2,
        "r(1)": 0.25,
        "r(2)": 0.75,
        "r(3)": 0.75,
        "r(4)": 0.75,
    },
    2: {"c(Canberra)": 1.5, "c(Sydney)": 1},
    3: {"r(1)": 0, "r(2)": 1, "r(3)": 1, "r(4)": 0.5},
}


def figure_1(setup: Setup) -> Table:
    """PlA on the capitals of Brazil and Australia, stopped after each iteration in turn."""
    [whole] = solve_graphs(setup.conn, [CAPITALS], Method("plurality-a"))
    iterations = len(whole.history["1"])
    cells = []
    for iteration in range(1, iterations + 1):
        method = Method("plurality-a", max_iterations=iteration)
        [solution] = solve_graphs(setup.conn, [CAPITALS], method)
        values = {
            f"c({city})": solution.confidence[fact]
            for city, fact in zip(CITIES, CAPITALS.facts, strict=True)
        } | {f"r({source})": solution.history[source][-1] for source in CAPITALS.sources}
        published = WALK_THROUGH.get(iteration, {})
        cells += [
            Cell(name, f"iteration {iteration}", published.get(name), value)
            for name, value in values.items()
        ]
    remark = f"It ends after {iterations} iterations; in the paper, after {max(WALK_THROUGH)}."
    return Table("Value", cells, remarks=[remark])


def example_1(setup: Setup) -> Table:
    """Borda's scores for the strata {f1, f2}, {f3} and {f4, f5, f6}, beside an object of 9 facts.

    Each source makes one claim, so its first reliability is its fact's share of the best score.
    """
    graph = Graph.parse("abc|def|gh|i|j|k; l|m|n|o|p|q|r|s|t")
    best_score = max(map(len, graph.objects)) - 1
    [solution] = solve_graphs(setup.conn, [graph], Method("borda-c", max_iterations=1))
    cells = [
        Cell(f"f{number}", "score", published, solution.history[side[0]][0] * best_score)
        for number, (side, published) in enumerate(
            zip(graph.objects[0], (7.5, 7.5, 6, 4, 4, 4), strict=True), start=1
        )
    ]
    note = "by Definition 2, and by the example's own sums, the best of 9 facts scores 9 - 1"
    return Table("Fact", [*cells, Cell("best_score", "score", 9, best_score, note)])
