"""Tables as people in different trades save them."""

import logging
from datetime import date
from decimal import Decimal

import openpyxl
import pytest
from feeds import groups, write

import tdb
from tdb import TdbError

pytestmark = pytest.mark.usefixtures("db")


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def golden():
    tdb.iterate("d")
    table = tdb.show("truths", "d", wide=True)
    return [tuple(table.columns), *table]


def test_suppliers_price_lists_become_a_golden_table_without_options(tmp_path, caplog):
    caplog.set_level(logging.INFO, "tdb")
    acme = [
        ["Source", "Sales department"],
        ["No.", "Group", "SKU", "Price", "Weight (kg)", "From"],
        [1, "Bolts", "A1", 12.5, 1.234, date(2026, 3, 1)],
        [2, "Bolts", "A2", 1234.05, "500 g", None],
        [3, "Label", "A3", 3, 2, None],
        [None, None, "Total", 1249.55],
    ]
    files = [
        workbook(tmp_path / "a.xlsx", Notes=[["Call us"]], Prices=acme),
        write(tmp_path, "SKU;Price;Weight (g);From\nA1;12,50 €;1234;1. März 2026\n", "b.csv"),
        workbook(tmp_path / "c.xlsx", S=[["SKU", "Weight [g]"], ["A1", 1234], ["A4", 1.234]]),
    ]
    tdb.load_claims(files, dataset="d", rename={"No.": "", "Group": ""})
    assert "--from-name '{source}' --object SKU --wide" in caplog.text
    assert "`tdb set d skip Total`" in caplog.text
    tdb.set_rule("d", "skip", "Total")
    assert [groups()[f"A1.{name}"] for name in ("Price", "Weight (kg)", "From")] == [
        "ab",
        "abc",
        "ab",
    ]
    assert golden() == [
        ("object", "Price", "Weight (kg)", "From"),
        ("A1", Decimal("12.5"), Decimal("1.234"), date(2026, 3, 1)),
        ("A2", Decimal("1234.05"), Decimal("0.5"), None),
        ("A3", 3, 2, None),
        ("A4", None, Decimal("0.001234"), None),
    ]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a": "sku,price\nx,1\ny,2"}, "try --from-name '{source}' --object sku --wide"),
        (dict.fromkeys(["a-2026-01", "a-2026-02"], "sku,price\nx,1"), "no column called 'source'"),
        (dict.fromkeys("ab", "task,who,label\nx,p,1\nx,q,2"), "if there is no header.$"),
        (dict.fromkeys("ab", "shop,sku,price,n\np,x,5,1\np,y,7,1\nq,x,6,1"), "no header.$"),
        (dict.fromkeys("ab", "x,10,12\ny,11,13"), "if there is no header.$"),
        ({"a": "sku,price\nx,1", "b": "code,price\nx,1"}, "b.csv .* --object code .* --rename"),
    ],
    ids=["alone", "dated", "raters", "shops", "no header", "other keys"],
)
def test_tables_in_doubt_are_not_guessed_at(tmp_path, files, message):
    paths = [write(tmp_path, text, f"{name}.csv") for name, text in files.items()]
    with pytest.raises(TdbError, match=message):
        tdb.load_claims(paths, dataset="d")


def test_each_sheet_may_be_a_source(tmp_path):
    sheets = {name: [[None, 2023, 2024], ["Sales", 10, n]] for n, name in enumerate("ab")}
    path = workbook(tmp_path / "book.xlsx", Cover=[["Report"]], **sheets)
    with pytest.raises(TdbError, match=r"sheets a, b could .* --sheet '\*'"):
        tdb.load_claims(path, dataset="d")
    tdb.load_claims(path, dataset="d", sheet="*")
    assert groups() == {"Sales.2023": "ab", "Sales.2024": "a|b"}
    names = {name: [["kind", "alias", "name"], ["source", name, "c"]] for name in "ab"}
    assert tdb.load_aliases(workbook(path, **names), dataset="d", sheet="*").added == 2


def test_columns_are_renamed_in_the_tables_that_have_them(cli, tmp_path):
    files = [write(tmp_path, "sku,price\nx,5", "a.csv"), write(tmp_path, "Nr,Preis\nx,5", "b.csv")]
    load = ["load", "claims", *files, "--rename", "nr=sku", "--dataset"]
    assert f"Preis ({files[1]}). If the others name" in cli(*load, "e").stderr
    assert "Only" not in cli(*load, "d", "--rename", "Preis=price").stderr
    assert groups() == {"x.price": "ab"}


def test_what_a_workbook_cannot_give_is_pointed_out(cli, tmp_path):
    rows = [["source", "object", "net", None, "gross"], ["a", "x", 1, 2, "=C2*2"]]
    path = workbook(tmp_path / "a.xlsx", S=rows)
    notes = cli("load", "claims", path, "--dataset", "d", "--wide").stderr
    assert "values but no name" in notes
    assert "saved without their results" in notes


def test_a_source_column_called_total_does_not_label_its_rows(tmp_path):
    path = write(tmp_path, "item,BP,Shell,Total\nx,1,2,\ny,3,5,4\nz,4,6,5")
    loaded = tdb.load_claims(path, dataset="d", source_columns=True)
    assert (loaded.added, loaded.rejected) == (8, 0)


@pytest.mark.parametrize("header", ["id,a,b", "item,1,2"])
def test_a_row_with_the_label_task_is_not_taken_for_the_header(tmp_path, header):
    path = write(tmp_path, f"{header}\nq1,bug,bug\nq2,task,bug\nq3,story,story")
    tdb.load_claims(path, dataset="d", source_columns=True)
    assert tdb.query("SELECT count(*) FROM tdb.claims WHERE object LIKE 'q_'").rows == [(6,)]
    with pytest.raises(TdbError, match="only: key, truth"):
        tdb.load_truth(write(tmp_path, "key,truth\nq2,task\nq3,story", "t.csv"), dataset="d")


def test_a_price_for_each_unit_is_not_converted():
    tdb.load_claims([("a", "x", "Price (kg)", 10), ("b", "x", "Price (lb)", 4.54)], dataset="d")
    assert groups() == {"x.Price (kg)": "a", "x.Price (lb)": "b"}


def test_states_in_the_names_of_sources_are_no_units():
    rows = [("Dealer (MI)", "x", 1), ("Dealer (IN)", "x", 2)]
    assert tdb.load_claims(rows, dataset="d").added == 2


def test_a_range_leaves_a_golden_column_numeric():
    rows = [("a", "x", "1500"), ("a", "y", "900"), ("a", "z", "1000 - 2000")]
    tdb.load_claims(rows, dataset="d")
    assert [row[1] for row in golden()[1:]] == [1500, 900, None]


def test_a_source_that_gives_both_units_keeps_both_columns():
    tdb.load_claims([("a", "x", "Size (cm)", 5), ("a", "x", "Size (in)", 2)], dataset="d")
    assert groups() == {"x.Size (cm)": "a", "x.Size (in)": "a"}


def test_sources_in_different_units_are_refused():
    row = {"item": "x", "A (mg/L)": 1, "B (µg/L)": 1000}
    with pytest.raises(TdbError, match="different units"):
        tdb.load_claims([row], dataset="d", source_columns=True)


def test_typed_prices_are_no_versions():
    tdb.load_claims([("a", 1, "2.5"), ("a", 2, "2.50"), ("a", 3, "9.99")], dataset="d")
    assert tdb.query("SELECT comparison FROM tdb.attributes").rows == [("number",)]


def test_lists_are_pointed_out_and_addresses_are_not(caplog):
    caplog.set_level(logging.INFO, "tdb")
    rows = [
        ("a", 1, "red, blue", "Paris, France"),
        ("a", 2, "blue; green; red", "Lyon, France"),
        ("b", 2, "green, red", "Paris, Texas, USA"),
    ]
    tdb.load_claims(rows, dataset="d", columns="source,object,tags,city", wide=True)
    assert "give --as tags=set." in caplog.text


def test_sources_that_do_not_line_up_are_pointed_out(caplog):
    caplog.set_level(logging.INFO, "tdb")
    rows = [("a", "x", "12%", 1), ("a", "y", "5%", 2), ("b", "x", 12, 3), ("b", "y", 5, 4)]
    rows += [("c", "31/01/2024", 1, 1), ("c", "29/02/2024", 1, 1)]
    tdb.load_claims(rows, dataset="d", columns="source,object,cut,count", wide=True)
    assert [note for note in caplog.messages if "Check that" in note] == [
        "No other source speaks of the same objects and attributes as c, such as '31/01/2024'. "
        "Check that it names them as they do, or try --suggest-aliases FILE.",
        "In cut, sources mostly differ by a factor of 100. Check that they use one unit.",
    ]


def test_the_golden_table_loses_no_plus_currency_or_empty_set():
    rows = [("a", "x", "+4915112345678", "$5", []), ("a", "y", "+12125550100", "€7", ["p", "q"])]
    tdb.load_claims(rows, dataset="d", columns="source,object,phone,price,tags", wide=True)
    assert golden()[1:] == [row[1:] for row in rows]


def test_zeros_and_hyphens_that_a_code_lost_are_pointed_out():
    rows = [("a", "00123", 1), ("b", "123", 1), ("a", "AB-7", 1), ("b", "AB7", 1), ("b", "8", 1)]
    tdb.load_claims([*rows, ("a", "8.0", 1)], dataset="d")
    pairs = sorted(sorted(row[1:3]) for row in tdb.suggest_aliases("d"))
    assert pairs == [["00123", "123"], ["8", "8.0"], ["AB-7", "AB7"]]
