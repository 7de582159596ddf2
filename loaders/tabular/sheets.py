"""Learn what calamine cannot tell of a workbook's sheets.

Calamine takes 32 bytes for each cell up to a sheet's farthest, so a stray cell must be found
before it reads. It also ignores number formats, and the merged cells of ods.
"""

import fnmatch
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile

from tdb.loaders.tabular.batches import UnreadableError

MAX_SHEET = 30_000_000  # Cells from A1 to the last, since the empty ones take memory too.
MAX_SPARSE_SHEET = 10_000_000  # If under a hundredth of them are filled.

_FILLED = re.compile(rb' r="([A-Z]{1,3})(\d{1,7})"[^<>/]*>\s*<(?!/)')
_HAS_PADDING = re.compile(rb'formatCode="[^"#.]*0[^"#.]*0')
_PADDING = re.compile(r"[-0 ()/]*00[-0 ()/]*")
_PADDED = re.compile(r"0\d+|\d+(?:-\d+)+")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"

Place = tuple[int, int]
"""A cell's row and column, from 0."""


@dataclass
class Survey:
    """Of one sheet."""

    codes: dict[Place, str] = field(default_factory=dict)  # Numbers shown as the likes of 00501.
    merged: list[tuple[Place, Place]] = field(default_factory=list)


def survey(stream: IO[bytes]) -> defaultdict[str, Survey]:
    """Each sheet of an xlsx or ods file by name, unless one is too large."""
    surveys, archive = defaultdict[str, Survey](Survey), ZipFile(stream)
    names = archive.namelist()
    if "content.xml" in names:
        _survey_ods(archive.open("content.xml"), surveys)
    for name in fnmatch.filter(names, "xl/worksheets/*.xml"):
        _measure_xlsx(archive.open(name))
    has_styles = {"xl/workbook.xml", "xl/styles.xml"} <= set(names)
    if has_styles and _HAS_PADDING.search(archive.read("xl/styles.xml")):
        for name, place, code in _xlsx_codes(stream):
            surveys[name].codes[place] = code
    return surveys


def check_size(span: int, filled: int) -> None:
    """Refuse a sheet that spans too many cells."""
    limit = MAX_SPARSE_SHEET if 100 * filled < span else MAX_SHEET
    if span > limit:
        raise UnreadableError(
            f"a sheet spans more than {limit:,} cells. "
            "Delete any stray cell far from the table, or save the table as CSV"
        )


def _measure_xlsx(sheet: IO[bytes]) -> None:
    """The extent that a sheet states is of no use: it may be stale, or count mere formatting."""
    xml, letters, height, filled = b"", {b"A"}, 0, 0
    while piece := sheet.read(1 << 20):
        xml = xml[-200:] + piece  # A cell may straddle two pieces.
        if cells := _FILLED.findall(xml):
            columns, rows = zip(*cells, strict=True)
            letters.update(columns)
            height, filled = max(height, *map(int, rows)), filled + len(cells)
    last = max(letters, key=lambda column: (len(column), column))
    width = sum(26**place * (letter - ord("@")) for place, letter in enumerate(last[::-1]))
    check_size(width * height, filled)


def _xlsx_codes(stream: IO[bytes]) -> Iterator[tuple[str, Place, str]]:
    """Whole numbers in a format of zeros, such as a postal code's 00000-0000."""
    import openpyxl  # It reads formats, but is too slow for every workbook.

    with warnings.catch_warnings(action="ignore"):  # They are about parts that it would not save.
        for sheet in openpyxl.load_workbook(stream, read_only=True, data_only=True):
            sheet.reset_dimensions()
            for cell in (cell for row in sheet for cell in row if type(cell.value) is int):
                pattern = re.sub(r'[\\"]', "", cell.number_format.partition(";")[0])
                if cell.value >= 0 and _PADDING.fullmatch(pattern):
                    yield sheet.title, (cell.row - 1, cell.column - 1), _fill(pattern, cell.value)


def _fill(pattern: str, number: int) -> str:
    """Put a number's digits in place of a pattern's zeros. The first zero takes any surplus."""
    places = pattern.count("0")
    digits = str(number).zfill(places)
    first = len(digits) - places + 1
    return pattern.replace("0", "{}").format(digits[:first], *digits[first:])


def _survey_ods(content: IO[bytes], surveys: defaultdict[str, Survey]) -> None:
    """Calamine holds all the sheets of an ods file at once, so they are measured together."""
    sheet, row, width, height, span, filled = Survey(), 0, 0, 0, 0, 0
    for _, element in ElementTree.iterparse(content):
        if element.tag == f"{_TABLE}table":
            surveys[element.attrib[f"{_TABLE}name"]], span = sheet, span + width * height
            sheet, row, width, height = Survey(), 0, 0, 0
        elif element.tag == f"{_TABLE}table-row":
            rows, column = range(row, row + _count(element, "rows-repeated")), 0
            for cell in element:
                columns = range(column, column := column + _count(cell, "columns-repeated"))
                if _VALUE_TYPE in cell.attrib:
                    width, height = max(width, columns.stop), rows.stop
                    filled += len(rows) * len(columns)
                    if span + width * height > MAX_SHEET:
                        check_size(span + width * height, filled)
                    _note_ods_cell(cell, rows, columns, sheet)
            row = rows.stop
            element.clear()
    check_size(span, filled)


def _note_ods_cell(cell: ElementTree.Element, rows: range, columns: range, sheet: Survey) -> None:
    if (height := _count(cell, "rows-spanned")) > 1:
        sheet.merged.append(((rows[0], columns[0]), (rows[0] + height - 1, columns[0])))
    shown = "".join(cell.itertext()).strip()
    if cell.attrib[_VALUE_TYPE] == "float" and _PADDED.fullmatch(shown):
        sheet.codes |= {(row, column): shown for row in rows for column in columns}


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))
