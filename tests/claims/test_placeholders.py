"""Texts that mean no value, and values that can be read in two ways."""

import pytest
from feeds import claims, groups

import tdb
from tdb import TdbError

pytestmark = pytest.mark.usefixtures("db")

LABELS = [(s, n, ["cat", "dog"][n % 2]) for s in "ab" for n in range(8)]


def values():
    return {value for (value,) in claims(columns="value")}


def test_placeholders_do_not_outvote_a_value():
    texts = ["N/A", "n/a", "NULL", "#N/A", "unknown", "-", "NA", " ? "]
    rows = [(s, n, text) for n, text in enumerate(texts) for s in "ab"]
    rows += [("c", n, f"Ann Lee {chr(97 + n)}") for n in range(len(texts))]
    assert tdb.load_claims(rows, dataset="d").missing == 16
    tdb.load_claims(dataset="d", missing="")
    assert {"NULL", "unknown"} < values()


@pytest.mark.parametrize(
    ("others", "text"),
    [
        ([("a", 1, "DE"), ("a", 2, "FR")], "NA"),
        ([("a", 1, "Peanuts"), ("a", 2, "Milk")], "None"),
        ([("a", 1, "Smith")], "Null"),
        ([("a", 1, "+")], "-"),
        (LABELS, "unknown"),
    ],
)
def test_a_text_that_fits_its_attribute_stays_a_value(others, text):
    tdb.load_claims([*others, ("a", "x", text), ("b", "x", text)], dataset="d")
    assert text in values()


def test_among_numbers_a_word_is_no_value():
    assert (
        tdb.load_claims([("a", 1, "5"), ("b", 1, "None"), ("c", 1, "NA")], dataset="d").missing == 2
    )


def test_a_placeholder_that_may_be_a_label_stops_the_load():
    rows = [*LABELS, *((s, name, "N/A") for s in "ab" for name in "xy")]
    with pytest.raises(TdbError, match=r"may be a label.* --missing=N/A .* --missing ''"):
        tdb.load_claims(rows, dataset="d")
    assert tdb.load_claims(rows, dataset="d", missing="").added == 20
    assert tdb.load_claims(rows, dataset="e", missing="N/A").added == 16


def test_a_missing_number_is_missing_however_it_is_written():
    rows = [("a", "x", "-1.0"), ("b", "x", -1.0), ("c", "x", "7")]
    assert tdb.load_claims(rows, dataset="d", missing="-1").missing == 2


@pytest.mark.parametrize("verb", [tdb.load_truth, tdb.load_pins])
def test_answers_do_not_meet_dates_of_unknown_order(verb):
    months = range(2, 12)
    tdb.load_claims([(s, n, f"01.{n:02}.2024") for s in "ab" for n in months], dataset="d")
    assert set(claims(columns="value_time")) == {(None,)}
    answers = [(n, f"2024-{n:02}-01") for n in months]
    with pytest.raises(TdbError, match="--date-order a=dmy to `tdb load claims`"):
        verb(answers, dataset="d")
    tdb.load_claims(dataset="d", date_order="dmy")
    verb(answers, dataset="d")
    agreeing = (
        "SELECT count(*) FROM tdb.claims JOIN tdb.known_answers USING (object_id, value_time)"
    )
    assert tdb.query(agreeing).rows == [(20,)]


def test_a_date_gets_its_type_once_its_source_shows_its_order():
    tdb.load_claims([("a", "x", "01/02/2024")], dataset="d")
    tdb.load_claims([("a", "y", "12/25/2024")], dataset="d")
    assert {time.month for (time,) in claims(columns="value_time")} == {1, 12}


def test_thousands_of_close_numbers_join_their_anchors():
    rows = [(f"s{n}", "x", n / 4) for n in range(3000)]
    tdb.load_claims(rows, dataset="d", tolerance=1)
    assert groups()["x"].count("|") + 1 == 600


def test_a_word_is_judged_again_while_there_is_little_to_go_by():
    tdb.load_claims([("a", "x", "cat"), ("a", "y", "unknown")], dataset="d")
    assert values() == {"cat"}
    tdb.load_claims(LABELS, dataset="d")
    assert values() == {"cat", "dog", "unknown"}


def test_a_pin_gets_its_date_once_the_pins_show_their_order():
    def pinned():
        return tdb.query("SELECT value_time FROM tdb.known_answers WHERE object = 'x'").rows[0][0]

    tdb.load_claims([("a", name, "2020-01-01") for name in "xy"], dataset="d")
    tdb.load_pins([("x", "01/02/2024")], dataset="d")
    assert pinned() is None
    tdb.load_pins([("y", "25/12/2024")], dataset="d")
    assert pinned().month == 2
