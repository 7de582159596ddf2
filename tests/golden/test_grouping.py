"""Which records a list of rules joins."""

import random

import pytest

import tdb

pytestmark = pytest.mark.usefixtures("db")


def grouped(records):
    """A record is its source's letter, perhaps a number, and its key under each rule."""
    names, *_ = zip(*records, strict=True)
    [(groups, _)] = tdb.query(
        "SELECT * FROM tdb_truth.group_records(%s::integer[], %s::text[])",
        [[ord(name[0]) for name in names], [list(record[1:]) for record in records]],
    )
    members = {}
    for group, name in zip(groups, names, strict=True):
        members.setdefault(group, []).append(name)
    return sorted(sorted(group) for group in members.values())


CASES = {
    "an empty key joins nothing": ("a:-:- b:-:-", "a b"),
    "a later rule adds to a group": ("a:k:t b:k:t c:-:t", "a,b,c"),
    "by the key of any of its records": ("a:k:t b:k:u c:-:u", "a,b,c"),
    "a source's twins stay out": ("a1:k:- a2:k:- b:k:- c:k:-", "a1 a2 b,c"),
    "the first rule wins": ("a1:k:t a2:-:u b:k:u", "a1,b a2"),
    "what is left over pairs up": ("a1:k:t b1:k:t a2:x:t b2:y:t", "a1,b1 a2,b2"),
    "a remake leaves a bare title in doubt": ("a1:k:t b:k:t a2:x:t c:-:t", "a1,b a2 c"),
    "a group joins by two keys": ("a:k:t b:k:u c:-:t d:-:u", "a,b,c,d"),
    "but never two of one source": ("a:k:t b:k:u c1:-:t c2:-:u", "a,b,c1 c2"),
}


@pytest.mark.parametrize(("records", "groups"), CASES.values(), ids=CASES)
def test_groups(records, groups):
    given = [[None if key == "-" else key for key in r.split(":")] for r in records.split()]
    assert grouped(given) == [group.split(",") for group in groups.split()]


def test_no_group_has_two_records_of_a_source_whatever_their_order():
    generator = random.Random(1)
    keys = [None, *map(str, range(150))]
    records = [
        (f"{generator.choice('abcde')}{n}", *generator.choices(keys, k=3)) for n in range(400)
    ]
    groups = grouped(records)
    assert max(map(len, groups)) == 5
    assert all(len({name[0] for name in group}) == len(group) for group in groups)
    generator.shuffle(records)
    assert grouped(records) == groups
