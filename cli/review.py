"""`tdb show`, `tdb explain`, `tdb diff` and `tdb report`."""

from pathlib import Path
from typing import Annotated

import typer

import tdb
from tdb.cli.options import Db, Format
from tdb.cli.output import notice, print_rows
from tdb.cli.truth import Dataset

_VIEWS = (
    "truths, facts, members, close_calls, reliability, corrections, agreement, copiers, "
    "confusions, alerts, rules, matches, "
    "decisions, runs, iterations or datasets"
)
# The columns that a table gives up where room is short, in that order.
_SPARE = {
    "truths": "high low margin confidence supporters estimate",
    "reliability": "last_seen contested_claims",
    "alerts": "since_run_id since",
}

commands = typer.Typer()


@commands.command()
def show(
    view: Annotated[str, typer.Argument(help=f"{_VIEWS}.")],
    dataset: Annotated[str | None, typer.Argument(help="The dataset's name.")] = None,
    wide: Annotated[
        bool, typer.Option("--wide", help="Give truths a typed column for each attribute.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write a .csv, .xlsx or .parquet file."
        ),
    ] = None,
    format: Format = "table",
    db: Db = None,
) -> None:
    """Print a dataset's answers, reliabilities, alerts or runs."""
    rows = tdb.show(view, dataset, wide=wide, output=output, db=db)
    if output:
        notice(f"Wrote {len(rows):,} rows to {output}.")
    elif wide or format != "table":
        print_rows(rows, format)
    else:  # A person reads the value as it was spelled.
        spare = _SPARE.get(view, "").split()
        print_rows(rows.without("value_number", "value_time"), spare=spare)


@commands.command()
def explain(
    dataset: Dataset,
    object: Annotated[str, typer.Argument(help="The object, as `tdb show truths` names it.")],
    attribute: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this attribute.")
    ] = None,
    format: Format = "table",
    db: Db = None,
) -> None:
    """Show who said what about an object, and why an answer won."""
    votes = tdb.explain(dataset, object, attribute=attribute, db=db)
    if format == "table":
        from tdb.cli.explanations import print_explanation
        from tdb.truth.reviewing import members

        has_sets = any(vote["method"] == "set" for vote in votes.dicts())
        print_explanation(object, votes, members(dataset, object, db=db) if has_sets else None)
    else:
        print_rows(votes, format)


@commands.command()
def diff(
    dataset: Dataset,
    since: Annotated[
        str | None,
        typer.Option(
            metavar="RUN|DATE", help="Compare with this run, or the one current then (UTC)."
        ),
    ] = None,
    format: Format = "table",
    db: Db = None,
) -> None:
    """Show the answers that changed since the previous run."""
    print_rows(tdb.diff(dataset, since=since, db=db), format)


@commands.command()
def report(
    dataset: Dataset,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.html", help="Where to write it.")
    ],
    db: Db = None,
) -> None:
    """Write the current run as one self-contained HTML page."""
    tdb.report(dataset, output, db=db)
    notice(f"Wrote {output}.")
