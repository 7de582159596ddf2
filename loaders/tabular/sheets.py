"""Learn what calamine cannot tell of a workbook's sheets.

Calamine takes 32 bytes for each cell up to a sheet's farthest, so a stray cell must be found
before it reads. It also ignores number formats, and the merged cells of ods.
"""

import fnmatch
import re
import string
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile, is_zipfile

from tdb.loaders.tabular.batches import UnreadableError
from tdb.loaders.tabular.codes import Code, Place, xls_codes, xlsx_codes

MAX_SHEET = 30_000_000  # Cells from A1 to the last, since the empty ones take memory too.
MAX_SPARSE_SHEET = 10_000_000  # If under a hundredth of them are filled.

# LibreOffice also saves as numbers the booleans that it took from an xlsx file.
_PADDED = re.compile(r"[A-Za-z]*0\d[\d ./-]*|(?:\d+|[A-Za-z]+)(?:-\d+)+|TRUE|FALSE")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


@dataclass
class Survey:
    """Of one sheet."""

    codes: dict[Place, str] = field(default_factory=dict)  # Numbers shown as the likes of 00501.
    merged: list[tuple[Place, Place]] = field(default_factory=list)


class Surveys(defaultdict[str, Survey]):
    """A workbook's sheets by name."""

    has_bare_formulas = False


def survey(stream: IO[bytes]) -> Surveys:
    """Each sheet of a workbook, unless one is too large."""
    surveys = Surveys(Survey)
    codes: Iterable[Code] = ()
    if not is_zipfile(stream):
        codes = xls_codes(stream)
    else:
        archive = ZipFile(stream)
        names = archive.namelist()
        if "content.xml" in names:
            _survey_ods(archive.open("content.xml"), surveys)
        for name in fnmatch.filter(names, "xl/worksheets/*.xml"):
            surveys.has_bare_formulas |= _survey_xlsx(archive.open(name))
        if {"xl/workbook.xml", "xl/styles.xml"} <= set(names):
            codes = xlsx_codes(stream, archive.read("xl/styles.xml"))
    for name, place, code in codes:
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


def _survey_xlsx(sheet: IO[bytes]) -> bool:
    """Check a sheet's size, and tell whether it has a formula without a result.

    The extent that a sheet states is of no use: it may be stale, or count mere formatting.
    """
    last_cells, height, filled, has_bare_formulas = {"A"}, 0, 0, False
    for _, row in ElementTree.iterparse(sheet):
        if row.tag.endswith("}row"):
            if cells := [cell for cell in row if len(cell)]:
                last_cells.add(cells[-1].get("r", "").rstrip(string.digits))
                height, filled = max(height, int(row.get("r", 0))), filled + len(cells)
                has_bare_formulas = has_bare_formulas or any(map(_is_bare_formula, cells))
            row.clear()
    letters = max(last_cells, key=lambda column: (len(column), column))
    width = sum(26**place * (ord(letter) - ord("@")) for place, letter in enumerate(letters[::-1]))
    check_size(width * height, filled)
    return has_bare_formulas


def _is_bare_formula(cell: ElementTree.Element) -> bool:
    """A formula whose result is a text may rightly have an empty one."""
    return cell[0].tag.endswith("}f") and cell.get("t") != "str" and not cell.findtext("{*}v")


def _survey_ods(content: IO[bytes], surveys: Surveys) -> None:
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
