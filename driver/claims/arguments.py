"""Turn the arguments of the loading verbs into tables, columns and settings."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import TypeAlias, TypedDict

from tdb.db import Progress, TdbError
from tdb.loaders.claims.columns import Columns
from tdb.loaders.claims.feeds import Feed
from tdb.loaders.tabular import Layout, Tabular, name_of, sheets_of

Names: TypeAlias = str | Sequence[str] | None

Scoped: TypeAlias = str | float | Sequence[str] | Mapping[str, str | float] | None
"""One setting for all, settings by name, or a list of `SETTING` and `NAME=SETTING`."""


class Reading(TypedDict, total=False):
    """The options of loads of claims, truth and pins. They mean what the commands' options do."""

    query: str | None
    object: Names
    attribute: str | None
    value: Names
    wide: bool
    columns: Names | Mapping[str, str]
    rename: Scoped
    from_name: str | None
    separator: str | None
    encoding: str | None
    sheet: str | None
    date_order: Scoped
    decimal: Scoped
    progress: Progress | None


def feed_of(data: Tabular, reading: Reading, own: Columns) -> Feed:
    """What to read. `own` has the columns that only this kind of load can name."""
    for option in reading.keys() - Reading.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {option!r}")
    tables = tables_in(data)
    header, headers = _headers(settings(reading.get("columns")), tables)
    if tables and reading.get("query"):
        raise TdbError("Give files or --query, not both.")
    if not header and tables and (width := tuple_width(tables[0])):
        keys = ["source", "object"] if own.has_source else ["object"]
        header = [*keys, "attribute", "value"] if width > len(keys) + 1 else [*keys, "value"]
    columns = replace(
        own,
        object=listed(reading.get("object")),
        attribute=reading.get("attribute"),
        value=listed(reading.get("value")),
        wide=reading.get("wide", False),
        from_name=reading.get("from_name"),
        renamed=_new_names(reading),
    )
    layout = layout_of(
        header, reading.get("separator"), reading.get("encoding"), reading.get("sheet")
    )
    tables = [sheet for table in tables for sheet in sheets_of(table, columns.sought_in(layout))]
    return Feed(tables, columns, layout, reading.get("progress"), headers)


def _headers(given: list[str], tables: list[Tabular]) -> tuple[list[str], dict[str, list[str]]]:
    """The header of every table, and those that are given for one, as in airports=id,name."""
    common, own = [], dict[str, list[str]]()
    for setting in given:
        stem, is_scoped, names = setting.partition("=")
        files = [
            name
            for name in map(name_of, tables)
            if is_scoped and f"{PurePath(name).name}.".startswith(f"{stem}.")
        ]
        own |= {file: [name.strip() for name in names.split(",")] for file in files}
        common += [] if files else [setting]
    return [name.strip() for name in common[0].split(",")] if len(common) == 1 else common, own


def _new_names(reading: Reading) -> dict[str, str]:
    given = settings(reading.get("rename"))
    if given and reading.get("query"):
        raise TdbError("--rename is for files. In a query, name the column with AS.")
    for setting in given:
        if "=" not in setting:
            raise TdbError(f"--rename cannot be {setting!r}. Write it as OLD=NEW.")
    return {old: new.strip() for old, _, new in (setting.rpartition("=") for setting in given)}


def layout_of(
    header: Sequence[str], separator: str | None, encoding: str | None, sheet: str | None
) -> Layout:
    """What the options say of a table's form."""
    return Layout((), header, "\t" if separator in ("tab", r"\t") else separator, encoding, sheet)


def tables_in(data: Tabular) -> list[Tabular]:
    """One table, or a collection of them, as a list of tables."""
    if data is None:
        return []
    if isinstance(data, str | os.PathLike) or hasattr(data, "columns"):
        return [data]
    if isinstance(data, Mapping) or not isinstance(data, Iterable):
        raise TypeError("data must be a path, a DataFrame, or a list of those or of rows")
    items = list(data)
    return [items] if not items or isinstance(items[0], Mapping | list | tuple) else items


def tuple_width(table: Tabular) -> int:
    """The length of the first row of a list of tuples, which has no header. Otherwise 0."""
    is_tuples = isinstance(table, list) and table and isinstance(table[0], list | tuple)
    return len(table[0]) if is_tuples else 0


def settings(given: Scoped) -> list[str]:
    """An option's values as the command line writes them."""
    if isinstance(given, Mapping):
        return [f"{name}={setting}" for name, setting in given.items()]
    return [str(given)] if isinstance(given, str | int | float) else list(map(str, given or ()))


def listed(names: Names) -> list[str]:
    """One name, or several, as a list."""
    return [names] if isinstance(names, str) else list(names or ())
