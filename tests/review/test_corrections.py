"""The errors that a source's owner is told of."""

import tdb


def corrections(disputes, **options):
    """Three sources give each answer, and `odd` gives the value beside it."""
    claims = [(s, name, answer) for name, (answer, _) in disputes.items() for s in "abc"]
    claims += [("odd", name, value) for name, (_, value) in disputes.items()]
    tdb.load_claims(claims, dataset="d", **options)
    tdb.iterate("d")
    rows = tdb.show("corrections", "d").dicts()
    assert all(disputes[row["object"]] == (row["answer"], row["value"]) for row in rows)
    assert {row["source"] for row in rows} == {"odd"}
    return [(row["object"], row["gap"] and float(row["gap"])) for row in rows]


def test_the_largest_errors_come_first_and_rounding_is_none(db):
    disputes = {
        "small": ("117.25", "117.27"),
        "large": ("117.25", "-95.5"),
        "zero": ("0.3", "0"),
        "one digit": ("140", "100"),
        "fewer decimals": ("117.254", "117.25"),
        "more decimals": ("117.3", "117.2512"),
        "thousands": ("1234567", "1235000"),
    }
    assert corrections(disputes, compare="quantity") == [
        ("large", 212.75), ("one digit", 40), ("zero", 0.3), ("small", 0.02),
    ]  # fmt: skip


def test_a_year_is_not_rounded(db):
    assert corrections({"born": ("1993", "1990")}) == [("born", 3)]


def test_dates_differ_by_days(db):
    disputes = {"near": ("2024-01-01", "2024-01-02"), "far": ("2024-01-01", "2024-02-01")}
    assert corrections(disputes) == [("far", 31), ("near", 1)]


def test_a_tie_is_no_error(db):
    claims = [("a", "tie", "x"), ("b", "tie", "y"), *zip("cde", ["lost"] * 3, "xxy", strict=True)]
    tdb.load_claims(claims, dataset="d")
    tdb.iterate("d")
    assert tdb.query("SELECT source, value, answer, gap FROM tdb.corrections").rows == [
        ("e", "y", "x", None)
    ]
