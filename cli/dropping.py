"""`tdb drop`."""

from typing import Annotated, Literal

import typer

import tdb
from tdb.cli.options import Db
from tdb.cli.output import notice

commands = typer.Typer()


@commands.command()
def drop(
    kind: Annotated[Literal["dataset", "corpus"], typer.Argument(help="What to delete.")],
    name: Annotated[str, typer.Argument(help="Its name.")],
    db: Db = None,
) -> None:
    """Delete a dataset or a corpus, with all its results."""
    (tdb.drop_dataset if kind == "dataset" else tdb.drop_corpus)(name, db=db)
    notice(f"Dropped {kind} {name}.")
