"""Read Parquet and DataFrames."""

from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from tdb.db.errors import first_line
from tdb.loaders.tabular.batches import BATCH_ROWS, Batch, UnreadableError, batch_of
from tdb.loaders.tabular.typed import typed_batch


def read_parquet(stream: IO[bytes]) -> Iterator[Batch]:
    """A Parquet file, whose lines are its row numbers."""
    from pyarrow import ArrowException, parquet

    try:
        file = parquet.ParquetFile(stream)
        yield from _read_arrow(file.schema_arrow.names, file.iter_batches(BATCH_ROWS))
    except ArrowException as error:
        raise UnreadableError(f"it is damaged: {first_line(error)}") from error


def read_frame(frame: Any) -> Iterator[Batch]:
    """A DataFrame of pandas, or of any library that speaks Arrow."""
    if not hasattr(frame, "iloc"):
        import pyarrow

        table = pyarrow.table(frame)
        yield from _read_arrow(table.column_names, table.to_batches(BATCH_ROWS))
        return
    # Arrow would refuse a column of mixed types, which pandas allows.
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    size, lines = 10 * BATCH_ROWS, range(1, len(frame) + 1)
    for start in range(0, len(frame) or 1, size):
        columns = [_series_cells(series) for _, series in frame.iloc[start : start + size].items()]
        yield typed_batch(list(map(str, frame.columns)), lines[start : start + size], columns)


def _series_cells(series: Any) -> Any:
    if str(series.dtype).lower() == "float32":  # Widened directly, 0.1 would gain ten digits.
        series = series.astype("string").astype("Float64")
    return series.astype(object).where(series.notna(), None).tolist()


def _read_arrow(header: Sequence[str], parts: Iterable[Any]) -> Iterator[Batch]:
    yield batch_of(header, [])
    start = 0
    for part in parts:
        columns = (c.cast("string") if str(c.type) == "float" else c for c in part.columns)
        lines = range(start + 1, start + 1 + len(part))
        yield typed_batch(header, lines, [column.to_pylist() for column in columns])
        start += len(part)
