"""A drop beside readers and backups, and after a kill."""

from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from processes import start_tdb, wait_until

import tdb
from tdb.db import connect, dropping

TABLES = "SELECT count(*) FROM pg_class WHERE relnamespace::regnamespace::text ~ '^tdb_'"
VIEWS = {
    "dataset": ["datasets", "claims", "facts", "truths", "reliability"],
    "corpus": ["corpora", "cited_sentences", "sources", "embeddings"],
}


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(dropping, "PATIENCE", 0.2)


def load(name):
    tdb.load_claims([("a", "x", "1"), ("b", "x", "2")], dataset=name)


def unfinished():
    return [row["fix"] for row in tdb.doctor().dicts() if row["check"] == "drops"]


@pytest.mark.parametrize("kind", ["dataset", pytest.param("corpus", marks=pytest.mark.onnx)])
def test_an_older_snapshot_sees_all_of_what_is_dropped(filled, cli, kind):
    queries = [f"SELECT count(*) FROM tdb.{view}" for view in VIEWS[kind]]
    queries += ["SELECT count(*) FROM tdb_wiki.vectors_1"] * (kind == "corpus")
    before = [tdb.query(query).rows for query in queries]
    [(tables,)] = tdb.query(TABLES)
    with psycopg.connect(filled) as dashboard:
        dashboard.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        dashboard.execute("SELECT 1")  # it has a snapshot, and no lock yet
        assert "frees its disk space" in cli("drop", kind, "tdb-demo").stderr
        assert [dashboard.execute(query).fetchall() for query in queries] == before
    assert all(tdb.query(f"TABLE tdb.{view}").rows == [] for view in VIEWS[kind])
    assert unfinished() == [f"Run tdb drop {kind} 'tdb-demo' again."]
    assert cli("drop", kind, "tdb-demo").exit_code == 0
    assert unfinished() == []
    assert tdb.query(TABLES).rows < [(tables,)]
    assert "There is no" in cli("drop", kind, "tdb-demo").stderr


def test_a_drop_that_is_killed_while_it_detaches_is_finished_by_its_rerun(db):
    tables = tdb.query(TABLES)
    load("d")
    with psycopg.connect(db) as dashboard:
        dashboard.execute("SELECT count(*) FROM tdb.claims, tdb.facts")
        process = start_tdb("drop", "dataset", "d")
        wait_until(lambda: tdb.query("SELECT 1 FROM pg_inherits WHERE inhdetachpending"))
        process.kill()
        process.communicate()
    wait_until(lambda: not tdb.query("SELECT 1 FROM pg_locks WHERE locktype = 'advisory'"))
    tdb.drop_dataset("d")
    assert tdb.query(TABLES) == tables


def test_no_table_goes_while_a_backup_runs(db):
    load("d")
    tables = tdb.query(TABLES)
    with connect() as backup, dropping.keeping_tables(backup):
        tdb.drop_dataset("d")
        assert tdb.query(TABLES) == tables


@pytest.mark.slow
def test_backups_succeed_and_restore_while_datasets_come_and_go(db, databases, tmp_path):
    def back_up():
        for number in range(20):
            tdb.backup(tmp_path / str(number))

    with ThreadPoolExecutor(1) as thread:
        backups = thread.submit(back_up)
        while not backups.done():
            load("d")
            tdb.drop_dataset("d")
        backups.result()
    for number in (5, 19):
        with databases.new() as url:
            tdb.restore(tmp_path / str(number), db=url)
            counts = "SELECT (SELECT count(*) FROM tdb.datasets), count(*) FROM tdb.claims"
            assert tdb.query(counts, db=url).rows in ([(0, 0)], [(1, 2)])
