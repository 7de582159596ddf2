"""Truth and pins."""

import pytest
from feeds import counts, revision, write

import tdb
from tdb import TdbError


@pytest.fixture(autouse=True)
def claims(db):
    rows = [
        ("a", "x", "price", "1,200.0"),
        ("b", "x", "price", "900"),
        ("a", "x", "day", "2024-02-01"),
        ("b", "x", "day", "2024-03-03"),
    ]
    tdb.load_claims(rows, dataset="d")


def matched(table="gold"):
    """The facts that the answers name."""
    query = f"""
        SELECT facts.value FROM tdb_truth.{table}
        JOIN tdb_truth.facts USING (dataset_id, object_id, key)
        WHERE until_revision IS NULL ORDER BY 1
    """
    return [value for (value,) in tdb.query(query)]


def test_truth_is_read_by_the_datasets_rules_and_changes_nothing(cli, tmp_path):
    path = write(tmp_path, "Object,Price,Day,Note\nx,1200,1 Feb 2024,checked\ny,5,,\n")
    result = cli("load", "truth", path, "--dataset", "d", "--wide")
    assert "Read 6 values for d: 3 added, 2 empty, 1 rejected." in result.stderr
    assert "No source speaks of 1 of these objects" in result.stderr
    assert matched() == ["1,200.0", "2024-02-01"]
    assert tdb.query("SELECT count(*) FROM tdb_truth.facts").rows == [(4,)]
    assert revision() == 1
    tdb.load_claims([("a", "y", "price", "5.0")], dataset="d")
    assert "5.0" in matched()


def test_truth_follows_a_change_of_rules():
    tdb.load_truth(
        [("x", "price", "1199"), ("x", "day", "01/02/2024")], dataset="d", date_order="dmy"
    )
    assert matched() == ["2024-02-01"]
    tdb.load_claims(dataset="d", tolerance=2)
    assert matched() == ["1,200.0", "2024-02-01"]
    tdb.load_claims(dataset="d", compare="exact")
    assert matched() == []
    tdb.load_claims(dataset="d", compare="auto")
    assert matched() == ["1,200.0", "2024-02-01"]


def test_later_truth_updates_replaces_and_clears():
    tdb.load_truth([("x", "price", "900"), ("x", "day", "2024-03-03")], dataset="d")
    changed = tdb.load_truth([("x", "price", "1200")], dataset="d")
    assert (counts(changed), matched()) == ({"total": 1, "changed": 1}, ["1,200.0", "2024-03-03"])
    assert tdb.load_truth([("x", "price", "1200")], dataset="d", replace=True).withdrawn == 1
    assert tdb.load_truth(dataset="d", clear=True).withdrawn == 1
    assert matched() == []


def test_pins_are_apart_from_truth_and_make_results_stale():
    tdb.load_pins(query="SELECT 'x' AS object, 900.0 AS price", wide=True, dataset="d")
    assert (matched("pins"), matched("gold"), revision()) == (["900"], [], 2)
    assert tdb.query("SELECT kind, object, value FROM tdb.known_answers").rows == [
        ("pin", "x", "900.0")
    ]
    tdb.load_pins(dataset="d", clear=True)
    assert (matched("pins"), revision()) == ([], 3)


@pytest.mark.parametrize(
    ("verb", "rows", "dataset", "message"),
    [
        (tdb.load_truth, [("x", "price", "1")], "other", "no dataset called 'other'"),
        (tdb.load_truth, [("x", "1")], "d", "names no attribute"),
        (tdb.load_truth, [("z", "price", "1")], "d", "speaks of any of these objects"),
        (tdb.load_truth, [("x", "day", "01/02/2024")], "d", "--date-order mdy or --date-order dmy"),
        (tdb.load_pins, [("x", "price", "1"), ("x", "price", "2")], "d", "one value"),
    ],
)
def test_answers_that_cannot_be_meant_are_refused(verb, rows, dataset, message):
    with pytest.raises(TdbError, match=message):
        verb(rows, dataset=dataset)
    assert tdb.query("SELECT * FROM tdb.known_answers").rows == []
