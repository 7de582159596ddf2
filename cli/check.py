"""The command that shows what Wikipedia says about claims."""

import textwrap
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import tdb
from tdb.cli.options import Corpus, Db
from tdb.cli.output import notice, print_rows, printable, progress_bar
from tdb.cli.sources import print_source, print_wrapped

_INDENT = "  "

commands = typer.Typer()


@commands.command()
def check(
    claim: Annotated[
        str | None, typer.Argument(help="A statement, a question or a paragraph.")
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A draft (.md, .html, .docx, .txt), claims one a line, or a table. - is stdin.",
        ),
    ] = None,
    query: Annotated[
        str | None, typer.Option(metavar="SQL", help="A query that gives an id and a text.")
    ] = None,
    corpus: Corpus = "wikipedia",
    save: Annotated[
        str | None, typer.Option(metavar="NAME", help="Keep the results in tdb.checked_claims.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE.html", help="Write a web page.")
    ] = None,
    format: Annotated[
        Literal["table", "csv", "json", "bibtex", "ris", "wikitext"],
        typer.Option("--format", help="How to print the verdicts, or their sources."),
    ] = "table",
    judge: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL", help="An NLI model on the Hugging Face Hub or on disk, to judge by."
        ),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Judge on this Dask cluster.")
    ] = None,
    db: Db = None,
) -> None:
    """Say whether Wikipedia agrees with a claim, or with each sentence of a draft.

    Shows the sentence that says so, and its sources. Verdicts need the extra `models`.
    """
    from tdb.checking.page import CAUTION

    with progress_bar("Checking") as progress:
        rows = tdb.check(
            claim,
            file=file,
            query=query,
            corpus=corpus,
            save=save,
            output=output,
            judge=judge,
            scheduler=scheduler,
            progress=progress,
            db=db,
        )
    results = rows.dicts()
    if format == "csv" or format == "json":
        print_rows(rows, format)
    elif format != "table":
        from tdb.exporting.bibliography import write

        sources = ({**row, **source} for row in results for source in row["sources"])
        print(write(sources, format, corpus=corpus, with_claims=len(results) > 1, db=db), end="")
    elif not (output or (query and save)):
        for result in results:
            _print_result(result)
    if results and (output or query or len(results) > 1):
        counts = Counter(result["verdict"] or "not judged" for result in results)
        notice(", ".join(f"{verdict}: {n:,}" for verdict, n in counts.most_common()) + ".")
    notice(f"Wrote {output}." if output else CAUTION)


def _print_result(result: Mapping[str, Any]) -> None:
    print_wrapped(result["claim"], "Claim: ")
    if result["read_as"] != result["claim"]:
        print_wrapped(result["read_as"], "Read as: ")
    if result["probability"]:
        print(f"Wikipedia {result['verdict']}.")
    elif result["verdict"]:
        print(f"Wikipedia: not settled ({result['reason']}).")
    print()
    if not result["sentence"]:
        print(f"{_INDENT}{result['note']}\n")
        return
    _print_quotation(result, with_sources=True)
    # Beside a sentence that decides, the others' sources would only distract.
    for other in result["other_sentences"]:
        _print_quotation(other, with_sources=not result["probability"])


def _print_quotation(row: Mapping[str, Any], with_sources: bool) -> None:
    from tdb.checking.page import SOURCES_FROM, day

    words = " ".join(filter(None, (row["context"], row["sentence"])))
    print_wrapped(f"“{words}”", _INDENT)
    if row["note"]:
        print_wrapped(row["note"], f"{_INDENT}! ")
    place = " › ".join(filter(None, (row["article"] or "Wikipedia", row["section"])))
    print_wrapped(
        place + (f", as of {day(row['revised_at'])}" if row["revised_at"] else ""), _INDENT
    )
    if row["revision_url"]:
        print(_INDENT + printable(row["revision_url"]))
    if with_sources and row["sources"]:
        print(f"{_INDENT}{SOURCES_FROM[row['sources_from']]}:")
        for source in row["sources"]:
            print_source(source, f"{_INDENT}  - ", source["location"])
            if source["quote"]:
                print_wrapped(f"It says: “{_shortened(source['quote'])}”", _INDENT * 3)
            if source["follows"] and source["follows"] != row["sentence"]:
                print_wrapped(f"Cited for: “{_shortened(source['follows'])}”", _INDENT * 3)
    print()


def _shortened(text: str) -> str:
    return text if len(text) <= 400 else textwrap.wrap(text, 400)[0] + " …"
