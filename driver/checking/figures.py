"""Find the dates, numbers and measures in English text. tdb's SQL parsers give their values."""

import calendar
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tdb import sql
from tdb.db import Connection
from tdb.rows import Rows

_SQL = sql.queries("search/evidence")

_ONES = (
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_PLACES = (
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
    "eleventh", "twelfth", *(f"{word}th" for word in _ONES[12:]), "twentieth",
)  # fmt: skip
_WORDS = {
    "a": 1,
    **{word: n for words in (_ONES, _PLACES) for n, word in enumerate(words, 1)},
    **{word: 10 * n for n, word in enumerate(_TENS, 2)},
}

_MONTH = "|".join(rf"{month[:3]}(?:{month[3:]}|\.)?" for month in calendar.month_name[1:])
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_YEAR = r"(?:1\d|20)\d\d"
_SCALES = "thousand|million|billion|trillion"
_SOME_TENS = rf"(?:{'|'.join(_TENS)})"
_FIGURE = re.compile(
    rf"""
    (?<![\w.]) (?<!\d,)
    (?:
        (?P<date> (?:{_DAY}\ (?:of\ )?)? (?:{_MONTH}) (?:\ {_DAY})? ,?\ \d{{4}} | \d{{4}}-\d\d-\d\d)
      | (?P<day> {_DAY}\ (?:{_MONTH}) (?!\w) | (?:{_MONTH})\ {_DAY})
      | (?P<decade> {_YEAR}) ['’]?s
      | (?P<place> \d+(?:st|nd|rd|th) | (?i:(?:{_SOME_TENS}[- ])? (?:{"|".join(_PLACES)})(?!\w)))
        (?P<century> [- ][Cc]entury (?!\ BC))?
      | (?P<number>
            (?:(?<![\w)])[-−])? \d+ (?:,\d{{3}})* (?:\.\d+)?
          | (?i:a|one) (?=\ (?:{_SCALES}))
          | (?i:{_SOME_TENS} (?:[- ](?:{"|".join(_ONES[:9])}))? | {"|".join(_ONES[1:])})(?!\w)
        ) (?P<scale> \ (?:{_SCALES}))?
    )
    (?!\d|[.,]\d)
    """,
    re.VERBOSE,
)
_UNIT_AFTER = re.compile(r"[ -]?([^\W\d][\w/]*|°[CF])( \w+)?( \w+)?")
_UNIT_IN_LABEL = re.compile(r"(\w+ )?(\w+): $")
_QUALIFIER = re.compile(
    r"""(?ix) \b (?:
        (?P<over> over | above | after | at\ least | exceed\w*
          | (?:more|greater|larger|bigger|higher|taller|longer|heavier|later|older)\ than )
      | (?P<under> under | below | before | at\ most | up\ to | prior\ to
          | (?:less|fewer|smaller|lower|shorter|lighter|earlier|younger)\ than )
      | (?P<about> about | around | roughly | nearly | almost | approximately | some )
    ) \ (?:the\ )? (?:year\ )? \W? $"""
)


class Unit(NamedTuple):
    """A measure is `number * factor + zero` in the base unit."""

    written: str = ""
    factor: float = 1
    zero: float = 0


class Figure(NamedTuple):
    """A range of values: days as YYYYMMDD, or all that round to a number, in its base unit."""

    kind: str  # date, day (of any year), place (third), number, or a base unit such as m or kg.
    written: str
    low: float
    high: float
    end: int  # Where it ends in its text.
    qualifier: str | None = None  # over, under or about.
    unit: Unit = Unit()
    neighbours: frozenset[str] = frozenset()  # The words on each side say what a number counts.

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2


def read(conn: Connection, texts: Sequence[str]) -> list[list[Figure]]:
    """The figures of each text."""
    found = [list(_FIGURE.finditer(text)) for text in texts]
    spellings = {
        spelling
        for matches in found
        for match in matches
        for spelling in (_spelling(match), *_unit_spellings(match))
    }
    rows = Rows.fetch(conn, _SQL["values"], {"spellings": list(spellings)}).dicts()
    values = {row["spelling"]: row for row in rows}
    return [_joined([_figure(match, values) for match in matches]) for matches in found]


def _spelling(match: re.Match[str]) -> str:
    """As the parsers read it: in digits, and with a leap year for a day that has no year."""
    if match["date"] or match["day"]:
        return match["date"] or f"{match['day']} 2000"
    digits = (match["number"] or match["place"] or match["decade"]).lower()
    if digits[0].isalpha():
        digits = str(sum(_WORDS[word] for word in re.split("[- ]", digits)))
    return digits.rstrip("stndrh") + (match["scale"] or "")


def _unit_spellings(match: re.Match[str]) -> list[str]:
    """The words that may name a number's unit, likeliest first. "Area km2: 468" has it in front."""
    spellings = []
    if after := _UNIT_AFTER.match(match.string, match.end()):
        words = after[0].strip(" -").split()
        spellings += [" ".join(words[:n]) for n in range(len(words), 0, -1)]
        if words[0] == "in" and len(words) > 1:  # "5 in 1990" has no inches.
            spellings.remove("in")
    if label := _UNIT_IN_LABEL.search(match.string[: match.start()][-30:]):
        spellings += [label[0].rstrip(": "), label[2]]
    return spellings if match["number"] else []


def _figure(match: re.Match[str], values: Mapping[str, Mapping[str, Any]]) -> Figure | None:
    value, before = values[_spelling(match)], match.string[: match.start()][-30:]
    qualifier = _QUALIFIER.search(before)
    words = re.findall(r"[$€£]$|[a-z]{4,}(?=:? $)", before.lower())
    words += re.findall(r"^[ -]?(%|[a-z]{4})", match.string[match.end() :][:5].lower())
    figure = Figure(
        "date", match[0], 0, 0, match.end(), qualifier and qualifier.lastgroup,
        neighbours=frozenset(word[:4] for word in words),
    )  # fmt: skip
    if match["date"] or match["day"]:
        return _date(figure, value["day"], has_year=bool(match["date"])) if value["day"] else None
    if (number := value["number"]) is None:
        return None
    if match["century"]:
        return _years(figure, 100 * number - 100, 100 * number)
    if match["decade"]:
        return _years(figure, number, number + (9 if number % 100 or number >= 2000 else 99))
    if match["place"]:
        return figure._replace(kind="place", low=number, high=number)
    spelling = next((each for each in _unit_spellings(match) if values[each]["unit"]), None)
    if re.fullmatch(_YEAR, match[0]) and (not spelling or values[spelling]["unit"]["base"] == "s"):
        return _years(figure, number, number)
    # "7.2 million" is anything that rounds to it.
    digits = _spelling(match).split()[0].replace(",", "").replace("−", "-")
    half = 0.49 * (number / float(digits) if number else 1) / 10 ** len(digits.partition(".")[2])
    figure = figure._replace(kind="number", low=number - half, high=number + half)
    return (
        _measure(figure, match.string, spelling, values[spelling]["unit"]) if spelling else figure
    )


def _date(figure: Figure, key: str, has_year: bool) -> Figure:
    first = int(key.replace("-", "").ljust(8, "0"))
    if not has_year:
        return figure._replace(kind="day", low=first % 10_000, high=first % 10_000)
    return figure._replace(low=first, high=first if first % 100 else first + 31)


def _years(figure: Figure, first: float, last: float) -> Figure:
    return figure._replace(low=10_000 * first, high=10_000 * last + 1_231)


def _measure(number: Figure, text: str, spelling: str, known: Mapping[str, Any]) -> Figure:
    unit = Unit(spelling, known["factor"], known["zero"])
    follows = re.match(rf"[ -]?{re.escape(spelling)}", text[number.end :])
    return number._replace(
        kind=known["base"],
        written=number.written + (follows[0] if follows else f" {spelling}"),
        low=number.low * unit.factor + unit.zero,
        high=number.high * unit.factor + unit.zero,
        end=number.end + (follows.end() if follows else 0),
        unit=unit,
    )


def _joined(figures: Sequence[Figure | None]) -> list[Figure]:
    """A measure in two parts, such as 5 ft 11 in, is one figure."""
    joined: list[Figure] = []
    for each in filter(None, figures):
        if (
            joined
            and (last := joined[-1]).end + 1 + len(each.written) == each.end
            and last.kind == each.kind
            and last.unit.factor > each.unit.factor
        ):
            low, high = last.middle + each.low, last.middle + each.high
            written = f"{last.written} {each.written}"
            joined[-1] = last._replace(written=written, low=low, high=high, end=each.end)
        else:
            joined.append(each)
    return joined
