"""What BI tools and pandas rely on, as the reader sees it."""

import pandas as pd
import psycopg
import pytest
import sqlalchemy as sa

import tdb
from tdb import sql

PLAIN = (sa.Text, sa.Integer, sa.Float, sa.Numeric, sa.Boolean, sa.Date, sa.DateTime)


@pytest.fixture
def engine(reader):
    engine = sa.create_engine("postgresql+psycopg://", creator=lambda: psycopg.connect(reader))
    yield engine
    engine.dispose()


def test_reflection_finds_plain_types_and_comments(engine):
    views = sa.MetaData()
    views.reflect(engine, schema="tdb", views=True)
    assert {"tdb.truths", "tdb.references", "tdb.cited_sentences"} <= set(views.tables)
    columns = [column for view in views.tables.values() for column in view.columns]
    assert [c for c in columns if not (isinstance(c.type, PLAIN) and c.comment)] == []


def test_the_reader_can_read_every_view_and_search(filled, engine):
    frames = {
        view: pd.read_sql_table(view, engine, schema="tdb")
        for view in sa.inspect(engine).get_view_names("tdb")
    }
    assert len(frames["truths"]) == 12
    found = pd.read_sql("SELECT * FROM tdb.find_sources('puffins nest', 1, 'tdb-demo')", engine)
    assert found["source_title"].tolist() == ["Seabird count"]


def test_the_reader_can_read_a_view_that_a_later_release_adds(engine, monkeypatch):
    later = sql.definitions() | {"later": "CREATE OR REPLACE VIEW tdb.later AS SELECT 1 AS n"}
    monkeypatch.setattr(sql, "definitions", lambda: later)
    tdb.query("SELECT 1")
    assert pd.read_sql_table("later", engine, schema="tdb")["n"].tolist() == [1]


def test_the_reader_cannot_read_what_an_owner_called_tdb_makes_in_that_schema(db, request):
    tdb.query("CREATE TABLE tdb.salaries (n int)")
    with psycopg.connect(request.getfixturevalue("reader"), autocommit=True) as bi:
        tdb.query("CREATE VIEW tdb.bonuses AS TABLE tdb.salaries")
        for relation in ("salaries", "bonuses"):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                bi.execute(f"TABLE tdb.{relation}")


def test_a_new_login_can_read_the_wide_views_and_no_other_view_of_yours(filled, request):
    tdb.query("""
        CALL tdb.create_wide_view('tdb-demo', 'lighthouses');
        CREATE VIEW remarked AS SELECT object, 'private' AS remark FROM tdb.typed_truths
    """)
    with psycopg.connect(request.getfixturevalue("reader"), autocommit=True) as bi:
        assert bi.execute("TABLE lighthouses").rowcount == 4
        for view in ("noted", "remarked"):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                bi.execute(f"TABLE {view}")


@pytest.mark.parametrize(
    "call", ["load_claims('d', 'SELECT 1 AS source, 1 AS object, 1 AS value')", "iterate('d')"]
)
def test_the_reader_cannot_load_or_run(reader, call):
    with psycopg.connect(reader) as bi, pytest.raises(psycopg.errors.InsufficientPrivilege):
        bi.execute(f"CALL tdb.{call}")
