"""Mend the quotes in delimited text, which Arrow's parser would misread without a word."""

import re
from collections.abc import Callable

import numpy as np
import pyarrow

from tdb.loaders.tabular.batches import MAX_CELL, UnreadableError
from tdb.loaders.tabular.text import count_lines

_WITHIN = '[^"]*(?:""[^"]*)*'
_OPEN = re.compile(rf'"{_WITHIN}\Z')


class Quotes:
    """The quoting of a file with this separator.

    Spaces may pad a quoted cell, and a quote that does not enclose its cell is part of it.
    """

    def __init__(self, separator: str) -> None:
        ends = rf"{re.escape(separator)}\r\n"
        # Tab-separated files often have no quoting at all, so a lone quote there is text.
        self._refuses_lone = separator != "\t"
        self._is_spaced = separator == " "  # Then a run of spaces is one separator.
        self._strict = rf'^(?:(?:"{_WITHIN}"| *(?:[^" {ends}][^{ends}]*)?)[{ends}])*$'
        cells = [
            rf' *(?P<quoted>"{_WITHIN}") *?(?![^{ends}])',
            rf'(?P<paired>"[^"\r\n]*"[^{ends}]*)' if self._refuses_lone else "(?P<paired>(?!))",
            rf'(?P<lone>"[^{ends}]*)',
            " +" if self._is_spaced else "(?!)",
        ]
        self._cell = re.compile(rf"(?<![^{ends}])(?:{'|'.join(cells)})")

    def loosely_mended(self, text: str) -> str:
        """For a look at the top of a file, where any quote out of place is text."""
        return self._cell.sub(_mend, text)

    def mended(self, block: str, first_line: int, next_line: Callable[[], str]) -> str:
        """A block of whole rows in strict CSV. If it ends within a cell, more lines are taken."""
        if not self._is_spaced and ('"' not in block or self._is_strict(block)):
            return block
        pieces, start = [], 0
        while cell := self._cell.search(block, start):
            is_open = cell[0].startswith('"') and _OPEN.match(block, cell.start())
            if is_open and (rest := _up_to_a_quote(next_line, len(block) - cell.start())):
                block += rest
                continue
            if cell["lone"] and self._refuses_lone:
                raise UnreadableError(
                    f"line {first_line + count_lines(block[: cell.start()])} opens a quote that it "
                    'does not close. Close it, and write a quote within a cell as ""'
                )
            pieces += [block[start : cell.start()], _mend(cell)]
            start = cell.end()
        return "".join([*pieces, block[start:]])

    def _is_strict(self, block: str) -> bool:
        """Arrow's regular expressions tell this many times as fast as Python's."""
        from pyarrow import compute

        data = block.encode()
        buffers = [None, pyarrow.py_buffer(np.array([0, len(data)])), pyarrow.py_buffer(data)]
        whole = pyarrow.Array.from_buffers(pyarrow.large_string(), 1, buffers)
        return bool(compute.match_substring_regex(whole, self._strict)[0].as_py())


def _mend(cell: re.Match[str]) -> str:
    if cell["paired"] or cell["lone"]:
        return '"' + cell[0].replace('"', '""') + '"'
    return cell["quoted"] or ""


def _up_to_a_quote(next_line: Callable[[], str], length: int) -> str:
    """The lines up to one that may close a cell of this length, within the limit on cells."""
    lines = []
    while length <= MAX_CELL and (line := next_line()):
        lines.append(line)
        length += len(line)
        if '"' in line.replace('""', ""):
            break
    return "".join(lines)
