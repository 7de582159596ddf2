"""An upgrade beside live dashboards and users' own views."""

import logging
import re
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from processes import wait_until

import tdb
from tdb import sql
from tdb.db import connect, schema, upgrading


@pytest.fixture
def old(empty, restore_release, monkeypatch, caplog):
    caplog.set_level(logging.INFO, "tdb")
    restore_release(empty)
    with psycopg.connect(empty) as conn:
        conn.execute("UPDATE tdb_meta.definitions SET digest = 'every file has changed'")
    monkeypatch.setattr(upgrading, "QUIET_SECONDS", 0)
    return empty


def test_an_upgrade_leaves_the_routines_views_and_rights_of_a_new_database(old, template):
    catalog = """
        SELECT oid::regprocedure::text, has_function_privilege('public', oid, 'EXECUTE')
        FROM pg_proc WHERE pronamespace::regnamespace::text ~ '^tdb'
        UNION SELECT schemaname || '.' || viewname, NULL FROM pg_views WHERE schemaname ~ '^tdb'
    """
    assert set(tdb.query(catalog, db=old)) == set(tdb.query(catalog, db=template))


def test_an_upgrade_waits_for_an_open_transaction_and_nobody_waits_for_it(old, caplog):
    with (
        ThreadPoolExecutor(1) as thread,
        psycopg.connect(old, application_name="Metabase") as lasting,
        psycopg.connect(old, autocommit=True, options="-c lock_timeout=1") as impatient,
    ):
        lasting.execute("SELECT * FROM tdb.truths")
        upgrade = thread.submit(tdb.query, "SELECT count(*) FROM tdb.truths", db=old)
        wait_until(lambda: "waiting" in caplog.text)
        assert re.search(
            rf"connection {lasting.info.backend_pid} \(\w+, Metabase, idle in transaction\)",
            caplog.text,
        )
        for view in ["claims", "truths", "reliability", "sources"] * 20:
            impatient.execute(f"SELECT * FROM tdb.{view}")
            lasting.execute(f"SELECT * FROM tdb.{view}")
        assert not upgrade.done()
        lasting.commit()
        assert upgrade.result().rows == [(12,)]


def test_an_upgrade_gets_through_busy_dashboards_and_fails_none_of_their_queries(old):
    def dashboard(views):
        with psycopg.connect(old, prepare_threshold=None) as conn:
            while not upgrade.done():
                for view in views:
                    assert conn.execute(f"SELECT * FROM tdb.{view}").rowcount
                conn.commit()
                time.sleep(0.01)

    with ThreadPoolExecutor(5) as threads:
        upgrade = threads.submit(tdb.query, "SELECT 1", db=old)
        pages = [["truths", "sources"], ["sources", "truths"], ["claims"], ["reliability"]]
        list(threads.map(dashboard, pages))
    assert upgrade.result().rows == [(1,)]


def test_an_upgrade_waits_for_an_older_command_that_is_between_transactions(old, caplog):
    with ThreadPoolExecutor(1) as thread:
        with psycopg.connect(old, autocommit=True, application_name="tdb") as load:
            load.execute("SELECT pg_advisory_lock(hashtextextended('tdb corpus wikipedia', 0))")
            upgrade = thread.submit(tdb.query, "SELECT 1", db=old)
            wait_until(lambda: "tdb, idle" in caplog.text or upgrade.done())
            assert not upgrade.done()
        upgrade.result()
    assert "Upgrading the database (" in caplog.text
    assert re.search(r"Step 1 of \d+: \w", caplog.text)


@pytest.mark.parametrize(
    "change",
    [
        "ALTER TABLE tdb_truth.private SET SCHEMA tdb_retired",
        "DROP TABLE tdb_truth.private",
        "ALTER TABLE tdb_truth.private ALTER n TYPE bigint",
    ],
)
def test_an_upgrade_never_drops_a_users_view(db, monkeypatch, change):
    tdb.query("CREATE TABLE tdb_truth.private (n int); CREATE VIEW mine AS TABLE tdb_truth.private")
    files = sql.definitions() | {"truth/schema/next": change}
    monkeypatch.setattr(sql, "definitions", lambda: files)
    with pytest.raises(tdb.TdbError, match=r"changed nothing.*view (public\.)?mine"), connect():
        pass
    assert tdb.query("TABLE mine").rows == []
    tdb.query("DROP VIEW mine")
    with connect() as conn:
        assert schema.is_current(schema.installed(conn))
