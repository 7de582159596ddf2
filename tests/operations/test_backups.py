"""`tdb db backup`, `restore` and `doctor`."""

import signal
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import psycopg
import pytest
from dumps import cited, dump, page
from processes import has_ended, start_tdb, wait_until
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from snapshots import snapshot

import tdb

CLAIM = "The Gull Rock light runs on sunlight"
CLAIMS = "SELECT source, object, value FROM tdb.claims"
SLEEPERS = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"


def test_a_backup_brings_back_everything(filled, empty, tmp_path, cli):
    file = tmp_path / "tdb backup"
    assert cli("db", "backup", file).exit_code == 0
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    tdb.query("SELECT 1", db=empty)  # a schema without data still counts as empty
    assert cli("db", "restore", file, "--db", empty).exit_code == 0

    assert snapshot(empty) == snapshot(filled)
    assert len(snapshot(empty)["SELECT * FROM public.noted"]) == 3
    found = tdb.find(CLAIM, corpus="tdb-demo", db=empty)
    assert found.rows == tdb.find(CLAIM, corpus="tdb-demo").rows != []
    assert tdb.iterate("tdb-demo", db=empty).run_id == 2
    tdb.drop_dataset("tdb-demo", db=empty)


def test_nothing_is_overwritten(filled, tmp_path):
    tdb.backup(tmp_path / "backup")
    before = snapshot(filled)
    with pytest.raises(tdb.TdbError, match="exists already"):
        tdb.backup(tmp_path / "backup")
    with pytest.raises(tdb.TdbError, match="not empty"):
        tdb.restore(tmp_path / "backup")
    assert snapshot(filled) == before


def test_a_restore_never_takes_what_an_owner_called_tdb_made_in_that_schema(db, tmp_path):
    tdb.backup(tmp_path / "backup")
    tdb.query("CREATE TABLE tdb.notes AS SELECT 1 AS n")
    with pytest.raises(tdb.TdbError, match=r"not empty: it holds tdb\.notes"):
        tdb.restore(tmp_path / "backup")


def test_a_database_without_tdb_is_not_saved_as_if_it_were_the_right_one(databases, tmp_path):
    with databases.new() as url, pytest.raises(tdb.TdbError, match="nothing of tdb's"):
        tdb.backup(tmp_path / "backup", db=url)
    assert not list(tmp_path.iterdir())


def test_a_restore_opens_no_routine_to_everyone(db, databases, tmp_path):
    closed = """SELECT oid::regproc::text FROM pg_proc
        WHERE NOT has_function_privilege('public', oid, 'EXECUTE') ORDER BY 1"""
    tdb.query("CREATE FUNCTION mine() RETURNS int RETURN 1; REVOKE ALL ON ROUTINE mine FROM public")
    tdb.backup(tmp_path / "backup")
    with databases.new() as url:
        tdb.restore(tmp_path / "backup", db=url)
        restored = tdb.query(closed, db=url)
    assert restored == tdb.query(closed)
    assert {("mine",), ("tdb.iterate",), ("tdb.load_claims",)} <= set(restored)


def test_a_restore_never_takes_a_load_that_is_under_way(db, tmp_path):
    tdb.backup(tmp_path / "backup")
    with ThreadPoolExecutor(1) as thread, psycopg.connect(db) as load:
        load.execute("CALL tdb.load_claims('d', 'SELECT 1 AS source, 2 AS object, 3 AS value')")
        restore = thread.submit(tdb.restore, tmp_path / "backup")
        wait_until(lambda: restore.done() or tdb.query("SELECT 1 FROM pg_locks WHERE NOT granted"))
    with pytest.raises(tdb.TdbError, match="not empty"):
        restore.result()
    assert tdb.query(CLAIMS).rows == [("1", "2", "3")]


@pytest.mark.parametrize("kept", [10, -2000])
def test_a_truncated_backup_restores_nothing(filled, empty, tmp_path, kept):
    tdb.backup(file := tmp_path / "backup")
    file.write_bytes(file.read_bytes()[:kept])
    with pytest.raises(tdb.TdbError, match="pg_restore"):
        tdb.restore(file, db=empty)
    assert snapshot(empty) == {}


def test_the_password_is_in_no_programs_arguments(db, tmp_path, monkeypatch):
    commands, start = [], subprocess.Popen
    monkeypatch.setattr(
        subprocess, "Popen", lambda args, **more: commands.append(args) or start(args, **more)
    )
    tdb.query("SELECT 1")
    tdb.backup(tmp_path / "backup", db=make_conninfo(db, sslpassword="a key's passphrase"))
    tdb.restore(tmp_path / "backup")
    assert {Path(args[0]).name for args in commands} == {"pg_dump", "pg_restore"}
    assert conninfo_to_dict(db)["password"] not in repr(commands)
    assert "passphrase" not in repr(commands)


def test_rows_that_look_like_sql_come_back_as_rows(db, empty, tmp_path):
    notes = ["COMMIT;", "BEGIN;", "\\.", "COPY a FROM stdin;", "public.vector", "Łódź\n\\.\n", ""]
    tdb.query('CREATE TABLE notes ("two\nlines" text)')
    tdb.query("INSERT INTO notes SELECT unnest(%s::text[])", [notes])
    tdb.query("COMMENT ON TABLE notes IS 'Filled by\nCOPY notes FROM stdin;\neach night'")
    tdb.backup(tmp_path / "backup")
    tdb.restore(tmp_path / "backup", db=empty)
    assert [note for (note,) in tdb.query("TABLE notes", db=empty)] == notes


def test_a_killed_restore_leaves_nothing_and_the_rerun_keeps_the_bi_login(reader, empty, tmp_path):
    tdb.load_claims([("a", "x", "1")], dataset="d", db=empty)
    tdb.query("CREATE MATERIALIZED VIEW slow AS SELECT 1 FROM pg_sleep(0.5)", db=empty)
    tdb.backup(tmp_path / "backup", db=empty)
    process = start_tdb("db", "restore", tmp_path / "backup")
    wait_until(lambda: tdb.query(SLEEPERS, db=empty))
    process.kill()
    process.communicate()
    assert snapshot(reader, [CLAIMS]) == {CLAIMS: []}
    tdb.restore(tmp_path / "backup")
    assert snapshot(reader, [CLAIMS]) == {CLAIMS: [("a", "x", "1")]}
    assert tdb.reader().dicts()[0]["password"] in reader


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_an_ended_backup_leaves_nothing_for_long(db, tmp_path, ending):
    with psycopg.connect(db) as obstacle:
        obstacle.execute("LOCK tdb_truth.datasets")
        process = start_tdb("db", "backup", tmp_path / "backup")
        wait_until(lambda: tdb.query("SELECT 1 FROM pg_locks WHERE NOT granted"))
        [pg_dump] = psutil.Process(process.pid).children()
        process.send_signal(ending)
        process.communicate()
    wait_until(lambda: has_ended(pg_dump))
    assert ending == signal.SIGKILL or not list(tmp_path.iterdir())
    tdb.backup(tmp_path / "backup")
    assert [file.name for file in tmp_path.iterdir()] == ["backup"]


def problems():
    return {row["check"]: row for row in tdb.doctor().dicts() if row["status"] == "problem"}


def test_doctor_finds_a_missing_view_and_its_fix_works(db, cli):
    tdb.query("DROP VIEW tdb.close_calls")
    assert cli("db", "doctor").exit_code == 1
    assert problems()["schema"]["finding"] == "missing: tdb.close_calls"
    cli("sql", problems()["schema"]["fix"].split('"')[1])
    assert tdb.query("SELECT * FROM tdb.close_calls").rows == []
    assert "schema" not in problems()


def test_doctor_finds_an_invalid_index(db):
    tdb.query("CREATE TABLE twins AS SELECT 1 AS n FROM generate_series(1, 2)")
    with pytest.raises(tdb.TdbError):
        tdb.query("CREATE UNIQUE INDEX CONCURRENTLY broken ON twins (n)")
    assert problems()["indexes"]["finding"] == "invalid: broken"


@pytest.mark.onnx
def test_doctor_finds_sentences_without_vectors(filled, tmp_path):
    assert "vectors" not in problems()
    (tmp_path / "new.xml").write_bytes(dump(page(9, "New", cited("It is new.", 1))))
    tdb.load_wikipedia(tmp_path / "new.xml", corpus="tdb-demo")
    assert "tdb embed --corpus 'tdb-demo'" in problems()["vectors"]["fix"]


def test_doctor_finds_an_unfinished_load_and_runs_for_the_reader_too(filled, reader):
    tdb.query("INSERT INTO tdb_wiki.queued_totals (corpus_id, documents, length) VALUES (1, 7, 70)")
    [finding] = [row["finding"] for row in tdb.doctor().dicts() if row["check"] == "loads"]
    assert finding == "tdb-demo: 7 cited sentences cannot be found yet"
    assert "schema" in [row["check"] for row in tdb.doctor(db=reader).dicts()]
