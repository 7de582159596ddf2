"""Figures 2 and 3 and Table IV: the methods on generated graphs, many solved together."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tdb import sql
from tdb.reproductions import paper
from tdb.reproductions.results import Cell, Setup, Table
from tdb.reproductions.solving import Workspace, solve, workspace

STEPS = sql.queries("reproductions/synthetic")

SIZE = {"sources": 10, "objects": 10, "facts": 4}
POINTS = range(12, 68, 5)
BATCH = 1000  # Graphs solved together. More outgrow the cache, and all wait for the slowest.

# For s1 to s10.
TABLE_4 = {
    "Probability": (0.11, 0.17, 0.21, 0.27, 0.33, 0.39, 0.47, 0.53, 0.57, 0.61),
    "PlA": (0.131, 0.187, 0.233, 0.296, 0.341, 0.403, 0.476, 0.528, 0.564, 0.591),
    "BoA": (0.35, 0.39, 0.42, 0.46, 0.49, 0.53, 0.58, 0.61, 0.63, 0.64),
    "Voting": (0.197, 0.249, 0.288, 0.341, 0.386, 0.438, 0.503, 0.549, 0.58, 0.603),
    "Sums": (0.28, 0.35, 0.41, 0.47, 0.52, 0.58, 0.66, 0.70, 0.74, 0.75),
    "TF": (0.75, 0.77, 0.78, 0.81, 0.82, 0.85, 0.86, 0.88, 0.89, 0.90),
}


def figure_2(setup: Setup, *, graphs: int = 1000, seed: int = 0) -> Table:
    """Each method's CSI, as the sources grow more reliable."""
    return _figure(setup, graphs, seed, list(paper.METHODS), "csi", digits=1)


def figure_3(setup: Setup, *, graphs: int = 1000, seed: int = 0) -> Table:
    """How far each method's reliabilities are from the true ones. Unbounded-Sums has no scale."""
    labels = [label for label in paper.METHODS if label != "Usums"]
    return _figure(setup, graphs, seed, labels, "difference", digits=3)


def table_4(setup: Setup, *, graphs: int = 1000, seed: int = 0) -> Table:
    """Each source's true and estimated reliability, where the average is 37%."""
    with _generated(setup, graphs, seed, [37]) as (work, fingerprint):
        columns = {"Probability": dict(work.execute(STEPS["true_reliability"], SIZE).fetchall())}
        columns |= {label: _measure(work, label, "reliability") for label in list(TABLE_4)[1:]}
    cells = [
        Cell(f"s{n + 1}", label, TABLE_4[label][n], column[f"s{n + 1}"])
        for n in range(SIZE["sources"])
        for label, column in columns.items()
    ]
    return Table(
        "Source", cells, "{:.3f}".format, (), {"graphs": fingerprint}, SIZE | paper.STOPPING
    )


def _figure(
    setup: Setup, graphs: int, seed: int, labels: Sequence[str], measure: str, digits: int
) -> Table:
    lines: dict[str, dict[str, float]] = {label: {} for label in labels}
    hashes = {}
    step = max(BATCH // graphs, 1)
    for start in range(0, len(POINTS), step):
        points = POINTS[start : start + step]
        with _generated(setup, graphs, seed, points) as (work, fingerprint):
            hashes[f"graphs from {points[0]}%"] = fingerprint
            for done, label in enumerate(labels):
                setup.progress(start * len(labels) + done * len(points), len(POINTS) * len(labels))
                lines[label] |= _measure(work, label, measure)
    return Table(
        "Average reliability (%)",
        [Cell(x, label, None, lines[label][x]) for x in map(str, POINTS) for label in labels],
        lambda value: f"{value:.{digits}f}",
        ["The paper prints no values for this figure."],
        hashes,
        SIZE | paper.STOPPING,
    )


@contextmanager
def _generated(
    setup: Setup, graphs: int, seed: int, points: Sequence[int]
) -> Iterator[tuple[Workspace, str]]:
    """A workspace that holds the graphs as the solver's input, and their hash."""
    generator = sql.queries("reproductions/generator")
    settings = {**SIZE, "graphs": graphs, "seed": seed, "points": list(points)}
    with workspace(setup.conn) as work:
        for step in ("prepare", "sources_by_reliability", "claims"):
            work.execute(generator[step], settings)
        work.execute(STEPS["stage"], SIZE)
        [(fingerprint,)] = work.execute(STEPS["fingerprint"])
        yield work, fingerprint


def _measure(work: Workspace, label: str, measure: str) -> dict[str, float]:
    """The rows of one statement about one method's results."""
    solve(work, paper.method(label))
    return dict(work.execute(STEPS[measure], SIZE).fetchall())
