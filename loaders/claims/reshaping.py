"""Bring a table's columns into the shape of claims: one source a row, and a unit in its cell."""

import re
from dataclasses import replace
from functools import cache

import numpy as np

from tdb.loaders.claims.columns import Positions
from tdb.loaders.tabular import Batch, Column, Rejection
from tdb.loaders.tabular.cells import column_of
from tdb.loaders.tabular.records import decode

# A currency's code replaces the sign that several share.
_BARE_NUMBER = re.compile(r"\s*[$¥]?([<>≤≥]? ?[-+−]?[\d.,' \u00a0\u202f]*\d(?:[eE][-+]?\d+)?)\s*")
_UNIT = re.compile(r"(?!n\W?a\W?$|null$|none$).*(?:[^\W\d]|[%‰°$€£¥])", re.IGNORECASE)


def reshaped(batch: Batch, at: Positions) -> Batch:
    """The batch as if it had been written with a whole claim in each cell."""
    if at.source is not None and at.source < at.width and "array" in batch.column(at.source).types:
        batch = _with_a_source_each(batch, at.source, [n for n, _ in at.values])
    if not at.units:
        return batch
    given, values = batch.column, {n for n, _ in at.values}
    units = list(map(given, at.units))
    return replace(
        batch, column=lambda n: _with_units(given(n), units) if n in values else given(n)
    )


def _with_a_source_each(batch: Batch, source: int, values: list[int]) -> Batch:
    """Argilla's flat form has a list of sources in each row, and a list of their values."""
    lists = {n: _lists(batch.column(n)) for n in (source, *values)}
    counts = np.array([[len(cells) for cells in column] for column in lists.values()], int)
    fits = (counts == counts[0]).all(axis=0)
    rows = np.repeat(np.arange(len(fits)), counts[0] * fits)

    @cache
    def column(n: int) -> Column:
        if n in lists:
            return column_of([cell for row in np.flatnonzero(fits) for cell in lists[n][row]])
        whole = batch.column(n)
        return replace(whole, codes=whole.codes[rows])

    uneven = [
        Rejection(line, "not one value for each source") for line in batch.lines[~fits].tolist()
    ]
    return replace(batch, lines=batch.lines[rows], column=column, rejected=batch.rejected + uneven)


def _lists(column: Column) -> list[list[object]]:
    cells = zip(column.texts, column.types, strict=True)
    lists = [decode(text) if type == "array" else [text] * bool(text) for text, type in cells]
    return [lists[code] for code in column.codes.tolist()]


def _with_units(values: Column, units: list[Column]) -> Column:
    """5 and USD are 5 USD, and with kg as well 5 USD/kg. Any other value stays as it is."""
    combinations = np.stack([column.codes for column in (values, *units)], axis=1)
    distinct, codes = np.unique(combinations, axis=0, return_inverse=True)
    texts, types = [], []
    for value, *others in distinct.tolist():
        names = (column.texts[code].strip() for column, code in zip(units, others, strict=True))
        unit = "/".join(filter(_UNIT.match, names))
        number = unit and _BARE_NUMBER.fullmatch(values.texts[value])
        texts.append(f"{number[1]} {unit}" if number else values.texts[value])
        types.append(values.types[value])
    return Column(codes.ravel(), texts, types)
