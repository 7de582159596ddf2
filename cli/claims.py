"""`tdb load claims`, `truth`, `pins`, `aliases` and `rules`, and `tdb set`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

import tdb
from tdb.cli.options import Db
from tdb.cli.output import notice, progress_bar

commands, loads = typer.Typer(), typer.Typer()

_FORM, _VALUES, _LATER = "Unusual files", "Comparing values", "Later loads"


def _option(name: str, metavar: str | None, help: str, panel: str | None = None) -> Any:
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel=panel)


Text = str | None
Texts = list[str] | None

Files = Annotated[
    Texts,
    typer.Argument(
        metavar="FILE",
        help="CSV, TSV, JSON, xlsx, xls, ods or Parquet, compressed or not. - is stdin.",
    ),
]
Dataset = Annotated[str, _option("--dataset", "NAME", "The dataset's name.")]
Query = Annotated[Text, _option("--query", "SQL", "Load this query's rows instead of files.")]
Object = Annotated[
    Texts, _option("--object", "COL", "The object's column. Repeat it for a key of several.")
]
Attribute = Annotated[Text, _option("--attribute", "COL", "The column that names the attribute.")]
Value = Annotated[
    Texts, _option("--value", "COL", "The value's column. With --wide, the columns to take.")
]
Wide = Annotated[bool, _option("--wide", None, "Each other column is an attribute.")]
Rename = Annotated[
    Texts,
    _option("--rename", "OLD=NEW", "Read a column under another name. OLD= leaves it out.", _FORM),
]
Columns = Annotated[
    Text, _option("--columns", "A,B,...", "The header of files that have none.", _FORM)
]
FromName = Annotated[
    Text,
    _option("--from-name", "PATTERN", "Take columns from file names, as in '{source}_*'.", _FORM),
]
Sheet = Annotated[
    Text,
    _option("--sheet", "NAME", "Default: the one with the columns. '*' is all of them.", _FORM),
]
Separator = Annotated[Text, _option("--separator", "CHAR", "Default: comma, tab, ; or |.", _FORM)]
Encoding = Annotated[
    Text, _option("--encoding", "NAME", "Default: the one that the file shows.", _FORM)
]
_DATE_ORDER, _DECIMAL = "Where the dates do not show it.", "Where the numbers do not show it."


@loads.command()
def claims(
    dataset: Dataset,
    files: Files = None,
    source: Annotated[Text, _option("--source", "COL", "The source's column.")] = None,
    object: Object = None,
    value: Value = None,
    attribute: Attribute = None,
    wide: Wide = False,
    source_columns: Annotated[
        bool, _option("--source-columns", None, "Each other column is a source.")
    ] = False,
    query: Query = None,
    compare: Annotated[
        Texts,
        _option(
            "--as",
            "[ATTRIBUTE=]HOW",
            "Compare values as auto, exact, text, number, quantity, date, mixed, time, names, "
            "boolean or set.",
            _VALUES,
        ),
    ] = None,
    tolerance: Annotated[
        Texts,
        _option("--tolerance", "[ATTRIBUTE=]N[%]", "Numbers this close are one fact.", _VALUES),
    ] = None,
    missing: Annotated[
        Texts, _option("--missing", "TEXT", "A value that makes no claim. Repeatable.", _VALUES)
    ] = None,
    date_order: Annotated[
        Texts, _option("--date-order", "[SOURCE=]mdy|dmy", _DATE_ORDER, _VALUES)
    ] = None,
    decimal: Annotated[
        Texts, _option("--decimal", "[SOURCE=]point|comma", _DECIMAL, _VALUES)
    ] = None,
    match: Annotated[
        Texts,
        _option(
            "--match",
            "COL[,COL]",
            "Records that agree on these are one object. Repeat it for rules to try in order.",
        ),
    ] = None,
    suggest_aliases: Annotated[
        Path | None,
        _option(
            "--suggest-aliases", "FILE", "List the objects and values that may be one.", _VALUES
        ),
    ] = None,
    replace: Annotated[
        bool, _option("--replace", None, "Withdraw what these sources no longer say.", _LATER)
    ] = False,
    time: Annotated[
        Text, _option("--time", "COL", "When each row was observed. It is remembered.", _LATER)
    ] = None,
    force: Annotated[
        bool, _option("--force", None, "Accept a feed that looks cut off, old or undated.", _LATER)
    ] = False,
    from_name: FromName = None,
    sheet: Sheet = None,
    rename: Rename = None,
    columns: Columns = None,
    separator: Separator = None,
    encoding: Encoding = None,
    db: Db = None,
) -> None:
    """Load what sources claim about objects.

    Columns called source, object, attribute and value, or worker, task and label, need no
    options. Nor do several tables that are each named for a source and have a row for each object.
    Without files, the dataset's claims are compared again by the options given.
    """
    options = {name: given for name, given in locals().items() if name != "suggest_aliases"}
    if suggest_aliases and suggest_aliases.exists():
        raise tdb.TdbError(f"{suggest_aliases} exists, and may hold your edits. Name a new file.")
    if not suggest_aliases or any(options[name] for name in options.keys() - {"dataset", "db"}):
        _load(tdb.load_claims, **options)
    if suggest_aliases:
        suggested = tdb.suggest_aliases(dataset, db=db)
        suggested.save(suggest_aliases)
        notice(
            f"Wrote {len(suggested):,} suggestions to {suggest_aliases}. "
            "Delete the wrong ones, and give it to `tdb load aliases`."
        )


def _answers(verb: str, help: str) -> Callable[..., None]:
    def command(
        dataset: Dataset,
        files: Files = None,
        object: Object = None,
        value: Value = None,
        attribute: Attribute = None,
        wide: Wide = False,
        replace: Annotated[
            bool, typer.Option("--replace", help="Forget the answers that are not in the files.")
        ] = False,
        clear: Annotated[bool, typer.Option("--clear", help="Forget all of them.")] = False,
        query: Query = None,
        date_order: Annotated[Text, _option("--date-order", "mdy|dmy", _DATE_ORDER, _FORM)] = None,
        decimal: Annotated[Text, _option("--decimal", "point|comma", _DECIMAL, _FORM)] = None,
        from_name: FromName = None,
        sheet: Sheet = None,
        rename: Rename = None,
        columns: Columns = None,
        separator: Separator = None,
        encoding: Encoding = None,
        db: Db = None,
    ) -> None:
        options = {name: given for name, given in locals().items() if name != "verb"}
        _load(getattr(tdb, verb), **options)

    command.__doc__ = help
    return command


loads.command("truth")(_answers("load_truth", "Load the right answers, to score methods against."))
loads.command("pins")(
    _answers("load_pins", "Load answers known to be true, which win in every later run.")
)


@loads.command()
def aliases(
    dataset: Dataset,
    files: Files = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Undo the aliases that are not in the files.")
    ] = False,
    clear: Annotated[bool, typer.Option("--clear", help="Undo all of them.")] = False,
    separator: Separator = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    db: Db = None,
) -> None:
    """Join sources, objects or values that go by several names.

    The columns are kind (source, object or value), alias, name, and perhaps attribute. An edited
    table of `tdb show matches`, or Splink's table of clusters, puts records in objects. Aliases
    hold for earlier and later loads.
    """
    options = {name: given for name, given in locals().items() if name != "files"}
    with progress_bar("Joining"):
        loaded = tdb.load_aliases(files or None, **options)
    notice(str(loaded))


@loads.command()
def rules(
    dataset: Dataset,
    files: Files = None,
    replace: Annotated[
        bool,
        typer.Option("--replace", help="Hand the rules that are not in the files back to tdb."),
    ] = False,
    db: Db = None,
) -> None:
    """Set every rule in a table, such as `tdb show rules -o FILE` writes.

    The columns are rule, value, and perhaps attribute and source. The dataset may be new, so that
    its rules are in place before its claims.
    """
    with progress_bar("Applying"):
        loaded = tdb.load_rules(files or None, dataset=dataset, replace=replace, db=db)
    notice(str(loaded))


@commands.command("set", context_settings={"ignore_unknown_options": True})  # VALUE may be -1.
def set_rule(
    dataset: Annotated[str, typer.Argument(metavar="DATASET", help="The dataset's name.")],
    rule: Annotated[
        str,
        typer.Argument(
            metavar="RULE",
            help="compare, unit, last_year, missing, literal, date_order, decimal, tolerance, "
            "time_order, time_unit, skip, match, trust, prefer, keep, together, stale or "
            "half_life.",
        ),
    ],
    value: Annotated[str, typer.Argument(metavar="VALUE", help="auto hands it back to tdb.")],
    attribute: Annotated[Text, _option("--attribute", "NAME", "For this attribute only.")] = None,
    source: Annotated[Text, _option("--source", "NAME", "For this source only.")] = None,
    db: Db = None,
) -> None:
    """Set a rule, and apply it to all that was loaded.

    `tdb show rules` lists those that were set, and those that tdb inferred.
    """
    with progress_bar("Applying"):
        tdb.set_rule(dataset, rule, value, attribute=attribute, source=source, db=db)
    notice(f"Set {rule} for {dataset}.")


def _load(verb: Callable[..., object], files: Texts, **options: Any) -> None:
    with progress_bar("Loading") as progress:
        loaded = verb(files or None, progress=progress, **options)
    notice(str(loaded))
