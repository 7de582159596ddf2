"""Send the cells of files and DataFrames to the staging tables, as they were written."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from psycopg.copy import QueuedLibpqWriter
from psycopg.sql import SQL, Identifier

from tdb import sql
from tdb.db import Connection
from tdb.loaders.claims.coding import Coder
from tdb.loaders.claims.feeds import Feed, FeedReader, Findings

MEMORY = 360_000_000  # The bytes that the codebooks may take before they are sent and emptied.

_REJECTION = 250  # The bytes that a rejected row takes beside its content.
_COPY_START, _COPY_END = b"PGCOPY\n\xff\r\n\0" + bytes(8), b"\xff\xff"


def stage(conn: Connection, feed: Feed, staging_table: str, file_ids: Sequence[int]) -> Findings:
    """Fill the staging table with codes, and the `staged_` tables with what they stand for."""
    name = "timed_rows" if feed.columns.is_timed else "rows"
    if staging_table != "tdb_truth.staged_rows":
        name = "first_rows"
    table = Identifier(*staging_table.split("."))
    statement = SQL(sql.queries("claims/copying")[name]).format(staging_table=table)
    reader, coder = FeedReader(feed), Coder(is_timed=feed.columns.is_timed)
    books = {"objects": coder.objects, "values": coder.values, "times": coder.times}
    parts, is_full = iter(reader), True
    while is_full:
        rejections: list[tuple[object, ...]] = []
        rejections_size, is_full, cursor = 0, False, conn.cursor()
        # The queue lets the server store one batch while the next is read.
        with cursor.copy(statement, writer=QueuedLibpqWriter(cursor)) as copy:
            copy.write(_COPY_START)
            for position, found in parts:
                copy.write(b"".join(coder.encode(file_ids[position], found)))
                rejections += [(file_ids[position], *row) for row in found.rejected]
                rejections_size += sum(_REJECTION + len(row.content) for row in found.rejected)
                if is_full := sum(book.size for book in books.values()) + rejections_size > MEMORY:
                    break
            copy.write(_COPY_END)
        # A text that comes again after its codebook was sent gets a second code, which costs work
        # later. So the smaller codebooks wait for the end.
        for what in [max(books, key=lambda it: books[it].size)] if is_full else books:
            _send_codebook(conn, coder, what)
        _copy(conn, "rejections", rejections)
    _copy(conn, "sources", ((code, *key) for code, key in coder.sources.drain()))
    _copy(conn, "attributes", ((code, *key) for code, key in coder.attributes.drain()))
    return replace(reader.findings, empty=coder.empty)


def _send_codebook(conn: Connection, coder: Coder, what: str) -> None:
    code_of = {name: code for (name,), code in coder.attributes.items()}
    if what == "objects":
        objects = (
            (code, code_of[attribute], *((parts[0], None) if len(parts) == 1 else (None, parts)))
            for code, (attribute, *parts) in coder.objects.drain()
        )
        _copy(conn, what, objects, ["int4", "int4", "text", "text[]"])
    elif what == "values":
        values = ((code, code_of[key[0]], *key[1:]) for code, key in coder.values.drain())
        _copy(conn, what, values, ["int4", "int4", "text", "text"])
    elif coder.times:
        _copy(conn, what, ((code, *key) for code, key in coder.times.drain()))


def _copy(
    conn: Connection, what: str, rows: Iterable[Sequence[Any]], types: Sequence[str] = ()
) -> None:
    with conn.cursor().copy(sql.queries("claims/copying")[what]) as copy:
        if types:
            copy.set_types(types)
        for row in rows:
            copy.write_row(row)
