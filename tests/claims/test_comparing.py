"""Which values are one fact."""

import pytest
from feeds import claims, counts, groups, revision

import tdb
from tdb import TdbError

pytestmark = pytest.mark.usefixtures("db")


def said(attribute, *values, about="o"):
    """One value from each of the sources a, b, c and so on."""
    pairs = zip("abcdefgh", values, strict=False)
    return [(source, about, attribute, value) for source, value in pairs if value]


def load(*rows, dataset="d", **options):
    return tdb.load_claims(
        [row for part in rows for row in part] or None, dataset=dataset, **options
    )


def comparisons():
    return dict(tdb.query("SELECT attribute, comparison FROM tdb.attributes WHERE dataset = 'd'"))


def test_each_attribute_gets_the_comparison_that_its_values_call_for():
    loaded = load(
        said("price", "1,200.0", "1200", "1.200,00", "ask"),
        said("when", "2011-12-25 3:27 PM", "12/25/2011 15:27", "2011-12-25"),
        said("city", "paris", "Paris", "Paris ", "Lyon", "None"),
        said("code", "007", "7", "7.0", "x", "y"),
        said("version", "1.1", "1.10"),
        said("version", "1.10", "1.2", about="p"),
    )
    assert comparisons() == {
        "price": "number",
        "when": "date",
        "city": "text",
        "code": "mixed",
        "version": "text",
    }
    assert groups() == {
        "o.price": "abc|d",
        "o.when": "ab|c",
        "o.city": "abc|d|e",
        "o.code": "a|bc|d|e",
        "o.version": "a|b",
        "p.version": "a|b",
    }
    assert loaded.unparsed == 1
    assert ("a", "Paris", "paris") in claims(columns="source, value, raw_value")


def test_a_comparison_that_was_set_stays_until_it_is_handed_back():
    load(said("price", "1.0", "1"), said("code", "x", "X"), compare=["price=number", "code=text"])
    later = load(
        said("PRICE", "Ask", "ask", "soon", about="p"), said("code", "1", "1.0", about="p")
    )
    assert (comparisons(), later.unparsed) == ({"price": "number", "code": "text"}, 3)
    assert groups() == {"o.price": "ab", "o.code": "ab", "p.price": "ab|c", "p.code": "a|b"}

    before = revision()
    load(compare={"code": "number"})
    assert (groups()["p.code"], revision()) == ("ab", before + 1)
    load(compare="exact")
    assert set(groups().values()) == {"a|b", "a|b|c"}
    assert load(compare="exact").load_id is None
    load(compare="auto")
    assert groups() == {"o.price": "ab", "o.code": "ab", "p.price": "ab|c", "p.code": "ab"}


def test_versions_that_come_later_are_not_merged():
    load(said("v", "1.1", "1.2"))
    load(said("v", "1.10"))  # The same claim in another format.
    load(said("v", "1.1", "1.10", about="p"))
    assert groups() == {"o.v": "a|b", "p.v": "a|b"}


def test_money_and_percentages_are_numbers_but_currencies_never_merge():
    load(
        said("price", "$1,200.00", "1200", "1.200,00 USD", "€1100"),
        said("price", "€5", "5 EUR", about="p"),
        said("price", "$7", "CAD 7", about="q"),
        said("cut", "12%", "0.12", "12"),
    )
    assert groups() == {"o.price": "abc|d", "p.price": "ab", "q.price": "ab", "o.cut": "ab|c"}
    later = said("price", None, None, "£5", about="p")
    with pytest.raises(TdbError, match=r"'p' is given as both .* and £5\. .* --as price=text"):
        load(later)


def test_of_spellings_equally_common_the_plainest_is_shown():
    load(said("day", "01.02.2024", "2024-02-01"), said("sum", "$12", "12"), date_order="dmy")
    assert set(claims(columns="value")) == {("2024-02-01",), ("12",)}


def test_missing_values_are_remembered_and_can_be_brought_back():
    assert counts(load(said("x", "1", "N/A", " ", "ask"), missing="n/a")) == {
        "total": 4,
        "added": 2,
        "empty": 1,
        "missing": 1,
        "unparsed": 1,
    }
    load(said("x", "N/A", "2", about="p"), missing="ask")
    assert groups() == {"o.x": "a", "p.x": "b"}
    load(missing="")
    assert groups() == {"o.x": "a|b|d", "p.x": "a|b"}


def test_a_cell_without_a_clock_time_is_no_claim():
    load(said("x", "Dec 1 2:07pm", "12/2/11 14:07 EST", "Cancelled"), compare="time")
    assert groups() == {"o.x": "ab"}


def test_each_source_has_its_own_date_order_and_decimal_mark():
    load(
        said("day", "01/02/2024", "02/01/2024", "2024-01-02", "01/02/2024"),
        said("day", "12/25/2024", "25/12/2024", None, "25/12/2024", about="p"),
        said("sum", "1,200", "1.200", "1200", "1,200"),
        said("sum", "0.5", "0,5", None, "0,5", about="p"),
    )
    assert groups() == {"o.day": "abc|d", "p.day": "abd", "o.sum": "abc|d", "p.sum": "abd"}
    assert {("a", "o", "2024-01-02"), ("d", "o", "2024-02-01")} <= set(claims())
    load(said("day", "03/04/2024", "04/03/2024", about="tomorrow"))
    assert groups()["tomorrow.day"] == "ab"


@pytest.mark.parametrize(
    ("values", "option", "flag", "agrees", "differs"),
    [
        (("01/02/2024", "2024-02-01"), "date_order", "--date-order a=dmy", "dmy", "mdy"),
        (("1,200", "1200"), "decimal", "--decimal a=point", "point", "comma"),
    ],
)
def test_a_guess_that_matters_is_refused(values, option, flag, agrees, differs):
    with pytest.raises(TdbError, match=flag):
        load(said("x", *values))
    load(said("x", *values), **{option: agrees})
    assert groups() == {"o.x": "ab"}
    load(**{option: {"a": differs}})
    assert groups() == {"o.x": "a|b"}


def test_a_guess_waits_until_it_matters_or_is_settled():
    load(said("x", "01/02/2024", "01/02/2024", "2030-01-01"))
    assert groups() == {"o.x": "ab|c"}
    with pytest.raises(TdbError, match=r"'01/02/2024' .* may be 2024-01-02 or 2024-02-01"):
        load(said("x", None, None, "2024-02-01"))
    load(said("x", None, None, "2024-02-01"), said("x", "13/02/2024", "02/13/2024", about="p"))
    assert groups() == {"o.x": "ac|b", "p.x": "ab"}


def test_close_numbers_join_the_most_claimed_one_without_chaining():
    load(said("x", "10.4", "10", "10", "9.5", "10.8", "11.2", "ask"), tolerance=0.5)
    assert groups() == {"o.x": "abcd|ef|g"}
    assert ("a", "10", "10.4") in claims(columns="source, value, raw_value")
    load(said("x", None, None, "10.8", "10.8"))
    assert groups() == {"o.x": "acdef|b|g"}
    load(tolerance={"x": "1%"})
    assert groups() == {"o.x": "a|b|cde|f|g"}


def test_users_text_stays_text():
    nasty = "'); DROP TABLE x; -- %s {0} \\N\t\n" + "é" * 5000
    load([(nasty[:60], nasty[:60], nasty[:60], nasty)], dataset=nasty[:60])
    assert claims(nasty[:60], "source, object, attribute, value") == [(*[nasty[:60]] * 3, nasty)]
