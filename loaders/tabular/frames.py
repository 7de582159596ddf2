"""Read Parquet and DataFrames."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import IO, Any

import numpy as np
import pyarrow

from tdb.db.errors import first_line
from tdb.loaders.tabular.batches import BATCH_CELLS, Batch, UnreadableError, batch_of
from tdb.loaders.tabular.cells import Column, Impossible, column_of, typed_column
from tdb.loaders.tabular.headers import Layout
from tdb.loaders.tabular.records import read_rows


def read_parquet(stream: IO[bytes], layout: Layout) -> Iterator[Batch]:
    """A Parquet file, whose lines are its row numbers."""
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(stream)
        header = file.schema_arrow.names
        yield from _read_arrow(header, file.iter_batches(_batch_rows(header)), layout)
    except (pyarrow.ArrowException, OSError) as error:
        raise UnreadableError(f"it is damaged: {first_line(error)}") from error


def read_frame(frame: Any, layout: Layout) -> Iterator[Batch]:
    """A DataFrame of pandas, or of any library that speaks Arrow."""
    if not hasattr(frame, "iloc"):
        table = pyarrow.table(frame)
        header = table.column_names
        yield from _read_arrow(header, table.to_batches(_batch_rows(header)), layout)
        return
    # Arrow would refuse a column of mixed types, which pandas allows.
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    header = list(map(str, frame.columns))
    if _is_nested(header, layout):
        yield from read_rows(frame.to_dict("records"), replace(layout, columns=()))
        return
    for start in range(0, len(frame) or 1, size := _batch_rows(header)):
        part = frame.iloc[start : start + size]
        yield Batch(header, start + 1 + np.arange(len(part)), partial(_pandas_column, part))


def _is_nested(header: Sequence[str], layout: Layout) -> bool:
    return any(path not in header and path.partition(".")[0] in header for path in layout.paths)


def _batch_rows(header: Sequence[str]) -> int:
    return max(BATCH_CELLS // (len(header) or 1), 1_000)


def _read_arrow(header: Sequence[str], parts: Iterable[Any], layout: Layout) -> Iterator[Batch]:
    if _is_nested(header, layout):
        records = (record for part in parts for record in part.to_pylist())
        yield from read_rows(records, replace(layout, columns=()))
        return
    start = 1
    for part in parts:
        yield Batch(header, start + np.arange(len(part)), partial(_arrow_column, part))
        start += len(part)
    if start == 1:
        yield batch_of(header, [])


def _pandas_column(frame: Any, position: int) -> Column:
    series = frame.iloc[:, position]
    if "float32" in str(series.dtype).lower():  # As a Python float, 0.1 would gain ten digits.
        return column_of(list(series.to_numpy("float32", na_value=np.nan)))
    return column_of(series.tolist())


def _arrow_column(part: Any, position: int) -> Column:
    cells = part.column(position)
    if pyarrow.types.is_dictionary(cells.type):
        cells = cells.dictionary_decode()
    if pyarrow.types.is_float32(cells.type):  # Widened directly, 0.1 would gain ten digits.
        cells = cells.cast("string").cast("double")
    if pyarrow.types.is_timestamp(cells.type) and cells.type.unit == "ns":
        cells = cells.cast(pyarrow.timestamp("us", cells.type.tz), safe=False)
    try:
        coded = cells.dictionary_encode(null_encoding="encode")
    except pyarrow.ArrowNotImplementedError:  # Lists, for one, have no dictionary form.
        return column_of(_values(cells))
    if coded.indices.null_count:
        return column_of(_values(cells))
    return typed_column(np.from_dlpack(coded.indices).astype(int), _values(coded.dictionary))


def _values(cells: Any) -> list[Any]:
    try:
        return list(cells.to_pylist())
    except (OverflowError, ValueError):
        if len(cells) == 1:
            return [Impossible(str(cells.type))]
        return _values(cells[: len(cells) // 2]) + _values(cells[len(cells) // 2 :])
