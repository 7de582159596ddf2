"""Compare a claim's figures with a sentence's, and write the results in for the judge.

The judge can tell what a figure is of, and cannot calculate. So against "It is over 3,000 miles
long" it reads "The river runs for 6,400 km (more than 3,000 miles)".
"""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tdb.checking.figures import Figure, Unit

_YEAR = Unit("years", 31_557_600)
_UNTIL = re.compile(r" ?(?:[-–—]|to|until|through) ?")
_AGE = re.compile(r"(?i)\b(?:aged?|old(?:er)?|younger|turn(?:ed|ing)|lived to|\d\d when|at \d\d)\b")


class Difference(NamedTuple):
    claimed: Figure
    stated: list[str]

    def __str__(self) -> str:
        stated = " and ".join(self.stated)
        return f"The claim has {self.claimed.written} where the sentence has {stated}."


def is_about_age(claim: str) -> bool:
    return bool(_AGE.search(claim))


def implied(
    sentence: str, claimed: Sequence[Figure], stated: Sequence[Figure], born: Figure | None
) -> list[Figure]:
    """The age at each date of someone `born`, and the length of a period such as 1981–1995."""
    dates = [each for each in stated if each.kind == "date" and _years_in(each) == 1]
    found = []
    for date in dates:
        if born and 0 < (most := (date.high - born.low) // 10_000) < 120:
            least = (date.low - born.high) // 10_000
            ages = " or ".join(f"{age:.0f}" for age in sorted({least, most}))
            found.append(Figure("number", f"aged {ages}", least, most, date.end))
    if any(each.unit.factor == _YEAR.factor for each in claimed):
        for first, last in pairwise(dates):
            years = (last.middle - first.middle) // 10_000
            if years > 0 and _UNTIL.fullmatch(sentence, first.end, last.end - len(last.written)):
                low, high = ((years + slack) * _YEAR.factor for slack in (-0.49, 0.49))
                found.append(
                    Figure(
                        "s", f"{years:.0f} year{'s' * (years > 1)}", low, high, last.end, unit=_YEAR
                    )
                )
    return found


def explained(
    sentence: str, claimed: Sequence[Figure], stated: Sequence[Figure], worked_out: Sequence[Figure]
) -> str:
    """The sentence, with what follows from its figures in brackets after each."""
    remarks = {each.end: [each.written] for each in worked_out}
    for own in claimed:
        for theirs in list(_counterparts(own, [*stated, *worked_out]))[:3]:
            if remark := _remark(own, theirs):
                remarks.setdefault(theirs.end, []).append(remark)
    for end in sorted(remarks, reverse=True):
        sentence = f"{sentence[:end]} ({', '.join(dict.fromkeys(remarks[end]))}){sentence[end:]}"
    return sentence


def satisfies(stated: Figure, claimed: Figure) -> bool:
    """Whether the stated figure is the claimed one, or is within its bound."""
    if {stated.kind, claimed.kind} == {"date", "day"}:
        return stated.low % 10_000 == claimed.low % 10_000
    if stated.kind != claimed.kind:  # One may lack its unit, or look like a year.
        return _digits(stated) == _digits(claimed)
    if claimed.qualifier == "over":
        return stated.high >= claimed.middle
    if claimed.qualifier == "under":
        return stated.low <= claimed.middle
    slack = 0.0
    if claimed.kind != "date" and "about" in (claimed.qualifier, stated.qualifier):
        slack = 0.1 * abs(claimed.middle - claimed.unit.zero)
    return claimed.low - slack <= stated.high and stated.low <= claimed.high + slack


def difference(claimed: Sequence[Figure], stated: Sequence[Figure]) -> Difference | None:
    """The first figure of the claim that the sentence lacks, if it has others of that kind."""
    unclaimed = [each for each in stated if not any(satisfies(each, own) for own in claimed)]
    for own in claimed:
        others = [each.written for each in unclaimed if _counts_the_same(own, each)]
        if others and not any(satisfies(each, own) for each in stated):
            return Difference(own, list(dict.fromkeys(others))[:3])
    return None


def _counts_the_same(claimed: Figure, stated: Figure) -> bool:
    if claimed.kind in ("number", "place"):
        return claimed.kind == stated.kind and bool(claimed.neighbours & stated.neighbours)
    return claimed.kind == stated.kind or (claimed.kind, stated.kind) == ("day", "date")


def _counterparts(claimed: Figure, stated: Sequence[Figure]) -> Iterator[Figure]:
    """The figures of the claimed one's kind. "33 km (20.5 mi)" counts once, in the claim's unit."""
    alike = [each for each in stated if each.kind == claimed.kind]
    if claimed.kind == "number":  # Among many, or at another scale, a number counts other things.
        near = [each for each in alike if claimed.middle / 30 < each.middle < claimed.middle * 30]
        alike = [e for e in alike if _counts_the_same(claimed, e) or (e in near and len(near) < 3)]
    in_its_unit = [each for each in alike if each.unit.factor == claimed.unit.factor]
    return (each for each in in_its_unit or alike if each.qualifier in (None, "about"))


def _remark(claimed: Figure, stated: Figure) -> str | None:
    """The stated figure in the claim's terms, where the two are not written alike."""
    is_date = claimed.kind == "date"
    if claimed.qualifier in ("over", "under"):
        if stated.low > claimed.high:
            return f"{'after' if is_date else 'more than'} {claimed.written}"
        if stated.high < claimed.low:
            return f"{'before' if is_date else 'less than'} {claimed.written}"
    if is_date:
        return _period(claimed, stated) if _years_in(stated) < _years_in(claimed) else None
    if satisfies(stated, claimed):
        about = "about " if claimed.qualifier == "about" else ""
        is_same = (
            math.isclose(stated.middle, claimed.middle) and stated.unit[1:] == claimed.unit[1:]
        )
        return None if is_same else about + claimed.written
    if stated.unit.factor != claimed.unit.factor:
        converted = (stated.middle - claimed.unit.zero) / claimed.unit.factor
        return f"{converted:,.{0 if abs(converted) >= 100 else 1}f} {claimed.unit.written}"
    return None


def _period(claimed: Figure, date: Figure) -> str:
    """The decade or century of a date, as the claim names one."""
    year = int(date.low // 10_000)
    if satisfies(date, claimed):
        return f"in the {claimed.written}"
    if claimed.written.endswith("s"):
        return f"in the {year // 10 * 10}s"
    century = (year + 99) // 100
    return f"in the {century}{'st' if century == 21 else 'th'} century"


def _years_in(date: Figure) -> float:
    return date.high // 10_000 - date.low // 10_000 + 1


def _digits(figure: Figure) -> str:
    return re.sub(r"[^\d.]", "", figure.written) or figure.written.lower()
