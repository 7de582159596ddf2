"""Read a table's rows as lines that stand alone: "Year: 1999; Album: Tides"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from tdb.loaders.wikitext.cells import is_blank, labelled, marks_in, shown, titled, words
from tdb.loaders.wikitext.marks import OPEN, UNKNOWN, Marks

_SPAN = re.compile(r"(row|col)span\s*=\s*[\"']?([0-9]{1,3})", re.I)
_ROW_HEADER = re.compile(r"scope\s*=\s*[\"']?row", re.I)
# A template that has no rule leaves its cell's attributes without their pipe.
_ATTRIBUTES = re.compile(
    r"""\s*(?:(?:style|class|scope|v?align|(?:row|col)span|bgcolor|width)\s*=\s*"""
    r"""(?:"[^"]*"|[^\s"]+)\s*)+""",
    re.I,
)
# A header or a cell that spans rows is repeated, so it is cut short.
_MAX_REPEATED = 200
# A longer caption describes the columns, and is not repeated before each row.
_MAX_TITLE = 80
_MAX_COLUMNS = 40


@dataclass(slots=True)
class Cell:
    """A cell, with its text as a reader sees it."""

    text: str
    is_blank: bool
    is_header: bool  # Of its column.
    rows: int
    columns: int


class Table:
    """The lines of one table."""

    def __init__(self, marks: Marks) -> None:
        self._marks = marks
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

    def rows(self, section: str) -> Iterator[str]:
        """A line for each row, and for a caption or header that holds a mark."""
        topic, title = section, ""
        for caption in (_cell(line[2:], True).text for line in self._lines if line[:2] == "|+"):
            topic = _repeated(caption)
            title = topic if len(topic) <= _MAX_TITLE else ""
            if OPEN in caption:
                yield caption
        headers: dict[int, str] = {}
        below_header = False
        for row, inherits in _placed(self._cells()):
            if not inherits and all(cell.is_header for cell in row.values()):
                # A lone header is a title across the table, and names no column.
                names_columns = below_header or len(row) > 1
                headers = {} if names_columns and not below_header else headers
                for column, cell in row.items():
                    if OPEN in cell.text:
                        yield labelled(topic, f"{headers.get(column, '')} {cell.text}".lstrip())
                    if names_columns:
                        _add_header(headers, column, cell)
                below_header = names_columns
            else:
                below_header = False
                yield titled(title, _line(row, headers)) if headers else labelled(topic, _line(row))

    def _cells(self) -> Iterator[list[Cell]]:
        """The cells that each row writes."""
        cells: list[Cell] = []
        for line in [*self._lines, "|-"]:
            if line[:2] == "|-":
                if cells:
                    yield cells
                # Row templates leave their footnotes here.
                cells = [_cell(line[line.index(OPEN) :], False)] if OPEN in line else []
            elif line[0] == "!":
                cells += [_cell(each, True) for each in line[1:].replace("!!", "||").split("||")]
            elif line[:2] != "|+":
                for written in line[1:].split("||"):
                    cells.append(_cell(written, False))
            if UNKNOWN in line:
                for written in line.split("||"):
                    self._marks.report_unknown(written.rpartition("|")[2])


def _placed(rows: Iterator[list[Cell]]) -> Iterator[tuple[dict[int, Cell], bool]]:
    """Each row's cells by their first column, and whether any come from the rows above."""
    spanning: list[tuple[int, int, Cell]] = []  # The last row, the column and the cell.
    for number, cells in enumerate(rows):
        row, taken = {}, set[int]()
        if spanning := [each for each in spanning if each[0] >= number]:
            for _, column, cell in spanning:
                taken.update(range(column, column + cell.columns))
                if not cell.is_header:
                    row[column] = cell
        inherits, column = bool(row), 0
        for cell in cells:
            while column in taken:
                column += 1
            row[column] = cell
            if cell.rows > 1 and column < _MAX_COLUMNS:
                repeated = replace(cell, text=_repeated(cell.text))
                spanning.append((number + cell.rows - 1, column, repeated))
            column += cell.columns
        yield dict(sorted(row.items())) if inherits else row, inherits


def _add_header(headers: dict[int, str], column: int, cell: Cell) -> None:
    """Headers above one another add up: "Peak" and "UK"."""
    text = _repeated(cell.text)
    for each in range(column, min(column + cell.columns, _MAX_COLUMNS)):
        headers[each] = f"{headers.get(each, '')} {text}"[-_MAX_REPEATED:].strip()


def _line(row: dict[int, Cell], headers: dict[int, str] | None = None) -> str:
    # A lone cell across the columns is a note, which none of the headers describes.
    if not headers or (len(row) == 1 and next(iter(row.values())).columns > 1):
        headers = {}
    line = separator = ""
    for column, cell in row.items():
        if not cell.is_blank:
            header = headers.get(column)
            line += f"{separator}{header}: {cell.text}" if header else separator + cell.text
            separator = "; "
        elif OPEN in cell.text:
            line += marks_in(cell.text)
    return line


def _repeated(text: str) -> str:
    return words(text)[:_MAX_REPEATED].rstrip()


# Half of all cells repeat another.
@lru_cache(maxsize=20_000)
def _cell(written: str, is_header: bool) -> Cell:
    attributes, pipe, text = written.partition("|")
    if not pipe or OPEN in attributes:
        stray = _ATTRIBUTES.match(written) if "=" in written else None
        attributes, text = (stray[0], written[stray.end() :]) if stray else ("", written)
    text = shown(text.strip(), " " if is_header else ", ")
    heads_row, rows, columns = _attributes(attributes)
    return Cell(text, is_blank(text), is_header and not heads_row, rows, columns)


@lru_cache(maxsize=1000)
def _attributes(written: str) -> tuple[bool, int, int]:
    """Whether a cell is the header of its row, and how many rows and columns it spans."""
    spans = {kind.lower(): int(n) for kind, n in _SPAN.findall(written)}
    columns = min(spans.get("col") or 1, _MAX_COLUMNS)
    return bool(_ROW_HEADER.search(written)), spans.get("row", 1), columns
