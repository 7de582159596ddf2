"""Pins keep who made them, when and why, and a steward's loop around them."""

from datetime import UTC, date, datetime

import openpyxl
import psycopg
import pytest
from docs.references import DOCS
from docs.test_docs import blocks
from feeds import write
from psycopg.conninfo import conninfo_to_dict, make_conninfo

import tdb

pytestmark = pytest.mark.usefixtures("db")

CLAIMS = [("crm", "c1", "city", "Oslo"), ("erp", "c1", "city", "Bergen")]


def decisions(columns="action, value, reason"):
    return tdb.query(f"SELECT {columns} FROM tdb.decisions ORDER BY decision_id").rows


def answers():
    tdb.iterate("d")
    return {row[:2]: row[2] for row in tdb.show("truths", "d")}


def alerts():
    tdb.iterate("d")
    return [row["message"] for row in tdb.show("alerts", "d").dicts() if row["kind"] == "pin"]


def test_a_stewards_loop(cli, tmp_path):
    crm = "id,email,city,phone\n1,ann@x.org,Oslo,555-1000\n2,bo@x.org,Rome,555-2000\n"
    erp = "id,email,city,phone\n7,BO@x.org,Roma,555-2000\n8,ann@x.org,Bergen,555-1111\n"
    files = [write(tmp_path, crm, "crm.csv"), write(tmp_path, erp, "erp.csv")]
    cli("load", "claims", *files, "--dataset", "d", "--match", "email")
    cli("iterate", "d")

    cli("show", "close_calls", "d", "-o", review := tmp_path / "review.xlsx")
    book = openpyxl.load_workbook(review)
    header, *rows = book.active.rows
    for row in rows:
        cells = {heading.value: cell for heading, cell in zip(header, row, strict=True)}
        if (cells["object"].value, cells["attribute"].value) == ("ann@x.org", "city"):
            cells["pin"].value = cells["erp"].value
            cells["reason"].value, cells["decided_by"].value = "She moved", "steward"
    book.save(review)
    assert "1 added" in cli("load", "pins", review, "--dataset", "d").stderr
    cli("sql", "CALL tdb.pin('d', 'bo@x.org', 'Roma', 'city', reason => 'Local names')")
    assert answers().items() >= {(("ann@x.org", "city"), "Bergen"), (("bo@x.org", "city"), "Roma")}
    assert "Bergen is pinned by steward" in cli("explain", "d", "ann@x.org").stdout
    assert alerts() == []

    write(tmp_path, erp.replace("Bergen", "Tromsø").replace("Roma", "ROMA"), "erp.csv")
    cli("load", "claims", files[1], "--dataset", "d", "--replace")
    cli("load", "pins", review, "--dataset", "d")
    alert = "Since steward pinned ann@x.org, city to 'Bergen', erp now says 'Tromsø'."
    assert alert in " ".join(cli("iterate", "d").stderr.split())
    assert len(alerts()) == 1

    tdb.pin("d", "ann@x.org", "Bergen", attribute="city", reason="Asked her")
    assert alerts() == []
    assert [reason for *_, reason in decisions()] == ["She moved", "Local names", "Asked her"]


@pytest.mark.parametrize("way", ["file", "query", "sql"])
def test_a_pins_own_columns_are_kept(way, tmp_path):
    tdb.load_claims(CLAIMS, dataset="d")
    names, row = (
        "object,attribute,value,decided_by,decided_at,reason",
        "c1,city,Oslo,me,2024-02-01,=",
    )
    query = f"SELECT * FROM (VALUES {tuple(row.split(','))}) AS t ({names})"
    if way == "file":
        tdb.load_pins(write(tmp_path, f"{names}\n{row}\n"), dataset="d")
    elif way == "query":
        tdb.load_pins(query=query, dataset="d")
    else:
        tdb.query("CALL tdb.load_pins('d', %s)", [query])
    kept = [("me", datetime(2024, 2, 1, tzinfo=UTC), "=")]
    assert tdb.query("SELECT decided_by, decided_at, reason FROM tdb.known_answers").rows == kept
    assert decisions("decided_by, decided_at, reason") == kept


def test_every_pin_and_unpin_stays_on_record():
    tdb.load_claims(CLAIMS, dataset="d")
    tdb.pin("d", "c1", "Oslo", attribute="city")
    tdb.pin("d", "c1", None, attribute="City", reason="Emigrated")
    assert answers() == {("c1", "city"): None}
    tdb.unpin("d", "c1", attribute="city", reason="Came back")
    assert answers() == {("c1", "city"): "Bergen"}
    for _ in range(2):
        tdb.load_pins([("c1", "city", "Oslo")], dataset="d")
    tdb.load_pins(dataset="d", clear=True)
    assert decisions() == [
        ("pin", "Oslo", None),
        ("pin", None, "Emigrated"),
        ("unpin", None, "Came back"),
        ("pin", "Oslo", None),
        ("unpin", None, None),
    ]


@pytest.mark.parametrize(
    ("how", "one", "other"), [("time", "9:00", "10:00"), ("set", "a;b", "c"), ("number", 1, 2)]
)
def test_any_kind_of_value_can_be_pinned_to_no_answer(how, one, other, caplog):
    tdb.load_claims([("a", "x", one), ("b", "x", other)], dataset="d", compare=how)
    assert tdb.load_pins([("x", "(No answer)")], dataset="d").unparsed == 0
    assert answers() == {("x", None): None}


@pytest.mark.parametrize(
    ("claimed", "pinned"), [("red;blue", {"blue", "red"}), ("25/12/2024", date(2024, 12, 25))]
)
def test_a_pin_from_python_keeps_its_type(claimed, pinned):
    compare = "set" if ";" in claimed else None
    tdb.load_claims([("a", "x", claimed)], dataset="d", compare=compare)
    tdb.pin("d", "x", pinned)
    tdb.iterate("d")
    assert tdb.query("SELECT supporters FROM tdb.truths WHERE pinned").rows == [(1,)]


def test_a_pin_follows_its_object_through_an_alias():
    tdb.load_claims([*CLAIMS, ("web", "C-1", "city", "Oslo")], dataset="d")
    tdb.pin("d", "C-1", "Oslo", attribute="city", reason="Seen")
    tdb.load_aliases([("object", "C-1", "c1")], dataset="d")
    assert tdb.query("SELECT object, reason FROM tdb.known_answers").rows == [("c1", "Seen")]
    assert "erp now says 'Bergen'" in alerts()[0]
    tdb.unpin("d", "C-1", attribute="city")
    assert not tdb.query("TABLE tdb.known_answers")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("pin('d', 'c2', 'Oslo', 'city')", "no object 'c2'"),
        ("pin('d', 'c1', 'Oslo', 'town')", "no attribute 'town'"),
        ("pin('d', 'c1', 'Oslo')", "Name the attribute"),
        ("pin('d', 'c1', ' ', 'city')", "NULL pins no answer"),
        ("unpin('d', 'c1', 'city')", "is not pinned"),
    ],
)
def test_a_pin_that_cannot_be_meant_is_refused(call, message):
    tdb.load_claims(CLAIMS, dataset="d")
    with pytest.raises(tdb.TdbError, match=message):
        tdb.query(f"CALL tdb.{call}")
    assert decisions() == []


def test_the_documented_grants_suffice_and_keep_pinning_apart_from_loading(databases, db):
    name = conninfo_to_dict(db)["dbname"]
    databases.as_admin(f"REVOKE ALL ON DATABASE {name} FROM public")  # As on the local server.
    [grants] = [block for block in blocks(DOCS / "nightly.md", "sql") if "GRANT" in block]
    roles = {role: f"{role}_{name}" for role in ("nightly", "steward")}
    for role, unique in roles.items():
        grants = grants.replace(role, unique)
    databases.as_admin(grants.replace("DATABASE tdb", f"DATABASE {name}"), db)

    def login(role):
        return make_conninfo(db, user=roles[role], password="change me")

    def run(role, statement):
        with psycopg.connect(login(role), autocommit=True) as conn:
            conn.execute(statement)

    load = "CALL tdb.load_claims('d', $$ SELECT 'a' AS source, 'x' AS object, 1 AS value $$)"
    run("nightly", f"{load}; CALL tdb.iterate('d')")
    run("steward", "CALL tdb.pin('d', 'x', '2'); TABLE tdb.close_calls; CALL tdb.unpin('d', 'x')")
    tdb.pin("d", "x", 3, db=login("steward"))
    assert decisions("decided_by") == [(roles["steward"],)] * 3
    for statement in (load, load.replace("load_claims", "load_pins"), "CALL tdb.iterate('d')"):
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            run("steward", statement)
