"""Read a table's rows as lines that stand alone: "Year: 1999; Album: Tides"."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tdb.loaders.wikitext.cells import joined, labelled, shown, words
from tdb.loaders.wikitext.marks import OPEN, UNKNOWN, Marks

_SPAN = re.compile(r"(row|col)span\s*=\s*[\"']?([0-9]{1,3})", re.I)
_CELLS = {"|": re.compile(r"\|\|"), "!": re.compile(r"\|\||!!")}
# A template that has no rule leaves its cell's attributes without their pipe.
_ATTRIBUTES = re.compile(
    r"""\s*(?:(?:style|class|scope|v?align|(?:row|col)span|bgcolor|width)\s*=\s*"""
    r"""(?:"[^"]*"|[^\s"]+)\s*)+""",
    re.I,
)
# A header or a cell that spans rows is repeated, so it is cut short.
_MAX_REPEATED = 200
# A longer caption describes the columns, and is not repeated before each row.
_MAX_TITLE = 60
_MAX_COLUMNS = 40


class Cell(NamedTuple):
    """A cell, with its text as a reader sees it."""

    is_header: bool
    attributes: str
    text: str


class Table:
    """The lines of one table."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._has_headers = False

    def add(self, lines: str) -> None:
        self._lines += lines.split("\n")
        self._has_headers |= lines[0] == "!" or "\n!" in lines

    def continue_cell(self, line: str) -> bool:
        """Take a line into the open cell, unless the table only lays out paragraphs and lists."""
        if not self._has_headers or self._lines[-1].startswith("|-") or len(self._lines[-1]) > 2000:
            return False
        self._lines[-1] += "\n" + line
        return True

    def rows(self, section: str, marks: Marks) -> Iterable[str]:
        """A line for each row, and for a caption or header that holds a mark."""
        if UNKNOWN in (whole := "".join(self._lines)):
            marks.report_unknown(whole)
        return _lines(self._lines, section)


def _lines(lines: list[str], topic: str) -> Iterator[str]:
    headers: dict[int, str] = {}
    spanning: dict[int, tuple[int, str]] = {}
    below_header, title = False, ""
    for caption in (_cell(line[2:], True).text for line in lines if line.startswith("|+")):
        topic = _repeated(caption)
        title = topic if len(topic) <= _MAX_TITLE else ""
        if OPEN in caption:
            yield caption
    for number, cells in enumerate(_rows(lines)):
        is_header = all(cell.is_header for cell in cells)
        if is_header and not below_header and len(cells) > 1:
            headers = {}
        values = {column: text for column, (last, text) in spanning.items() if last >= number}
        column = 0
        for cell in cells:
            while column in values:
                column += 1
            if not cell.attributes and not is_header:
                values[column] = cell.text
                continue
            spans = {kind.lower(): int(n) for kind, n in _SPAN.findall(cell.attributes)}
            columns = range(column, min(column + spans.get("col", 1), _MAX_COLUMNS))
            values |= dict.fromkeys(columns, "") | {column: cell.text}
            if "row" in spans:
                last, text = number + spans["row"] - 1, "" if is_header else _repeated(cell.text)
                spanning |= {each: (last, text if each == column else "") for each in columns}
            if is_header:
                if OPEN in cell.text:
                    yield labelled(topic, f"{headers.get(column, '')} {cell.text}".lstrip())
                # A lone header is a title across the table, and names no column.
                if len(cells) > 1 or below_header:
                    text = _repeated(cell.text)
                    for each in columns:
                        headers[each] = f"{headers.get(each, '')} {text}"[-_MAX_REPEATED:].strip()
        if not is_header:
            row = joined([labelled(headers.get(n), values[n]) for n in sorted(values)])
            yield joined([title, row]) if headers and row else labelled(topic, row)
        below_header = is_header and (below_header or len(cells) > 1)


def _repeated(text: str) -> str:
    return words(text)[:_MAX_REPEATED]


def _rows(lines: list[str]) -> Iterator[list[Cell]]:
    cells: list[Cell] = []
    for line in [*lines, "|-"]:
        if line.startswith("|-"):
            if cells:
                yield cells
            cells = []
            # Row templates leave their footnotes here.
            if OPEN in line:
                cells.append(Cell(False, "", shown(line[line.index(OPEN) :])))
        elif not line.startswith("|+"):
            cells += (_cell(text, line[0] == "!") for text in _CELLS[line[0]].split(line[1:]))


def _cell(written: str, is_header: bool) -> Cell:
    attributes, pipe, text = written.partition("|")
    if not pipe or OPEN in attributes:
        stray = _ATTRIBUTES.match(written)
        attributes, text = (stray[0], written[stray.end() :]) if stray else ("", written)
    return Cell(is_header, attributes, shown(text.strip(), " " if is_header else ", "))
