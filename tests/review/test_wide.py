"""The answers as a typed table with a column for each attribute."""

from datetime import UTC, date, datetime, time
from decimal import Decimal

import openpyxl
import psycopg
import pytest
from pyarrow import parquet

import tdb

HEADER = ["source", "object", "price", "zip", "opened", "seen", "opens", "listed", "tags", "note"]
ROWS = [
    ["a", "x", "1.200", "00501", "25.12.2011", "2024-02-01 10:30", "9:05 PM", "Y", ["q", "p"],
     "=1+1"],
    ["a", "y", "0,5", "10001", "1 May 2012", "2024-02-02", "08:00", "no", ["p"], None],
    ["a", "z", "ask us", "10002", None, None, None, None, None, None],
]  # fmt: skip
COLUMNS = ["object", "price", "price_text", *HEADER[3:]]
WIDE = [
    ("x", 1200, None, "00501", date(2011, 12, 25), datetime(2024, 2, 1, 10, 30, tzinfo=UTC),
     time(21, 5), True, ["p", "q"], "=1+1"),
    ("y", Decimal("0.5"), None, "10001", date(2012, 5, 1), datetime(2024, 2, 2, tzinfo=UTC),
     time(8), False, ["p"], None),
    ("z", None, "ask us", "10002", None, None, None, None, None, None),
]  # fmt: skip


@pytest.fixture
def shops(db):
    compare = {"opens": "time", "listed": "boolean"}
    tdb.load_claims(ROWS, dataset="d", columns=HEADER, wide=True, compare=compare)
    tdb.iterate("d")


def test_each_attribute_has_a_column_of_its_type(shops):
    assert tdb.show("truths", "d", wide=True) == tdb.Rows(COLUMNS, WIDE)


def test_files_hold_the_same_table(shops, cli, tmp_path):
    for name in ("t.xlsx", "t.parquet"):
        assert "Wrote 3 rows" in cli("show", "truths", "d", "--wide", "-o", tmp_path / name).stderr
    assert [
        tuple(row.values()) for row in parquet.read_table(tmp_path / "t.parquet").to_pylist()
    ] == WIDE
    header, first, *_ = openpyxl.load_workbook(tmp_path / "t.xlsx").active.values
    assert (list(header), first[:5]) == (
        COLUMNS,
        ("x", 1200, None, "00501", datetime(2011, 12, 25)),
    )


def test_the_view_follows_the_current_run_and_the_bi_login_reads_it(shops, reader):
    tdb.create_wide_view("d", 'public."My shops"')
    with psycopg.connect(reader, autocommit=True) as bi:
        assert bi.execute('TABLE "My shops" ORDER BY object').fetchall() == WIDE
        tdb.load_claims([("a", "z", "price", 7)], dataset="d")
        tdb.iterate("d")
        price = """SELECT price FROM "My shops" WHERE object = 'z'"""
        assert bi.execute(price).fetchall() == [(7,)]
        tdb.create_wide_view("d", '"My shops"')
        assert "price_text" not in [c.name for c in bi.execute('TABLE "My shops"').description]


def test_any_attribute_can_name_a_column(conn):
    names = ["object", "x" * 70 + "1", "x" * 70 + "2", "a\"; DROP --'%s"]
    tdb.load_claims([("a", "o", name, f"v{n}") for n, name in enumerate(names)], dataset="d'%")
    tdb.iterate("d'%")
    assert tdb.show("truths", "d'%", wide=True).columns == ["object", *names]
    conn.execute("CALL tdb.create_wide_view('d''%', 'w')")
    assert conn.execute("TABLE w").fetchall() == [("o", "v0", "v1", "v2", "v3")]


def test_a_dataset_without_attributes_has_a_column_called_value(db):
    tdb.load_claims([("a", "o", "1,200.5")], dataset="d")
    tdb.iterate("d")
    assert tdb.show("truths", "d", wide=True).dicts() == [{"object": "o", "value": 1200.5}]


@pytest.mark.parametrize(
    ("name", "message"),
    [("mine", "is not a wide view"), ("tdb.w", "tdb's own"), ("a b", "not a valid identifier")],
)
def test_a_view_replaces_nothing_else(shops, conn, name, message):
    conn.execute("CREATE VIEW mine AS SELECT 1")
    with pytest.raises(tdb.TdbError, match=message):
        tdb.create_wide_view("d", name)
