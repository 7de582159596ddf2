"""Suggested aliases of values."""

import pytest

import tdb

pytestmark = pytest.mark.usefixtures("db")


def suggested(**tables):
    """Each source lists its values for the objects in turn."""
    rows = [
        (source, f"o{n}", "country", value)
        for source, values in tables.items()
        for n, value in enumerate(values.split())
    ]
    tdb.load_claims(rows, dataset="d")
    return [row[1:3] for row in tdb.suggest_aliases("d") if row[0] == "value"]


def test_a_value_that_one_source_writes_wherever_the_others_write_another():
    codes = "US US US FR DE"
    assert suggested(a=codes, b=codes, c="USA USA USA FR AT") == [("USA", "US")]
    [row] = tdb.suggest_aliases("d").dicts()
    assert (row["attribute"], row["alias_record"], row["name_record"]) == ("country", "c", "a, b")
    tdb.load_aliases(tdb.suggest_aliases("d").dicts(), dataset="d")
    assert not tdb.suggest_aliases("d")


def test_a_source_that_is_merely_wrong_gets_no_alias():
    labels = "cat cat cat dog dog dog"
    assert (
        suggested(a=labels, b=labels, c="dog dog dog cat cat cat", d="cat cat cat cat cat cat")
        == []
    )


def test_one_meeting_is_enough_for_a_source_with_a_vocabulary_of_its_own():
    codes = "FR " * 9 + "NR"
    assert suggested(a=codes, b=codes, c="France " * 9 + "Nauru") == [
        ("France", "FR"),
        ("Nauru", "NR"),
    ]
