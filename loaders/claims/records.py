"""Read tables as records to match: a source in each file, and ids that are that source's own."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256
from itertools import islice

from tdb.loaders.claims.columns import Columns
from tdb.loaders.tabular import Batch
from tdb.loaders.tabular.cells import column_of
from tdb.loaders.tabular.headers import column_key

_IDS = ("object", "id", "record_id", "unique_id")
_MADE_UP = "(record)"
_LONGEST_ID = 200

Row = dict[str, str]  # The filled cells of a row, by the keys of their columns.
Scope = tuple[str, ...]  # A row's source and time, if the table has columns for them.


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
    ids = given.object or [name for name in _IDS if header.find(name) is not None][:1]
    return replace(columns, object=ids)


def with_ids(given: Columns, batches: list[Batch], table: str) -> tuple[Columns, Iterator[Batch]]:
    """The table with a column of ids that a refresh, in any order, will give its rows again."""
    columns = replace(given, object=[_MADE_UP])
    ids = _ids(partial(_rows, batches, columns, table), given.match)
    return columns, (_extended(batch, list(islice(ids, len(batch.lines)))) for batch in batches)


def _ids(
    rows: Callable[[], Iterator[tuple[Scope, Row]]], match: Sequence[Sequence[str]]
) -> Iterator[str]:
    """A row's id is its key under the first rule that it fills, so that its other cells may change.

    Rows that share a key, or have none, go by all their cells, and equal rows are numbered.
    """
    rules = [list(map(column_key, rule)) for rule in match]

    def key_of(row: Row) -> str:
        return _described(row, next((rule for rule in rules if all(map(row.get, rule))), []))

    holders = Counter((scope, key_of(row)) for scope, row in rows())
    seen = Counter[tuple[Scope, str]]()
    for scope, row in rows():
        if row and all(column_key(cell) == name for name, cell in row.items()):
            yield _MADE_UP  # The row repeats the header, and is rejected as in any table.
        elif (key := key_of(row)) and holders[scope, key] == 1:
            yield key
        else:
            whole = _described(row, sorted(row))
            seen[scope, whole] += 1
            yield f"{whole} #{seen[scope, whole]}" if row and seen[scope, whole] > 1 else whole


def _described(row: Row, names: Sequence[str]) -> str:
    """As in `(title=alien; year=1979)`."""
    text = "; ".join(f"{name}={row[name]}" for name in names)
    if len(text) > _LONGEST_ID:
        text = f"{text[:_LONGEST_ID]}… {sha256(text.encode(errors='replace')).hexdigest()[:16]}"
    return text and f"({text})"


def _rows(batches: list[Batch], columns: Columns, table: str) -> Iterator[tuple[Scope, Row]]:
    for batch in batches:
        at = columns.locate([*batch.header, _MADE_UP], table)
        scoping = [n for n in (at.source, at.time) if n is not None and n < len(batch.header)]
        scopes = [_cells(batch, n) for n in scoping]
        values = {column_key(name): _cells(batch, n) for n, name in at.values}
        for line in range(len(batch.lines)):
            row = {name: cells[line] for name, cells in values.items() if cells[line]}
            yield tuple(cells[line] for cells in scopes), row


def _cells(batch: Batch, position: int) -> list[str]:
    column = batch.column(position)
    texts = [text.strip(" \t\ufeff").casefold() for text in column.texts]
    return [texts[code] for code in column.codes.tolist()]


def _extended(batch: Batch, ids: list[str]) -> Batch:
    width, made_up = len(batch.header), column_of(ids)
    return replace(
        batch,
        header=[*batch.header, _MADE_UP],
        column=lambda n: made_up if n == width else batch.column(n),
    )
