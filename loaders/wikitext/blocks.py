"""Cut a page into blocks: paragraphs, headings, list items, table rows and floating text."""

import re
from collections.abc import Iterator
from itertools import repeat

from tdb.loaders.wikitext import cells, gaps
from tdb.loaders.wikitext.inline import field, plain
from tdb.loaders.wikitext.marks import OPEN, UNKNOWN, Marks
from tdb.loaders.wikitext.model import Place
from tdb.loaders.wikitext.tables import Table

_LINE = re.compile(
    r"(?P<heading>=.*=)|(?P<start>[: ]*\{\|)|(?P<end>\|\})|(?P<row>\|)|(?P<header>!)"
    r"|(?P<item>:*[*#;])|(?P<indent>:|----)"
)
# The lines of a table are taken together.
_ROWS_OR_LINE = re.compile(r"(\|(?!\}).*(?>(?:\n(?:\|(?!\})|!).*)*)|.*)\n?")
_QUOTATION = re.compile(r"</?blockquote\b[^<>]*+>", re.I)


def blocks(text: str, marks: Marks) -> Iterator[tuple[Place, str]]:
    """Each block's place, and its plain text with its marks."""
    text = gaps.without_boxes(_QUOTATION.sub("\n\n", cells.unlinked(text, marks)))
    paragraph: list[str] = []
    tables: list[Table] = []
    section = ""
    # The last line closes whatever is open.
    for line in [*_ROWS_OR_LINE.findall(text), "=="]:
        line = line.strip()
        kind = (found.lastgroup if (found := _LINE.match(line)) else "text") if line else "blank"
        if kind in ("text", "item") and tables and tables[-1].continue_cell(line):
            continue
        if kind == "text" or (kind == "header" and not tables):
            paragraph.append(line)
            continue
        if paragraph:
            yield _shown("prose", " ".join(paragraph), marks)
            paragraph = []
        match kind:
            case "item":
                yield _shown("list", _item(line.lstrip("*#:; "), section), marks)
            case "heading" | "end":
                for _ in range(len(tables) if kind == "heading" else min(len(tables), 1)):
                    yield from zip(repeat("table"), tables.pop().rows(section))
                if kind == "end":
                    paragraph += filter(None, [line[2:]])
                else:
                    heading, _, rest = line.rpartition("=")
                    yield (block := _shown("heading", heading.strip("= ") + rest, marks))
                    section = cells.words(block[1])[:200]
            case "start":
                tables.append(Table(marks))
            case "row" | "header":
                # Templates open tables too, so a row alone can start one.
                tables = tables or [Table(marks)]
                tables[-1].add(line)
            case "indent":
                yield _shown("prose", line.lstrip(":-"), marks)


def _shown(place: Place, wikitext: str, marks: Marks) -> tuple[Place, str]:
    if UNKNOWN in wikitext:
        wikitext = gaps.without_tags(wikitext)
        if place == "prose" or OPEN in wikitext:
            marks.report_unknown(wikitext)
    return place, plain(wikitext)


def _item(text: str, section: str) -> str:
    """A cited item of a few words says nothing without the heading of its list."""
    if section and OPEN in text and 0 < len(words := field(text) or "") < 40 and words[-1] != ".":
        return f"{section}: {text}"
    return text
