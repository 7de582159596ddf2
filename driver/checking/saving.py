"""Keep a check's results under a name, with what each rests on, for a later check to reuse."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence

from psycopg.types.json import Jsonb

from tdb import sql
from tdb.checking.evidence import Article
from tdb.checking.results import Result
from tdb.checking.verdicts import Claim
from tdb.db import Connection, locks
from tdb.rows import Rows

_SQL = sql.queries("search/check")


def basis(judge: str | None, facts: Iterable[tuple[Claim, Sequence[Article]]]) -> str:
    """A digest of all that a verdict depends on. An article's id changes with its text."""
    read = [(claim, sorted(each.article_id for each in articles)) for claim, articles in facts]
    return hashlib.sha256(repr((sql.VERSION, judge, read)).encode()).hexdigest()[:32]


class Saved:
    """The rows of one name in `tdb.checked_claims`. Positions count from 1."""

    def __init__(self, conn: Connection, corpus_id: int, name: str) -> None:
        self._conn, self._name = conn, name
        self._key = {"corpus_id": corpus_id, "name": name}

    def read(self) -> list[Result]:
        return Rows.fetch(self._conn, _SQL["saved"], self._key).dicts()

    def replace(self, results: Mapping[int, Result]) -> None:
        """Keep only these."""
        with locks.transaction(self._conn, "checks", self._name):
            self._conn.execute(_SQL["forget"], self._key | {"position": None})
            self._insert(results)

    def put(self, position: int, result: Result) -> None:
        """Commit one, in place of any at its position."""
        with locks.transaction(self._conn, "checks", self._name):
            self._conn.execute(_SQL["forget"], self._key | {"position": position})
            self._insert({position: result})

    def _insert(self, results: Mapping[int, Result]) -> None:
        rows = (
            {"saved_at": None, **self._key, "position": position}
            | {name: Jsonb(cell) if isinstance(cell, list) else cell for name, cell in row.items()}
            for position, row in results.items()
        )
        self._conn.cursor().executemany(_SQL["save"], rows)
