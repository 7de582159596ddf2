"""Read a table from a file as people save it, from stdin, or from a DataFrame."""

from tdb.loaders.tabular.batches import Batch, Rejection
from tdb.loaders.tabular.cells import Column
from tdb.loaders.tabular.headers import Header, Layout
from tdb.loaders.tabular.reading import (
    Tabular,
    name_of,
    naming,
    read_lines,
    read_records,
    read_table,
    read_text,
    sheets_of,
)

__all__ = [
    "Batch",
    "Column",
    "Header",
    "Layout",
    "Rejection",
    "Tabular",
    "name_of",
    "naming",
    "read_lines",
    "read_records",
    "read_table",
    "read_text",
    "sheets_of",
]
