"""Send the cells of files and DataFrames to the staging tables, as they were written."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from psycopg.copy import QueuedLibpqWriter
from psycopg.sql import SQL, Identifier

from tdb import sql
from tdb.db import Connection, Progress
from tdb.loaders.claims.coding import Coder
from tdb.loaders.claims.columns import Columns
from tdb.loaders.claims.observations import Observations, observations_in
from tdb.loaders.tabular import Layout, Tabular, name_of, naming, read_table

MEMORY = 360_000_000  # The bytes that the codebooks may take before they are sent and emptied.

_REJECTION = 250  # The bytes that a rejected row takes beside its content.
_COPY_START, _COPY_END = b"PGCOPY\n\xff\r\n\0" + bytes(8), b"\xff\xff"


@dataclass(frozen=True)
class Feed:
    """What to load, and how it is laid out."""

    tables: Sequence[Tabular]
    columns: Columns
    layout: Layout
    progress: Progress | None = None


@dataclass
class Staged:
    """What a feed held."""

    empty: int = 0
    without_rows: list[str] = field(default_factory=list)  # These are names of tables.
    without_attribute: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def stage(
    conn: Connection, feed: Feed, staging_table: str | Identifier, file_ids: Sequence[int]
) -> Staged:
    """Fill the staging table with codes, and the `staged_` tables with what they stand for."""
    table = Identifier(staging_table) if isinstance(staging_table, str) else staging_table
    name = "timed_observations" if feed.columns.is_timed else "observations"
    statement = SQL(sql.queries("claims/copying")[name]).format(staging_table=table)
    staged, coder = Staged(), Coder(is_timed=feed.columns.is_timed)
    parts, is_full = _read(feed, file_ids, staged), True
    while is_full:
        rejections: list[tuple[int, int, str, str]] = []
        rejections_size, is_full, cursor = 0, False, conn.cursor()
        # The queue lets the server store one batch while the next is read.
        with cursor.copy(statement, writer=QueuedLibpqWriter(cursor)) as copy:
            copy.write(_COPY_START)
            for file_id, found in parts:
                copy.write(b"".join(coder.encode(file_id, found)))
                rejections += [(file_id, *row) for row in found.rejected]
                rejections_size += sum(_REJECTION + len(row[-1]) for row in found.rejected)
                size = coder.objects.size + coder.values.size + coder.times.size
                if is_full := size + rejections_size > MEMORY:
                    break
            copy.write(_COPY_END)
        _send_cells(conn, coder)
        _copy(conn, "rejections", rejections)
    _copy(conn, "sources", ((code, *key) for code, key in coder.sources.drain()))
    _copy(conn, "attributes", ((code, *key) for code, key in coder.attributes.drain()))
    staged.empty = coder.empty
    return staged


def _read(
    feed: Feed, file_ids: Sequence[int], staged: Staged
) -> Iterator[tuple[int, Observations]]:
    """Each table's observations. What is learnt of the tables goes into `staged`."""
    layout, guessed = replace(feed.layout, wanted=feed.columns.wanted()), {}
    for done, (table, file_id) in enumerate(zip(feed.tables, file_ids, strict=True)):
        name, has_rows, at = name_of(table), False, None
        in_name = feed.columns.in_name(name)
        for batch in read_table(table, layout):
            if at is None or at.width != len(batch.header):
                at = feed.columns.locate([*batch.header, *in_name], name)
            with naming(table):
                found = observations_in(batch, at, list(in_name.values()))
            yield file_id, found
            has_rows = has_rows or bool(found.is_kept.any())
            if batch.guessed_encoding:
                guessed[name] = batch.guessed_encoding
            if feed.progress:
                feed.progress(round(100 * (done + batch.done)), 100 * len(file_ids))
        if not has_rows:
            staged.without_rows.append(name)
        if at and at.attribute is None and not feed.columns.wide:
            staged.without_attribute.append(name)
    for encoding in sorted(set(guessed.values())):
        first, *others = (name for name in guessed if guessed[name] == encoding)
        more = f" and {len(others)} more" if others else ""
        staged.notes.append(
            f"Not UTF-8, so read as {encoding}: {first}{more}. --encoding names another."
        )


def _send_cells(conn: Connection, coder: Coder) -> None:
    code_of = {name: code for (name,), code in coder.attributes.items()}
    objects = (
        (code, code_of[attribute], *((parts[0], None) if len(parts) == 1 else (None, parts)))
        for code, (attribute, *parts) in coder.objects.drain()
    )
    values = ((code, code_of[key[0]], *key[1:]) for code, key in coder.values.drain())
    _copy(conn, "objects", objects, ["int4", "int4", "text", "text[]"])
    _copy(conn, "values", values, ["int4", "int4", "text", "text"])
    if coder.times:
        _copy(conn, "times", ((code, *key) for code, key in coder.times.drain()))


def _copy(
    conn: Connection, what: str, rows: Iterable[Sequence[Any]], types: Sequence[str] = ()
) -> None:
    with conn.cursor().copy(sql.queries("claims/copying")[what]) as copy:
        if types:
            copy.set_types(types)
        for row in rows:
            copy.write_row(row)
