"""The reader of tables, without a database."""

import gzip
import io

import openpyxl
import pytest

from tdb import TdbError
from tdb.loaders.tabular import Layout, read_records, read_table, text, workbooks


def read(tmp_path, content, **layout):
    path = tmp_path / "table"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    batches = list(read_table(path, Layout([["a"], ["b"]], **layout)))
    rows = [(line, *cells) for batch in batches for line, cells in batch.rows()]
    return rows, [(line, reason) for batch in batches for line, reason, _ in batch.rejected]


def test_lines_are_those_of_the_file(tmp_path):
    rows, rejected = read(tmp_path, 'Title\n\na,b\n1,"x\ny"\n\n2\n3,4,5\n6,7,\n8,\0\n9,z')
    assert rows == [(4, "1", "x\ny"), (11, "9", "z")]
    assert rejected == [
        (7, "expected 2 cells, found 1"),
        (8, "expected 2 cells, found 3"),
        (9, "expected 2 cells, found 3"),
        (10, "holds a NUL or a broken character"),
    ]


@pytest.mark.parametrize(
    "content", ["a,b,\n1,2\n3,4\n", "a,b\n1,2,\n3,4,\n", "a,b,,\n1,2,,\n3,4,,a note\n"]
)
def test_unnamed_columns_at_the_end_do_no_harm(tmp_path, content):
    rows, rejected = read(tmp_path, content)
    assert ([row[1:3] for row in rows], rejected) == ([("1", "2"), ("3", "4")], [])


@pytest.mark.parametrize("quote", ["", '"'])
def test_a_long_row_does_not_make_up_for_a_short_one(tmp_path, quote):
    rows, rejected = read(tmp_path, f"a,b\n1\n2,3,4\n{quote}5{quote},6\n")
    assert (rows, [line for line, _ in rejected]) == ([(4, "5", "6")], [2, 3])


@pytest.mark.parametrize("cell", ["plain", '"with, comma"', '"two\r\nlines"'])
def test_a_file_of_many_blocks_loses_no_row(tmp_path, cell):
    rows, rejected = read(tmp_path, "a,b\r\n" + "".join(f"{n},{cell}\r\n" for n in range(12_000)))
    step = 1 + cell.count("\n")
    assert rows == [(2 + step * n, str(n), cell.strip('"')) for n in range(12_000)]
    assert not rejected


def test_a_stray_quote_between_tabs_is_text(tmp_path):
    rows, _ = read(tmp_path, 'a\tb\n1\t"Weird Al" Y\n2\t"open\n3\t5" disk\n4\t"x\ty"\n')
    assert [cell for *_, cell in rows] == ['"Weird Al" Y', '"open', '5" disk', "x\ty"]


def test_an_accent_far_down_the_file_decides_its_encoding(tmp_path):
    rows, _ = read(tmp_path, ("a,b\n" + "1,x\n" * 50_000 + "2,São Paulo\n").encode("cp1252"))
    assert rows[-1][2] == "São Paulo"


@pytest.mark.parametrize("cell", ["„Maß“", "Conceição", "1\xa0200\xa0€", "«\xa0été\xa0»", "12°"])
def test_western_text_is_read_in_windows_1252(tmp_path, cell):
    assert read(tmp_path, f"a,b\n1,{cell}\n".encode("cp1252"))[0] == [(2, "1", cell)]


def test_past_the_head_of_a_file_only_utf_8_is_taken_unasked(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "_HEAD", 8)
    content = "a,b\n1,x\n2,São Paulo\n"
    assert read(tmp_path, content)[0][-1][2] == "São Paulo"
    with pytest.raises(TdbError, match="--encoding"):
        read(tmp_path, content.encode("cp1252"))


@pytest.mark.parametrize("cell", ["−12.25", "§¶†‡", "\xa0x", "😀", "Ã"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be"])
def test_unicode_is_never_taken_for_a_code_page(tmp_path, cell, encoding):
    bom = "\ufeff" * (encoding == "utf-16-be")
    for length in (1, 20_000):
        rows, _ = read(tmp_path, (bom + "a,b\n" + f"1,{cell}\n" * length).encode(encoding))
        assert {cell} == {row[2] for row in rows}


def test_json_keeps_numbers_as_written_and_rejects_broken_lines(tmp_path):
    rows, rejected = read(tmp_path, '{"a": 1.10, "b": null}\n{"a": \n{"B": true, "a": "\\ud800"}\n')
    assert rows == [(1, "1.10", "")]
    assert sorted(line for line, _ in rejected) == [2, 3]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('a,b\n1,"open\n2,x\n3,y\n', "line 2 opens a quote"),
        ('a,b\n1,"open\n2,"x"\n', "line 2 opens a quote"),
        ("a,b\n1," + "x" * 100_001 + "\n", "line 2 has a cell of more than 100,000"),
        ("a,b\n1," + "x" * 200_000 + "\n", "line 2 has a cell of more than 100,000"),
        ("a\tb\n1\t" + "x" * 200_000 + "\n", "line 2 has a cell of more than 100,000"),
        (gzip.compress(b"a,b\n" + b"x" * 30_000_000, 1), "a line of more than 4,000,000"),
        (gzip.compress(b"a,b\n" + b"1,2\n" * 1000)[:-20], "damaged or cut short"),
        (b"PAR1 and no more", "it is damaged"),
        (b"PK\x03\x04 and no more", "not a workbook"),
        ("a,b\n1,2\n".encode("utf-16-le"), "--encoding"),
        ('[{"a": 1},', "not valid JSON"),
        ("a,b\n1,東京\n".encode("cp932"), "--encoding"),
        ("a,b\n1,Москва\n".encode("cp1251"), "--encoding"),
        ("a,b\n1,São Paulo\n".encode() + "2,café\n".encode("cp1252"), "not UTF-8 or Windows"),
        ("a,b\n1,café\n".encode("cp1252") + "2,€5\n".encode(), "not UTF-8 or Windows"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_broken_file_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(TdbError, match=message):
        read(tmp_path, content)


def saved(book):
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize("cell", ["AC1048576", "XFD1048576"])
def test_a_far_off_cell_is_refused_before_the_sheet_is_read(tmp_path, monkeypatch, cell):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[cell] = "a"
    monkeypatch.delattr(workbooks, "CalamineWorkbook")
    with pytest.raises(TdbError, match="stray cell"):
        read(tmp_path, saved(book))


def test_a_table_may_stand_anywhere_on_a_sheet_with_far_off_formatting(tmp_path):
    book = openpyxl.Workbook()
    for cell, value in {"C3": "a", "D3": "b", "C4": "x", "D4": 0, "D5": 2, "D7": 0}.items():
        book.active[cell] = value
    book.active.merge_cells("C4:C5")
    book.active["XFD1048576"].number_format = "0.00"
    assert read(tmp_path, saved(book)) == ([(4, "x", "0"), (5, "x", "2"), (7, "", "0")], [])


def test_records_come_by_field(tmp_path):
    path = tmp_path / "priors.csv"
    path.write_text("Vendor;Prior\n a ;0,5\n;\n")
    fields = {"source": ("source", "vendor")}, {"prior": ("prior",), "note": ("note",)}
    assert list(read_records(path, *fields)) == [(2, {"source": "a", "prior": "0,5", "note": ""})]
    with pytest.raises(TdbError, match="no column called weight"):
        list(read_records(path, {"weight": ("weight",)}))
