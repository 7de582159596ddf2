"""The command that finds sources for claims."""

from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import tdb
from tdb.cli.options import Corpus, Db
from tdb.cli.output import notice, print_rows, progress_bar
from tdb.cli.sources import INDENT, print_source, print_wrapped

_FAR_BEHIND = 1 / 30  # of the best score
_LONGEST_QUOTE = 400
_more = partial(typer.Option, rich_help_panel="More options")

commands = typer.Typer()


@commands.command()
def find(
    claim: Annotated[
        str | None,
        typer.Argument(help="A statement to check, or a DOI, ISBN or link to see who cites it."),
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="A draft (.md, .html, .docx, .txt), claims one a line, or a table. - is stdin.",
        ),
    ] = None,
    citation_needed: Annotated[
        bool, _more("--citation-needed", help="Search for the sentences tagged so.")
    ] = False,
    article: Annotated[
        str | None, _more(metavar="TITLE", help="Only this article's tagged sentences.")
    ] = None,
    disputed: Annotated[
        str | None,
        _more(metavar="DATASET", help="Search for both sides of its close calls."),
    ] = None,
    corpus: Corpus = "wikipedia",
    mode: Annotated[
        Literal["hybrid", "lexical", "dense"],
        _more(help="Find sentences by words and meaning, by words, or by meaning."),
    ] = "hybrid",
    k: Annotated[
        int | None,
        typer.Option(
            "-k",
            metavar="N",
            help="Sources for a claim (10), or sentences for a DOI or link (1,000).",
        ),
    ] = None,
    kind: Annotated[
        list[str] | None,
        typer.Option("--kind", metavar="KIND", help="Only news, book, journal, web... Repeatable."),
    ] = None,
    domain: Annotated[
        list[str] | None,
        typer.Option(metavar="HOST", help="Only this site and its subdomains. Repeatable."),
    ] = None,
    from_year: Annotated[
        int | None, _more(metavar="YEAR", help="Only sources of this year or later.")
    ] = None,
    to_year: Annotated[
        int | None, _more(metavar="YEAR", help="Only sources of this year or earlier.")
    ] = None,
    include_deprecated: Annotated[
        bool, _more("--include-deprecated", help="Keep publishers that ratings exclude.")
    ] = False,
    include_weak: Annotated[
        bool,
        _more("--include-weak", help="Write and save sources even without a good match."),
    ] = False,
    save: Annotated[
        str | None, typer.Option(metavar="NAME", help="Keep the results in tdb.found_sources.")
    ] = None,
    format: Annotated[
        Literal["table", "csv", "json", "bibtex", "ris", "wikitext"],
        typer.Option("--format", help="How to print the sources. wikitext is {{cite}} templates."),
    ] = "table",
    db: Db = None,
) -> None:
    """Find sources that could confirm or refute a claim."""
    # A person can judge weak results under a warning. A program would take them for good ones.
    weak: bool | Literal["unsaved"] = include_weak or ("unsaved" if format == "table" else False)
    with progress_bar("Searching") as progress:
        rows = tdb.find(
            claim, file=file, citation_needed=citation_needed, article=article, disputed=disputed,
            corpus=corpus, mode=mode, k=k, kinds=kind, domains=domain, from_year=from_year,
            to_year=to_year, include_deprecated=include_deprecated, include_weak=weak,
            save=save, progress=progress, db=db,
        )  # fmt: skip
    match format:
        case "table":
            print_sources(rows, with_claims=claim is None)
        case "csv" | "json":
            print_rows(rows, format)
        case _:
            from tdb.exporting import bibliography  # Its libraries are slow to import.

            written = bibliography.write(
                rows.dicts(), format, corpus=corpus, with_claims=claim is None, db=db
            )
            print(written, end="")
    if len(rows) and not (claim and _is_identifier(claim)):
        notice("tdb has not read these sources: Wikipedia cites them for similar statements.")


def print_sources(rows: "tdb.Rows", with_claims: bool) -> None:
    """A few lines for each source, since its many columns fit no terminal."""
    for claim, group in groupby(rows.dicts(), lambda row: row["claim"]):
        sources = list(group)
        if with_claims:
            print_wrapped(claim, "Claim: ")
            print()
        if _is_identifier(claim):
            _print_citing(sources)
            continue
        if not sources[0]["good_match"]:
            print("No good match. These are only the closest, and may be unrelated:\n")
        if left_out := sources[0]["left_out"]:
            print_wrapped(f"{left_out}.", "Left out: ")
            print()
        ahead = sum(source["score"] >= _FAR_BEHIND * sources[0]["score"] for source in sources)
        for n, source in enumerate(sources):
            if n == ahead:
                print("Far behind, and perhaps unrelated:\n")
            _print_source(source)


def _is_identifier(claim: str) -> bool:
    from tdb.finding.citing import as_identifier  # Other commands start without it.

    return as_identifier(claim) is not None


def _print_citing(rows: list[dict[str, Any]]) -> None:
    """The source once, then each sentence that cites it."""
    source = min(rows, key=lambda row: row["kind"] in ("text", "link"))  # A template says more.
    print_source(source, "", _cited_in(source))
    print()
    for row in rows:
        _print_sentence(row, f"{row['rank']:>3}. ")
        if row["warnings"] and row["warnings"] != source["warnings"]:
            print_wrapped(f"WARNING: {row['warnings']}")
    print()


def _print_source(source: dict[str, Any]) -> None:
    print_source(
        source,
        f"{source['rank']:>3}. ",
        _cited_in(source),
        f"score {source['score']:.2f}" if source["score"] >= 0.01 else "score under 0.01",
    )
    _print_sentence(source, INDENT)
    print()


def _cited_in(source: dict[str, Any]) -> str:
    return f"cited in {source['articles']:,} article{'' if source['articles'] == 1 else 's'}"


def _print_sentence(source: dict[str, Any], first: str) -> None:
    sentence = source["sentence"]
    if len(sentence) > _LONGEST_QUOTE:
        sentence = f"{sentence[:_LONGEST_QUOTE]} …"
    print_wrapped(f"{source['article'] or 'Wikipedia'}: “{sentence}”", first)
