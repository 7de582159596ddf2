"""The rules prefer, keep and together, and ties."""

import logging

import pytest

import tdb

pytestmark = pytest.mark.usefixtures("db")

ADDRESSES = """
    a,c1,Ann,1 Alpha Rd,90210
    b,c1,Ann,9 Zeta St,10001
"""


def load(text, columns="name,street,zip", **options):
    rows = [line.strip().split(",") for line in text.strip().splitlines()]
    tdb.load_claims(rows, dataset="d", columns=f"source,object,{columns}", wide=True, **options)


def golden(**rules):
    """Rules are given as in keep_name="longest", or keep="longest" for every attribute."""
    for name, value in rules.items():
        rule, _, attribute = name.partition("_")
        tdb.set_rule("d", rule, value, attribute=attribute or None)
    tdb.iterate("d")
    return {row[:2]: row[2] for row in tdb.show("truths", "d")}


def address(answers):
    return answers["c1", "street"], answers["c1", "zip"]


def test_an_objects_ties_go_to_one_source():
    load(ADDRESSES)
    assert address(golden()) == ("1 Alpha Rd", "90210")
    assert {row[1] for row in tdb.show("close_calls", "d")} >= {"street", "zip"}


def test_ties_go_to_a_source_that_can_settle_them_all():
    load("a,c1,,,90210\nb,c1,,9 Zeta St,10001\nc,c1,,1 Alpha Rd,")
    tdb.iterate("d", method="voting")
    assert address(golden()) == ("9 Zeta St", "10001")


def test_a_tie_follows_the_source_of_a_pin():
    load(ADDRESSES)
    tdb.load_pins([("c1", "street", "9 Zeta St")], dataset="d")
    tdb.iterate("d", method="voting")
    assert address(golden()) == ("9 Zeta St", "10001")


def test_the_first_preferred_source_that_speaks_wins(cli):
    rows = {"x": "a:1 b:1 crm:2 erp:3", "y": "a:1 b:1 crm:2", "z": "a:1 b:1 c:2", "p": "a:1 erp:3"}
    claims = [(*said.split(":"), name) for name, row in rows.items() for said in row.split()]
    tdb.load_claims(claims, dataset="d", columns="source,value,object")
    tdb.load_pins([("p", "1")], dataset="d")
    assert list(golden(prefer="erp,crm").values()) == ["1", "3", "2", "1"]
    assert "comes from erp, by the rule prefer" in cli("explain", "d", "x").stdout
    assert not {"x", "y"} & {row[0] for row in tdb.show("close_calls", "d")}
    assert golden(prefer="auto")["x", None] == "1"


@pytest.mark.parametrize(
    ("keep", "name", "size"),
    [
        ("best", "Bo E", "20"),
        ("longest", "Bo Ek Jr", "100"),
        ("shortest", "Cy", "9"),
        ("min", "Bo E", "9"),
        ("max", "Cy", "100"),
        ("latest", "Cy", "100"),
    ],
)
def test_keep_picks_a_value_and_leaves_the_ratings_alone(keep, name, size):
    rows = "a,x,Bo E,20,2021\nb,x,Bo E,20,2022\nc,x,Bo Ek Jr,9,2020\nd,x,Cy,100,2023"
    load(rows, "name,size,seen", time="seen")
    golden(stale="no")
    ratings = tdb.show("reliability", "d")
    assert golden(keep=keep) == {("x", "name"): name, ("x", "size"): size}
    assert tdb.show("reliability", "d") == ratings


def test_keep_all_unites_sets(cli):
    load("a,x,red;blue\nb,x,Red;green\nc,x,red\na,y,red;blue\nb,y,red", "tags", compare="set")
    united = golden(keep="all")
    assert united["x", "tags"].lower() == '["blue", "green", "red"]'
    assert united["y", "tags"].lower() == '["blue", "red"]'
    assert all(member["chosen"] for member in tdb.show("members", "d").dicts())
    assert "by the rule keep all" in cli("explain", "d", "x").stdout


def test_a_group_comes_from_one_source_even_against_a_vote():
    load("a,c1,,1 Alpha Rd,11111\nb,c1,,1 Alpha Rd,22222\nc,c1,,9 Zeta St,33333\nd,c1,,5 Elm,33333")
    assert address(golden()) == ("1 Alpha Rd", "33333")
    assert address(golden(together_street="address", together_zip="address"))[1] == "11111"
    assert address(golden(prefer_zip="d")) == ("5 Elm", "33333")


def test_what_the_groups_source_leaves_out_has_no_answer():
    load("a,c1,Ann,1 Alpha Rd,\nb,c1,Ann,9 Zeta St,10001")
    answers = golden(together_street="address", together_zip="address", prefer="a")
    assert address(answers) == ("1 Alpha Rd", None)
    assert tdb.show("truths", "d", wide=True).rows == [("c1", "Ann", "1 Alpha Rd", None)]


def test_a_rule_that_can_do_nothing_is_pointed_out(caplog):
    caplog.set_level(logging.INFO, "tdb")
    load(ADDRESSES)
    tdb.load_rules([("prefer", "erp")], dataset="d")
    golden(keep_name="all", keep_zip="latest")
    for words in ("'erp', which is not a source", "leaves name alone", "needs times"):
        assert words in caplog.text
