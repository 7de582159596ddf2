"""CALL tdb.load_claims."""

import secrets

import psycopg
import pytest
from feeds import claims

import tdb

ROWS = """
    SELECT * FROM (VALUES
        ('a', 'x', 'price', '1,200.50'), ('b', ' x', 'Price', '$1200.5'),
        ('c', 'x', 'price', 'N/A'),
        ('a', 'x', 'day', '25/12/2024'), ('b', 'x', 'day', 'Dec 25, 2024'), ('c', 'x', 'day', ' '),
        ('a', 'x', 'city', 'Straße'), ('b', 'x', 'city', 'STRASSE'), (NULL, 'x', 'city', 'Bonn')
    ) AS given (source, object, attribute, value)
"""
MERGE = "CALL tdb_meta.merge_query('d', 'claims', '{}')"
TYPED = "source, object, attribute, value, raw_value, value_number, value_time"


def call(conn, dataset, query, options=""):
    conn.execute(f"CALL tdb.load_claims(%s, %s {options})", [dataset, query])


def test_it_gives_the_facts_that_the_command_gives(conn):
    call(conn, "d", ROWS)
    tdb.load_claims(query=ROWS, dataset="command")
    assert claims("d", TYPED) == claims("command", TYPED)
    assert len(set(claims(columns="attribute, value"))) == 3
    counts = tdb.query("SELECT DISTINCT total, added, missing, empty, rejected FROM tdb.loads")
    assert counts.rows == [(9, 6, 1, 1, 1)]


@pytest.mark.parametrize(
    ("one", "other", "facts"),
    [
        ("1.234::float8", "1234", 2),
        ("1.50::numeric", "1.5", 1),
        ("'2024-02-01'::date", "'2024-01-02'", 2),
        ("ARRAY['x', 'y']", "ARRAY['y', 'x']", 1),
        ("'1.234'::jsonb", "'1234'", 2),
    ],
)
def test_a_typed_value_is_not_guessed_at(conn, one, other, facts):
    conn.execute("SET datestyle = 'German'")
    call(conn, "d", f"SELECT 'a' source, 1 object, {one} AS value UNION SELECT 'b', 1, {other}")
    assert len(set(claims(columns="value"))) == facts


def test_it_works_twice_in_a_callers_transaction_and_leaves_it_as_it_was(db):
    state = "SELECT name, setting FROM pg_settings UNION SELECT nspname, '' FROM pg_namespace"
    with psycopg.connect(db) as conn:
        conn.execute("CREATE TEMP TABLE claims AS SELECT 'a' source, 'x' object, 1 AS value")
        conn.execute("CREATE TEMP TABLE incoming AS SELECT 'a' source, 'y' object, 2 AS value")
        conn.execute("DO $$ BEGIN END $$")  # This loads PL/pgSQL, which has settings.
        before = set(conn.execute(state))
        call(conn, "d", "TABLE claims;")
        call(conn, "d", "TABLE incoming -- the rest", ", replace => TRUE")
        assert conn.execute("SELECT object, value FROM tdb.claims").fetchall() == [("y", "2")]
        assert set(conn.execute(state)) == before
        conn.rollback()
    assert tdb.query("SELECT dataset FROM tdb.datasets").rows == []


def test_a_column_called_time_dates_the_rows(conn):
    for value, year in [("new", 2026), ("old", 2020)]:
        call(conn, "d", f"SELECT 'a' source, 'x' object, '{value}' AS value, {year} AS time")
    assert claims() == [("a", "x", "new")]


def test_a_query_without_the_columns_is_refused(conn):
    with pytest.raises(psycopg.Error, match="gives these columns: worker, value"):
        call(conn, "d", "SELECT 'a' AS worker, 1 AS value")


def test_a_bare_name_is_refused_with_a_hint(conn):
    with pytest.raises(psycopg.errors.SyntaxError, match="Give one SELECT, or TABLE and a name"):
        call(conn, "d", "feed")


def test_a_granted_role_loads_with_its_own_rights(databases, db, conn):
    role, password = f"job_{secrets.token_hex(4)}", secrets.token_hex(8)
    databases.as_admin(f"CREATE ROLE {role} LOGIN PASSWORD '{password}'")
    conn.execute(f"""
        CREATE TABLE feed AS SELECT 'a' source, 'x' object, 1 AS value;
        CREATE TABLE salaries AS TABLE feed;
        GRANT SELECT ON feed TO {role};
        GRANT USAGE ON SCHEMA tdb TO {role};
    """)
    with psycopg.connect(db, user=role, password=password, autocommit=True) as job:
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            call(job, "d", "TABLE feed")
        conn.execute(f"GRANT EXECUTE ON PROCEDURE tdb.load_claims, tdb.iterate TO {role}")
        call(job, "d", "TABLE feed")
        job.execute("CALL tdb.iterate('d')")
        with pytest.raises(psycopg.errors.InsufficientPrivilege, match="salaries"):
            call(job, "d", "TABLE salaries")
        job.execute("CREATE TEMP TABLE queried AS TABLE feed")
        with pytest.raises(psycopg.errors.InvalidSchemaName):
            job.execute(MERGE)
        call(job, "d", "SELECT 'b' source, 'y' object, current_user::text AS value")
    assert claims() == [("a", "x", "1"), ("b", "y", role)]


def test_the_bi_login_can_call_neither_it_nor_its_helpers(reader):
    statements = [
        "CALL tdb.load_claims('d', 'SELECT 1 source, 1 object, 1 AS value')",
        "SELECT tdb_meta.lend_query_table('d', 'claims')",
        MERGE,
    ]
    with psycopg.connect(reader, autocommit=True) as conn:
        conn.execute("SET default_transaction_read_only = off")
        for statement in statements:
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                conn.execute(statement)
