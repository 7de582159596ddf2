"""`tdb explain`, `tdb diff` and `tdb report`."""

from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Any

import typer

import tdb
from tdb.cli.options import Db, Format
from tdb.cli.output import notice, print_rows, printable
from tdb.cli.truth import Dataset

commands = typer.Typer()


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
    """Show an object's candidate values, who said each, and the margin."""
    votes = tdb.explain(dataset, object, attribute=attribute, db=db)
    if format == "table":
        print_explanation(object, votes)
    else:
        print_rows(votes, format)


@commands.command()
def diff(dataset: Dataset, format: Format = "table", db: Db = None) -> None:
    """Show the answers that changed since the previous run."""
    print_rows(tdb.diff(dataset, db=db), format)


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


def print_explanation(object: str, votes: "tdb.Rows") -> None:
    """For each attribute, the verdict and then the candidates with their sources."""
    for attribute, group in groupby(votes.dicts(), itemgetter("attribute")):
        facts = [list(fact) for _, fact in groupby(group, itemgetter("value"))]
        subject = ", ".join(filter(None, (object, attribute)))
        print(printable(f"{subject}: {_verdict([fact[0] for fact in facts])}"))
        rows = [
            (
                *((vote["value"], vote["confidence"]) if vote is fact[0] else (None, None)),
                *itemgetter("source", "reliability", "raw_value")(vote),
            )
            for fact in facts
            for vote in fact
        ]
        print_rows(tdb.Rows(["value", "confidence", "source", "reliability", "as written"], rows))
        print()


def _verdict(facts: list[dict[str, Any]]) -> str:
    winner, *others = facts
    if winner["pinned"]:
        return f"{winner['value']} is pinned."
    if not others:
        return f"{winner['value']} is uncontested."
    if others[0]["rank"] == 1:
        return f"{winner['value']} ties with {others[0]['value']}."
    return f"{winner['value']} wins by a margin of {winner['margin']:.3g}."
