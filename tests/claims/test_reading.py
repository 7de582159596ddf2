"""The reader of tables, without a database."""

import csv
import gzip
import io
import random
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from zipfile import ZipFile

import numpy
import openpyxl
import pandas
import pyarrow
import pytest
import xlwt
from pyarrow import parquet

from tdb import TdbError
from tdb.loaders.tabular import Layout, naming, read_records, read_table, text, workbooks


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(text, "_BLOCK", 10_000)


def read(tmp_path, content, typed=False, **layout):
    """The rows and the rejections of a file's content, or of a table of Python's."""
    path = content
    if isinstance(content, str | bytes):
        path = tmp_path / "table"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    batches = list(read_table(path, Layout([["a"], ["b"]], **layout)))
    rows, rejected = [], []
    for batch in batches:
        columns = list(map(batch.column, range(len(batch.header))))
        with naming(path):
            flaws = batch.flaws(columns)
        rejected += [(line, reason) for line, reason, _ in batch.rejected]
        for n, line in enumerate(batch.lines.tolist()):
            cells = [(it[n], it.types[it.codes[n]]) if typed else it[n] for it in columns]
            if reasons := [reason for reason, is_flawed in flaws if is_flawed[n]]:
                rejected.append((line, reasons[0]))
            elif any(column[n].strip() for column in columns):
                rows.append((line, *cells))
    return rows, sorted(rejected)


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


@pytest.mark.parametrize("separator", ",\t¦")
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_any_cells_come_back_on_their_own_lines(tmp_path, monkeypatch, separator, end):
    monkeypatch.setattr(text, "_BLOCK", 200)
    draw, out, expected, ragged = random.Random(1), io.StringIO(), [], []
    writer = csv.writer(out, delimiter=separator, lineterminator=end)
    writer.writerow("ab")
    for _ in range(600):
        width = draw.choice([0, 1, 2, 2, 2, 3])
        cells = ["".join(draw.choices('xé\x01",¦\t\n ', k=draw.randrange(6))) for _ in range(width)]
        if "".join(cells).strip():
            line = out.getvalue().count("\n") + 1
            expected.append((line, *cells)) if width == 2 else ragged.append(line)
        writer.writerow(cells)
    rows, rejected = read(tmp_path, out.getvalue(), separator=separator)
    assert (rows, [line for line, _ in rejected]) == (expected, ragged)


def test_a_header_may_have_a_line_break_in_a_cell(tmp_path):
    assert read(tmp_path, 'A title\na,"c\nd",b\n1,2,3\n')[0] == [(4, "1", "2", "3")]


def test_a_code_that_is_written_as_a_formula_is_that_code(tmp_path):
    assert read(tmp_path, 'a,b\n="00501","=""007"""\n')[0] == [(2, "00501", "007")]


def test_spaces_may_separate_cells(tmp_path):
    assert read(tmp_path, 'a  b\n 1   "x  y"\n', separator=" ")[0] == [(2, "1", "x  y")]


def test_a_stray_quote_between_tabs_is_text(tmp_path):
    rows, _ = read(tmp_path, 'a\tb\n1\t"Weird Al" Y\n2\t"open\n3\t5" disk\n4\t"x\ty"\n')
    assert [cell for *_, cell in rows] == ['"Weird Al" Y', '"open', '5" disk', "x\ty"]


def test_an_accent_far_down_the_file_decides_its_encoding(tmp_path):
    rows, _ = read(tmp_path, ("a,b\n" + "1,x\n" * 50_000 + "2,São Paulo\n").encode("cp1252"))
    assert rows[-1][2] == "São Paulo"


CODE_PAGES = {
    "cp1252": "„Maß“|Conceição|1\xa0200\xa0€|«\xa0été\xa0»|12°|£12 €9 café|¥100|naïve|Forlì|è",
    "cp1250": "Łódź|Kraków Gdańsk Wrocław|Plzeň České Budějovice",
    "cp1251": "Москва",
    "cp1253": "Αθήνα Πάτρα",
    "cp1254": "İstanbul İzmir Şanlıurfa Muğla",
    "cp932": "東京|大阪 札幌 さいたま",
    "cp949": "서울 부산 인천",
    "gbk": "北京 上海 广州",
}


@pytest.mark.parametrize("encoding", CODE_PAGES)
@pytest.mark.parametrize("rows_above", [0, 5_000])
def test_a_code_page_is_told_by_its_words(tmp_path, encoding, rows_above):
    for cell in CODE_PAGES[encoding].split("|"):
        content = "a,b\n" + "1,Paris\n" * rows_above + f"2,{cell}\n"
        assert read(tmp_path, content.encode(encoding))[0][-1][2] == cell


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
        (gzip.compress(b"a,b\n" + b"x" * 30_000_000, 1, mtime=0), "a line of more than 4,000,000"),
        (gzip.compress(b"a,b\n" + b"1,2\n" * 1000, mtime=0)[:-20], "damaged or cut short"),
        (b"PAR1 and no more", "it is damaged"),
        (b"PK\x03\x04 and no more", "not a workbook"),
        ("a,b\n1,2\n".encode("utf-16-le"), "--encoding"),
        ('[{"a": 1},', "not valid JSON"),
        ('{"source": {"0": "a"}, "object": {"0": "o"}, "value": {"0": 1}}', "orient='records'"),
        ('{"old": [{"a": 1}], "new": [{"a": 2}], "count": 2}', "no single array"),
        ('// A note\n[\n{"a": 1}]', "not valid JSON"),
        ("a,b\n1,São Paulo\n".encode() + "2,café\n".encode("cp1252"), "only partly in UTF-8"),
        ("a,b\n1,café\n".encode("cp1252") + "2,€5\n".encode(), "only partly in UTF-8"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_broken_file_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(TdbError, match=message):
        read(tmp_path, content)


def saved(book):
    book.save(out := io.BytesIO())
    return out.getvalue()


def as_parquet(table):
    parquet.write_table(table, out := io.BytesIO())
    return out.getvalue()


def zipped(parts):
    with ZipFile(out := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return out.getvalue()


def ods(*rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="S">{"".join(rows)}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "content.xml": content, "META-INF/manifest.xml": "<m/>"})


def row(*cells, times=1):
    return (
        f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}</table:table-row>'
    )


def gap(width):
    return f'<table:table-cell table:number-columns-repeated="{width}"/>'


def word(shown, more="", kind="string"):
    start = f'<table:table-cell office:value-type="{kind}" {more}>'
    return f"{start}<text:p>{shown}</text:p></table:table-cell>"


def number(value, shown):
    return word(shown, f'office:value="{value}"', "float")


@pytest.mark.parametrize("cell", ["AB1048576", "CL1048576", "XFD1048576"])
def test_a_far_off_cell_is_refused_before_the_sheet_is_read(tmp_path, monkeypatch, cell):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[cell] = "a"
    monkeypatch.delattr(workbooks, "CalamineWorkbook")
    with ZipFile(io.BytesIO(saved(book))) as honest:
        parts = {name: honest.read(name) for name in honest.namelist()}
    understated = {name: xml.replace(f"A1:{cell}".encode(), b"A1") for name, xml in parts.items()}
    assert understated != parts
    for content in (saved(book), zipped(understated)):
        with pytest.raises(TdbError, match="stray cell"):
            read(tmp_path, content)


def test_a_far_off_cell_in_ods_is_refused_before_the_sheet_is_read(tmp_path, monkeypatch):
    monkeypatch.delattr(workbooks, "CalamineWorkbook")
    with pytest.raises(TdbError, match="stray cell"):
        read(tmp_path, ods(row(word("a")), row(gap(1), times=1_048_574), row(gap(90), word("x"))))


def test_ods_has_merged_cells_and_codes_as_xlsx_has(tmp_path):
    content = ods(
        row(word("a"), word("b"), gap(16_000)),
        row(word("x", 'table:number-rows-spanned="2"'), number(501, "00501")),
        row("<table:covered-table-cell/>", number(0.25, "0.3")),
        row(word("y"), number(1, "TRUE")),
        row(gap(16_000), times=1_048_000),
    )
    assert read(tmp_path, content) == ([(2, "x", "00501"), (3, "x", "0.25"), (4, "y", "TRUE")], [])


@pytest.mark.parametrize(
    ("value", "number_format", "expected"),
    [
        (timedelta(hours=26, minutes=30), "[h]:mm:ss", ("26:30:00", "text")),
        (501, "00000", ("00501", "text")),
        (123456, "00000", ("123456", "text")),
        (5011234, "00000\\-0000", ("00501-1234", "text")),
        (42, '"SKU-"0000', ("SKU-0042", "text")),
        (1234567890, "000\\.000\\.000\\-00", ("012.345.678-90", "text")),
        (501, "[$-409]00000;@", ("00501", "text")),
        (501, "000.00", ("501", "number")),
        (501, "#,##0.00", ("501", "number")),
        (1.234, "General", ("1.234", "number")),
        ("1.234", "@", ("1.234", "text")),
        (True, "General", ("true", "boolean")),
        (date(2024, 2, 1), "dd/mm/yyyy", ("2024-02-01", "date")),
    ],
)
def test_a_workbooks_cell_means_what_it_shows(tmp_path, value, number_format, expected):
    book = openpyxl.Workbook()
    book.active["B2"], book.active["B3"] = "a", value
    book.active["B3"].number_format = number_format
    assert read(tmp_path, saved(book), typed=True) == ([(3, expected)], [])
    if not isinstance(value, timedelta):  # xlwt cannot write one.
        old = xlwt.Workbook()
        sheet = old.add_sheet("S")
        sheet.write(1, 1, "a")
        sheet.write(2, 1, value, xlwt.easyxf(num_format_str=number_format))
        assert read(tmp_path, saved(old), typed=True) == ([(3, expected)], [])


@pytest.mark.parametrize(
    ("top", "header"),
    [
        ("a,Lead,,pH\n,Min,Max,", ["a", "Lead Min", "Lead Max", "pH"]),
        ("a,Lead,,pH\na,Min,Max,pH", ["a", "Lead Min", "Lead Max", "pH"]),
        (",2023,,2024,\na,Q1,Q2,Q1,Q2", ["a", "2023 Q1", "2023 Q2", "2024 Q1", "2024 Q2"]),
        (",Sizes,,Prices\na,Width,Height,Net", ["a", "Width", "Height", "Net"]),
        ("a,Lead,Mass,pH\n,mg/L,[kg],", ["a", "Lead (mg/L)", "Mass (kg)", "pH"]),
        ("a,colour,size\n,red,N/A", ["a", "colour", "size"]),
        ("a,b,c\n,m,", ["a", "b", "c"]),
        ("In thousands,,\n,2023,2024", ["", "2023", "2024"]),
        ("sku;tags\nx;p,q,r\ny;q", ["sku", "tags"]),
    ],
)
def test_a_header_may_take_two_rows(tmp_path, top, header):
    (path := tmp_path / "table").write_text(top + "\nx" + ",1.5" * (len(header) - 1) * ("," in top))
    assert next(read_table(path, Layout([["a"], ["b"]]))).header == header


TYPED = [
    (1.234, ("1.234", "number")),
    (12345678901.0, ("12345678901", "number")),
    (numpy.float32(0.1), ("0.1", "number")),
    (Decimal("1.50"), ("1.50", "number")),
    (2**62 + 1, ("4611686018427387905", "number")),
    ("2,5", ("2,5", "text")),
    (False, ("false", "boolean")),
    (date(9999, 12, 31), ("9999-12-31", "date")),
    (datetime(2024, 2, 1, 3, 4, tzinfo=UTC), ("2024-02-01 03:04:00+00:00", "date")),
    (timedelta(minutes=-90), ("-01:30:00", "text")),
    (["é", None], ('["é", null]', "array")),
    ([1.5, 2.0], ("[1.5, 2]", "array")),
]


@pytest.mark.parametrize(("value", "expected"), TYPED, ids=repr)
def test_a_value_keeps_its_type(tmp_path, value, expected):
    table = pyarrow.table({"a": [value, None]})
    frame = pandas.DataFrame({"a": [value]})
    for content in (as_parquet(table), table, frame, [{"a": value}, {"a": pandas.NA}]):
        assert read(tmp_path, content, typed=True) == ([(1, expected)], [])


def test_values_that_python_takes_for_equal_stay_apart(tmp_path):
    rows, _ = read(tmp_path, [(1,), (True,), ("1",)], typed=True, columns=["a"])
    assert [cell for _, cell in rows] == [("1", "number"), ("true", "boolean"), ("1", "text")]


def test_a_number_too_vast_to_store_rejects_its_row(tmp_path):
    assert read(tmp_path, '{"a": 1e999999}') == ([], [(1, "holds an impossible number or date")])


def test_json_keeps_types(tmp_path):
    rows, _ = read(tmp_path, '{"a": 1.10, "b": "1.10"}\n{"a": [1.0, "x"], "b": true}', typed=True)
    assert rows == [
        (1, ("1.10", "number"), ("1.10", "text")),
        (2, ('[1.0, "x"]', "array"), ("true", "boolean")),
    ]


@pytest.mark.parametrize(
    "cells",
    [
        pyarrow.array([0, 3_000_000], pyarrow.date32()),
        pyarrow.array([0, 2**60], pyarrow.timestamp("us")),
        pyarrow.array([0, float("inf")]),
    ],
    ids=lambda cells: str(cells.type),
)
def test_an_impossible_value_rejects_only_its_row(tmp_path, cells):
    rows, rejected = read(tmp_path, as_parquet(pyarrow.table({"a": cells})))
    assert (len(rows), rejected) == (1, [(2, "holds an impossible number or date")])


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
