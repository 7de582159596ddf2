"""Whether two sources agree, on pairs of values from ordinary trades and with no rule set."""

import re
from pathlib import Path

import pytest
from feeds import groups

import tdb

PAIRS = re.findall(
    r"^(.+) ([=!]=) (.+)$", Path(__file__).with_name("pairs.txt").read_text("utf-8"), re.MULTILINE
)
# The load stops and asks about these: a decimal mark that nothing shows, or two currencies.
ASKED = {
    "3000 rpm == 3,000 RPM",
    "101.325 kPa == 1 atm",
    "8,848 m == 8848 m",
    "8848 m == 8.848 km",
    "9.580 s == 9.58 sec",
    "10 km == 10,000 m",
    "£5 != $5",
    "5 USD != 5 CAD",
    "¥1000 != €1000",
}
# These are the same, and are kept apart until an alias joins them.
MISSED = {
    "12-pack == 12 pack",
    "POINT(2.35 48.86) == POINT (2.35 48.86)",
    "1:25,000 == 1:25000",
    "6-4, 6-3 == 6-4 6-3",
    "2023/24 == 2023-24",
    "25 bps == 0.25%",
    "1000 IU == 1,000.0 IU",
    "noon == 12:00",
    "1h05 == 1:05",
    "lundi 15 janvier 2024 == 2024-01-15",
    "0317-8471 == 03178471",
}
# These are joined. In another attribute each pair is one value, such as Colorado, no or a date, and
# nothing in the pair tells which is meant.
NEED_EXACT = {
    "Co != CO",
    "Aaa != AAA",
    "NO != N",
    "1:10 != 01:10:00",
    "12-10-10 != 12/10/2010",
    "250.00 != 250.0 mg",
}


def claims_of(pairs):
    """Each pair has its own attribute and sources, so that no pair is evidence for another."""
    return [
        (f"{source}{number}", "o", str(number), value)
        for number, (first, _, second) in enumerate(pairs)
        for source, value in zip("ab", (first, second), strict=True)
    ]


def test_values_are_joined_if_they_are_the_same(db):
    pairs = [pair for pair in PAIRS if " ".join(pair) not in ASKED]
    tdb.load_claims(claims_of(pairs), dataset="d")
    agreeing = groups()
    wrong = {
        " ".join(pair)
        for number, pair in enumerate(pairs)
        if (agreeing[f"o.{number}"] == f"a{number}b{number}") != (pair[1] == "==")
    }
    assert wrong == MISSED | NEED_EXACT


def test_exact_parts_the_pairs_that_have_two_meanings(db):
    pairs = [pair for pair in PAIRS if " ".join(pair) in NEED_EXACT]
    tdb.load_claims(claims_of(pairs), dataset="d", compare="exact")
    assert ["|" in sources for sources in groups().values()] == [True] * len(NEED_EXACT)


def test_the_load_asks_where_it_cannot_tell(db):
    for pair in (pair for pair in PAIRS if " ".join(pair) in ASKED):
        with pytest.raises(tdb.TdbError, match=r"decimal|currency"):
            tdb.load_claims(claims_of([pair]), dataset="d")
