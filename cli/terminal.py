"""Make any text safe for a terminal, and fit it to one."""

import re
import shutil
import textwrap

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

_WIDTH_IN_A_PIPE = 100


def printable(text: str) -> str:
    """Text with the characters that would steer a terminal spelled out."""
    return CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def terminal_width() -> int:
    """In cells, of which a Chinese character takes two."""
    return shutil.get_terminal_size((_WIDTH_IN_A_PIPE, 24)).columns


def wrapped(text: str, width: int) -> list[str]:
    """Lines no wider than this, which break between words where they can."""
    from rich.cells import cell_len, chop_cells

    if cell_len(text) <= width:
        return [text]
    return [piece for line in textwrap.wrap(text, width) for piece in chop_cells(line, width)]
