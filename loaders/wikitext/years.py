"""Find the year in which a source was published."""

import re
from datetime import date

from tdb.loaders.wikitext.rules import Rules

_YEAR = re.compile(r"(?<![0-9])(?:1[0-9]|20)[0-9]{2}(?![0-9])")
# A year that stands alone or in a date, and not in an identifier, a decimal or a range of pages.
_IN_TEXT = re.compile(
    r"""
    (?<![0-9A-Za-z#§/=_%]) (?<![0-9][.:–—-]) (?<![0-9)]:\ )
    (?:[0-9]{1,2}[./-][0-9]{1,2}[./-])?
    (?P<year>(?:1[0-9]|20)[0-9]{2})
    (?:[a-z] | [./-][0-9]{1,2}[./-][0-9]{1,2} | [-–/](?:[0-9]{2})(?=\)))?
    (?![0-9A-Za-z_] | [./–—-][0-9])
    """,
    re.VERBOSE,
)
_LINK = re.compile(r"://\S+|\b10\.[0-9]{4,9}/\S+")
# In free text, a number from before printing or after next year is more likely a page.
_PLAUSIBLE = range(1450, date.today().year + 2)
_CONTEXT = 70


def of_date(written: str) -> int | None:
    """The year in a field that holds a date."""
    return int(found[0]) if (found := _YEAR.search(written)) else None


def in_text(words: str, rules: Rules) -> int | None:
    """The year of publication in a hand-written source: one in parentheses, or else the first."""
    first = None
    words = _LINK.sub("", words) if "/" in words else words
    for found in _IN_TEXT.finditer(words) if _YEAR.search(words) else ():
        year, (start, end) = int(found["year"]), found.span()
        in_parentheses = words.startswith(")", end)
        if (
            year in _PLAUSIBLE
            and (in_parentheses or not first)
            and not rules.before_other_number.search(words, max(start - _CONTEXT, 0), start)
            and not rules.after_other_number.match(words, end)
        ):
            if in_parentheses:
                return year
            first = year
    return first
