"""Commands that load and export a Wikipedia corpus."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import tdb
from tdb.cli.options import ContextName, Corpus, Db, Format
from tdb.cli.output import print_rows, progress_bar

Scheduler = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS",
        help="Parse on this Dask scheduler's workers.",
        rich_help_panel="More options",
    ),
]
Language = Annotated[str, typer.Option(metavar="CODE", help="The language of the Wikipedia.")]

loads = typer.Typer()
commands = typer.Typer()


@loads.command()
def wikipedia(
    dumps: Annotated[
        list[str],
        typer.Argument(
            metavar="DUMP...",
            help="A wiki such as simplewiki, an export's folder or URL, or XML files. - is stdin.",
        ),
    ],
    corpus: Corpus = "wikipedia",
    prune: Annotated[
        bool,
        typer.Option("--prune", help="Remove the articles that two exports in a row lack."),
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="With --prune, remove all that this export lacks.")
    ] = False,
    scheduler: Scheduler = None,
    format: Format = "table",
    db: Db = None,
) -> None:
    """Extract the citations of Wikipedia dumps.

    Run it again to resume after an interruption, or with a newer dump to update the corpus.
    """
    with progress_bar("Loading") as progress:
        rows = tdb.load_wikipedia(
            dumps,
            corpus=corpus,
            prune=prune,
            force=force,
            scheduler=scheduler,
            progress=progress,
            db=db,
        )
    print_rows(rows, format)


@loads.command()
def wccc(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="Holds meta.tsv and the zip files.")
    ],
    corpus: Corpus = "wikipedia",
    language: Language = "en",
    scheduler: Scheduler = None,
    format: Format = "table",
    db: Db = None,
) -> None:
    """Load the Wikipedia Complete Citation Corpus."""
    with progress_bar("Loading") as progress:
        rows = tdb.load_wccc(
            folder, corpus=corpus, language=language, scheduler=scheduler, progress=progress, db=db
        )
    print_rows(rows, format)


@loads.command()
def csp(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="CSP's .tsv files.")],
    meta: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The titles. Default: a meta.tsv beside the files or above them."
        ),
    ] = None,
    corpus: Corpus = "wikipedia",
    language: Language = "en",
    scheduler: Scheduler = None,
    format: Format = "table",
    db: Db = None,
) -> None:
    """Load the Claim-Source Pairing dataset."""
    with progress_bar("Loading") as progress:
        rows = tdb.load_csp(
            files,
            corpus=corpus,
            meta=meta,
            language=language,
            scheduler=scheduler,
            progress=progress,
            db=db,
        )
    print_rows(rows, format)


@commands.command()
def export(
    kind: Annotated[Literal["wccc", "csp"], typer.Argument(metavar="wccc|csp")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    corpus: Corpus = "wikipedia",
    context: Annotated[
        ContextName,
        typer.Option(help="The variant that CSP holds."),
    ] = "sentence",
    format: Format = "table",
    db: Db = None,
) -> None:
    """Write a corpus as WCCC or CSP."""
    with progress_bar("Exporting") as progress:
        rows = tdb.export(kind, folder, corpus=corpus, context=context, progress=progress, db=db)
    print_rows(rows, format)
