"""Lay blocks out as the lines of the plain text, and give each mark its offset and sentence."""

import re
from collections.abc import Sequence

from tdb.loaders.wikitext import limits
from tdb.loaders.wikitext.marks import NO_BREAK, OPEN, Block, Mark, Marks, Work
from tdb.loaders.wikitext.model import Place, Sentence
from tdb.loaders.wikitext.rules import Rules
from tdb.loaders.wikitext.sentences import split_line

_WORD = re.compile(r"\w")


class Layout:
    """The text so far, and its sentences."""

    def __init__(self, title: str, marks: Marks, rules: Rules) -> None:
        self.sentences: list[Sentence] = []
        self.placed: list[tuple[int, int, Mark]] = []  # Each mark, after its offset and sentence.
        self._title, self._marks, self._rules = " ".join(title.split()) or "?", marks, rules
        self._lines: list[str] = []
        self._length = 0
        self._section: str | None = None
        # The infoboxes of the lead close it, so that the text starts with its first sentence.
        self._closing: list[Block] | None = []

    def text(self) -> str:
        return "\n".join(self._lines).replace(NO_BREAK, " ")

    def add(self, place: Place, text: str) -> None:
        """Add a line of plain text with its marks, and then the blocks that float beside it."""
        if place == "heading" and self._closing is not None:
            closing, self._closing = self._closing, None
            for block in closing:
                self._add_block(block)
        if OPEN not in text:
            if text[:1].isalnum() or _WORD.search(text):
                self._add_line(text, place)
            return
        line, found, floating = _without_marks(*self._marks.split(text))
        self._add_marked(place, line, found)
        for block in floating:
            if block.place == "infobox" and self._closing is not None:
                self._closing.append(block)
            else:
                self._add_block(block)

    def _add_block(self, block: Block) -> None:
        for line in block.lines:
            self.add(block.place, line)

    def _add_marked(self, place: Place, line: str, found: list[tuple[int, Mark]]) -> None:
        sentences = self.sentences
        number, start = len(sentences), self._length
        if found and not found[0][0] and sentences and place == sentences[-1].place == "prose":
            # A footnote follows what it supports, such as the quotation that has just ended.
            self.placed += ((sentences[-1].end, number - 1, mark) for at, mark in found if not at)
            found = [(at, mark) for at, mark in found if at]
        if line[:1].isalnum() or _WORD.search(line):
            self._add_line(line, place, [offset for offset, _ in found])
        elif found:
            # Marks on a line of their own belong to the sentence before, or else to the title.
            if not sentences:
                self._add_line(self._title, "heading")
            number, start = len(sentences) - 1, self._length
        last = len(sentences) - 1
        for offset, mark in found:
            offset += start
            while number < last and sentences[number + 1].start < offset:
                number += 1
            self.placed.append((min(offset, sentences[number].end), number, mark))

    def _add_line(self, line: str, place: Place, marks: Sequence[int] = ()) -> None:
        if place == "heading" and (self._lines or line != self._title):  # The lead is no section.
            self._section = line[:200].replace(NO_BREAK, " ")
        start, section = self._length, self._section
        self._lines.append(line)
        self._length = start + len(line) + 1
        limits.TEXT.check(self._length)
        # Most items that cite nothing are titles or entries of a bibliography, and no sentences.
        if place == "prose" or (marks and place in ("list", "caption")):
            for a, b in split_line(line, self._rules, marks):
                self.sentences.append(Sentence(start + a, start + b, section, place))
        else:
            self.sentences.append(Sentence(start, self._length - 1, section, place))


def _without_marks(
    texts: list[str], marks: list[Mark]
) -> tuple[str, list[tuple[int, Mark]], list[Block]]:
    """A line, the marks that say something about it with their offsets, and those that float."""
    line = texts[0]
    found: list[tuple[int, Mark]] = []
    floating = []
    for mark, text in zip(marks, texts[1:], strict=True):
        if type(mark) is Block:
            floating.append(mark)
        elif type(mark) is not Work:
            found.append((len(line), mark))
        if not line:
            line = text.lstrip(" ,;:." + NO_BREAK)
        elif text:
            line += " " + text if line[-1] in ".,;:!?" and text[0].isalpha() else text
    return line, found, floating
