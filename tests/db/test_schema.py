"""Creating and upgrading the schema."""

import psycopg
import pytest
import sqlalchemy
from alembic import command
from processes import finish, start_tdb

import tdb
from tdb import sql
from tdb.db import connect, migrations


def test_the_migrations_build_the_tables_as_defined(db):
    engine = sqlalchemy.create_engine("postgresql+psycopg://", creator=lambda: psycopg.connect(db))
    with engine.connect() as connection:
        config = migrations.config(attributes={"connection": connection})
        command.check(config)  # raises on any difference
    engine.dispose()


def test_commands_that_start_together_create_the_schema_once(databases):
    with databases.new() as url:
        query = "SELECT count(*) FROM tdb_meta.alembic_version"
        racers = [start_tdb("sql", query, "--format=csv", TDB_DATABASE_URL=url) for _ in range(3)]
        assert [finish(racer) for racer in racers] == ["count\n1\n"] * 3


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE tdb_meta.alembic_version SET version_num = '9999'",
        "INSERT INTO tdb_meta.definitions VALUES ('schema/new', 'digest', '{99,0,0}')",
    ],
)
def test_a_database_from_a_newer_tdb_is_refused(cli, conn, change):
    conn.execute(change)
    result = cli("sql", "SELECT 1")
    assert result.exit_code == 1
    assert "A newer tdb wrote this database" in result.stderr


def test_only_a_changed_definition_is_applied(db, monkeypatch):
    files = dict(sql.definitions())
    monkeypatch.setattr(sql, "definitions", lambda: files)
    files["schema/z"] = "CREATE OR REPLACE VIEW tdb.z AS SELECT 1 AS a"
    tdb.query("CREATE VIEW mine AS SELECT * FROM tdb.z")
    files["schema/z"] += ", 2 AS b"
    with psycopg.connect(db) as dashboard:  # replacing this view would wait for it forever
        dashboard.execute("SELECT * FROM tdb.claims")
        assert tdb.query("SELECT * FROM tdb.z, mine").rows == [(1, 2, 1)]


def test_a_failed_upgrade_changes_nothing(databases, monkeypatch):
    monkeypatch.setattr(sql, "definitions", lambda: {"schema/broken": "SELECT 1 / 0"})
    with databases.new() as url:
        with pytest.raises(tdb.TdbError, match="division by zero"), connect(url):
            pass
        assert databases.as_admin("SELECT to_regnamespace('tdb_meta')", url) == [(None,)]


def test_everything_public_has_a_comment(conn):
    uncommented = conn.execute("""
        SELECT c.relname || coalesce('.' || a.attname, '')
        FROM pg_class AS c
        CROSS JOIN LATERAL (
            SELECT attname, attnum FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0
            UNION ALL SELECT NULL, 0
        ) AS a
        WHERE c.relnamespace = 'tdb'::regnamespace AND col_description(c.oid, a.attnum) IS NULL
        UNION ALL
        SELECT proname FROM pg_proc
        WHERE pronamespace = 'tdb'::regnamespace AND obj_description(oid) IS NULL
    """).fetchall()
    assert uncommented == []


def test_functions_with_the_owners_rights_pin_their_search_path(conn):
    loose = conn.execute("""
        SELECT proname FROM pg_proc
        WHERE prosecdef AND coalesce(proconfig::text, '') !~ 'search_path=[^"]*pg_temp"'
    """).fetchall()
    assert loose == []
