"""`tdb load fever`."""

from pathlib import Path
from typing import Annotated

import typer

import tdb
from tdb.cli.options import Corpus, Db
from tdb.cli.output import notice

loads = typer.Typer()


@loads.command()
def fever(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="FEVER's claims (.jsonl), or FEVER-FRS files."),
    ],
    pages: Annotated[
        Path | None,
        typer.Option(help="FEVER's wiki-pages, a file or a folder. Default: beside the claims."),
    ] = None,
    corpus: Corpus = "wikipedia",
    db: Db = None,
) -> None:
    """Load FEVER's claims, to test searches with."""
    loaded = tdb.load_fever(*files, pages=pages, corpus=corpus, db=db)
    notice(
        f"Of {loaded.claims:,} verifiable claims, {loaded.supports:,} supported and "
        f"{loaded.refutes:,} refuted ones have a source. They are in the view tdb.fever_claims."
    )
