"""Write rows as CSV, a workbook or Parquet, in which numbers, dates and text keep their types."""

import csv
import json
import math
import os
import re
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from tdb.db.errors import TdbError

Table = Sequence[Sequence[Any]]

_FORMULA = re.compile(r"(?!-+\Z|[+-][\d.,]+(?:[eE][+-]?\d+)?\Z)\s*[=+@-]")
_SHEET_ROWS, _SHEET_COLUMNS, _SHEET_CELL = 1_048_575, 16_384, 32_767
_SHEET_DIGITS = 15


def save(names: Sequence[str], rows: Table, file: str | os.PathLike[str]) -> None:
    """The file's extension tells the format."""
    write = writer_for(file)
    with replacing(file) as draft:
        write(names, rows, draft)


@contextmanager
def replacing(file: str | os.PathLike[str]) -> Iterator[Path]:
    """A draft to write, so that an existing file stays until the new one is whole."""
    path = Path(file).resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.touch()
        if path.is_file():  # A private file stays private.
            draft.chmod(path.stat().st_mode | stat.S_IWUSR)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise TdbError(f"Cannot write {file}: {error.strerror or error}.") from error
    finally:
        draft.unlink(missing_ok=True)


def writer_for(file: str | os.PathLike[str]) -> Callable[[Sequence[str], Table, Path], None]:
    """The writer of the format that a file's extension names."""
    writers = {".csv": _write_csv, ".xlsx": write_workbook, ".parquet": _write_parquet}
    if (extension := Path(file).suffix.lower()) not in writers:
        raise TdbError(f"Cannot tell the format of {file}. End it in {', '.join(writers)}.")
    return writers[extension]


def csv_lines(names: Sequence[str], rows: Table) -> Iterator[str]:
    """Each row as CSV, ending in a line feed."""
    # The writer quotes only the characters of its own line end, so it must be given both.
    writer = csv.writer(SimpleNamespace(write=lambda line: line[:-2] + "\n"), lineterminator="\r\n")
    return (writer.writerow(map(_csv_cell, row)) for row in chain([names], rows))


def jsonable(cell: object) -> object:
    """A cell in the types that JSON has."""
    match cell:
        case None | str() | int():
            return cell
        case float() | Decimal() if not math.isfinite(cell):
            return str(Decimal(cell))  # JSON has no NaN or Infinity, so text, as in PostgreSQL
        case float():
            return cell
        case Decimal():
            return int(cell) if cell == int(cell) else float(cell)
        case dict():
            return {name: jsonable(value) for name, value in cell.items()}
        case list() | tuple():
            return list(map(jsonable, cell))
        case _:
            return cell.isoformat() if isinstance(cell, date) else str(cell)


def as_text(cell: object) -> str:
    """A list or a dict is JSON."""
    is_nested = isinstance(cell, list | tuple | dict)
    return json.dumps(jsonable(cell), ensure_ascii=False) if is_nested else str(cell)


def _csv_cell(cell: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe leads it."""
    if isinstance(cell, str):
        return f"'{cell}" if _FORMULA.match(cell) else cell
    return as_text(cell) if isinstance(cell, list | tuple | dict) else cell


def _write_csv(names: Sequence[str], rows: Table, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(csv_lines(names, rows))


def write_workbook(
    names: Sequence[str], rows: Table, path: Path, finish: Callable[[Any, Any], None] | None = None
) -> None:
    """One sheet. `finish` is given XlsxWriter's book and sheet before they are closed."""
    import xlsxwriter

    if len(rows) > _SHEET_ROWS or len(names) > _SHEET_COLUMNS:
        raise _too_large(f"{_SHEET_ROWS:,} rows and {_SHEET_COLUMNS:,} columns")
    try:
        with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
            _add_sheet(book, names, rows)
            if finish:
                finish(book, *book.worksheets())
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None  # It wraps the OSError, such as that of a full disk.


def _add_sheet(book: Any, names: Sequence[str], rows: Table) -> None:
    sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
    styles = {
        kind: book.add_format({"num_format": pattern})
        for kind, pattern in {
            date: "yyyy-mm-dd",
            datetime: "yyyy-mm-dd hh:mm:ss",
            time: "hh:mm:ss",
            timedelta: "[h]:mm:ss",
            int: "0",  # Excel's general format would show a barcode as 4.00638E+12.
        }.items()
    }
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(rows), len(names) - 1)
    for column, name in enumerate(names):
        longest = max((len(as_text(row[column])) for row in rows[:1_000]), default=0)
        sheet.set_column(column, column, min(max(longest + 1, len(name) + 4), 40))
        sheet.write_string(0, column, name, bold)
    for line, row in enumerate(rows, 1):
        for column, cell in enumerate(map(_sheet_cell, row)):
            if isinstance(cell, str):  # Or a cell that starts with = would be a formula.
                sheet.write_string(line, column, cell)
            elif cell is not None:
                sheet.write(line, column, cell, styles.get(type(cell)))


def _sheet_cell(cell: object) -> object:
    """What a sheet cannot hold exactly becomes text: many digits, or a date before March 1900."""
    match cell:
        case None | bool() | timedelta():
            return cell
        case float() if math.isfinite(cell):
            return cell
        case int() if abs(cell) < 10**_SHEET_DIGITS:
            return cell
        case Decimal() if abs(cell.adjusted()) < _SHEET_DIGITS and cell.is_finite():
            return int(cell) if cell == int(cell) else float(cell)
        case datetime() if cell.tzinfo:
            return _sheet_cell(cell.astimezone(UTC).replace(tzinfo=None))
        case date() if (cell.year, cell.month) >= (1900, 3):
            return cell
        case time() if not cell.tzinfo:
            return cell
    if len(text := as_text(cell)) > _SHEET_CELL:
        raise _too_large(f"{_SHEET_CELL:,} characters in a cell")
    return text


def _too_large(limit: str) -> TdbError:
    return TdbError(f"A sheet holds at most {limit}. Write a .csv or .parquet file.")


def _write_parquet(names: Sequence[str], rows: Table, path: Path) -> None:
    import pyarrow
    from pyarrow import parquet

    def column(cells: list[Any]) -> Any:
        if not any(isinstance(cell, dict) for cell in cells):
            try:
                typed = pyarrow.array(_plain_numbers(cells))
                if not pyarrow.types.is_null(typed.type):
                    return typed
            except (pyarrow.ArrowException, OverflowError, TypeError):
                pass  # No type of Arrow's holds all these cells.
        return pyarrow.array([cell if cell is None else as_text(cell) for cell in cells], "string")

    columns = [column([row[n] for row in rows]) for n in range(len(names))]
    parquet.write_table(pyarrow.table(columns, names=list(names)), path)


def _plain_numbers(cells: list[Any]) -> list[Any]:
    """Decimals as integers or floats, which more programs read, if that loses no digit."""
    numbers = [cell for cell in cells if isinstance(cell, Decimal)]
    if numbers and all(n.is_finite() and n == int(n) and abs(n) < 2**63 for n in numbers):
        return [cell if cell is None else int(cell) for cell in cells]
    if numbers and all(n.is_nan() or n == Decimal(repr(float(n))) for n in numbers):
        return [cell if cell is None else float(cell) for cell in cells]
    return cells
