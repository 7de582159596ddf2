"""Compare the dates and numbers of a claim with those of a sentence."""

import re
from typing import NamedTuple

from tdb.loaders.wikitext import GAP

_MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September",
    "October", "November", "December",
)  # fmt: skip
_SMALL = (
    "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
)  # fmt: skip
_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}

_MONTH = "|".join(f"{month[:3]}(?:{month[3:]}|\\.)?" for month in _MONTHS)
_YEAR = r"(?:1\d|20)\d\d"
_FIGURE = re.compile(
    rf"""
    (?<![\w.,])
    (?:
        (?: (?P<day>\d\d?)(?:st|nd|rd|th)?\ (?:of\ )? )? (?P<month>{_MONTH})
        (?: \ (?P<late_day>\d\d?)(?:st|nd|rd|th)?(?!\d) )? (?: ,?\ (?P<its_year>{_YEAR}) )?
        (?<=\d)
      | (?P<bare_day>\d\d?)\ (?P<bare_month>{_MONTH})
      | (?P<year>{_YEAR}) (?P<decade>['’]?s)?
      | (?P<place>\d+(?=st|nd|rd|th)|(?i:{"|".join(_PLACES)})) (?:st|nd|rd|th)?
      | (?P<number>\d+(?:,\d{{3}})*(?:\.\d+)?|(?i:{"|".join(_SMALL)}))
        (?:\ (?P<scale>{"|".join(_SCALES)}))?
    )
    (?!\w|[.,]\d)
    """,
    re.VERBOSE,
)
_BOUND = re.compile(
    r"(?i)\b(?:over|under|than|least|most|before|after|since|until|by|up to|not|never)\W+(?:\w+ )?$"
)
_ABOUT = re.compile(r"(?i)\b(?:about|around|roughly|nearly|almost|approximately|some)\W+$")


class Figure(NamedTuple):
    """A date is the range from its first to its last day, as YYYYMMDD, and a number is its own."""

    kind: str
    written: str
    low: float
    high: float
    neighbours: set[str]  # The words on each side, which say what a number counts.


class Difference(NamedTuple):
    claimed: Figure
    stated: list[str]

    def __str__(self) -> str:
        stated = " and ".join(self.stated)
        return f"The claim has {self.claimed.written} where the sentence has {stated}."

    def is_resolved_by(self, sentence: str) -> bool:
        """Whether it is about a number, and this other sentence has the claim's."""
        return self.claimed.kind == "number" and any(
            _comparable(self.claimed, theirs) and _meet(self.claimed, theirs)
            for theirs in _figures(sentence)
        )


def difference(claim: str, sentence: str) -> Difference | None:
    """The first figure of the claim that the sentence lacks, if it has others of that kind."""
    if GAP in sentence:  # The figure may be in the words that were lost.
        return None
    claimed, stated = _figures(claim), _figures(sentence)
    unclaimed = [theirs for theirs in stated if not any(_meet(theirs, own) for own in claimed)]
    for own in claimed:
        others = [theirs.written for theirs in unclaimed if _comparable(own, theirs)]
        if others and not any(_meet(own, theirs) for theirs in stated):
            return Difference(own, list(dict.fromkeys(others))[:3])
    return None


def _comparable(one: Figure, other: Figure) -> bool:
    if one.kind in ("number", "place"):
        return one.kind == other.kind and bool(one.neighbours & other.neighbours)
    return one.kind != "bound" and other.kind in (one.kind, "date")


def _meet(one: Figure, other: Figure) -> bool:
    if {one.kind, other.kind} == {"date", "day"}:
        return one.low % 10_000 == other.low % 10_000
    return one.low <= other.high and other.low <= one.high


def _figures(text: str) -> list[Figure]:
    """A bound, such as "over 40" or "before 1990", is left to the model."""
    found = []
    for match in _FIGURE.finditer(text):
        before = text[max(0, match.start() - 30) : match.start()].lower()
        kind, low, high = _range(match)
        if _ABOUT.search(before) and kind == "number":
            low, high = 0.9 * low, 1.1 * high
        beside = re.findall(r"[$€£]$|[a-z]{4,}(?= $)", before)
        beside += re.findall(r"^[ -]?(%|[a-z]{2,4})", text[match.end() : match.end() + 5].lower())
        beside += filter(None, [match["scale"]])
        neighbours = set(beside) - {"and", "in", "of", "on", "to", "the"}
        kind = "bound" if _BOUND.search(before) else kind
        found.append(Figure(kind, match[0], low, high, neighbours))
    return found


def _range(match: re.Match[str]) -> tuple[str, float, float]:
    if name := match["month"] or match["bare_month"]:
        month = 1 + [month[:3] for month in _MONTHS].index(name[:3])
        day = int(match["day"] or match["late_day"] or match["bare_day"] or 0)
        first = 10_000 * int(match["its_year"] or 0) + 100 * month + day
        return "date" if match["its_year"] else "day", first, first if day else first + 31
    if match["year"]:
        first = 10_000 * int(match["year"])
        return "date", first, first + (91_231 if match["decade"] else 1_231)
    if place := match["place"]:
        rank = int(place) if place.isdigit() else 1 + _PLACES.index(place.lower())
        return "place", rank, rank
    digits = match["number"].replace(",", "").lower()
    value = 2 + _SMALL.index(digits) if digits in _SMALL else float(digits)
    # "7 million" is anything that rounds to it.
    scale, half = _SCALES.get(match["scale"], 1), 0.49 / 10 ** len(digits.partition(".")[2])
    return "number", (value - half) * scale, (value + half) * scale
