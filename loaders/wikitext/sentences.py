"""Split plain text into sentences."""

import re
from collections.abc import Iterable

from sentencex import segment

from tdb.loaders.wikitext.marks import NO_BREAK
from tdb.loaders.wikitext.rules import Rules, rules_for

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_INNER_STOP = re.compile(r"[.!?]\S{0,8} ")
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


def split_sentences(text: str, language: str = "en") -> list[tuple[int, int]]:
    """The start and end of each sentence. None spans a line break."""
    return [
        (line.start() + start, line.start() + end)
        for line in _LINE.finditer(text)
        for start, end in split_line(line[0], rules_for(language))
    ]


def split_line(line: str, rules: Rules, footnotes: Iterable[int] = ()) -> list[tuple[int, int]]:
    """The sentences of a line with no space at its ends. `footnotes` are its marks' offsets."""
    if rules.full_stops:
        cuts = _after_full_stops(line, rules.full_stops)
    elif line.isascii() and not _INNER_STOP.search(line):
        return [(0, len(line))]
    else:
        cuts = _between_words(line, rules, footnotes)
    spans = []
    start = 0
    for cut in cuts:
        spans.append((start, start + len(line[start:cut].rstrip())))
        start = cut
    spans.append((start, len(line)))
    return spans


def _between_words(line: str, rules: Rules, footnotes: Iterable[int]) -> list[int]:
    cuts = set()
    cut, abbreviations = 0, rules.abbreviations
    for sentence in segment(rules.language, line)[:-1]:
        cut += len(sentence)
        if not (
            line[cut].islower()
            or line[cut].isspace()
            or (sentence.endswith(abbreviations) and _last_word(sentence) in abbreviations)
            or _RUNS_ON.match(line, cut)
        ):
            cuts.add(cut)
    # A footnote after a full stop settles what "in the U.S." or an open quotation leaves in doubt.
    for offset in footnotes:
        if offset + 1 not in cuts and _FULL_STOP.match(line, offset):
            cuts.add(offset + 1)
    for found in _YEAR_STARTS.finditer(line):
        cuts.add(found.end())
    return sorted(cuts)


def _last_word(sentence: str) -> str:
    return re.split(r"\W(?=\w)", sentence[-30:])[-1]


def _after_full_stops(line: str, stops: str) -> list[int]:
    found = re.finditer(rf"{_BRACKETED}|([{stops}]+[」』）”]*\s*)", line)
    return [each.end() for each in found if each[1] and each.end() < len(line)]
