"""Split plain text into sentences."""

import re
from collections.abc import Iterable
from itertools import accumulate

from sentencex import segment

from tdb.loaders.wikitext.marks import NO_BREAK
from tdb.loaders.wikitext.rules import Rules, rules_for

_LINE = re.compile(r"[^\n]+")
_FULL_STOP = re.compile(r"""(?:(?<=[.!?])|(?<=[.!?]["”'’)])) ["“«„]?[0-9A-ZÀ-ÞЀ-Я]""")
# The splitter lets no sentence start with a number, but after a long word a year does start one.
_YEAR_STARTS = re.compile(r"\. (?<=[^\W\d]{6}\. )(?=[12][0-9]{3} )")
# In Chinese and Japanese a sentence runs to the next full stop that is in no brackets.
_BRACKETED = "|".join(
    f"{a}[^{a}{b}]{{0,300}}+{b}" for a, b in zip("「『（《“", "」』）》”", strict=True)
)
# Where a new sentence seems to start, but the old one runs on.
_RUNS_ON = re.compile(
    rf"""
    (?<=[!-~{NO_BREAK}])                                      # N.W.A
    | (?:(?<=\b[A-Z][a-z]\.\ )|(?<=\b[A-Z][a-z][a-z]\.\ ))[0-9]  # Vol. 2
    | (?<=…\]) | (?<=…\]\ ) | (?<=…)\]                     # A gap ends no sentence.
    | [—–-]                                               # "It swung." — Herb Jeffries
    | (?:[!-~]{{1,20}}|\([^()]{{0,30}}\))?\W{{0,5}}$           # Ms. Tess.
    """,
    re.VERBOSE,
)
_MAX_ABBREVIATION = 8


def split_sentences(text: str, language: str = "en") -> list[tuple[int, int]]:
    """The start and end of each sentence. None spans a line break."""
    return [
        (line.start() + start, line.start() + end)
        for line in _LINE.finditer(text)
        for start, end in split_line(line[0], rules_for(language))
    ]


def split_line(line: str, rules: Rules, footnotes: Iterable[int] = ()) -> list[tuple[int, int]]:
    """The sentences of one line. `footnotes` are the offsets of its footnote marks."""
    if rules.full_stops:
        return _spans(line, _after_full_stops(line, rules.full_stops))
    guessed = accumulate(map(len, segment(rules.language, line)[:-1]))
    cuts = {
        cut
        for cut in guessed
        if not (line[cut].islower() or line[cut].isspace() or _RUNS_ON.match(line, cut))
        and not rules.abbreviation.search(line, max(cut - _MAX_ABBREVIATION, 0), cut)
    }
    # A footnote after a full stop settles what "in the U.S." or an open quotation leaves in doubt.
    for offset in footnotes:
        if offset + 1 not in cuts and _FULL_STOP.match(line, offset):
            cuts.add(offset + 1)
    if ". 1" in line or ". 2" in line:
        cuts.update(found.end() for found in _YEAR_STARTS.finditer(line))
    return _spans(line, sorted(cuts))


def _after_full_stops(line: str, stops: str) -> list[int]:
    found = re.finditer(rf"{_BRACKETED}|([{stops}]+[」』）”]*\s*)", line)
    return [each.end() for each in found if each[1]]


def _spans(line: str, cuts: list[int]) -> list[tuple[int, int]]:
    spans = []
    start = len(line) - len(line.lstrip())
    for cut in (*cuts, len(line)):
        if length := len(line[start:cut].rstrip()):
            spans.append((start, start + length))
        start = max(start, cut)
    return spans
