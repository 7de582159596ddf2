"""The key function: spellings that mean the same get the same key."""

import hashlib
import html
import re
import unicodedata
from collections.abc import Collection
from typing import NamedTuple

from tdb.loaders.claims.dates import read_clock, read_date
from tdb.loaders.claims.numbers import read_number

STYLES = {"date": ("mdy", "dmy"), "number": ("point", "comma")}
"""For each kind of value, the two ways in which sources write it."""

_LONGEST_KEY = 200
_READERS = {"number": read_number, "date": read_date}
_DIGIT = re.compile("[0-9]")
_PLAIN = str.maketrans("‘’“”−", "''\"\"-", "\u200b\u2060\ufeff\xad")
# NFKC would turn 10² into 102.
_NOT_RAISED = re.compile("[^²³¹\u2070-\u209f¼-¾\u2150-\u215f]+")
_ENTITY = re.compile(r"&#?\w{1,12};")
_ASIDES = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\bet\.? al\b|\bph\.? ?d\b|'|[\u0300-\u036f]")
_NOT_NAMES = frozenset(
    "and by with author authors editor editors eds dr prof professor mr mrs ms miss sir "  # noqa: SIM905
    "jr sr ii iii iv md esq".split()
)


class Reading(NamedTuple):
    """What a spelling means."""

    kind: str
    key: str | None  # None if it makes no claim.
    style: str | None = None  # The date order or decimal mark that this reading needs.


def fold(raw: str) -> str:
    """Text without its differences of case, spacing and Unicode form."""
    if not raw.isascii():
        raw = _NOT_RAISED.sub(_normalised, raw.translate(_PLAIN))
    return " ".join(raw.casefold().split())


def readings(raw: str, comparison: str, missing: Collection[str] = ()) -> list[Reading]:
    """One reading, or one for each style if those differ. `missing` holds folded text."""
    text = fold(raw)
    if text in missing:
        return [Reading("missing", None)]
    if comparison == "exact":
        return [Reading("text", _bounded(raw))]
    if comparison == "time":
        clock = read_clock(text)
        return [Reading("time" if clock else "missing", clock)]
    if comparison == "names" and (words := _name_words(text)):
        return [Reading("names", _bounded(" ".join(words)))]
    for kind, read in _READERS.items() if _DIGIT.search(text) else ():
        if comparison in (kind, "mixed") and any(keys := read(text)):
            if keys[0] == keys[1]:
                return [Reading(kind, keys[0])]
            styled = zip(keys, STYLES[kind], strict=True)
            return [Reading(kind, key, style) for key, style in styled if key]
    return [Reading("text", _bounded(text))]


def _normalised(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", match[0]).casefold())


def _name_words(text: str) -> list[str]:
    text = fold(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))
    bare = _ASIDES.sub("", unicodedata.normalize("NFD", text))
    words = set(re.split(r"[\s!-/:-@\[-`{-~\u2010-\u2027、。・]+", bare)) - _NOT_NAMES
    # A lone letter is an initial only in a script that has capitals.
    return sorted(word for word in words if len(word) > 1 or (word and not word.islower()))


def _bounded(key: str) -> str:
    """A key short enough for an index. It is longer than any that is left as it was."""
    if len(key) <= _LONGEST_KEY:
        return key
    return key[:_LONGEST_KEY] + hashlib.sha256(key.encode()).hexdigest()
