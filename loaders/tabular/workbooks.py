"""Read xlsx, xls and ods workbooks."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from typing import IO, Any
from zipfile import is_zipfile

from python_calamine import CalamineWorkbook, MergedCellsNotSupported, SheetVisibleEnum

from tdb.db.errors import first_line
from tdb.loaders.tabular.batches import BATCH_CELLS, Batch, UnreadableError, batch_of
from tdb.loaders.tabular.cells import spell
from tdb.loaders.tabular.headers import HEADER_ROWS, Layout, split_header
from tdb.loaders.tabular.sheets import Survey, survey

_Rows = dict[int, list[Any]]
"""The rows that are not blank, by their numbers."""


def read_workbook(stream: IO[bytes], layout: Layout) -> Iterator[Batch]:
    """The one visible sheet that has the columns sought, or the sheet named."""
    sheets = _sheets(stream, layout.sheet)
    tops = {name: list(rows.values())[:HEADER_ROWS] for name, rows in sheets.items() if rows}
    headers = {
        name: split_header([[spell(cell)[0] for cell in row] for row in top], layout)
        for name, top in tops.items()
    }
    fits = {name: layout.fit(header)[0] for name, (header, _) in headers.items()}
    best = [name for name, fit in fits.items() if fit == max(fits.values())]
    if len(best) > 1:
        raise UnreadableError(
            f"any of the sheets {', '.join(best)} could hold the table. Name one with --sheet"
        )
    for name in best:
        (header, skip), width = headers[name], len(tops[name][0])
        if layout.columns and width != len(header):
            raise UnreadableError(f"it has {width} columns, and --columns names {len(header)}")
        header, rows = [*header, *[""] * (width - len(header))], list(sheets[name].items())[skip:]
        for start in range(0, len(rows) or 1, size := BATCH_CELLS // width):
            yield batch_of(header, rows[start : start + size])


def _sheets(stream: IO[bytes], chosen: str | None) -> dict[str, _Rows]:
    try:
        surveys = survey(stream) if is_zipfile(stream) else defaultdict[str, Survey](Survey)
        stream.seek(0)
        book = CalamineWorkbook.from_filelike(stream)
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if chosen and chosen not in book.sheet_names:
            raise UnreadableError(f"its sheets are {', '.join(names)}. Name one with --sheet")
        return {name: _rows(book, name, surveys[name]) for name in ([chosen] if chosen else names)}
    except UnreadableError:
        raise
    except Exception as error:  # The readers of zip, XML and sheets each have their own kinds.
        raise UnreadableError(
            f"it is not a workbook ({first_line(error)}). If it is a zip archive, unpack it"
        ) from error


def _rows(book: CalamineWorkbook, name: str, surveyed: Survey) -> _Rows:
    """The cells as a spreadsheet shows them. A merged cell is in each row that it spans."""
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), surveyed.merged
    columns = range(sheet.start[1], sheet.end[1] + 1) if sheet.start and sheet.end else range(0)
    rows = {
        line: [float(f"{cell:.15g}") if type(cell) is float else cell for cell in row]
        for line, row in enumerate(sheet.iter_rows() if columns else (), 1)
        if row.count("") < len(row)
    }
    for (row, column), code in surveyed.codes.items():
        rows[row + 1][column - columns.start] = code
    lines = list(rows)
    for (top, left), (bottom, _) in merged:
        if top + 1 in rows and left in columns:
            for line in lines[bisect(lines, top + 1) : bisect(lines, bottom + 1)]:
                rows[line][left - columns.start] = rows[top + 1][left - columns.start]
    return rows
