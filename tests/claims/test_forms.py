"""Every form of a table gives the claims of the clean file."""

import bz2
import csv
import datetime
import gzip
import io
import json

import openpyxl
import pandas
import pyarrow
import pytest
from feeds import claims, counts, groups, write
from pyarrow import parquet

import tdb

HEADER = ["source", "object", "attribute", "value"]
ROWS = [
    ["acme", "Zürich", "price", "1200.5"],
    ["bolt", "Zürich", "price", "1200.5"],
    ["core", "Zürich", "price", "7"],
    ["acme", "Zürich", "mayor", 'Mauch, "Co"; ñ'],
    ["bolt", "007", "mayor", "Nan Li"],
    ["core", "007", "opened", "2011-12-25"],
]
CLEAN = sorted(map(tuple, ROWS), key=str)
WIDE_HEADER = ["source", "object", "price", "mayor", "opened"]
WIDE_ROWS = [
    ["acme", "Zürich", 1200.5, 'Mauch, "Co"; ñ', None],
    ["bolt", "Zürich", 1200.5, None, None],
    ["core", "Zürich", 7.0, None, None],
    ["bolt", "007", None, "Nan Li", None],
    ["core", "007", None, None, datetime.date(2011, 12, 25)],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
WIDE_RECORDS = [dict(zip(WIDE_HEADER, row, strict=True)) for row in WIDE_ROWS]


def text(rows=(HEADER, *ROWS), delimiter=",", lineterminator="\n", **options):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator=lineterminator, **options).writerows(rows)
    return out.getvalue()


def workbook(**sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def as_parquet(records):
    parquet.write_table(pyarrow.Table.from_pylist(records), out := io.BytesIO())
    return out.getvalue()


def loaded(dataset="d"):
    return claims(dataset, "source, object, attribute, value")


FILES = {
    "clean": (text(), {}),
    "semicolons": (text(delimiter=";"), {}),
    "tabs": (text(delimiter="\t"), {}),
    "pipes": (text(delimiter="|"), {}),
    "another separator": (text(delimiter="~"), {"separator": "~"}),
    "padded": (text(delimiter="~", quoting=csv.QUOTE_ALL).replace("~", ", "), {}),
    "crlf": (text(lineterminator="\r\n"), {}),
    "cr": (text(lineterminator="\r"), {}),
    "no final newline": (text().rstrip(), {}),
    "bom": (text().encode("utf-8-sig"), {}),
    "utf-16": (text(delimiter="\t").encode("utf-16"), {}),
    "cp1252": (text().encode("cp1252"), {}),
    "another encoding": (text().encode("mac_roman"), {"encoding": "mac_roman"}),
    "decomposed accents": (text().replace("bolt,Zü", "bolt,Zu\u0308"), {}),
    "title": ("sep=;\nPrices, by source, 2024\nSource;ACME\n;;;\n" + text(delimiter=";"), {}),
    "blank rows": (text([HEADER, [], *ROWS[:2], [""] * 4, [" "], *ROWS[2:], []]), {}),
    "header's case": (text([[" Source", "OBJECT ", "Attribute", "va_lue"], *ROWS]), {}),
    "spaces around cells": (text([HEADER, *([f"{c} " for c in row] for row in ROWS)]), {}),
    "more columns": (text([["n", *row[::-1], ""] for row in (HEADER, *ROWS)]), {}),
    "concatenated": (text([HEADER, *ROWS[:3]]) + text([HEADER, *ROWS[3:]]), {}),
    "no header": (text(ROWS, delimiter="\t"), {"columns": ",".join(HEADER)}),
    "other names": (
        text([["Feed Name", "id", "field", "said"], *ROWS]),
        {"source": "feed_name", "object": "id", "attribute": "field", "value": "said"},
    ),
    "crowd-kit": (text([["worker", "task", "attribute", "label"], *ROWS]), {}),
    "judges": (text([["Judge", "question id", "attribute", "verdict"], *ROWS]), {}),
    "gzip": (gzip.compress(text().encode()), {}),
    "bzip2": (bz2.compress(text().encode()), {}),
    "json lines": ("\n".join(map(json.dumps, RECORDS)), {}),
    "json lines under a title": ("\n".join(["# Prices", *map(json.dumps, RECORDS)]), {}),
    "json from an API": (json.dumps({"next": None, "rows": RECORDS, "tags": ["a"]}), {}),
    "indented json from an API": (json.dumps({"meta": {}, "data": RECORDS}, indent=1), {}),
    "json on one long line": (json.dumps([{"note": "x" * 900_000} | row for row in RECORDS]), {}),
    "nested json": (
        json.dumps([row | {"value": {"said": {"as": row["value"]}}} for row in RECORDS]),
        {"value": "value.said.as"},
    ),
    "markdown": ("".join(f"| {' | '.join(row)} |\n" for row in (HEADER, [":--"] * 4, *ROWS)), {}),
    "json array": (json.dumps(RECORDS, indent=1), {}),
    "parquet": (as_parquet(RECORDS), {}),
    "xlsx": (workbook(Notes=[["Read me"]], Data=[["Prices"], [], HEADER, *ROWS]), {}),
    "wide": (text([WIDE_HEADER, *WIDE_ROWS]).replace("7.0", "7"), {"wide": True}),
    "wide xlsx": (workbook(Data=[WIDE_HEADER, *WIDE_ROWS]), {"wide": True}),
    "wide parquet": (as_parquet(WIDE_RECORDS), {"wide": True}),
}
OBJECTS = {
    "pandas": (pandas.DataFrame(RECORDS), {}),
    "pandas with an index": (pandas.DataFrame(RECORDS).set_index(["source", "object"]), {}),
    "wide pandas": (pandas.DataFrame(WIDE_RECORDS), {"wide": True}),
    "arrow": (pyarrow.Table.from_pylist(RECORDS), {}),
    "dicts": (RECORDS, {}),
    "tuples": (ROWS, {}),
}


def test_every_form_gives_the_clean_files_claims(db, tmp_path, subtests):
    for form, (data, options) in (FILES | OBJECTS).items():
        with subtests.test(form):
            if form in FILES:
                (tmp_path / form).write_bytes(data if isinstance(data, bytes) else data.encode())
            tdb.load_claims(tmp_path / form if form in FILES else data, dataset=form, **options)
            assert loaded(form) == CLEAN


def test_a_column_for_each_source(cli, tmp_path):
    path = write(tmp_path, "item,attribute,Ann,Bob,Cy\nx,size,1,2,\nx,mood,,sad,\n")
    assert cli("load", "claims", path, "--dataset", "d", "--source-columns").exit_code == 0
    assert loaded() == [
        ("Ann", "x", "size", "1"),
        ("Bob", "x", "mood", "sad"),
        ("Bob", "x", "size", "2"),
    ]
    tdb.load_claims(
        [{"item": "x", "Ann": 1, "id": 9}], dataset="e", source_columns=True, value="ann"
    )
    assert claims("e") == [("Ann", "x", "1")]


def test_a_row_for_each_object_may_have_an_id_and_any_name_for_its_answer(db):
    tdb.load_claims([{"id": "x", "Ann": 1}], dataset="d", source_columns=True)
    assert tdb.load_truth([{"id": "x", "human": 1}], dataset="d").added == 1
    with pytest.raises(tdb.TdbError, match="no column called 'object'"):
        tdb.load_claims([{"id": 1, "source": "a", "value": 1}], dataset="d")


def test_a_typed_number_is_never_guessed_at(db):
    tdb.load_claims([("a", "o", 1.234), ("a", "p", "2,5"), ("b", "o", 1234)], dataset="d")
    assert claims(columns="source, object, value_number::float8") == [
        ("a", "o", 1.234),
        ("a", "p", 2.5),
        ("b", "o", 1234),
    ]


def test_a_workbooks_durations_and_codes_agree_with_the_text_that_it_shows(db, tmp_path):
    book = openpyxl.Workbook()
    for row in (HEADER, ["a", "x", "took", datetime.timedelta(hours=26.5)], ["a", "x", "zip", 501]):
        book.active.append(row)
    book.active["D3"].number_format = "00000"
    book.save(tmp_path / "a.xlsx")
    saved = write(tmp_path, "source,object,attribute,value\nb,x,took,26:30:00\nb,x,zip,00501\n")
    tdb.load_claims([tmp_path / "a.xlsx", saved], dataset="d")
    assert groups() == {"x.took": "ab", "x.zip": "ab"}


@pytest.mark.parametrize(
    ("content", "rejected"),
    [
        (
            "source,object,value,email\nhr,e1,Sales,secret\nhr,,Legal,secret\n"
            "hr,e3,secret\nhr,e4,Sales,EU,secret\nhr,e5,a\0,secret\n",
            [(3, "hr |  | Legal"), (4, ""), (5, ""), (6, "hr | e5 | a\ufffd")],
        ),
        (
            '{"source": "hr", "object": "e1", "value": "x"}\n{"email": "secret", \n["secret"]\n',
            [(2, ""), (3, "")],
        ),
        ("source,object,value\nhr,e1,Sales\nhr,e2\n", [(3, "hr | e2")]),
    ],
    ids=["csv", "json", "all columns loaded"],
)
def test_no_cell_of_another_column_is_stored(db, tmp_path, content, rejected):
    tdb.load_claims(write(tmp_path, content), dataset="d")
    query = "SELECT line, concat(content, private_content) FROM tdb_truth.rejected_rows"
    assert sorted(tdb.query(query)) == rejected


def test_a_load_too_large_for_memory_gives_the_same_claims(db, tmp_path, monkeypatch):
    monkeypatch.setattr("tdb.claims.staging.MEMORY", 1)
    files = [write(tmp_path, text([HEADER, row]), f"{n}.csv") for n, row in enumerate(ROWS)]
    tdb.load_claims(files, dataset="d")
    assert loaded() == CLEAN
    assert groups()["Zürich.price"] == "acmebolt|core"


def test_a_merged_cell_holds_for_each_of_its_rows(db, tmp_path):
    book = openpyxl.Workbook()
    for row in (["source", "object", "value"], ["a", "x", 0.1 + 0.2], [None, "y", 2]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "claims.xlsx")
    tdb.load_claims(tmp_path / "claims.xlsx", dataset="d")
    assert claims() == [("a", "x", "0.3"), ("a", "y", "2")]


def test_sources_that_differ_only_in_case_are_pointed_out(cli):
    result = cli("load", "claims", "-", "--dataset", "d", input=text().replace("core", "ACME"))
    assert "count as two sources" in result.stderr


def test_a_later_load_names_the_sources_that_are_new(cli):
    cli("load", "claims", "-", "--dataset", "d", input=text())
    result = cli("load", "claims", "-", "--dataset", "d", input=text().replace("core", "core_tue"))
    assert "Sources new to d: core_tue." in result.stderr


def test_stdin(cli):
    result = cli("load", "claims", "-", "--dataset", "d", input=gzip.compress(text().encode()))
    assert result.stderr.splitlines() == [
        "Comparing price as number.",
        "Comparing mayor as text.",
        "Comparing opened as date.",
        "Read 6 values for d: 6 added.",
    ]
    assert loaded() == CLEAN


def test_a_query_in_long_and_in_wide_form(conn):
    conn.execute("CREATE TABLE incoming (source text, object text, attribute text, value text)")
    conn.cursor().executemany("INSERT INTO incoming VALUES (%s, %s, %s, %s)", ROWS)
    tdb.load_claims(dataset="d", query="SELECT * FROM incoming WHERE '{x}' LIKE '%x%';")
    conn.execute("CREATE TABLE w (source text, object text, price real, mayor text, opened date)")
    conn.cursor().executemany("INSERT INTO w VALUES (%s, %s, %s, %s, %s)", WIDE_ROWS)
    tdb.load_claims(dataset="wide", query="TABLE w -- all of it", wide=True)
    assert loaded() == loaded("wide") == CLEAN


def test_a_key_of_several_columns_is_the_same_from_a_file_and_a_query(conn, tmp_path):
    rows = [
        ("a", "x|y", "z", "1"),
        ("a", "x", "y|z", "2"),
        ("a", " x\\", "", "3"),
        ("a", "", "", "4"),
    ]
    conn.execute("CREATE TABLE t (source text, p text, q text, value text)")
    conn.cursor().executemany("INSERT INTO t VALUES (%s, %s, %s, %s)", rows)
    from_query = tdb.load_claims(dataset="q", query="TABLE t", object=["p", "q"])
    from_file = tdb.load_claims(rows, dataset="d", columns="source,p,q,value", object="p,q")
    expected = {(r"x\|y|z",), (r"x|y\|z",), (r"x\\|",)}
    assert set(claims("q", "object")) == set(claims("d", "object")) == expected
    assert from_query.rejected == from_file.rejected == 1


def test_names_are_tidied_alike_from_a_file_and_a_query(conn):
    spaces = "".join(filter(str.isspace, map(chr, range(0x4000))))
    rows = [
        ("a", "é", "Day", "1", "2024-01-01"),
        (f"{spaces}a", f"e\u0301{spaces}", "day ", "2", "2024-01-02"),
        ("b", "é", "day", spaces, ""),
        (spaces, "é", "day", "3", ""),
    ]
    conn.execute("CREATE TABLE t (source text, object text, attribute text, value text, t text)")
    conn.cursor().executemany("INSERT INTO t VALUES (%s, %s, %s, %s, %s)", rows)
    for given in ({"query": "TABLE t"}, {"data": rows, "columns": [*HEADER, "t"]}):
        result = tdb.load_claims(dataset="d", time="t", **given)
        assert counts(result) == {
            "total": 4,
            "added": 1,
            "outdated": 1,
            "empty": 1,
            "rejected": 1,
        }
        assert loaded() == [("a", "é", "Day", "2")]
        tdb.drop_dataset("d")


def test_the_source_and_a_key_part_come_from_the_file_name(cli, tmp_path):
    files = [
        write(tmp_path, f"object,high,note\nOslo,{high},x\n", name)
        for name, high in [("acme.com_mon.csv", 3), ("bolt_tue.CSV", 4)]
    ]
    flags = ["--from-name", "{source}_{day}", "--object", "day,object", "--wide", "--value", "high"]
    assert cli("load", "claims", *files, "--dataset", "d", *flags).exit_code == 0
    assert loaded() == [("acme.com", "mon|Oslo", "high", "3"), ("bolt", "tue|Oslo", "high", "4")]


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        (text(ROWS), [], "no column called 'source'"),
        (text(), ["--value", "price"], "no column called 'price', only: source, object"),
        ("source,item,price,rating\na,x,5,4\n", [], "give --wide"),
        (text(), ["--value", "value,attribute"], "need --wide"),
        (text(), ["--as", "fuzzy"], "--as cannot be 'fuzzy'"),
        (text(), ["--as", "cost=text"], "the attributes are: price, mayor, opened"),
        (text(), ["--tolerance", "mayor=1"], "--tolerance is for numbers"),
        (text(), ["--from-name", "{source}_x"], "does not match --from-name"),
        (text(), ["--query", "SELECT 1"], "not both"),
        (text([HEADER]), [], "no values to load"),
        ("", [], "no values to load"),
        ("source,object,value,Value\na,b,c,d\n", [], "2 columns called 'value'"),
        ("source,object,value\na,,1\n", [], "line 2: no object"),
        (f"source,object,value\na,{'x' * 2001},1\n", [], "over 2,000 bytes"),
        (workbook(A=ROWS), ["--columns", "source,object,value"], "has 4 columns, and --columns"),
        (workbook(A=[HEADER, *ROWS], B=[HEADER]), [], "Name one with --sheet"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_mistake_names_its_cause_and_leaves_nothing(cli, tmp_path, content, flags, message):
    path = tmp_path / "claims"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    result = cli("load", "claims", path, "--dataset", "d", *flags)
    assert result.exit_code == 1
    (line,) = result.stderr.splitlines()
    assert message in line
    assert tdb.query("SELECT name FROM tdb_truth.datasets").rows == []


def test_a_blank_row_is_skipped_where_the_name_gives_a_column(db, tmp_path):
    path = tmp_path / "acme.csv"
    path.write_text("object,value\no,1\n,\np,2\n")
    loaded = tdb.load_claims(path, dataset="d", from_name="{source}")
    assert (loaded.total, loaded.added) == (2, 2)
