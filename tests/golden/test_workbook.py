"""The close calls as a workbook, filled in and loaded as pins."""

import openpyxl
import pytest

import tdb

pytestmark = pytest.mark.usefixtures("db")


def review(tmp_path, rows):
    tdb.load_claims(rows, dataset="d")
    tdb.iterate("d")
    tdb.show("close_calls", "d", output=tmp_path / "review.xlsx")
    return openpyxl.load_workbook(tmp_path / "review.xlsx")


def filled(book, tmp_path, **answers):
    """Fill in rows by their objects, load the workbook, and give the pins."""
    header, *rows = book.active.rows
    for row in rows:
        cells = {heading.value: cell for heading, cell in zip(header, row, strict=True)}
        cells["pin"].value = answers.get(cells["object"].value)
    book.save(tmp_path / "filled.xlsx")
    tdb.load_pins(tmp_path / "filled.xlsx", dataset="d")
    return dict(tdb.query("SELECT object, value FROM tdb.known_answers"))


def test_a_row_has_each_source_and_a_list_of_its_own_values(tmp_path):
    rows = [("crm", "x", "=1+1"), ("pin", "x", "00501"), ("crm", "y", "a"), ("erp", "y", "b")]
    sheet = (book := review(tmp_path, rows)).active
    header, *calls = sheet.values
    shown = {call[0]: dict(zip(header, call, strict=True)) for call in calls}
    assert [shown["x"][name] for name in ("crm", "erp", "pin says")] == ["=1+1", None, "00501"]
    assert all(cell.data_type != "f" for row in sheet.rows for cell in row)

    [choice] = sheet.data_validations.dataValidation
    assert sheet.cell(1, choice.sqref.sorted()[0].min_col).value == "pin"
    [offered] = sheet[choice.formula1.replace("$", "")]
    first = shown[sheet["A2"].value]
    assert {cell.value for cell in offered} == {first["value"], first["runner_up"], "(no answer)"}
    assert filled(book, tmp_path, x="00501") == {"x": "00501"}


@pytest.mark.parametrize(
    ("chosen", "meant"),
    [("de", ["2024-04-03", "1.25", "1100"]), ("unit", ["2024-05-04", "1250", "1.1"])],
)
def test_a_chosen_value_means_what_its_source_meant(tmp_path, chosen, meant):
    said = {
        "de": ["03/04/2024", "1,250", "1.100", "25/12/2024", "0,5"],
        "unit": ["05/04/2024", "1,250", "1.100", "12/25/2024", "0.5"],
    }
    attributes = ["day", "size", "size", "day", "size"]
    rows = [
        (source, f"o{n}", attribute, value)
        for source, values in said.items()
        for n, (attribute, value) in enumerate(zip(attributes, values, strict=True))
    ]
    header, *calls = (book := review(tmp_path, rows)).active.values
    column = next(n for n, name in enumerate(header) if name.split()[0] == chosen)
    filled(book, tmp_path, **{call[0]: call[column] for call in calls})
    tdb.iterate("d")
    pinned = tdb.query("""
        SELECT coalesce(value_date::text, trim_scale(value_number)::text), supporters
        FROM tdb.truths WHERE pinned AND object < 'o3' ORDER BY object
    """)
    assert pinned.rows == [(value, 1) for value in meant]


def test_a_dataset_without_close_calls_gets_an_empty_form(tmp_path):
    rows = [(source, f"o{n}", "same") for source in "abc" for n in range(30)]
    [header] = review(tmp_path, rows).active.values
    assert "pin" in header
