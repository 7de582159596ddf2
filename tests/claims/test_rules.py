"""The rules that tdb infers, lists and is given."""

import logging
from datetime import date
from decimal import Decimal
from itertools import permutations

import psycopg
import pytest
from feeds import claims, counts, groups, revision, write

import tdb
from tdb import TdbError

pytestmark = pytest.mark.usefixtures("db")

TYPED = "source, object, attribute, value, raw_value, value_number, value_time"
MESSY = [
    ("uk", "x", "opened", "01/02/2024"),
    ("uk", "y", "opened", "25/12/2024"),
    ("us", "x", "opened", "2024-02-01"),
    ("uk", "x", "weight", "5 kg"),
    ("us", "x", "weight", "5"),
    ("us", "y", "weight", "-"),
    ("uk", "x", "title", "Missing"),
]


def rules(dataset="d", columns="attribute, source, rule, value"):
    return set(tdb.query(f"SELECT {columns} FROM tdb.rules WHERE dataset = %s", [dataset]))


def numbers(dataset="d"):
    return {number for (number,) in claims(dataset, "value_number")}


def test_all_that_was_inferred_is_listed_with_its_reason():
    tdb.load_claims(MESSY, dataset="d")
    assert rules() == {
        ("opened", None, "compare", "date"),
        ("opened", "uk", "date_order", "dmy"),
        ("weight", None, "compare", "number"),
        ("weight", None, "unit", "kg"),
        ("weight", None, "missing", "-"),
        ("title", None, "literal", "Missing"),
    }
    assert (True, "Its values show it, as '25/12/2024' does.") in rules("d", "is_inferred, reason")


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_an_exported_table_fixes_every_rule_also_for_a_new_dataset(cli, tmp_path, suffix):
    path = tmp_path / f"rules.{suffix}"
    tdb.load_claims(MESSY, dataset="d")
    tdb.set_rule("d", "missing", "-1")
    tdb.set_rule("d", "missing", "", attribute="opened")
    cli("show", "rules", "d", "-o", path)
    for name in "de":
        assert cli("load", "rules", path, "--dataset", name).exit_code == 0
    tdb.load_claims(MESSY, dataset="e")
    assert claims("e", TYPED) == claims("d", TYPED)
    assert rules("e") == rules("d")
    assert rules("e", "is_inferred") == rules("d", "is_inferred") == {(False,)}
    assert tdb.load_rules(path, dataset="e").load_id is None


def test_a_rule_is_set_for_all_or_for_one_attribute_and_handed_back(cli):
    tdb.load_claims(
        [(s, "x", name, v) for name in "pq" for s, v in [("a", "1"), ("b", "1.0")]], dataset="d"
    )
    cli("set", "d", "compare", "exact")
    cli("set", "d", "compare", "number", "--attribute", "Q")
    assert groups() == {"x.p": "a|b", "x.q": "ab"}
    cli("set", "d", "compare", "auto")
    assert groups() == {"x.p": "ab", "x.q": "ab"}
    assert rules("d", "attribute, is_inferred") == {("p", True), ("q", False)}
    assert counts(tdb.load_rules([("tolerance", "1%")], dataset="d", replace=True)) == {
        "total": 1,
        "added": 1,
        "withdrawn": 1,
    }


def test_a_rule_for_runs_makes_the_results_stale():
    tdb.load_claims(MESSY, dataset="d")
    tdb.set_rule("d", "keep", "longest")
    tdb.set_rule("d", "keep", "longest")
    assert revision() == 2


@pytest.mark.parametrize(
    ("rule", "value", "scope", "message"),
    [
        ("colour", "red", {}, "no rule called 'colour'. Choose from: compare"),
        ("compare", "fuzzy", {}, "cannot be 'fuzzy'. Choose from: auto, exact"),
        ("half_life", "7", {}, "a length of time"),
        ("tolerance", "-1", {}, "such as 0.5"),
        ("unit", "kg", {"source": "uk"}, "cannot be set for one source"),
        ("unit", "kg", {"attribute": "mass"}, "no attribute called 'mass'"),
        ("decimal", "comma", {"source": "de"}, "no source called 'de'"),
        ("prefer", "uk,de", {}, "no source called 'de'"),
    ],
)
def test_a_rule_that_cannot_be_meant_is_refused(rule, value, scope, message):
    tdb.load_claims(MESSY, dataset="d")
    before = rules()
    with pytest.raises(TdbError, match=message):
        tdb.set_rule("d", rule, value, **scope)
    assert rules() == before


def test_a_bad_row_in_a_table_of_rules_is_named():
    with pytest.raises(TdbError, match=r"line 2: The rule decimal cannot be 'dot'"):
        tdb.load_rules([("compare", "text"), ("decimal", "dot")], dataset="d")


def test_rules_aliases_truth_and_pins_load_from_sql(conn):
    for kind, query in [
        ("rules", "SELECT 'compare' AS rule, 'exact' AS value, NULL AS attribute"),
        ("claims", "VALUES ('a', 'x', '1.0'), ('b', 'y', '1')"),
        ("aliases", "SELECT 'object' AS kind, 'y' AS alias, 'x' AS \"Name\""),
        ("truth", "SELECT 'y' AS object, '1' AS value"),
        ("pins", "SELECT 'x' AS object, '2' AS value"),
    ]:
        named = (
            f"SELECT * FROM ({query}) AS t (source, object, value)" if kind == "claims" else query
        )
        conn.execute(f"CALL tdb.load_{kind}('d', %s)", [named])
    assert groups() == {"x": "a|b"}
    answers = tdb.query("SELECT kind, object, value FROM tdb.known_answers ORDER BY 1").rows
    assert answers == [("pin", "x", "2"), ("truth", "x", "1")]
    with pytest.raises(psycopg.Error, match="It needs these"):
        conn.execute("CALL tdb.load_rules('d', 'SELECT 1 AS rule')")


@pytest.mark.parametrize(
    ("first", "later", "agreeing"),
    [
        ("call us", ["1200", "1,200.00", "$1200", "1300", "1300"], "abc|de"),
        ("5 lb", ["2.3 kg", "2.3", "2300 g"], "abc"),
        ("1", ["yes", "1", "0", "no"], "ab|cd"),
        ("1.10", ["1.10", "1.1", "2.3.1"], "a|b|c"),
    ],
)
def test_the_order_of_loads_does_not_choose_the_comparison(first, later, agreeing):
    loads = [[("z", "other", first)], [("abcde"[n], "x", value) for n, value in enumerate(later)]]
    for name, order in zip("de", permutations(loads), strict=True):
        for rows in order:
            tdb.load_claims(rows, dataset=name)
    assert claims("d", TYPED) == claims("e", TYPED)
    assert groups()["x"] == agreeing


def test_a_load_says_when_an_inferred_rule_changes(caplog):
    tdb.load_claims([("a", "pen", "price", "call us")], dataset="d")
    with caplog.at_level(logging.INFO, "tdb"):
        tdb.load_claims([("b", "pen", "price", "12"), ("c", "pen", "price", "13")], dataset="d")
    assert "In price, the rule compare is now number, and was text." in caplog.text


@pytest.mark.parametrize("column", ["rent", "rooms"])
def test_one_cell_does_not_overturn_many_numbers(column):
    tdb.load_claims([("a", n, "rent", f"$1,{100 + n}") for n in range(30)], dataset="d")
    tdb.load_claims([("a", "odd", column, "1,2")], dataset="d")
    assert {Decimal(1100), Decimal(1129)} < numbers()


def test_one_cell_does_not_order_another_columns_dates():
    rows = [("a", "x", "made", "01/02/2024"), ("a", "x", "lot", "13/05/24")]
    tdb.load_claims(rows, dataset="d")
    assert ("made", None) in claims(columns="attribute, value_time")


@pytest.mark.parametrize(
    ("earlier", "later", "replace", "rule"),
    [
        (["1,200"], ["0,5"], False, ("decimal", "point")),
        (["01/02/2024", "25/12/2024"], ["03/04/2024"], True, ("date_order", "dmy")),
        (["5 lb", "7"], ["2 kg", "3 kg"], False, ("unit", "lb")),
        (["12/25/55"], ["1955-12-25"], False, ("last_year", "2068")),
    ],
)
def test_a_load_stops_before_a_loaded_value_would_mean_another(earlier, later, replace, rule):
    tdb.load_claims([("a", f"x{n}", value) for n, value in enumerate(earlier)], dataset="d")
    rows, before = [("a", f"y{n}", value) for n, value in enumerate(later)], claims("d", TYPED)
    with pytest.raises(TdbError, match=f"`tdb set d {rule[0]} "):
        tdb.load_claims(rows, dataset="d", replace=replace)
    tdb.set_rule("d", *rule, source="a" if rule[0] in ("decimal", "date_order") else None)
    tdb.load_claims(rows, dataset="d", replace=replace)
    assert replace or set(before) < set(claims("d", TYPED))


def test_a_format_that_only_a_replaced_row_needs_is_not_listed():
    for value in ("1.200", "2.5"):
        tdb.load_claims([("a", "x", value), ("a", "y", "0.5")], dataset="d")
        assert (("decimal",) in rules(columns="rule")) == (value == "1.200")


def test_an_option_for_one_file_does_not_turn_an_earlier_files_dates():
    tdb.load_claims([("a", "x", "01/02/2024")], dataset="d", date_order="dmy")
    tdb.load_claims([("b", "y", "01/02/2024")], dataset="d", date_order="mdy")
    with pytest.raises(TdbError, match="would be read as mdy, and not as dmy"):
        tdb.load_claims([("a", "z", "03/04/2024")], dataset="d", date_order="mdy")
    assert claims(columns="object, value_date") == [
        ("x", date(2024, 2, 1)),
        ("y", date(2024, 1, 2)),
    ]


def test_a_withdrawn_placeholder_stays_withdrawn():
    tdb.load_claims([("a", "o1", "5"), ("a", "o2", "N/A")], dataset="d")
    tdb.load_claims([("a", "o1", "5")], dataset="d", replace=True)
    tdb.load_claims(dataset="d", compare="exact")
    assert claims() == [("a", "o1", "5")]


def test_columns_in_two_units_keep_their_cells_and_get_one_unit_in_any_order():
    loads = [[("a", "x", "Weight (g)", "1500")], [("b", "x", "Weight (kg)", "1.5")]]
    for name, order in zip("de", permutations(loads), strict=True):
        for rows in order:
            tdb.load_claims(rows, dataset=name)
        assert claims(name, "attribute, raw_value, value_number") == [
            ("Weight (kg)", "1.5", Decimal("1.5")),
            ("Weight (kg)", "1500", Decimal("1.5")),
        ]


@pytest.mark.parametrize(("other", "attributes"), [("x", 2), ("y", 1)])
def test_columns_in_two_units_stay_apart_only_if_a_source_gives_an_object_both(other, attributes):
    rows = [("a", "x", "Height (cm)", "180"), ("a", other, "Height (in)", "71")]
    tdb.load_claims(rows, dataset="d")
    assert len(set(claims(columns="attribute"))) == attributes


def test_columns_in_two_units_are_neither_parted_nor_joined_by_a_later_load():
    both = [("a", "x", "Height (cm)", "180"), ("a", "x", "Height (in)", "71")]
    tdb.load_claims([both[0], ("b", "x", "Height (in)", "70")], dataset="joined")
    with pytest.raises(TdbError, match=r"takes Height \(cm\) in two units, cm and in"):
        tdb.load_claims(both, dataset="joined")
    for rows in (both[:1], both, [("b", "x", "Height (m)", "1.8")]):
        tdb.load_claims(rows, dataset="d")
    assert len(set(claims(columns="attribute"))) == 3


def test_a_row_called_total_is_kept_until_it_is_skipped(cli, tmp_path):
    path = write(tmp_path, "source,object,value\na,Eni,20\na,Repsol,15\na,Total,60\n")
    assert "`tdb set d skip Total`" in cli("load", "claims", path, "--dataset", "d").stderr
    assert len(claims()) == 3
    cli("set", "d", "skip", "Total")
    assert (len(claims()), tdb.load_claims(path, dataset="d").missing) == (2, 1)
    cli("set", "d", "skip", "auto")
    assert len(claims()) == 3


@pytest.mark.parametrize(
    ("values", "number"),
    [
        (["(1999)", "1999", "2001"], None),
        (["(30)", "$1,200.00", "45"], Decimal(-30)),
        (["74.01 W", "-74.01", "2.35"], Decimal("-74.01")),
    ],
)
def test_brackets_and_compass_points_are_signs_only_where_the_others_show_it(values, number):
    tdb.load_claims([("a", n, value) for n, value in enumerate(values)], dataset="d")
    assert ("0", number) in claims(columns="object, value_number")


def test_arrays_of_numbers_keep_their_order_unless_a_set_is_asked_for():
    tdb.load_claims([("a", "x", "[2.35, 48.86]"), ("b", "x", "[48.86, 2.35]")], dataset="d")
    assert groups() == {"x": "a|b"}
    tdb.set_rule("d", "compare", "set")
    assert groups() == {"x": "ab"}


@pytest.mark.parametrize(("text", "rival"), [("Missing", "Lost"), ("NA", "ZA")])
def test_a_word_that_may_be_a_name_or_a_code_is_a_value(text, rival):
    rows = [("a", n, f"The Film {chr(97 + n)}") for n in range(9)]
    tdb.load_claims([*rows, ("a", "x", text), ("b", "x", text), ("c", "x", rival)], dataset="d")
    assert groups()["x"] == "ab|c"


@pytest.mark.parametrize("is_query", [False, True])
def test_a_placeholder_is_no_object(is_query):
    rows = [("a", name, str(n)) for n, name in enumerate([r"\N", "NULL", "N/A", "NA", "NAN"])]
    query = f"SELECT * FROM (VALUES {', '.join(map(str, rows))}) AS t (source, object, value)"
    given = {"query": query.replace("\\\\", "\\")} if is_query else {"data": rows}
    assert tdb.load_claims(dataset="d", **given).rejected == 3
    assert claims(columns="object") == [("NA",), ("NAN",)]


def test_spaces_and_underscores_do_not_tell_attributes_apart():
    names = ["melting_point", "MeltingPoint", "melting-point", "q1_2", "q12"]
    tdb.load_claims([(f"s{n}", "x", name, "1") for n, name in enumerate(names)], dataset="d")
    assert set(claims(columns="attribute")) == {("melting_point",), ("q1_2",), ("q12",)}


def test_a_year_of_two_digits_is_in_the_century_of_its_neighbours():
    rows = [("a", "x", "12/25/55"), ("b", "x", "1955-12-25"), ("c", "x", "25 Dec 1955")]
    tdb.load_claims(rows, dataset="d")
    assert groups() == {"x": "abc"}


def test_a_label_has_one_spelling_throughout_its_attribute():
    tdb.load_claims([("a", "x", "Pass."), ("a", "y", "**pass**")], dataset="d")
    tdb.load_claims([("a", "v", "PASS"), ("a", "w", "PASS")], dataset="d")
    tdb.iterate("d")
    assert tdb.query("SELECT value, count(*) FROM tdb.truths GROUP BY 1").rows == [("PASS", 4)]


def test_a_rejected_row_spares_its_objects_claim_from_replace(tmp_path):
    tdb.load_claims([("a", name, "1") for name in "xyz"], dataset="d")
    path = write(tmp_path, "source,object,value\na,x,2\na,y,3,too many\n")
    assert tdb.load_claims(path, dataset="d", replace=True).withdrawn == 1
    assert claims() == [("a", "x", "2"), ("a", "y", "1")]


def test_a_querys_column_of_units_counts():
    query = "SELECT * FROM (VALUES ('a', 'x', 1.5, 'kg'), ('b', 'x', 1500, 'g')) AS t"
    tdb.load_claims(query=f"{query} (source, object, value, unit)", dataset="d")
    assert groups() == {"x": "ab"}


def test_a_date_is_the_same_in_any_time_zone(conn):
    tdb.load_claims([("a", "x", "2024-02-01")], dataset="d")
    conn.execute("SET timezone = 'America/Los_Angeles'")
    assert conn.execute("SELECT value_date FROM tdb.claims").fetchall() == [(date(2024, 2, 1),)]
