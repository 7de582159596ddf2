"""`tdb load ratings`."""

from pathlib import Path
from typing import Annotated

import typer

import tdb
from tdb.cli.options import Db
from tdb.cli.output import notice

loads = typer.Typer()


@loads.command()
def ratings(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A table with the columns domain and rating.")
    ],
    corpus: Annotated[
        str | None, typer.Option(metavar="NAME", help="Rate for this corpus. Default: for all.")
    ] = None,
    db: Db = None,
) -> None:
    """Load ratings of publishers, in place of the earlier ones.

    Takes Wikipedia's list of perennial sources, or any table of domains and ratings.
    """
    loaded = tdb.load_ratings(file, corpus=corpus, db=db)
    notice(
        f"Rated {loaded.addresses:,} addresses for {corpus or 'all corpora'}. Searches leave out "
        f"the {loaded.excluded:,} that are deprecated or blacklisted."
    )
