"""The table of results that a verb returns."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress, count
from typing import TYPE_CHECKING, Any, Self

import psycopg
from psycopg.abc import QueryNoTemplate

from tdb.rows import writing

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Rows:
    """Column names and row tuples. Iterating gives the tuples."""

    columns: Sequence[str]
    rows: Sequence[tuple[Any, ...]]

    @classmethod
    def fetch(
        cls,
        conn: psycopg.Connection[Any],
        query: QueryNoTemplate,
        params: Mapping[str, Any] | Sequence[Any] | None = None,
    ) -> Self:
        """Run a query. Of several statements, the last one gives the rows."""
        cursor = conn.execute(query, params)
        while cursor.nextset():
            pass
        if cursor.description is None:
            return cls([], [])
        return cls([column.name for column in cursor.description], cursor.fetchall())

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def dicts(self) -> list[dict[str, Any]]:
        """Each row by column name. A second column called `value` is `value_2`, and so on."""
        names = self._distinct_names()
        return [dict(zip(names, row, strict=True)) for row in self.rows]

    def without(self, *columns: str) -> Self:
        """The same rows, less these columns."""
        kept = [column not in columns for column in self.columns]
        rows = [tuple(compress(row, kept)) for row in self.rows]
        return type(self)(list(compress(self.columns, kept)), rows)

    def save(self, file: str | os.PathLike[str]) -> None:
        """Write a .csv, .xlsx or .parquet file."""
        writing.save(self._distinct_names(), self.rows, file)

    def to_pandas(self) -> "pandas.DataFrame":
        """The rows as a DataFrame. Needs pandas."""
        import pandas

        return pandas.DataFrame(list(self.rows), columns=list(self.columns))

    def _distinct_names(self) -> list[str]:
        names: dict[str, None] = {}
        for column in self.columns:
            spare = (name for n in count(2) if (name := f"{column}_{n}") not in self.columns)
            names[next(name for name in chain([column], spare) if name not in names)] = None
        return list(names)
