"""Cut a page into blocks: paragraphs, headings, list items, table rows and floating text."""

import re
from collections.abc import Iterator

from tdb.loaders.wikitext import gaps
from tdb.loaders.wikitext.inline import field, plain, unlink
from tdb.loaders.wikitext.marks import OPEN, UNKNOWN, Block, Mark, Marks
from tdb.loaders.wikitext.model import Place
from tdb.loaders.wikitext.tables import Table

_LINE = re.compile(
    r"(?P<heading>=.*=)|(?P<start>[: ]*\{\|)|(?P<end>\|\})|(?P<row>\|)|(?P<header>!)"
    r"|(?P<item>:*[*#;])|(?P<indent>:|----)"
)
# The rows of a table are taken together, since most tables cite nothing.
_ROWS_OR_LINE = re.compile(r"(\|(?!\}).*(?>(?:\n(?:\|(?!\})|!).*)*)|.*)\n?")
_BULLETS = re.compile(r"\n[*#:]+")
_QUOTATION = re.compile(r"</?blockquote\b[^<>]*+>", re.I)


def blocks(text: str, marks: Marks) -> Iterator[tuple[Place, list[str], list[Mark]]]:
    """Each block's place, its plain text cut at the marks, and those marks.

    What floats beside a block follows it.
    """

    def caption(text: str) -> str:
        return marks.add(Block("caption", text)) if text else ""

    text = gaps.without_boxes(_QUOTATION.sub("\n\n", unlink(text, caption)))
    for place, wikitext in _running(text):
        if OPEN not in wikitext and UNKNOWN not in wikitext:
            yield place, [plain(wikitext)], []
            continue
        queue = [(place, wikitext)]
        for place, wikitext in queue:
            if UNKNOWN in wikitext:
                wikitext = gaps.without_tags(wikitext)
                if place == "prose" or OPEN in wikitext:
                    marks.report_unknown(wikitext)
            texts, found = marks.split(plain(wikitext))
            yield place, texts, found
            for mark in found:
                if isinstance(mark, Block):
                    queue.append((mark.place, unlink(_BULLETS.sub(" ", mark.text), caption)))


def _running(text: str) -> Iterator[tuple[Place, str]]:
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
            yield "prose", " ".join(paragraph)
            paragraph = []
        match kind:
            case "item":
                yield "list", _item(line.lstrip("*#:; "), section)
            case "heading" | "end":
                for _ in range(len(tables) if kind == "heading" else min(len(tables), 1)):
                    yield from (("table", row) for row in tables.pop().cited_rows(section))
                if kind == "end":
                    paragraph += filter(None, [line[2:]])
                else:
                    heading, _, rest = line.rpartition("=")
                    section = (field(heading.strip("= ")) or "")[:200]
                    yield "heading", heading.strip("= ") + rest
            case "start":
                tables.append(Table())
            case "row" | "header":
                # Templates open tables too, so a row alone can start one.
                tables = tables or [Table()]
                tables[-1].add(line)
            case "indent":
                yield "prose", line.lstrip(":-")


def _item(text: str, section: str) -> str:
    """A cited item of a few words says nothing without the heading of its list."""
    if section and OPEN in text and 0 < len(words := field(text) or "") < 40 and words[-1] != ".":
        return f"{section}: {text}"
    return text
