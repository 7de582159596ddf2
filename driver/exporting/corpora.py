"""Export a corpus into a folder, whole or not at all."""

from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, closing
from itertools import groupby
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, cast

from psycopg import IsolationLevel

from tdb import sql
from tdb.db import Connection, Progress, TdbError, connect
from tdb.db.corpora import CONTEXTS, Context, corpus_id
from tdb.exporting.formats import Row, write_csp, write_lines, write_wccc
from tdb.rows import Rows

BATCH = 10_000  # Article numbers to a file.

_WRITERS = {"wccc": write_wccc, "csp": write_csp}
_Stream = Generator[Row, None, None]


def export(
    format: Literal["wccc", "csp"],
    folder: str | PathLike[str],
    *,
    corpus: str = "wikipedia",
    context: Context = "sentence",
    progress: Progress | None = None,
    db: str | None = None,
) -> Rows:
    """Write the corpus into a new or empty folder. `context` is the variant that CSP holds."""
    if format not in _WRITERS or context not in CONTEXTS:
        raise TdbError(f"Export wccc or csp, with a context of {', '.join(CONTEXTS)}.")
    if (target := Path(folder)).exists() and any(target.iterdir()):
        raise TdbError(f"{target} is not empty. Export to a new folder.")
    queries = sql.queries("corpus/export")
    with connect(db) as conn, _snapshot(conn):
        params = {"corpus_id": corpus_id(conn, corpus), "variant": context}
        total, params["numbered"] = conn.execute(queries["size"], params).fetchall()[0]
        target.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".unfinished-", dir=target) as draft:
            with _stream(conn, queries["meta"], params) as rows:
                write_lines(Path(draft, "meta.tsv"), rows)
            conn.execute(queries["plan"])
            with _stream(conn, queries[format], params) as rows:
                articles = _counted(rows, progress, total)
                for batch, members in groupby(articles, lambda row: row[0] // BATCH):
                    _WRITERS[format](Path(draft), batch, members)
            for file in list(Path(draft).iterdir()):
                file.rename(target / file.name)
    return Rows(["folder", "format", "articles"], [(str(target), format, total)])


def _snapshot(conn: Connection) -> AbstractContextManager[object]:
    """A load may run meanwhile."""
    conn.isolation_level = IsolationLevel.REPEATABLE_READ
    return conn.transaction()


def _stream(conn: Connection, query: str, params: Mapping[str, object]) -> closing[_Stream]:
    """The server reads on while rows are written. Until it is closed, nothing can roll back."""
    return closing(cast(_Stream, conn.cursor().stream(query, params)))


def _counted(rows: Iterable[Row], progress: Progress | None, total: int) -> Iterator[Row]:
    for done, row in enumerate(rows, 1):
        yield row
        if progress:
            progress(done, total)
