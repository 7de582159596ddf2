"""Lay blocks out as the lines of the plain text, and give each mark its offset and sentence."""

import re
from collections.abc import Iterable

from tdb.loaders.wikitext import limits
from tdb.loaders.wikitext.marks import GLUE, Block, Mark, Work
from tdb.loaders.wikitext.model import Place, Sentence
from tdb.loaders.wikitext.sentences import split_line

_WORD = re.compile(r"\w")
_SPLIT = ("prose", "list", "caption")


class Layout:
    """The text so far, and its sentences."""

    def __init__(self, title: str, language: str) -> None:
        self.sentences: list[Sentence] = []
        self.placed: list[tuple[int, int, list[Mark]]] = []  # Offset, sentence, the marks there.
        self._title, self._language = title, language
        self._lines: list[str] = []
        self._length = 0
        self._section: str | None = None

    def text(self) -> str:
        return "\n".join(self._lines).replace(GLUE, " ")

    def add(self, place: Place, texts: list[str], marks: list[Mark]) -> None:
        """Add a block: the texts before, between and after its marks."""
        line, by_offset = _join(texts, marks) if marks else (texts[0], {})
        sentences = self.sentences
        number, start = len(sentences), self._length
        if line[:1].isalnum() or _WORD.search(line):
            self._add_line(line, place, by_offset)
        elif by_offset:
            # Marks on a line of their own belong to the sentence before, or else to the title.
            if not sentences:
                self._add_line(" ".join(self._title.split()) or "?", "heading", ())
            number, start = len(sentences) - 1, self._length
        for offset, here in by_offset.items():
            while number + 1 < len(sentences) and sentences[number + 1].start < start + offset:
                number += 1
            self.placed.append((min(start + offset, sentences[number].end), number, here))

    def _add_line(self, line: str, place: Place, marks: Iterable[int]) -> None:
        if place == "heading":
            self._section = line[:200].replace(GLUE, " ")
        start, section = self._length, self._section
        self._lines.append(line)
        self._length += len(line) + 1
        limits.TEXT.check(self._length)
        spans = split_line(line, self._language, marks) if place in _SPLIT else [(0, len(line))]
        self.sentences += [Sentence(start + a, start + b, section, place, False) for a, b in spans]


def _join(texts: list[str], marks: list[Mark]) -> tuple[str, dict[int, list[Mark]]]:
    """A line without its marks, and by offset those that say something about it."""
    pieces = texts[:1]
    found: dict[int, list[Mark]] = {}
    offset, last = len(texts[0]), texts[0][-1:]
    for mark, text in zip(marks, texts[1:], strict=True):
        if not isinstance(mark, (Work, Block)):
            found.setdefault(offset, []).append(mark)
        if not offset:
            text = text.lstrip(" ,;:." + GLUE)
        elif last in ".,;:!?" and text[:1].isalpha():
            text = " " + text
        pieces.append(text)
        offset, last = offset + len(text), text[-1:] or last
    return "".join(pieces), found
