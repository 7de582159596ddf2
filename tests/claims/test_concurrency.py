"""Loads beside readers and other loads, and dropping."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psycopg
import pytest
from feeds import claims
from processes import wait_until

import tdb
from tdb import TdbError
from tdb.db import dropping


@contextmanager
def paused_load(db, name, options=""):
    """A load that has done all its work, and commits when the block ends."""
    query = "SELECT 'a' AS source, 'x' AS object, 2 AS value"
    with psycopg.connect(db) as conn:
        conn.execute(f"CALL tdb.load_claims(%s, %s {options})", [name, query])
        yield


@pytest.fixture
def impatient(db, monkeypatch):
    """Any wait for a lock is an error."""
    tdb.load_claims([("a", "x", "1")], dataset="d")
    monkeypatch.setenv("PGOPTIONS", "-c lock_timeout=200ms")


def partitions():
    query = "SELECT count(*) FROM pg_tables WHERE schemaname = 'tdb_truth' AND tablename ~ '_\\d+$'"
    return tdb.query(query).rows[0][0] / 6


def test_readers_and_other_datasets_do_not_wait_for_a_load(db, impatient):
    tdb.load_claims([("a", "x", "2")], dataset="other")
    with paused_load(db, "d", ", compare => '{exact}', replace => TRUE"):
        assert claims() == [("a", "x", "1")]
        tdb.load_claims([("a", "x", "3")], dataset="other")
    with paused_load(db, "new"):
        assert claims("new") == []
        tdb.load_claims([("a", "x", "4")], dataset="other")
    assert (claims() + claims("new"), claims("other")) == ([("a", "x", "2")] * 2, [("a", "x", "4")])


def test_loads_do_not_wait_for_a_reader(db, impatient):
    with psycopg.connect(db) as dashboard:
        dashboard.execute("SELECT * FROM tdb.claims, tdb.observations")
        tdb.load_claims([("a", "x", "2")], dataset="new")
        tdb.load_claims([("a", "y", "2")], dataset="d", compare="exact", replace=True)
        assert dashboard.execute("SELECT count(*) FROM tdb.claims").fetchall() == [(2,)]


def test_two_first_loads_of_one_dataset_take_turns(db):
    waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
    with ThreadPoolExecutor() as pool, paused_load(db, "d"):
        second = pool.submit(tdb.load_claims, [("b", "x", "1")], dataset="d")
        wait_until(lambda: tdb.query(waiting).rows)
    assert second.result().added == 1
    assert claims() == [("a", "x", "2"), ("b", "x", "1")]


def test_a_drop_removes_one_dataset_and_its_tables(db):
    for name in ("d", "other"):
        tdb.load_claims([("a", "x", "1")], dataset=name)
    tdb.load_truth([("x", "1")], dataset="d")
    tdb.load_pins([("x", "1")], dataset="d")
    tdb.iterate("d")
    tdb.drop_dataset("d")
    assert tdb.query("SELECT dataset FROM tdb.claims").rows == [("other",)]
    assert not tdb.query("TABLE tdb_truth.gold UNION ALL TABLE tdb_truth.pins").rows
    assert partitions() == 1
    with pytest.raises(TdbError, match="Choose one of: other"):
        tdb.drop_dataset("d")


def test_a_drop_leaves_what_a_reader_holds_to_the_next_drop(db, monkeypatch):
    monkeypatch.setattr(dropping, "PATIENCE", 0.05)
    for name in ("d", "other"):
        tdb.load_claims([("a", "x", "1")], dataset=name)
    with psycopg.connect(db) as dashboard:
        dashboard.execute("SELECT * FROM tdb.claims, tdb.observations")
        tdb.drop_dataset("d")
        tdb.load_claims([("b", "y", "2")], dataset="d")
        assert claims() == [("b", "y", "2")]
        assert partitions() == 3
    tdb.drop_dataset("other")
    assert partitions() == 1
