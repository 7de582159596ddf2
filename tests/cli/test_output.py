"""How rows and errors are printed."""

import csv
import io
import json
import os
import subprocess
import sys

import pytest
from processes import start_tdb

from tdb import Rows
from tdb.cli.output import print_rows


def select(text):
    return f"SELECT $text${text}$text$::text AS value"


@pytest.mark.parametrize("text", ["=1+1", "+cmd|x", "-2+3", "@SUM(A1)", "\t=1", " =1"])
def test_a_spreadsheet_gets_no_formula(cli, text):
    printed = cli("sql", select(text), "--format=csv").stdout
    assert list(csv.reader(io.StringIO(printed))) == [["value"], ["'" + text]]


@pytest.mark.parametrize("text", ["-5", "+1,200.5", "-1e-3", "--", 'a "b", c', "50%"])
def test_other_text_is_written_as_it_is(cli, text):
    printed = cli("sql", select(text), "--format=csv").stdout
    assert list(csv.reader(io.StringIO(printed))) == [["value"], [text]]


def test_text_cannot_steer_the_terminal(cli):
    printed = cli("sql", select("[red]:smile:[/] \x1b[2J")).stdout
    assert r"[red]:smile:[/] \x1b[2J" in printed


def test_a_carriage_return_stays_within_its_cell(cli):
    printed = cli("sql", select("ok\r=2+2"), "--format=csv").stdout_bytes
    assert printed == b'value\n"ok\r=2+2"\n'


@pytest.mark.parametrize("format", ["table", "csv", "json"])
def test_no_format_sends_a_control_character_to_a_terminal(format, monkeypatch, capsys):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    text = "a\x1b[2J\r\x07\x9b\x7f\u202e"
    print_rows(Rows([text], [(text,), ([text],)]), format)
    printed = capsys.readouterr().out
    assert printed.replace("\n", "").isprintable()
    assert format != "json" or json.loads(printed)[0] == {text: text}


def test_csv_holds_lists_and_objects_as_json(cli):
    printed = cli(
        "sql", """SELECT '{a,b}'::text[] AS l, '{"k": true}'::jsonb AS o""", "--format=csv"
    )
    assert list(csv.reader(io.StringIO(printed.stdout)))[1] == ['["a", "b"]', '{"k": true}']


def test_json_keeps_types_and_text(cli):
    query = "SELECT '=é' AS t, 1.50 AS n, 2::numeric AS i, NULL AS z, date '2020-01-02' AS d"
    assert json.loads(cli("sql", query, "--format=json").stdout) == [
        {"t": "=é", "n": 1.5, "i": 2, "z": None, "d": "2020-01-02"}
    ]


def test_json_stays_json_where_a_number_is_not_finite(cli):
    query = "SELECT 'nan'::float8 AS f, '-inf'::numeric AS n, '{1.5,inf}'::real[] AS a"
    assert json.loads(cli("sql", query, "--format=json").stdout) == [
        {"f": "NaN", "n": "-Infinity", "a": [1.5, "Infinity"]}
    ]


def test_json_loses_no_column_to_another_of_its_name(cli):
    printed = cli("sql", "SELECT 1 AS v, 2 AS v, 3 AS v_2, 4 AS v", "--format=json").stdout
    assert json.loads(printed) == [{"v": 1, "v_3": 2, "v_2": 3, "v_4": 4}]


def test_a_script_on_stdin_prints_its_last_rows(cli):
    script = "CREATE TABLE t AS SELECT 7 AS n; SELECT n FROM t"
    assert cli("sql", "--format=csv", input=script).stdout == "n\n7\n"


def test_a_long_table_says_that_it_is_cut(cli):
    result = cli("sql", "SELECT generate_series(1, 1001)")
    assert "The first 1,000 of 1,001 rows" in result.stderr


def test_a_mistake_in_a_query_is_one_line(cli):
    result = cli("sql", "SELECT * FROM nowhere")
    assert result.exit_code == 1
    assert result.stderr == 'Error: The query failed: relation "nowhere" does not exist.\n'


@pytest.mark.parametrize("command", [["sql"], ["iterate"]])
def test_an_argument_that_is_not_utf8_is_one_line(cli, command):
    result = cli(*command, os.fsdecode(b"caf\xe9"))
    assert result.exit_code == 1
    assert "caf\\udce9' is not valid text" in result.stderr


@pytest.mark.parametrize("format", ["table", "csv", "json"])
def test_a_closed_pipe_is_no_error(db, format):
    query = "SELECT repeat('x', 200) FROM generate_series(1, 900)"
    process = start_tdb("sql", query, "--format", format)
    process.stdout.readline()
    process.stdout.close()
    assert process.stderr.read() == ""


def test_help_imports_nothing_heavy():
    script = "import sys, tdb.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"psycopg", "sqlalchemy", "numpy", "polars", "pyarrow"} & set(loaded)


def test_rows_are_utf8_whatever_the_locale(db):
    process = start_tdb("sql", "SELECT chr(937) AS c", "--format=csv", PYTHONIOENCODING="ascii")
    assert process.stdout.buffer.read() == "c\nΩ\n".encode()
