"""Aliases, and sets that come as repeated rows. Both can be undone."""

import json

import pytest
from feeds import claims, counts, write

import tdb
from tdb import TdbError

pytestmark = pytest.mark.usefixtures("db")

ROWS = [
    ("acme", "Burma", "NYC"),
    ("Acme Inc", "Peru", "Lima"),
    ("best", "Myanmar", "New York"),
    ("best", "Burma", "Rangoon"),
]
ALIASES = [
    ("source", "Acme Inc", "acme"),
    ("object", "Burma", "Myanmar"),
    ("value", "nyc", "New York"),
]


def test_aliases_join_hold_for_later_loads_and_can_be_undone():
    tdb.load_claims(ROWS, dataset="d")
    assert tdb.load_aliases(ALIASES, dataset="d").added == 3
    assert tdb.load_aliases(ALIASES, dataset="d").load_id is None
    later = [("Acme Inc", "Chile", "NYC"), ("new", "Burma", "NYC")]
    tdb.load_claims(later, dataset="d")
    assert set(claims()) == {
        ("acme", "Myanmar", "New York"),
        ("acme", "Peru", "Lima"),
        ("acme", "Chile", "New York"),
        ("best", "Myanmar", "New York"),
        ("new", "Myanmar", "New York"),
    }
    assert tdb.iterate("d").sources == 3
    tdb.load_aliases(dataset="d", clear=True)
    assert set(claims()) == {*ROWS, *later}
    assert tdb.iterate("d").sources == 4


def test_a_chain_is_followed_and_one_alias_is_undone_by_naming_itself():
    tdb.load_claims([("a", "x", "1"), ("b", "y", "1")], dataset="d")
    tdb.load_aliases([("object", "x", "y"), ("Object", "y", "z")], dataset="d")
    assert claims() == [("a", "z", "1"), ("b", "z", "1")]
    tdb.load_aliases([("object", "y", "y")], dataset="d")
    assert claims() == [("a", "y", "1"), ("b", "y", "1")]


def test_a_values_alias_may_hold_for_one_attribute_and_reaches_members():
    rows = [("a", "x", "city", "NY"), ("a", "x", "state", "NY"), ("a", "x", "seen", ["NY", "LA"])]
    tdb.load_claims(rows, dataset="d")
    tdb.load_aliases([("value", "NY", "New York", name) for name in ("city", "seen")], dataset="d")
    found = dict(claims(columns="attribute, value"))
    assert (found["city"], found["state"]) == ("New York", "NY")
    assert json.loads(found["seen"]) == ["LA", "New York"]


def test_pins_follow_their_objects_there_and_back():
    def pinned():
        return sorted(tdb.query("SELECT object, value FROM tdb.known_answers"))

    tdb.load_claims(ROWS, dataset="d")
    pins = [("Burma", "Yangon"), ("Myanmar", "Yangon"), ("Peru", "Lima")]
    tdb.load_pins(pins, dataset="d")
    tdb.load_aliases(ALIASES, dataset="d")
    assert pinned() == pins[1:]
    with pytest.raises(TdbError, match="two values in the pins"):
        tdb.load_aliases([("object", "Peru", "Myanmar")], dataset="d")
    tdb.load_aliases(dataset="d", clear=True)
    assert pinned() == pins


@pytest.mark.parametrize(
    ("aliases", "message"),
    [
        ([("thing", "x", "y")], "line 1: the kind is 'thing'"),
        ([("object", "x", "")], "both an alias and a name"),
        ([("object", "x", "y"), ("object", "x", "z")], "line 2: 'x' is already an alias of 'y'"),
        ([("object", "x", "y"), ("object", "y", "x")], "lead back"),
        ([("value", "x", "y", "colour")], "no attribute 'colour'"),
    ],
)
def test_aliases_that_cannot_be_meant_are_refused(aliases, message):
    tdb.load_claims(ROWS, dataset="d")
    with pytest.raises(TdbError, match=message):
        tdb.load_aliases(aliases, dataset="d")


def test_lookalike_objects_are_pointed_out_and_never_joined(cli, tmp_path):
    path = write(
        tmp_path,
        """
        source,object,value
        a,Côte d'Ivoire,1
        b,Cote dIvoire,1
        c,Côte d'Ivoire,1
        a,Philippines,2
        c,Philippines,2
        b,Phillippines,2
        a,Iceland,3
        a,Ireland,4
        a,Flight 1234,5
        b,Flight 1235,6
        """,
    )
    load, review = ("load", "claims", "--dataset", "d"), tmp_path / "review.csv"
    assert "may be one object, and so may 1 more" in cli(*load, path).stderr
    assert len(set(claims(columns="object"))) == 8
    assert "Wrote 2 suggestions" in cli(*load, "--suggest-aliases", review).stderr
    assert "exists" in cli(*load, "--suggest-aliases", review).stderr
    cli("load", "aliases", review, "--dataset", "d")
    assert {("b", "Côte d'Ivoire", "1"), ("b", "Philippines", "2")} < set(claims())


def test_objects_that_name_one_date_are_suggested():
    names = {
        "a": ["2024-03-01|Oslo", "2024-01-03|Oslo", "2024-03-25|Oslo"],
        "b": ["2024-03-01|Oslo", "2024-01-03|Oslo", "2024-03-25|Oslo"],
        "c": ["03/01/2024|Oslo", "03/25/2024|Oslo", "25 Mar 2024|Rome"],
    }
    rows = [(source, name, name + source) for source, own in names.items() for name in own]
    tdb.load_claims(rows, dataset="d")
    assert [row[:4] for row in tdb.suggest_aliases("d")] == [
        ("object", "03/01/2024|Oslo", "2024-03-01|Oslo", "the same date"),
        ("object", "03/25/2024|Oslo", "2024-03-25|Oslo", "the same date"),
    ]


def test_repeated_rows_become_a_set_and_back(cli, tmp_path):
    rows = "a,x,sport\na,x,politics\nb,x,Politics\nb,x,sport\nb,x,sport\nc,x,sport\n"
    path = write(tmp_path, "source,object,value\n" + rows)
    assert "give --as set" in cli("load", "claims", path, "--dataset", "d").stderr
    tdb.load_claims(dataset="d", compare="set")
    sizes = [(source, len(json.loads(value))) for source, _, value in claims()]
    assert (sizes, len(set(claims(columns="value")))) == ([("a", 2), ("b", 2), ("c", 1)], 2)
    assert counts(tdb.load_claims(path, dataset="d")) == {"total": 6, "unchanged": 3, "members": 3}
    tdb.load_claims(dataset="d", compare="text")
    assert {value.lower() for (value,) in claims(columns="value")} == {"politics", "sport"}


def test_an_alias_does_not_widen_an_earlier_replace():
    tdb.load_claims([("Acme Inc", "x", "1")], dataset="d", replace=True)
    tdb.load_claims([("acme", "z", "3")], dataset="d", replace=True)
    tdb.load_aliases(ALIASES[:1], dataset="d")
    assert claims() == [("acme", "x", "1"), ("acme", "z", "3")]
    assert tdb.load_claims([("acme", "z", "4")], dataset="d", replace=True).withdrawn == 1
    tdb.load_claims(dataset="d", compare="exact")
    assert claims() == [("acme", "z", "4")]
    tdb.load_aliases(dataset="d", clear=True)
    assert claims() == [("acme", "z", "4")]


def test_a_sources_names_share_its_date_order():
    tdb.load_claims([("acme", "x", "01/02/2024")], dataset="d", date_order="dmy")
    tdb.load_aliases(ALIASES[:1], dataset="d")
    tdb.load_claims([("Acme Inc", "z", "03/04/2024")], dataset="d")
    months = {name: time.month for name, time in claims(columns="object, value_time")}
    assert months == {"x": 2, "z": 4}


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_where_joined_names_disagree_the_one_that_needs_no_alias_wins(order):
    rows = [("Acme Inc", "x", "Ash"), ("acme", "x", "Elm")]
    for position in order:
        tdb.load_claims([rows[position]], dataset="d")
    tdb.load_aliases(ALIASES[:1], dataset="d")
    assert claims() == [("acme", "x", "Elm")]
    assert tdb.query("SELECT raw_value FROM tdb.contradictions").rows == [("Ash",)]


def test_a_pin_takes_the_place_of_one_under_another_name():
    tdb.load_claims(ROWS, dataset="d")
    tdb.load_pins([("Burma", "Rangoon")], dataset="d")
    tdb.load_aliases(ALIASES, dataset="d")
    tdb.load_pins([("Myanmar", "Yangon")], dataset="d")
    assert tdb.query("SELECT object, value FROM tdb.known_answers").rows == [("Myanmar", "Yangon")]


def test_an_alias_for_all_attributes_goes_on_by_one_for_a_single_attribute():
    tdb.load_claims([("a", "x", name, "1") for name in "pq"], dataset="d")
    tdb.load_aliases([("object", "x", "y", ""), ("object", "y", "z", "q")], dataset="d")
    assert claims(columns="object, attribute") == [("y", "p"), ("z", "q")]


@pytest.mark.parametrize("loads", [["pq", "p"], ["pq", "pr", "pq"], ["p", "pq", "pq"]])
def test_a_set_has_the_members_that_its_source_last_gave(loads):
    for members in loads:
        tdb.load_claims([("a", "x", member) for member in members], dataset="d", replace=True)
    tdb.load_claims(dataset="d", compare="set")
    assert json.loads(claims()[0][-1]) == list(loads[-1])


def test_a_lone_row_is_one_member_where_members_come_as_rows():
    rows = [("a", "x", "Smith, J."), ("b", "x", "Smith, J."), ("b", "x", "Lee, A.")]
    tdb.load_claims([*rows, ("b", "y", "Ray, B."), ("c", "y", "p, q")], dataset="d", compare="set")
    assert [len(json.loads(value)) for *_, value in claims()] == [1, 2, 1, 2]
