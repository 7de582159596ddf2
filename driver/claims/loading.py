"""Load claims, truth and pins into a dataset, and drop a dataset."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypedDict, Unpack

import psycopg

from tdb.db import Progress, TdbError, connect
from tdb.loaders.claims import answers, merging
from tdb.loaders.claims.columns import Columns
from tdb.loaders.claims.dataset import Dataset, analyze, changing, drop
from tdb.loaders.claims.options import COMPARISONS, FLAGS, Rules, Scoped, Settings, settings
from tdb.loaders.claims.record import Loaded
from tdb.loaders.claims.staging import Feed
from tdb.loaders.claims.values import STYLES
from tdb.loaders.tabular import Layout, Tabular

Names = str | Sequence[str] | None


class Reading(TypedDict, total=False):
    """The options that all three loads take. They mean what the commands' options do."""

    query: str | None
    object: Names
    attribute: str | None
    value: Names
    wide: bool
    columns: Names
    from_name: str | None
    separator: str | None
    encoding: str | None
    sheet: str | None
    date_order: Scoped
    decimal: Scoped
    progress: Progress | None


def load_claims(
    data: Tabular = None,
    *,
    dataset: str,
    source: str | None = None,
    time: str | None = None,
    compare: Scoped = None,
    tolerance: Scoped = None,
    missing: Names = None,
    replace: bool = False,
    db: str | None = None,
    **reading: Unpack[Reading],
) -> Loaded:
    """Load claims from paths, DataFrames, dicts or (source, object, [attribute,] value) tuples.

    `compare` is the command's `--as`. Without data or a query, the dataset's claims are compared
    again by the rules given.
    """
    feed = _feed(data, reading, has_source=True, source=source, time=time)
    rules = Rules(
        settings(compare, "--as", COMPARISONS),
        settings(tolerance, "--tolerance"),
        _listed(missing),
        _styles(reading),
    )
    has_rows = bool(feed.tables or feed.query)
    has_rules = rules.comparisons or rules.tolerances or rules.missing or any(rules.styles.values())
    if not has_rows and (replace or not has_rules):
        raise TdbError("There is nothing to load. Give a file or --query.")
    return _all_or_nothing(
        db, dataset, lambda it: merging.load(it, feed, rules, replace=replace), create=has_rows
    )


def load_truth(
    data: Tabular = None,
    *,
    dataset: str,
    replace: bool = False,
    clear: bool = False,
    db: str | None = None,
    **reading: Unpack[Reading],
) -> Loaded:
    """Load the right answers, for scoring only. Tuples are (object, [attribute,] value)."""
    return _load_answers("truth", data, dataset, reading, replace=replace, clear=clear, db=db)


def load_pins(
    data: Tabular = None,
    *,
    dataset: str,
    replace: bool = False,
    clear: bool = False,
    db: str | None = None,
    **reading: Unpack[Reading],
) -> Loaded:
    """Load answers known to be true, which win in every later run."""
    return _load_answers("pins", data, dataset, reading, replace=replace, clear=clear, db=db)


def drop_dataset(name: str, *, db: str | None = None) -> None:
    """Delete a dataset with its claims, truth and runs."""
    with connect(db) as conn:
        drop(conn, name)


def _load_answers(
    kind: str,
    data: Tabular,
    dataset: str,
    reading: Reading,
    *,
    replace: bool,
    clear: bool,
    db: str | None,
) -> Loaded:
    feed, styles = _feed(data, reading, has_source=False), _styles(reading)
    if clear == bool(feed.tables or feed.query):
        raise TdbError("Give one of these: files, --query, or --clear.")
    if clear:
        return _all_or_nothing(db, dataset, lambda it: answers.clear(it, kind), create=False)
    return _all_or_nothing(
        db, dataset, lambda it: answers.load(it, kind, feed, styles, replace=replace), create=False
    )


def _all_or_nothing(
    db: str | None, name: str, load: Callable[[Dataset], Loaded], *, create: bool
) -> Loaded:
    with connect(db) as conn:
        with changing(conn, name, create=create) as dataset:
            loaded = load(dataset)
            if loaded.load_id is None:
                raise psycopg.Rollback
        if loaded.load_id is not None:
            analyze(dataset)
    return loaded


def _feed(
    data: Tabular,
    reading: Reading,
    *,
    has_source: bool,
    source: str | None = None,
    time: str | None = None,
) -> Feed:
    for option in reading.keys() - Reading.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {option!r}")
    tables, header = _tables(data), _listed(reading.get("columns"))
    if tables and reading.get("query"):
        raise TdbError("Give files or --query, not both.")
    if len(header) == 1:
        header = [name.strip() for name in header[0].split(",")]
    first = tables[0][0] if tables and isinstance(tables[0], list) and tables[0] else None
    if not header and isinstance(first, list | tuple):
        keys = ["source", "object"] if has_source else ["object"]
        header = [*keys, "attribute", "value"] if len(first) > len(keys) + 1 else [*keys, "value"]
    columns = Columns(
        has_source,
        source,
        _listed(reading.get("object")),
        reading.get("attribute"),
        _listed(reading.get("value")),
        time,
        reading.get("wide", False),
        reading.get("from_name"),
    )
    separator = "\t" if reading.get("separator") in ("tab", r"\t") else reading.get("separator")
    layout = Layout((), header, separator, reading.get("encoding"), reading.get("sheet"))
    return Feed(tables, reading.get("query"), columns, layout, reading.get("progress"))


def _tables(data: Tabular) -> list[Tabular]:
    """One table, or a collection of them, as a list of tables."""
    if data is None:
        return []
    if isinstance(data, str | os.PathLike) or hasattr(data, "columns"):
        return [data]
    if isinstance(data, Mapping) or not isinstance(data, Iterable):
        raise TypeError("data must be a path, a DataFrame, or a list of those or of rows")
    items = list(data)
    return [items] if not items or isinstance(items[0], Mapping | list | tuple) else items


def _styles(reading: Reading) -> dict[str, Settings]:
    given = {"date": reading.get("date_order"), "number": reading.get("decimal")}
    return {kind: settings(given[kind], FLAGS[kind], STYLES[kind]) for kind in STYLES}


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())
