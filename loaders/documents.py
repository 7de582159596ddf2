"""Read a draft in Markdown, HTML, docx or plain prose as its headings, paragraphs and list items.

A library turns each format into HTML, so all of them give the same blocks.
"""

import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tdb.db.errors import first_line
from tdb.loaders.tabular import read_text
from tdb.loaders.tabular.batches import UNSTORABLE, UnreadableError

MAX_TEXT = 500_000  # characters
MAX_MARKUP = 5_000_000  # bytes of HTML, or of a docx's unpacked XML
MAX_DOCX = 50_000_000  # bytes unpacked, pictures included

Kind = Literal["heading", "paragraph", "item", "cell", "quote", "code"]

_MARKDOWN = (".md", ".markdown", ".mdx", ".qmd", ".rmd")
_HTML = (".html", ".htm", ".xhtml")
_OTHER_DOCUMENTS = (".pdf", ".doc", ".odt", ".rtf", ".pages", ".epub", ".pptx")

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6"], "heading"),
    **dict.fromkeys(["td", "th", "caption", "figcaption", "dt", "address"], "cell"),
    **{"li": "item", "blockquote": "quote", "pre": "code"},
}
_OTHER_BLOCKS = {"p", "div", "dd", "section", "article", "header", "main", "aside", "hr", "br"}
_UNSEEN = {"head", "title", "script", "style", "template", "noscript", "svg", "del", "s", "rt"}
_AROUND_THE_TEXT = {"nav", "footer", "button", "select", "textarea"}
_WORD_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='Subtitle'] => h2:fresh
p[style-name^='List'] => ul > li:fresh
p[style-name='Quote'] => blockquote:fresh
p[style-name='Intense Quote'] => blockquote:fresh
p[style-name='Block Text'] => blockquote:fresh
p[style-name='Source Code'] => pre:fresh
p[style-name='HTML Preformatted'] => pre:fresh
"""

_HTML_START = re.compile(r"(?i)\s*<(?:!doctype html|html)")
_MARKDOWN_BLOCK = re.compile(r"^(?:#{1,6} \S|```|={3,}$)", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A---\n[\w-]+:.*?\n---\n", re.DOTALL)
_NOTE = re.compile(r"\[\^[^]\s]{1,40}\](?::.*)?|(?<=[.,;:])\[\d{1,3}\](?!\()")
_MARKER = re.compile(r"(?:[-*•–]|\d{1,3}[.)])\s+")
_ENDS = re.compile(r"""[.!?…。！？]["”’')\]*_]*$""")
_NEXT_SENTENCE = re.compile(r"""\w{3}[.!?]["”’)]?\s+[A-Z]""")
_OPEN = re.compile(r"(?:,|\s(?:an?|the|and|of|in|at|by|to|from|with))$")
_VERB = re.compile(r"\b(?:is|are|was|were|has|have|had)\b")
_LONGEST_HEADING = 12  # words


class Block(NamedTuple):
    """A stretch of text that stands on lines of its own."""

    kind: Kind
    text: str


def read(path: str | os.PathLike[str]) -> tuple[Block, ...] | list[str]:
    """A document's blocks, or the lines of a file that turns out to be a list of claims."""
    file, suffix = Path(path), Path(path).suffix.lower()
    if suffix in _OTHER_DOCUMENTS:
        raise UnreadableError("tdb does not read this format. Save it as docx, HTML or plain text")
    try:
        if suffix == ".docx":
            return from_html(_docx_as_html(file))
        if suffix in _HTML:
            _require(file.stat().st_size, MAX_MARKUP, "bytes of markup")
    except OSError as error:
        raise UnreadableError(f"{error.strerror}. Check the path") from error
    text = read_text(path)
    lines = [line.strip() for line in text.split("\n")]
    if suffix in _HTML or _HTML_START.match(text):
        return from_html(text)
    if _MARKDOWN_BLOCK.search(text) or (suffix in _MARKDOWN and _is_prose(lines)):
        return from_markdown(text)
    return _from_prose(lines) if _is_prose(lines) else lines


def from_html(html: str) -> tuple[Block, ...]:
    """A page's text. If it marks its main part or its one article, the rest is left out."""
    _require(len(html), MAX_MARKUP, "bytes of markup")
    page = LexborHTMLParser(html)
    articles = page.css("article")
    root = articles[0] if len(articles) == 1 else page.css_first("main") or page.body
    blocks = list(_blocks(root))
    _require(sum(len(block.text) for block in blocks), MAX_TEXT, "characters of text")
    return _with_headings(blocks)


def from_markdown(text: str) -> tuple[Block, ...]:
    """Front matter and footnotes are no part of the text."""
    from markdown_it import MarkdownIt

    _require(len(text), MAX_TEXT, "characters of text")
    text = _NOTE.sub("", _FRONT_MATTER.sub("", text))
    keeps_lines = not _is_wrapped([line.strip() for line in text.split("\n")])
    parser = MarkdownIt("commonmark", {"breaks": keeps_lines}).enable(["table", "strikethrough"])
    return from_html(parser.render(text))


def _from_prose(lines: Sequence[str]) -> tuple[Block, ...]:
    """Plain text, in which a paragraph is a line, or else is wrapped and ends at an empty line."""
    _require(sum(map(len, lines)), MAX_TEXT, "characters of text")
    width = max(map(len, lines)) if _is_wrapped(lines) else MAX_TEXT
    blocks: list[Block] = []
    for before, line in pairwise(["", *lines]):
        marker = _MARKER.match(line)
        was_full = before and (len(before) > width / 2 or line[:1].islower())
        if line and was_full and not marker:
            blocks[-1] = blocks[-1]._replace(text=f"{blocks[-1].text} {_spaced(line)}")
        elif marker:
            blocks.append(Block("item", _spaced(line[marker.end() :])))
        elif line:
            blocks.append(Block("paragraph", _spaced(line)))
    return _with_headings(blocks)


def _is_prose(lines: Sequence[str]) -> bool:
    """Whether the lines are paragraphs that belong together, and not a claim each."""
    long = sum(bool(_NEXT_SENTENCE.search(line)) for line in lines)
    has_gaps = any(not line and after for line, after in pairwise(lines[1:]))
    return _is_wrapped(lines) or long >= (1 if has_gaps else 2)


def _is_wrapped(lines: Sequence[str]) -> bool:
    """Whether some sentence runs from a line into the next."""
    for is_text, group in groupby(lines, bool):
        paragraph = list(group)
        if is_text and not paragraph[0][0].islower() and _ENDS.search(paragraph[-1]):
            for line, after in pairwise(paragraph):
                goes_on = after[0].islower() or _NEXT_SENTENCE.search(line) or _OPEN.search(line)
                if goes_on and not _ENDS.search(line):
                    return True
    return False


def _docx_as_html(file: Path) -> str:
    import mammoth

    with file.open("rb") as stream:
        try:
            parts = zipfile.ZipFile(stream).infolist()
            markup = sum(part.file_size for part in parts if part.filename.endswith(".xml"))
            _require(markup, MAX_MARKUP, "bytes of markup, once unpacked")
            _require(sum(part.file_size for part in parts), MAX_DOCX, "bytes, once unpacked")
            converted = mammoth.convert_to_html(
                stream, style_map=_WORD_STYLES, convert_image=lambda picture: []
            )
        except UnreadableError:
            raise
        except Exception as error:  # The zip, the XML and mammoth each have their own kinds.
            raise UnreadableError(
                f"it is no whole Word document ({first_line(error)}). Save it as .docx again"
            ) from error
    return str(converted.value)


def _blocks(root: LexborNode | None) -> Iterator[Block]:
    """A stack stands in for recursion, since a page whose tags are never closed nests deeply."""
    pieces: list[str] = []
    stack: list[tuple[LexborNode | None, Kind]] = [(None, "paragraph"), (root, "paragraph")]
    while stack:
        node, kind = stack.pop()
        if node is None:  # A block ends here, or another starts.
            text = "".join(pieces).strip()
            if text := UNSTORABLE.sub(" ", text) if kind == "code" else _spaced(text):
                yield Block(kind, text)
            pieces = []
        elif node.is_text_node:
            pieces.append(node.text_content or "")
        elif node.is_element_node and not _is_left_out(node):
            inner = kind if kind in ("quote", "code") else _KINDS.get(node.tag or "", kind)
            children = [(child, inner) for child in node.iter(include_text=True)][::-1]
            is_block = node.tag in _KINDS or node.tag in _OTHER_BLOCKS
            stack += [(None, inner), *children, (None, kind)] if is_block else children


def _is_left_out(node: LexborNode) -> bool:
    """What a reader does not see, what surrounds the text, and footnotes with their marks."""
    is_mark = node.tag == "sup" and any(child.tag == "a" for child in node.iter())
    is_note = node.tag == "li" and re.match("fn|footnote|endnote|cite_note", node.id or "")
    is_unseen = node.tag in _UNSEEN or "hidden" in node.attributes
    return bool(is_unseen or node.tag in _AROUND_THE_TEXT or is_mark or is_note)


def _with_headings(blocks: list[Block]) -> tuple[Block, ...]:
    """Writers often set a heading or a byline as a short paragraph without a full stop."""

    def seen_as(block: Block) -> Block:
        is_short = block.kind == "paragraph" and block.text.count(" ") < _LONGEST_HEADING
        is_heading = is_short and not (_ENDS.search(block.text) or _VERB.search(block.text))
        return block._replace(kind="heading") if is_heading else block

    return (*map(seen_as, blocks[:-1]), *blocks[-1:])


def _spaced(text: str) -> str:
    return " ".join(UNSTORABLE.sub(" ", text).split())


def _require(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise UnreadableError(f"it has more than {limit:,} {what}. Check it in parts")
