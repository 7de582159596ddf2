"""A server as providers set one up: no superuser, time limits, and pgvector in another schema."""

import time

import pytest
from psycopg.conninfo import conninfo_to_dict

import tdb
from tdb.db import connect, locks

CLAIM = "The Gull Rock light has run on solar power"


@pytest.fixture
def managed(databases, vector_db):
    with databases.new() as url:
        name = conninfo_to_dict(url)["dbname"]
        databases.as_admin(
            f"""
            CREATE SCHEMA extensions;
            GRANT USAGE ON SCHEMA extensions TO public;
            CREATE EXTENSION vector SCHEMA extensions;
            ALTER DATABASE {name} SET statement_timeout = '1min';
            ALTER DATABASE {name} SET default_transaction_isolation = 'serializable';
            """,
            url,
        )
        yield url


def best_source(url):
    return tdb.find(CLAIM, corpus="tdb-demo", mode="dense", db=url).dicts()[0]["identifier"]


@pytest.mark.onnx
def test_the_demo_runs_and_its_backup_restores_elsewhere(managed, empty, tmp_path):
    tdb.demo(db=managed)
    tdb.backup(tmp_path / "backup", db=managed)
    tdb.restore(tmp_path / "backup", db=empty)
    assert best_source(managed) == best_source(empty) == "URL:http://example.org/solar"


@pytest.mark.onnx
def test_a_backup_from_elsewhere_restores_whatever_the_time_limit(filled, managed, tmp_path):
    tdb.query("CREATE MATERIALIZED VIEW slow AS SELECT 1 FROM pg_sleep(0.6)")
    tdb.backup(tmp_path / "backup")
    tdb.restore(tmp_path / "backup", db=f"{managed}?options=-cstatement_timeout%3D500")
    assert best_source(managed) == "URL:http://example.org/solar"


def test_a_restore_that_needs_pgvector_names_the_statement(vector_db, databases, tmp_path):
    tdb.backup(tmp_path / "backup")
    with (
        databases.new() as url,
        pytest.raises(tdb.TdbError, match="administrator run CREATE EXTENSION vector"),
    ):
        tdb.restore(tmp_path / "backup", db=url)


def test_a_lock_outlasts_the_limit_on_idle_sessions(conn):
    conn.execute("SET idle_session_timeout = '1min'")
    with locks.exclusive(conn, "corpus", "c"):
        assert conn.execute("SHOW idle_session_timeout").fetchone() == ("0",)


def test_doctor_leaves_durability_and_limits_to_the_provider(managed):
    findings = {row["check"]: row for row in tdb.doctor(db=managed).dicts()}
    assert findings["time limits"]["finding"] == "statement_timeout 1min"
    assert "problem" not in {row["status"] for row in findings.values()}  # the tests have no fsync


@pytest.mark.parametrize(
    ("limit", "statement"),
    [
        ("statement_timeout", "SELECT pg_sleep(1)"),
        ("idle_in_transaction_session_timeout", "BEGIN"),
        ("idle_session_timeout", "SELECT 1"),
    ],
)
def test_a_limit_that_stops_a_command_is_named_with_its_fix(db, limit, statement):
    with pytest.raises(tdb.TdbError, match=f"SET {limit} = 0"), connect() as conn:
        conn.execute(f"SET {limit} = 20")
        conn.execute(statement)
        time.sleep(0.2)
        conn.execute("SELECT 1")
