"""Read xlsx, xls and ods workbooks."""

import fnmatch
import re
from collections.abc import Iterator
from contextlib import suppress
from math import prod
from typing import IO, Any
from zipfile import ZipFile

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)

from tdb.db.errors import first_line
from tdb.loaders.tabular.batches import (
    BATCH_ROWS,
    HEADER_ROWS,
    Batch,
    Layout,
    UnreadableError,
    split_header,
)
from tdb.loaders.tabular.typed import as_text, typed_batch

MAX_SHEET = 30_000_000  # Cells from A1 to the last, since the empty ones take memory too.

_LAST_STATED = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,7})"')
_FILLED = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>/]*><(?!/)')

_Rows = dict[int, list[Any]]
"""The rows that are not blank, by their numbers."""


def read_workbook(stream: IO[bytes], layout: Layout) -> Iterator[Batch]:
    """The one visible sheet that has the columns sought, or the sheet named."""
    sheets = _sheets(stream, layout.sheet)
    tops = {name: list(rows)[:HEADER_ROWS] for name, rows in sheets.items() if rows}
    headers = {
        name: split_header([_shown(sheets[name][line]) for line in top], layout)
        for name, top in tops.items()
    }
    fits = {name: layout.fit(header)[0] for name, (header, _) in headers.items()}
    best = [name for name, fit in fits.items() if fit == max(fits.values())]
    if len(best) > 1:
        raise UnreadableError(
            f"any of the sheets {', '.join(best)} could hold the table. Name one with --sheet"
        )
    for name in best:
        (header, skip), rows = headers[name], sheets[name]
        width = len(next(iter(rows.values())))
        if layout.columns and width != len(header):
            raise UnreadableError(f"it has {width} columns, and --columns names {len(header)}")
        header, lines = [*header, *[""] * (width - len(header))], list(rows)[skip:]
        for start in range(0, len(lines) or 1, BATCH_ROWS):
            part = lines[start : start + BATCH_ROWS]
            columns = zip(*map(rows.get, part), strict=True) if part else [()] * width
            yield typed_batch(header, part, list(map(_shown, columns)))


def _sheets(stream: IO[bytes], chosen: str | None) -> dict[str, _Rows]:
    if _has_far_cell(stream):
        raise _too_large()
    try:
        stream.seek(0)
        book = CalamineWorkbook.from_filelike(stream)
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if chosen and chosen not in book.sheet_names:
            raise UnreadableError(f"its sheets are {', '.join(names)}. Name one with --sheet")
        return {name: _rows(book, name) for name in ([chosen] if chosen else names)}
    except CalamineError as error:
        if "Cell limit" in str(error):
            raise _too_large() from error
        raise UnreadableError(
            f"it is not a workbook ({first_line(error)}). If it is a zip archive, unpack it"
        ) from error


def _rows(book: CalamineWorkbook, name: str) -> _Rows:
    """A merged cell is in each row that it spans."""
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    last_row, last_column = sheet.end or (0, 0)
    if (last_row + 1) * (last_column + 1) > MAX_SHEET:
        raise _too_large()
    first_column = (sheet.start or (0, 0))[1]
    rows = {n: row for n, row in enumerate(sheet.iter_rows(), 1) if row.count("") < len(row)}
    for (top, left), (bottom, _) in merged:
        if top + 1 in rows and first_column <= left <= last_column:
            for line in rows.keys() & range(top + 2, min(bottom, last_row) + 2):
                rows[line][left - first_column] = rows[top + 1][left - first_column]
    return rows


def _shown(cells: Any) -> list[str]:
    """As a spreadsheet shows them, with numbers to 15 digits."""
    return [
        cell
        if isinstance(cell, str)
        else as_text(float(f"{cell:.15g}") if isinstance(cell, float) else cell)
        for cell in cells
    ]


def _has_far_cell(stream: IO[bytes]) -> bool:
    """Calamine would first take 32 bytes for each cell up to the farthest, which can be 3 GB."""
    with suppress(Exception), ZipFile(stream) as archive:  # Calamine reports any damage.
        for name in fnmatch.filter(archive.namelist(), "xl/worksheets/*.xml"):
            with archive.open(name) as sheet:
                xml, width, height = sheet.read(1 << 20), 0, 0
                # The stated extent is quick to find, but it counts cells that are only formatted.
                is_suspect = prod(_extent(_LAST_STATED.findall(xml))) > MAX_SHEET
                while is_suspect and xml:
                    width, height = map(max, (width, height), _extent(_FILLED.findall(xml)))
                    if width * height > MAX_SHEET:
                        return True
                    xml = sheet.read(1 << 20)
    return False


def _extent(cells: list[tuple[bytes, bytes]]) -> tuple[int, int]:
    """The width and height that cells span, given their columns' letters and rows' digits."""
    letters = max((column for column, _ in cells), key=lambda c: (len(c), c), default=b"")
    width = sum(26**place * (letter - ord("@")) for place, letter in enumerate(letters[::-1]))
    return width, max((int(row) for _, row in cells), default=0)


def _too_large() -> UnreadableError:
    return UnreadableError(
        f"a sheet spans more than {MAX_SHEET:,} cells. "
        "Delete any stray cell far from the table, or save the table as CSV"
    )
