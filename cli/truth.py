"""`tdb iterate`, `tdb show` and `tdb evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

import tdb
from tdb.cli.options import Db, Format
from tdb.cli.output import notice, print_rows, progress_bar

_METHODS = (
    "plurality, plurality-a, plurality-c, borda-a, borda-c, voting, truthfinder, hubs-authorities, "
    "sums, unbounded-sums, average-log, investment, pooled-investment, one-coin, accu, "
    "dawid-skene, auto"
)
_VIEWS = "truths, facts, reliability, runs, iterations, copiers or datasets"

Dataset = Annotated[str, typer.Argument(help="The dataset's name.")]
Epsilon = Annotated[
    float | None,
    typer.Option(
        metavar="E",
        help="Stop when the reliabilities move no further than this. Default for S&F: 0.",
    ),
]
MaxIterations = Annotated[
    int | None, typer.Option(metavar="N", help="Stop after so many. Default for S&F: 100.")
]
Scores = Annotated[
    str | None,
    typer.Option(metavar="5,3,1", help="Points for each rank, in place of plurality's or Borda's."),
]
PerAttribute = Annotated[
    bool, typer.Option("--per-attribute", help="Judge each source anew on each attribute.")
]
Priors = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Reliabilities to start from: columns source, reliability."),
]

commands = typer.Typer()


@commands.command()
def iterate(
    dataset: Dataset,
    method: Annotated[str, typer.Option(metavar="M", help=f"{_METHODS}.")] = "plurality",
    epsilon: Epsilon = None,
    max_iterations: MaxIterations = None,
    scores: Scores = None,
    per_attribute: PerAttribute = False,
    priors: Priors = None,
    db: Db = None,
) -> None:
    """Find the answers and the sources' reliabilities, and publish them."""
    run = tdb.iterate(
        dataset,
        method=method,
        epsilon=epsilon,
        max_iterations=max_iterations,
        scores=_points(scores),
        per_attribute=per_attribute,
        priors=priors,
        watch=lambda number, moved: notice(f"Iteration {number}: reliabilities moved {moved:.3g}"),
        db=db,
    )
    notice(str(run))


@commands.command()
def show(
    view: Annotated[str, typer.Argument(help=f"{_VIEWS}.")],
    dataset: Annotated[str | None, typer.Argument(help="The dataset's name.")] = None,
    format: Format = "table",
    db: Db = None,
) -> None:
    """Print a dataset's answers, reliabilities or runs."""
    print_rows(tdb.show(view, dataset, db=db), format)


@commands.command()
def evaluate(
    dataset: Dataset,
    method: Annotated[
        str | None,
        typer.Option(metavar="M", help=f"all, {_METHODS}. Default: score the published run."),
    ] = None,
    epsilon: Epsilon = None,
    max_iterations: MaxIterations = None,
    scores: Scores = None,
    per_attribute: PerAttribute = False,
    priors: Priors = None,
    format: Format = "table",
    db: Db = None,
) -> None:
    """Score methods against the loaded truth, in percent. Publishes nothing."""
    with progress_bar("Scoring") as progress:
        rows = tdb.evaluate(
            dataset,
            method=method,
            epsilon=epsilon,
            max_iterations=max_iterations,
            scores=_points(scores),
            per_attribute=per_attribute,
            priors=priors,
            progress=progress,
            db=db,
        )
    print_rows(rows, format)


def _points(scores: str | None) -> list[float] | None:
    try:
        return None if scores is None else [float(part) for part in scores.split(",")]
    except ValueError:
        raise tdb.TdbError("--scores takes numbers and commas, as in 5,3,1.") from None
