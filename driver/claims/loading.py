"""Load claims, truth and pins: stage their rows, and let the database merge them."""

from collections.abc import Mapping
from dataclasses import replace as changed
from typing import Any, Unpack

import psycopg
from psycopg.types.json import Jsonb

from tdb.claims.arguments import Names, Reading, Scoped, feed_of, settings
from tdb.claims.record import STEPS, Loaded
from tdb.claims.staging import stage
from tdb.db import Connection, TdbError, connect
from tdb.db.errors import first_line
from tdb.loaders.claims.columns import Columns
from tdb.loaders.claims.feeds import Feed, Findings
from tdb.loaders.claims.records import for_records
from tdb.loaders.tabular import Tabular, name_of

_QUERY = "<query>"


def load_claims(
    data: Tabular = None,
    *,
    dataset: str,
    source: str | None = None,
    source_columns: bool = False,
    time: str | None = None,
    compare: Scoped = None,
    tolerance: Scoped = None,
    missing: Names = None,
    match: Names = None,
    replace: bool = False,
    force: bool = False,
    db: str | None = None,
    **reading: Unpack[Reading],
) -> Loaded:
    """Load claims from paths, DataFrames, dicts or (source, object, [attribute,] value) tuples.

    `compare` is the command's `--as`. `match` has rules such as "title,year", in order. Without
    data or a query, the dataset's claims are compared again by the rules given.
    """
    own = Columns(has_source=True, source=source, time=time, source_columns=source_columns)
    feed, query = feed_of(data, reading, own), reading.get("query")
    rules = _formats(reading) | {
        "compare": settings(compare),
        "tolerance": settings(tolerance),
        "missing": settings(missing),
        "match": settings(match),
    }
    if not (feed.tables or query) and (replace or not any(rules.values())):
        raise TdbError("There is nothing to load. Give a file or --query.")
    options = rules | {"replace": replace, "force": force, "time": time}
    with connect(db) as conn, conn.transaction():
        [(usual_time, matched)] = conn.execute(STEPS["usual_columns"], rules | {"dataset": dataset})
        feed = changed(feed, columns=changed(feed.columns, usual_time=usual_time, match=matched))
        return _load(conn, dataset, "claims", feed, query, options)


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
    feed, query = feed_of(data, reading, Columns(has_source=False)), reading.get("query")
    if clear == bool(feed.tables or query):
        raise TdbError("Give one of these: files, --query, or --clear.")
    options = _formats(reading) | {"replace": replace or clear}
    with connect(db) as conn, conn.transaction():
        return _load(conn, dataset, kind, feed, query, options)


def _formats(reading: Reading) -> dict[str, list[str]]:
    return {
        "date_order": settings(reading.get("date_order")),
        "decimal": settings(reading.get("decimal")),
    }


def _load(
    conn: Connection,
    dataset: str,
    kind: str,
    feed: Feed,
    query: str | None,
    options: Mapping[str, Any],
) -> Loaded:
    """Open a load, stage its rows, and finish it."""
    load = {"dataset": dataset, "kind": kind}
    if query:
        load_id, found = _stage_query(conn, load, feed, query)
    else:
        opening = {"files": list(map(name_of, feed.tables)), "has_times": feed.columns.is_timed}
        [(load_id, table, file_ids)] = conn.execute(STEPS["open"], load | opening)
        found = stage(conn, feed, table, file_ids)
    for name in found.without_rows:
        if options["replace"]:
            raise TdbError(f"{name} has no rows, which --replace refuses. Leave that file out.")
        found.notes.append(f"{name} has no rows.")
    conn.execute(STEPS["tally"], {"load_id": load_id, "counts": Jsonb({"empty": found.empty})})
    for message in found.notes:
        conn.execute(STEPS["note"], {"message": message})
    unnamed = {"without_attribute": min(found.without_attribute, default=None)}
    return Loaded.by(conn, "finish", {**options, **unnamed}, dataset=dataset, load_id=load_id)


def _stage_query(
    conn: Connection, load: dict[str, Any], feed: Feed, query: str
) -> tuple[int, Findings]:
    """The query runs before the load is opened, and so under the user's own settings."""
    given = {"query": query.strip().rstrip(";")}
    try:
        [(header,)] = conn.execute(STEPS["query_columns"], given)
        if feed.columns.match:
            feed = changed(feed, columns=for_records(feed.columns, header, _QUERY))
        at = feed.columns.locate(header, _QUERY)
        single = {"source": at.source, "attribute": at.attribute, "time": at.time}
        columns = {role: None if n is None else header[n] for role, n in single.items()} | {
            "object": [header[n] for n in at.object],
            "values": [header[n] for n, _ in at.values],
            "units": [header[n] for n in at.units],
            "wide": feed.columns.wide,
            "source_columns": at.names_sources,
        }
        if load["kind"] == "pins":
            names = [None if n is None else header[n] for n in at.decision]
            [(query,)] = conn.execute(STEPS["with_decision"], given | {"names": names})
            columns |= {"query": query, "source": "tdb_decision"}
        conn.execute(STEPS["run_query"], given | columns)
    except psycopg.Error as error:
        if isinstance(error, psycopg.OperationalError):
            raise
        raise TdbError(f"--query failed: {first_line(error)}. Give one SELECT.") from error
    shape = {"has_times": at.time is not None, "is_composite": len(at.object) > 1}
    [(load_id, table, _)] = conn.execute(STEPS["open"], load | shape | {"files": [_QUERY]})
    conn.execute(STEPS["stage_query"], shape | {"load_id": load_id, "table": table})
    found = Findings()
    if at.attribute is None and not feed.columns.wide:
        found.without_attribute.append(_QUERY)
    if left_out := feed.columns.left_out(header, at):
        found.notes.append(f"Columns left out of the query: {', '.join(left_out)}.")
    return load_id, found
