"""Read tables as records to match: a source in each file, and ids that are that source's own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256

from tdb.loaders.claims.columns import Columns
from tdb.loaders.tabular import Batch
from tdb.loaders.tabular.cells import column_of
from tdb.loaders.tabular.headers import column_key

_IDS = ("object", "id", "record_id", "unique_id")
_MADE_UP = "(record)"
_LONGEST_ID = 200


def for_records(given: Columns, names: Sequence[str], table: str) -> Columns:
    """The columns that the user would give for this header. No guess looks at the rows.

    Only a table with `attribute` and `value` is not wide. It has no object if it has no ids.
    """
    header, columns = given.header(names, table, given.in_name(table)), given
    has_source = given.source or given.source_columns or given.has_usual(header, "source")
    if not has_source and not given.from_name and not table.startswith("<"):
        columns = replace(columns, from_name="{source}")
    is_long = given.has_usual(header, "attribute") and given.has_usual(header, "value")
    if not (is_long or given.attribute or given.source_columns):
        columns = replace(columns, wide=True)
    # A column that a rule matches on is shared by the sources, and has to stay an attribute.
    matched = set(map(column_key, given.match))
    ids = given.object or [name for name in _IDS if header.find(name) is not None][:1]
    return replace(columns, object=[] if set(map(column_key, ids)) <= matched else ids)


class RecordIds:
    """Gives each row of a table without ids one that a refresh will give it again.

    The id is what the row has in the columns that the rules match on, or else in all its columns.
    Rows of one source and time that are alike in those are numbered.
    """

    def __init__(self, columns: Columns, table: str) -> None:
        self.columns, self._table = replace(columns, object=[_MADE_UP]), table
        self._seen = Counter[tuple[str, ...]]()

    def added_to(self, batch: Batch) -> Batch:
        """The batch with one more column, which `columns` names as the object's."""
        names, width = [*batch.header, _MADE_UP], len(batch.header)
        at = self.columns.locate(names, self._table)
        matched = set(map(column_key, self.columns.match))
        values = sorted((column_key(name), n) for n, name in at.values)
        keys = _described(batch, [(name, n) for name, n in values if name in matched])
        if not all(keys):
            keys = [key or row for key, row in zip(keys, _described(batch, values), strict=True)]
        scopes = [_cells(batch, n) for n in (at.source, at.time) if n is not None and n < width]
        first = at.values[0][0]
        ids = []
        for cell, key, *scope in zip(_cells(batch, first), keys, *scopes, strict=True):
            self._seen[key, *scope] += 1
            count = self._seen[key, *scope]
            is_header = cell == batch.header[first].casefold()
            ids.append(_MADE_UP if is_header else f"{key} #{count}" if key and count > 1 else key)
        made_up = column_of(ids)
        return replace(
            batch, header=names, column=lambda n: made_up if n == width else batch.column(n)
        )


def _described(batch: Batch, columns: Sequence[tuple[str, int]]) -> list[str]:
    """Each row as in `title=alien; year=1979`."""
    parts = [[cell and f"{name}={cell}" for cell in _cells(batch, n)] for name, n in columns]
    rows = zip([""] * len(batch.lines), *parts, strict=True)
    return [_shortened("; ".join(filter(None, row))) for row in rows]


def _shortened(id: str) -> str:
    if len(id) <= _LONGEST_ID:
        return id
    return f"{id[:_LONGEST_ID]}… {sha256(id.encode(errors='replace')).hexdigest()[:16]}"


def _cells(batch: Batch, position: int) -> list[str]:
    column = batch.column(position)
    texts = [text.strip(" \t\ufeff").casefold() for text in column.texts]
    return [texts[code] for code in column.codes.tolist()]
